pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
set(TONEFALL_PYTHON /usr/bin/python3 CACHE FILEPATH "A Python with pytest, NumPy and Pillow")

# Each unit/test_NAME.c is a cmocka program; the other C files there serve them all.
file(GLOB units CONFIGURE_DEPENDS unit/test_*.c)
file(GLOB support CONFIGURE_DEPENDS unit/*.c)
list(REMOVE_ITEM support ${units})
add_library(tonefall_test_support STATIC ${support})
target_link_libraries(tonefall_test_support PUBLIC tonefall_app PkgConfig::CMOCKA)

foreach(source IN LISTS units)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE tonefall_test_support)
  target_link_options(${name} PRIVATE LINKER:--as-needed)
  add_test(NAME unit.${name} COMMAND ${name})
  set_tests_properties(unit.${name} PROPERTIES LABELS unit TIMEOUT 300)
endforeach()

# Each e2e/test_NAME.py runs the built program as a user would.
file(GLOB scenarios CONFIGURE_DEPENDS e2e/test_*.py)
foreach(source IN LISTS scenarios)
  get_filename_component(name ${source} NAME_WE)
  add_test(NAME e2e.${name} COMMAND ${TONEFALL_PYTHON} -B -m pytest -q -rs -p no:cacheprovider ${source})
  set_tests_properties(e2e.${name} PROPERTIES LABELS e2e TIMEOUT 900
                       ENVIRONMENT TONEFALL_BUILD=${PROJECT_BINARY_DIR})
endforeach()

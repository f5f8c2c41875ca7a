pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
set(TONEFALL_PYTHON /usr/bin/python3 CACHE FILEPATH "A Python with pytest, NumPy and Pillow")

# Compiled kernels and shaders are cached in the build folder, not in the user's.
set(environment TONEFALL_BUILD=${PROJECT_BINARY_DIR} TONEFALL_SANITIZE=${TONEFALL_SANITIZE}
                XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache)
if(TONEFALL_SANITIZE)
  list(APPEND environment G_SLICE=always-malloc) # No sanitizer can follow GLib's own allocator.
endif()
if(TONEFALL_SANITIZE STREQUAL thread)
  list(APPEND environment LP_NUM_THREADS=0) # ThreadSanitizer cannot follow llvmpipe's threads.
endif()

# The tests of the program's own threads, which run under ThreadSanitizer. Those that are mostly
# arithmetic would take it many minutes.
set(threaded
    "report|take|ring|record|capture|sound|analysis|batch|test_viewer$|video|playback|project")

# tonefall_test(KIND SOURCE COMMAND...) adds the test KIND.NAME for the file NAME.c or NAME.py.
function(tonefall_test kind source)
  get_filename_component(name ${source} NAME_WE)
  add_test(NAME ${kind}.${name} COMMAND ${ARGN})
  set(labels ${kind})
  if(name MATCHES ${threaded})
    list(APPEND labels threaded)
  endif()
  set_tests_properties(${kind}.${name} PROPERTIES
    LABELS "${labels}" ENVIRONMENT "${environment}" TIMEOUT 900)
endfunction()

# Each unit/test_NAME.c is a cmocka program; the other C files there serve them all.
file(GLOB units CONFIGURE_DEPENDS unit/test_*.c)
file(GLOB support CONFIGURE_DEPENDS unit/*.c)
list(REMOVE_ITEM support ${units})
add_library(tonefall_test_support STATIC ${support})
target_link_libraries(tonefall_test_support PUBLIC tonefall_app PkgConfig::CMOCKA)
target_compile_definitions(tonefall_test_support PUBLIC TONEFALL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
foreach(source IN LISTS units)
  get_filename_component(program ${source} NAME_WE)
  add_executable(${program} ${source})
  target_link_libraries(${program} PRIVATE tonefall_test_support)
  tonefall_test(unit ${source} ${program})
endforeach()

add_library(faulty_gpu MODULE faults/faulty_gpu.c)
add_library(full_disk MODULE faults/full_disk.c)
add_library(sharing_driver MODULE faults/sharing_driver.c)
target_link_libraries(sharing_driver PRIVATE GL)

# Each e2e/test_NAME.py runs the built program as a user would.
file(GLOB scenarios CONFIGURE_DEPENDS e2e/test_*.py)
foreach(source IN LISTS scenarios)
  tonefall_test(e2e ${source} ${TONEFALL_PYTHON} -B -m pytest -q -rs -p no:cacheprovider ${source})
endforeach()

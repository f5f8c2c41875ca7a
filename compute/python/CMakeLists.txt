# The Python package is plain Python, with the shared library beside it as _libtonefall.so.
file(GLOB modules CONFIGURE_DEPENDS tonefall/*.py tonefall/py.typed)

if(SKBUILD)
  install(FILES ${modules} DESTINATION tonefall COMPONENT wheel)
  install(FILES $<TARGET_FILE:tonefall_shared> DESTINATION tonefall RENAME _libtonefall.so
          COMPONENT wheel)
  return()
endif()

# With PYTHONPATH=build/python, it is used from where it was built.
set(built ${PROJECT_BINARY_DIR}/python/tonefall)
file(MAKE_DIRECTORY ${built})
foreach(module IN LISTS modules)
  get_filename_component(name ${module} NAME)
  file(CREATE_LINK ${module} ${built}/${name} SYMBOLIC)
endforeach()
file(CREATE_LINK ../../compute/libtonefall.so ${built}/_libtonefall.so SYMBOLIC)

# Where Debian's Python looks, under /usr.
set(installed lib/python3/dist-packages/tonefall)
file(RELATIVE_PATH to_library /${installed} /${CMAKE_INSTALL_LIBDIR})
file(CREATE_LINK ${to_library}/libtonefall.so.${PROJECT_VERSION_MAJOR}
     ${CMAKE_CURRENT_BINARY_DIR}/_libtonefall.so SYMBOLIC)
install(FILES ${modules} ${CMAKE_CURRENT_BINARY_DIR}/_libtonefall.so DESTINATION ${installed})

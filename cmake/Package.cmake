# The Debian package: `cmake --build build --target package` writes build/tonefall_*.deb.
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)
set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_STRIP_FILES ON)
# Debian requires an address. The project has none, so this one is in a domain reserved for that.
set(CPACK_PACKAGE_CONTACT "The Tonefall project <nobody@tonefall.invalid>"
  CACHE STRING "The package's maintainer, as NAME <ADDRESS>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "spectrogram that shows sound as musicians hear it")
set(CPACK_PACKAGE_DESCRIPTION
"Tonefall draws a constant-Q waterfall with note names, a tuner and a pitch
trace, live from a microphone or from any audio file. It also writes pictures,
video and numbers with no display. The transform runs on the CPU or through
OpenCL, and is included as a C library and as a Python module.")
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/DebianLayout.cmake)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION sound)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY >=)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_BINARY_DIR}/triggers)
file(WRITE ${PROJECT_BINARY_DIR}/triggers "activate-noawait ldconfig\n")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What is loaded at run time, and so is unknown to dpkg-shlibdeps.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "fonts-dejavu-core, fonts-inter, libasound2-plugins, libegl-mesa0, libgl1-mesa-dri, \
python3, python3-numpy")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "fonts-noto-core, fonts-noto-cjk")
include(CPack)

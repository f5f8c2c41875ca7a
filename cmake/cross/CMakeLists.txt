# The library for another system, with those of its unit tests that need nothing of the program.
# cmake/cross/run configures, builds and tests it.
cmake_minimum_required(VERSION 3.25)
project(tonefall_cross LANGUAGES C)

get_filename_component(root ${PROJECT_SOURCE_DIR}/../.. ABSOLUTE)
set(TONEFALL_PROGRAM OFF CACHE BOOL "")
set(TONEFALL_WERROR ON CACHE BOOL "")
add_subdirectory(${root} tonefall)
if(NOT CMAKE_CROSSCOMPILING_EMULATOR)
  return()
endif()

enable_testing()
set(unit ${root}/tests/unit)
add_library(support STATIC ${CMOCKA_SOURCE}/src/cmocka.c no_recordings.c
            ${unit}/engines.c ${unit}/fuzz.c ${unit}/support.c ${unit}/tones.c)
set_source_files_properties(${CMOCKA_SOURCE}/src/cmocka.c PROPERTIES COMPILE_OPTIONS -w
  COMPILE_DEFINITIONS "HAVE_INTTYPES_H;HAVE_MALLOC_H;HAVE_SIGNAL_H;HAVE_STRINGS_H")
target_include_directories(support PUBLIC ${root} ${CMOCKA_SOURCE}/include)
target_compile_definitions(support PUBLIC _GNU_SOURCE TONEFALL_SOURCE_DIR="${root}")
target_link_libraries(support PUBLIC tonefall_compute)
if(CMAKE_CROSSCOMPILING_EMULATOR MATCHES qemu)
  target_sources(support PRIVATE select.c)
  target_link_options(support INTERFACE LINKER:--wrap=_cmocka_run_group_tests)
endif()

file(GLOB sources CONFIGURE_DEPENDS ${unit}/test_*.c)
foreach(source IN LISTS sources)
  file(STRINGS ${source} foreign REGEX "^#include \"")
  list(FILTER foreign EXCLUDE REGEX "compute/|unit/(engines|fuzz|recordings|support|tones)\\.h")
  get_filename_component(name ${source} NAME_WE)
  if(NOT foreign)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE support)
    add_test(NAME ${name} COMMAND ${name})
  endif()
endforeach()

cmake_minimum_required(VERSION 3.25)
project(tonefall VERSION 1.0.0 DESCRIPTION "Shows sound as musicians hear it" LANGUAGES C)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, Debug or RelWithDebInfo" FORCE)
endif()

option(TONEFALL_PROGRAM "Build the program as well as the library" ON)
option(TONEFALL_WERROR "Treat compiler warnings as errors" OFF)
set(TONEFALL_SANITIZE "" CACHE STRING "Sanitizers, as -fsanitize takes them")

include(CTest)
include(GNUInstallDirs)
include(cmake/Embed.cmake)
find_package(Threads REQUIRED)

add_compile_definitions(_GNU_SOURCE TONEFALL_VERSION="${PROJECT_VERSION}")
include_directories(${PROJECT_SOURCE_DIR})
add_compile_options(
  -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes
  -Wformat=2 -Wundef -Wvla -Wwrite-strings -Wcast-qual $<$<BOOL:${TONEFALL_WERROR}>:-Werror>
  -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=)
if(TONEFALL_SANITIZE)
  add_compile_options(-fsanitize=${TONEFALL_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${TONEFALL_SANITIZE})
endif()

add_subdirectory(compute)
if(TONEFALL_PROGRAM)
  find_package(PkgConfig REQUIRED)
  add_subdirectory(render)
  add_subdirectory(app)
  include(cmake/Package.cmake)
  if(BUILD_TESTING)
    add_subdirectory(tests)
  endif()
endif()

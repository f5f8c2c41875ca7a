# OpenCL's headers are the same for every system. They get a folder of their own, so that a cross
# compiler sees none of their neighbours.
find_path(OpenCL_INCLUDE_DIR CL/cl.h PATHS /usr/include REQUIRED NO_CMAKE_FIND_ROOT_PATH)
set(opencl_headers ${CMAKE_CURRENT_BINARY_DIR}/opencl-headers)
file(COPY ${OpenCL_INCLUDE_DIR}/CL DESTINATION ${opencl_headers})

# The same objects make the installed shared library and the static one inside the program.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
include_directories(include)
include_directories(SYSTEM ${opencl_headers})
add_compile_options(-fno-math-errno -fno-trapping-math -fopenmp-simd -ffp-contract=fast)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/cpu/routines\\.c$")
list(FILTER sources EXCLUDE REGEX "/(opencl/loader|system/[a-z]+)\\.c$")
if(WIN32)
  list(FILTER sources EXCLUDE REGEX "/opencl/cache\\.c$")
  list(APPEND sources system/windows.c)
  # GCC cannot align the stack for AVX there.
  add_compile_options(-include compute/system/windows_libc.h -Wa,-muse-unaligned-vector-move)
  add_compile_options(-Wno-float-conversion) # MinGW's isfinite and isnan set it off.
  set(system_libraries -static)
elseif(APPLE)
  list(APPEND sources system/macos.c)
  add_compile_options(-include compute/system/macos_libc.h)
else()
  list(APPEND sources system/linux.c)
  set(system_libraries ${CMAKE_DL_LIBS})
endif()
list(APPEND system_libraries Threads::Threads m)

file(GLOB kernel_headers CONFIGURE_DEPENDS kernels/*.h)
file(GLOB kernels CONFIGURE_DEPENDS kernels/*.cl)
add_library(tonefall_objects OBJECT ${sources})
tonefall_embed(tonefall_objects kernel_files ${kernel_headers} ${kernels})
tonefall_embed(tonefall_objects note_weights ${CMAKE_CURRENT_SOURCE_DIR}/transcribe/notes.weights)
tonefall_embed(tonefall_objects note_kernel_files
  ${CMAKE_CURRENT_SOURCE_DIR}/transcribe/layers.h ${CMAKE_CURRENT_SOURCE_DIR}/transcribe/network.cl)
tonefall_embed(tonefall_objects beat_weights ${CMAKE_CURRENT_SOURCE_DIR}/rhythm/beats.weights)
set(objects $<TARGET_OBJECTS:tonefall_objects>)

# The inner loops, once for each instruction set; cpu/worker.c chooses among them at run time.
macro(add_routines name)
  add_library(tonefall_${name} OBJECT cpu/routines.c)
  target_compile_definitions(tonefall_${name} PRIVATE ROUTINES=routines_${name})
  target_compile_options(tonefall_${name} PRIVATE -O3 ${ARGN})
  list(APPEND objects $<TARGET_OBJECTS:tonefall_${name}>)
endmacro()
add_routines(baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  add_routines(avx2 -mavx2 -mfma -mtune=haswell)
  add_routines(avx512 -mavx512f -mavx512vl -mfma -mtune=icelake-server -mprefer-vector-width=512)
endif()

# The program links the OpenCL loader. The library opens it, if there is one.
if(TONEFALL_PROGRAM)
  find_package(OpenCL REQUIRED)
  add_library(tonefall_compute STATIC ${objects})
  target_link_libraries(tonefall_compute PUBLIC OpenCL::OpenCL)
else()
  add_library(tonefall_compute STATIC EXCLUDE_FROM_ALL ${objects} opencl/loader.c)
endif()
target_include_directories(tonefall_compute PUBLIC include)
target_include_directories(tonefall_compute SYSTEM PUBLIC ${opencl_headers})
target_link_libraries(tonefall_compute PUBLIC ${system_libraries})

add_library(tonefall_shared SHARED ${objects} opencl/loader.c)
target_link_libraries(tonefall_shared PRIVATE ${system_libraries})
if(LINUX AND NOT TONEFALL_SANITIZE)
  target_link_options(tonefall_shared PRIVATE LINKER:--no-undefined)
endif()
set_target_properties(tonefall_shared PROPERTIES
  OUTPUT_NAME tonefall EXPORT_NAME tonefall
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

if(SKBUILD OR LINUX)
  add_subdirectory(python)
endif()

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tonefall)
install(TARGETS tonefall_shared EXPORT tonefall INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/ TYPE INCLUDE FILES_MATCHING PATTERN *.h)
install(EXPORT tonefall NAMESPACE tonefall:: FILE tonefall-config.cmake
        DESTINATION ${package_folder})
write_basic_package_version_file(tonefall-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/tonefall-config-version.cmake
        DESTINATION ${package_folder})

# Paths are relative to the .pc file, so that it stays right under any --prefix.
file(RELATIVE_PATH pc_to_include /${CMAKE_INSTALL_LIBDIR}/pkgconfig /${CMAKE_INSTALL_INCLUDEDIR})
configure_file(tonefall.pc.in tonefall.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/tonefall.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# These are arithmetic alone. Under ThreadSanitizer they would be too slow for live sound.
if(TONEFALL_SANITIZE STREQUAL thread)
  file(GLOB arithmetic cpu/routines.c pitch/*.c transcribe/network.c)
  set_source_files_properties(${arithmetic} PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)
endif()

find_package(OpenCL REQUIRED)

# The same objects make the installed shared library and the static one inside the program.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
include_directories(include ${OpenCL_INCLUDE_DIRS})
add_compile_options(-fno-math-errno -fno-trapping-math -fopenmp-simd -ffp-contract=fast)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/cpu/routines\\.c$")
file(GLOB kernel_headers CONFIGURE_DEPENDS kernels/*.h)
file(GLOB kernels CONFIGURE_DEPENDS kernels/*.cl)
add_library(tonefall_objects OBJECT ${sources})
tonefall_embed(tonefall_objects kernel_files ${kernel_headers} ${kernels})
tonefall_embed(tonefall_objects note_weights ${CMAKE_CURRENT_SOURCE_DIR}/transcribe/notes.weights)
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

add_library(tonefall_compute STATIC ${objects})
target_include_directories(tonefall_compute PUBLIC include)
target_link_libraries(tonefall_compute PUBLIC OpenCL::OpenCL Threads::Threads m)

add_library(tonefall_shared SHARED ${objects})
target_link_libraries(tonefall_shared PRIVATE OpenCL::OpenCL Threads::Threads m)
set_target_properties(tonefall_shared PROPERTIES
  OUTPUT_NAME tonefall EXPORT_NAME tonefall
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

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

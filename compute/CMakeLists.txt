find_package(OpenCL REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(tonefall_compute STATIC ${sources})
target_include_directories(tonefall_compute PUBLIC include)
target_link_libraries(tonefall_compute PUBLIC OpenCL::OpenCL Threads::Threads m)

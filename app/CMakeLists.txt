pkg_check_modules(APP REQUIRED IMPORTED_TARGET
  alsa egl glfw3 inih jansson libavcodec libavformat libavutil libpng libswresample libswscale
  portaudio-2.0)

# Everything but main(), so that tests can link it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS */*.c)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.c)
add_library(tonefall_app STATIC ${sources})
target_link_libraries(tonefall_app PUBLIC tonefall_render tonefall_compute PkgConfig::APP)

add_executable(tonefall main.c)
target_link_libraries(tonefall PRIVATE tonefall_app)
target_link_options(tonefall PRIVATE LINKER:--as-needed)
set_target_properties(tonefall PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

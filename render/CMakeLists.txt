pkg_check_modules(RENDER REQUIRED IMPORTED_TARGET fontconfig freetype2 glew raqm)
pkg_check_modules(CGLM REQUIRED cglm)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(tonefall_render STATIC ${sources})
# cglm is used through its inline functions alone.
target_include_directories(tonefall_render SYSTEM PRIVATE ${CGLM_INCLUDE_DIRS})
target_compile_definitions(tonefall_render PUBLIC GLEW_NO_GLU)
target_link_libraries(tonefall_render PUBLIC tonefall_compute PkgConfig::RENDER)

file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
tonefall_embed(tonefall_render embedded_shaders ${shaders})

pkg_check_modules(APP REQUIRED IMPORTED_TARGET
  alsa egl glfw3 inih jack jansson libavcodec libavformat libavutil libpng libpulse libswresample
  libisal portaudio-2.0 rubberband uchardet glib-2.0 smf)
find_library(CSV_LIBRARY csv REQUIRED)

# Everything but main(), so that tests can link it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
file(GLOB reference_sources CONFIGURE_DEPENDS reference/*.c)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.c ${CMAKE_CURRENT_SOURCE_DIR}/chooser/main.c
  ${reference_sources})
add_library(tonefall_app STATIC ${sources})
target_link_libraries(tonefall_app PUBLIC tonefall_render tonefall_compute PkgConfig::APP ${CSV_LIBRARY})
target_link_options(tonefall_app INTERFACE LINKER:--as-needed)
if(TONEFALL_SANITIZE)
  add_library(tonefall_sanitize OBJECT ${PROJECT_SOURCE_DIR}/tests/sanitize/settings.c)
  target_sources(tonefall_app INTERFACE $<TARGET_OBJECTS:tonefall_sanitize>)
endif()

add_executable(tonefall main.c)
target_link_libraries(tonefall PRIVATE tonefall_app)
set_target_properties(tonefall PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# A program of its own, so that tonefall never loads GTK. Sanitizers would report only GTK's leaks.
pkg_check_modules(GTK REQUIRED IMPORTED_TARGET gtk+-3.0)
add_executable(tonefall-chooser chooser/main.c)
target_link_libraries(tonefall-chooser PRIVATE PkgConfig::GTK)
target_compile_options(tonefall-chooser PRIVATE -fno-sanitize=all)
target_link_options(tonefall-chooser PRIVATE -fno-sanitize=all LINKER:--as-needed)
set_target_properties(tonefall-chooser PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(tonefall tonefall-chooser)

# The man page and the completions are templates, filled in from the table of options.
add_executable(tonefall-reference ${reference_sources})
target_link_libraries(tonefall-reference PRIVATE tonefall_app)
set(res ${PROJECT_SOURCE_DIR}/res)
set(made ${CMAKE_CURRENT_BINARY_DIR})
foreach(name tonefall.1 tonefall.bash tonefall.zsh)
  add_custom_command(TARGET tonefall POST_BUILD
    COMMAND tonefall-reference ${res}/${name} ${made}/${name}
    BYPRODUCTS ${made}/${name} VERBATIM)
  set_property(TARGET tonefall APPEND PROPERTY LINK_DEPENDS ${res}/${name})
endforeach()

add_custom_target(update-manual)
foreach(name command-line.md keys.md)
  add_custom_command(TARGET update-manual POST_BUILD
    COMMAND tonefall-reference ${PROJECT_SOURCE_DIR}/docs/${name} ${made}/${name}
    COMMAND ${CMAKE_COMMAND} -E copy ${made}/${name} ${PROJECT_SOURCE_DIR}/docs/${name} VERBATIM)
endforeach()

set(data ${CMAKE_INSTALL_DATADIR})
install(TARGETS tonefall)
install(TARGETS tonefall-chooser DESTINATION libexec/tonefall)
install(FILES ${made}/tonefall.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${made}/tonefall.bash DESTINATION ${data}/bash-completion/completions RENAME tonefall)
install(FILES ${made}/tonefall.zsh DESTINATION ${data}/zsh/site-functions RENAME _tonefall)
install(FILES ${res}/tonefall.desktop DESTINATION ${data}/applications)
install(FILES ${res}/tonefall.xml DESTINATION ${data}/mime/packages)
install(FILES ${res}/tonefall.svg DESTINATION ${data}/icons/hicolor/scalable/apps)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ TYPE DOC)

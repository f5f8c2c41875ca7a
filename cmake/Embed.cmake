# tonefall_embed(TARGET SYMBOL FILE...) compiles the files into TARGET as
# `const embedded_file SYMBOL[]` (compute/embedded.h), in the order given.
# The build runs this same file as a script to write that source.
if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(tonefall_embed target symbol)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c)
    add_custom_command(
      OUTPUT ${output}
      COMMAND ${CMAKE_COMMAND} -DSYMBOL=${symbol} "-DFILES=${ARGN}" -DOUTPUT=${output}
              -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      DEPENDS ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      VERBATIM)
    target_sources(${target} PRIVATE ${output})
  endfunction()
  return()
endif()

set(source "#include \"compute/embedded.h\"\nconst embedded_file ${SYMBOL}[] = {\n")
foreach(path IN LISTS FILES)
  get_filename_component(name ${path} NAME)
  file(SIZE ${path} size)
  file(READ ${path} bytes HEX)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
  string(APPEND source "{\"${name}\", (const char[]){${bytes}0}, ${size}},\n")
endforeach()
file(WRITE ${OUTPUT} "${source}{0}};\n")

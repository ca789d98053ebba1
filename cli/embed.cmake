# strata_embed(TARGET ARRAY NAME PATH [NAME PATH]...)
# Gives TARGET `const embedded_file ARRAY[]` (embedded.h), holding the file at each PATH under its
# NAME. Where another target builds a PATH, the caller makes TARGET depend on it.
function(strata_embed target array)
  set(blobs "")
  set(rows "")
  set(paths "")
  set(pairs ${ARGN})
  while(pairs)
    list(POP_FRONT pairs name path)
    string(MAKE_C_IDENTIFIER "${array}_${name}" label)
    string(APPEND blobs
      "__asm__(\".pushsection .rodata\\n${label}: .incbin \\\"${path}\\\"\\n\"\n"
      "        \"${label}_end:\\n.popsection\");\n"
      "extern const char ${label}[], ${label}_end[];\n")
    string(APPEND rows "    {\"${name}\", ${label}, ${label}_end},\n")
    list(APPEND paths ${path})
  endwhile()
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${array}.c)
  file(GENERATE OUTPUT ${source} CONTENT
    "#include \"cli/embedded.h\"\n${blobs}const embedded_file ${array}[] = {\n${rows}    {0},\n};\n")
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${paths}")
  target_sources(${target} PRIVATE ${source})
endfunction()

# Compiles text files into a program, as a list of tf_embedded_file (src/base/embedded.h).
#
#   tunefft_embed(SYMBOL FILE...) generates SYMBOL.c in the current binary folder. The text of a
#   single file is also SYMBOL_text, which needs no header.
#
# Each file is named by its path from the folder of the first.
#
# At build time this file runs again as a script, and writes that source.

if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(tunefft_embed symbol)
    set(output "${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c")
    get_filename_component(base "${ARGV1}" DIRECTORY)
    add_custom_command(
      OUTPUT "${output}"
      COMMAND "${CMAKE_COMMAND}" "-DSYMBOL=${symbol}" "-DFILES=${ARGN}" "-DOUTPUT=${output}"
              "-DBASE=${base}"
              -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
      DEPENDS ${ARGN} "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
      COMMENT "Embedding ${symbol}"
      VERBATIM)
  endfunction()
  return()
endif()

set(arrays "")
set(entries "")
foreach(path IN LISTS FILES)
  file(RELATIVE_PATH name "${BASE}" "${path}")
  string(MAKE_C_IDENTIFIER "file_${name}" array)
  file(READ "${path}" bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(APPEND arrays "static const unsigned char ${array}[] = {${bytes}0};\n")
  string(APPEND entries "    {\"${name}\", (const char *)${array}},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"${CMAKE_CURRENT_LIST_DIR}/../src/base/embedded.h\"\n${arrays}"
                       "const tf_embedded_file ${SYMBOL}[] = {\n${entries}    {0, 0}};\n")
if(NOT FILES MATCHES ";")
  file(APPEND "${OUTPUT}" "const char *const ${SYMBOL}_text = (const char *)${array};\n")
endif()

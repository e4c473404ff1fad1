enable_language(CXX)

# The project's warnings include some that exist only for C.
get_directory_property(options COMPILE_OPTIONS)
list(FILTER options EXCLUDE REGEX "prototypes")
set_directory_properties(PROPERTIES COMPILE_OPTIONS "${options}")

function(add_cplusplus_test name source standard)
  add_executable(test-${name} ${source})
  target_link_libraries(test-${name} PRIVATE tunefft)
  set_target_properties(test-${name} PROPERTIES CXX_STANDARD ${standard} CXX_EXTENSIONS OFF
                        RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
  tunefft_add_test(${name} COMMAND test-${name})
endfunction()

add_cplusplus_test(transforms-cplusplus header_test.cpp 11)
add_cplusplus_test(transforms-handles handles_test.cpp 17)

enable_language(CXX)

# The project's warnings include some that exist only for C.
get_directory_property(options COMPILE_OPTIONS)
list(FILTER options EXCLUDE REGEX "prototypes")
set_directory_properties(PROPERTIES COMPILE_OPTIONS "${options}")

add_executable(test-transforms-cplusplus header_test.cpp)
target_link_libraries(test-transforms-cplusplus PRIVATE tunefft)
set_target_properties(
  test-transforms-cplusplus PROPERTIES CXX_STANDARD 11 CXX_EXTENSIONS OFF
                                       RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
tunefft_add_test(transforms-cplusplus COMMAND test-transforms-cplusplus)

add_executable(test-transforms-handles handles_test.cpp)
target_link_libraries(test-transforms-handles PRIVATE tunefft)
set_target_properties(
  test-transforms-handles PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF
                                     RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
tunefft_add_test(transforms-handles COMMAND test-transforms-handles)

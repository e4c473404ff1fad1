# The examples are tests too, and the documents must show the code that is compiled here.

add_executable(example-first first.c)
add_executable(example-layouts layouts.c layouts_check.c)
foreach(example example-first example-layouts)
  target_link_libraries(${example} PRIVATE tunefft m)
  set_target_properties(${example} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  tunefft_add_test(${example} COMMAND ${example})
endforeach()
set_tests_properties(example-first PROPERTIES PASS_REGULAR_EXPRESSION "bin 1: 0\\.707-0\\.707i")

set(compare -P "${CMAKE_CURRENT_SOURCE_DIR}/compare_snippets.cmake")
tunefft_add_test(example-in-readme
                 COMMAND "${CMAKE_COMMAND}" "-DDOCUMENT=${PROJECT_SOURCE_DIR}/README.md"
                         "-DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/first.c" -DWHOLE=ON ${compare})
tunefft_add_test(example-in-layouts-page
                 COMMAND "${CMAKE_COMMAND}" "-DDOCUMENT=${PROJECT_SOURCE_DIR}/docs/layouts.md"
                         "-DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/layouts.c" ${compare})

# The limits of docs/reference/limits.md. These need Linux, for its dynamic linker and its unit of
# peak memory.
if(NOT TUNEFFT_BUILD_COMMANDS OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()

add_library(tunefft_renamed_device MODULE renamed_device.c)
target_include_directories(tunefft_renamed_device PRIVATE "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(tunefft_renamed_device PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})
set_target_properties(tunefft_renamed_device PROPERTIES LIBRARY_OUTPUT_DIRECTORY
                                                        "${CMAKE_CURRENT_BINARY_DIR}")

find_program(TUNEFFT_PYTHON python3 HINTS /usr/bin REQUIRED)
foreach(part names refusals)
  tunefft_add_test(limits-${part}
                   COMMAND "${TUNEFFT_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_${part}.py"
                   ENVIRONMENT "TUNEFFT_PROGRAM=$<TARGET_FILE:tunefft_command>"
                               "TUNEFFT_TEST_PRELOAD=$<TARGET_FILE:tunefft_renamed_device>"
                               "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
endforeach()
set_tests_properties(limits-names PROPERTIES SKIP_REGULAR_EXPRESSION "\nOK \\(skipped")

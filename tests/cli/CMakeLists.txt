if(NOT TUNEFFT_BUILD_COMMANDS)
  return()
endif()

# The system's Python comes first, since the system's packages bring NumPy and matplotlib.
find_program(TUNEFFT_PYTHON python3 HINTS /usr/bin REQUIRED)

set(parts usage run run_refusals explain_store sweep tune)
if(NOT WIN32)
  list(APPEND parts tune_faults)
endif()
foreach(part IN LISTS parts)
  string(REPLACE "_" "-" name "cli-${part}")
  tunefft_add_test(${name} COMMAND "${TUNEFFT_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_${part}.py"
                   ENVIRONMENT "TUNEFFT_PROGRAM=$<TARGET_FILE:tunefft_command>")
endforeach()
if(WIN32)
  return()
endif()
set_tests_properties(cli-tune-faults PROPERTIES SKIP_REGULAR_EXPRESSION "\nOK \\(skipped")

tunefft_add_suite(cli-parts SOURCES test_parts.c "${PROJECT_SOURCE_DIR}/src/cli/npy_header.c"
                  LIBRARIES tunefft_tools)
target_include_directories(test-cli-parts PRIVATE "${PROJECT_SOURCE_DIR}/src/cli")

# It needs Linux's /proc and dynamic linker.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_library(tunefft_signal_at_rename MODULE signal_at_rename.c)
  set_target_properties(tunefft_signal_at_rename PROPERTIES LIBRARY_OUTPUT_DIRECTORY
                                                            "${CMAKE_CURRENT_BINARY_DIR}")
  tunefft_add_test(cli-outputs
                   COMMAND "${TUNEFFT_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_outputs.py"
                   ENVIRONMENT "TUNEFFT_PROGRAM=$<TARGET_FILE:tunefft_command>"
                               "TUNEFFT_TEST_PRELOAD=$<TARGET_FILE:tunefft_signal_at_rename>")
endif()

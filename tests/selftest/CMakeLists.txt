# `tunefft selftest`. These need Linux's dynamic linker.
if(NOT TUNEFFT_BUILD_COMMANDS OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()

set(cli "${PROJECT_SOURCE_DIR}/src/cli")
file(GLOB selftest_sources CONFIGURE_DEPENDS "${cli}/selftest/*.c")
tunefft_add_suite(selftest-parts
                  SOURCES parts_test.c ${selftest_sources} "${cli}/device.c" "${cli}/subject.c"
                          ../planner/profiles.c
                  LIBRARIES tunefft_double tunefft_tools)
target_include_directories(test-selftest-parts PRIVATE "${cli}")

add_library(tunefft_lost_group MODULE lost_group.c)
target_include_directories(tunefft_lost_group PRIVATE .. "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(tunefft_lost_group PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})
set_target_properties(tunefft_lost_group PROPERTIES LIBRARY_OUTPUT_DIRECTORY
                                                    "${CMAKE_CURRENT_BINARY_DIR}")

find_program(TUNEFFT_PYTHON python3 HINTS /usr/bin REQUIRED)
tunefft_add_test(selftest-command
                 COMMAND "${TUNEFFT_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_command.py"
                 ENVIRONMENT "TUNEFFT_PROGRAM=$<TARGET_FILE:tunefft_command>"
                             "TUNEFFT_TEST_PRELOAD=$<TARGET_FILE:tunefft_lost_group>"
                             "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
tunefft_add_test(selftest-full COMMAND tunefft_command selftest LABELS full TIMEOUT 3600)

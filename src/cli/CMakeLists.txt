# What the tunefft command and the benchmark share.
file(GLOB suite_files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/bench/suites/*.txt")
tunefft_embed(tf_suite_files ${suite_files})
add_library(tunefft_cli_shared STATIC child.c csv.c files.c options.c report.c signals.c suite.c
                                      tf_suite_files.c)
target_include_directories(tunefft_cli_shared PUBLIC .)
target_link_libraries(tunefft_cli_shared PUBLIC tunefft)

if(TUNEFFT_BUILD_COMMANDS)
  add_executable(tunefft_command
                 main.c columns.c device.c
                 devices_command.c explain_command.c store_command.c
                 run_command.c npy_convert.c npy_file.c npy_header.c numpy_call.c
                 tune_command.c builders.c interrupt.c searcher.c supervisor.c tune_log.c)
  set_target_properties(tunefft_command PROPERTIES OUTPUT_NAME tunefft)
  target_link_libraries(tunefft_command PRIVATE tunefft_cli_shared m)
  tunefft_install_command(tunefft_command commands)
endif()

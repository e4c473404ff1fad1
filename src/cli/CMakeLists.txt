# The tunefft command.
add_executable(tunefft_command
               main.c columns.c device.c subject.c
               devices_command.c explain_command.c profile.c store_command.c
               sweep_command.c variation.c
               run_command.c npy_convert.c npy_file.c npy_header.c numpy_call.c
               tune_command.c builders.c searcher.c supervisor.c tune_log.c
               selftest/checks.c selftest/command.c selftest/reference.c selftest/sample.c
               selftest/ways.c)
target_include_directories(tunefft_command PRIVATE . ..)
set_target_properties(tunefft_command PROPERTIES OUTPUT_NAME tunefft)
target_link_libraries(tunefft_command PRIVATE tunefft_tools)
tunefft_install_command(tunefft_command commands)

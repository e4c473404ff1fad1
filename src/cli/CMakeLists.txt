# What the tunefft command and the benchmark share.
file(GLOB suite_files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/bench/suites/*.txt")
tunefft_embed(tf_suite_files ${suite_files})
add_library(tunefft_cli_shared STATIC child.c csv.c files.c options.c report.c suite.c
                                      tf_suite_files.c)
target_include_directories(tunefft_cli_shared PUBLIC .)
target_link_libraries(tunefft_cli_shared PUBLIC tunefft)

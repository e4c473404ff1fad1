# What the tunefft command and the benchmarks share. Its users see only these and the public headers.
file(GLOB suite_files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/bench/suites/*.txt")
tunefft_embed(tf_suite_files ${suite_files})
add_library(tunefft_tools STATIC child.c csv.c endings.c files.c options.c report.c signals.c suite.c
                                 tf_suite_files.c)
target_include_directories(tunefft_tools PUBLIC .)
target_link_libraries(tunefft_tools PUBLIC tunefft)

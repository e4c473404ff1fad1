# What the tunefft command and the benchmarks share. Its users see only these, tunefft_base and the
# public headers.
file(GLOB suite_files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/bench/suites/*.txt")
tunefft_embed(tf_suite_files ${suite_files})
file(GLOB system_sources CONFIGURE_DEPENDS "${system_folder}/*.c")
list(FILTER system_sources EXCLUDE REGEX "/library\\.c$")
add_library(tunefft_tools STATIC child.c csv.c endings.c files.c interrupt.c options.c report.c suite.c
                                 ${system_sources} tf_suite_files.c)
target_include_directories(tunefft_tools PUBLIC .)
target_link_libraries(tunefft_tools PUBLIC tunefft tunefft_base)
if(WIN32)
  target_include_directories(tunefft_tools PUBLIC "${system_folder}/include")
  # MinGW takes a manifest only as a resource.
  target_sources(tunefft_tools INTERFACE "${system_folder}/program.$<IF:$<BOOL:${MSVC}>,manifest,rc>")
endif()

if(TARGET tunefft-bench)
  tunefft_add_suite(bench SOURCES bench_test.c bench_run.c faulty_libraries.c
                    LIBRARIES tunefft_bench_core)
  target_compile_definitions(test-bench PRIVATE "BENCH_PROGRAM=\"$<TARGET_FILE:tunefft-bench>\"")
  add_dependencies(test-bench tunefft-bench)
endif()

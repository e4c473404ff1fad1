if(TARGET tunefft-bench)
  tunefft_add_suite(bench SOURCES main.c calls_test.c faults_test.c libraries_test.c bench_run.c
                                  expect.c faulty_libraries.c
                    LIBRARIES tunefft_bench_core)
  target_compile_definitions(test-bench PRIVATE "BENCH_PROGRAM=\"$<TARGET_FILE:tunefft-bench>\"")
  add_dependencies(test-bench tunefft-bench)
  if(TARGET tunefft_clfft)
    target_compile_definitions(test-bench PRIVATE "DROPIN_FOLDER=\"$<TARGET_FILE_DIR:tunefft_clfft>\"")
  endif()
endif()

# The system's Python comes first, since the system's packages bring matplotlib.
find_program(TUNEFFT_PYTHON python3 HINTS /usr/bin REQUIRED)
foreach(part compare random_suite report)
  string(REPLACE "_" "-" name "bench-${part}")
  tunefft_add_test(${name} COMMAND "${TUNEFFT_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_${part}.py")
endforeach()

# The system's Python comes first, since the system's packages bring matplotlib.
find_program(TUNEFFT_PYTHON python3 HINTS /usr/bin REQUIRED)

if(TARGET tunefft-bench)
  tunefft_add_suite(bench SOURCES main.c calls_test.c faults_test.c libraries_test.c bench_run.c
                                  expect.c faulty_libraries.c
                    LIBRARIES tunefft_bench_core)
  add_library(tunefft_other_build MODULE other_build.c)
  target_link_libraries(tunefft_other_build PRIVATE tunefft)
  target_link_options(tunefft_other_build PRIVATE LINKER:--no-as-needed)
  set_target_properties(tunefft_other_build PROPERTIES LIBRARY_OUTPUT_DIRECTORY
                                                       "${CMAKE_CURRENT_BINARY_DIR}")
  target_compile_definitions(test-bench PRIVATE "BENCH_PROGRAM=\"$<TARGET_FILE:tunefft-bench>\""
                                                "OTHER_BUILD=\"$<TARGET_FILE:tunefft_other_build>\"")
  add_dependencies(test-bench tunefft-bench tunefft_other_build)
  tunefft_add_test(bench-fit-model
                   COMMAND "${TUNEFFT_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_fit_model.py"
                   ENVIRONMENT "TUNEFFT_BIN=$<TARGET_FILE_DIR:tunefft-estimate>")
  if(TARGET tunefft_clfft)
    target_compile_definitions(test-bench PRIVATE "DROPIN_FOLDER=\"$<TARGET_FILE_DIR:tunefft_clfft>\"")
  endif()
endif()

foreach(part compare random_suite report spreadsheets)
  string(REPLACE "_" "-" name "bench-${part}")
  tunefft_add_test(${name} COMMAND "${TUNEFFT_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_${part}.py")
endforeach()

if(TARGET tunefft-bench AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_library(tunefft_idle_fftw MODULE idle_fftw.c)
  target_include_directories(tunefft_idle_fftw SYSTEM PRIVATE "${FFTW_INCLUDE_DIR}")
  set_target_properties(tunefft_idle_fftw PROPERTIES LIBRARY_OUTPUT_DIRECTORY
                                                     "${CMAKE_CURRENT_BINARY_DIR}")
endif()
if(TARGET tunefft_idle_fftw AND TARGET tunefft-host-bench)
  tunefft_add_test(bench-programs
                   COMMAND "${TUNEFFT_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_programs.py"
                   ENVIRONMENT "TUNEFFT_BENCH=$<TARGET_FILE:tunefft-bench>"
                               "TUNEFFT_HOST_BENCH=$<TARGET_FILE:tunefft-host-bench>"
                               "TUNEFFT_FFTW=$<TARGET_FILE:tunefft_fftw>"
                               "IDLE_FFTW=$<TARGET_FILE:tunefft_idle_fftw>")
endif()

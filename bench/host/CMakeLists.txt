# tunefft-host-bench. It links FFTW, and loads libtunefft_fftw beside it when it runs.

if(NOT TARGET tunefft_fftw)
  return()
endif()

add_executable(tunefft-host-bench main.c crossover.c output.c stream_data.c streaming.c timing.c
                                  transfers.c)
target_compile_definitions(tunefft-host-bench
                           PRIVATE "OUR_FFTW=\"$<TARGET_SONAME_FILE_NAME:tunefft_fftw>\"")
target_link_libraries(tunefft-host-bench PRIVATE tunefft_bench_common Threads::Threads)
add_dependencies(tunefft-host-bench tunefft_fftw)

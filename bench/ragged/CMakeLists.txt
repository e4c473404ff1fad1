# tunefft-ragged-bench, which needs CUDA for its peer.

add_executable(tunefft-ragged-bench main.c ../host/timing.c)
target_link_libraries(tunefft-ragged-bench PRIVATE tunefft_bench_common CUDA::cufft
                                                   CUDA::cudart_static)

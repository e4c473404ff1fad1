pkg_check_modules(FFTW_DOUBLE REQUIRED IMPORTED_TARGET fftw3)

tunefft_embed(sweep_kernel_files "${CMAKE_CURRENT_SOURCE_DIR}/fill.cl")
add_executable(tunefft-sweep device_data.c four_step.c large.c launchers.c main.c pool.c
                             sweep_kernel_files.c)
target_include_directories(tunefft-sweep PRIVATE ${core_headers})
target_link_libraries(tunefft-sweep PRIVATE tunefft_test_support tunefft_tools tunefft
                                            PkgConfig::FFTW_DOUBLE)

tunefft_add_test(sweep-short COMMAND tunefft-sweep lengths 4:5 --jobs 2)

tunefft_add_test(sweep-large COMMAND tunefft-sweep large --shrink 8 LABELS full)
tunefft_add_test(sweep-random COMMAND tunefft-sweep random 1000 --seed 1000 LABELS full
                 TIMEOUT 7200)
foreach(family gpu cpu)
  tunefft_add_test(sweep-lengths-${family} LABELS full TIMEOUT 7200
                   COMMAND tunefft-sweep lengths 1:128 --family ${family} --jobs 1)
endforeach()

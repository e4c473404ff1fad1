# This library calls the public interface but links neither build of it. A test names `tunefft` or
# `tunefft_static` after `tunefft_test_support`.
add_library(tunefft_test_support STATIC arena.c case.c convolution_reference.c counting.c
            device_memory.c judge.c launch.c layout.c random_case.c random_layout.c
            random_spectral.c reference.c spectral_reference.c verdict.c verify.c workload.c)
target_include_directories(tunefft_test_support PUBLIC .. "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(tunefft_test_support PUBLIC OpenCL::OpenCL Threads::Threads m ${CMAKE_DL_LIBS}
                                           PRIVATE tunefft_base PkgConfig::FFTW_LONG_DOUBLE)

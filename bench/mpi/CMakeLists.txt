# tunefft-mpi-bench. Its check needs only serial FFTW, and its comparison FFTW-MPI.

add_executable(tunefft-mpi-bench main.c known_pair.c measure.c output.c settings.c fftw_adapter.c
                                 tunefft_adapter.c)
find_path(FFTW_MPI_INCLUDE_DIR fftw3-mpi.h)
find_library(fftw3_mpi_LIBRARY fftw3_mpi)
find_library(fftw3f_mpi_LIBRARY fftw3f_mpi)
if(FFTW_MPI_INCLUDE_DIR AND fftw3_mpi_LIBRARY AND fftw3f_mpi_LIBRARY)
  target_compile_definitions(tunefft-mpi-bench PRIVATE HAVE_FFTW_MPI)
  target_include_directories(tunefft-mpi-bench SYSTEM PRIVATE "${FFTW_MPI_INCLUDE_DIR}")
  target_link_libraries(tunefft-mpi-bench PRIVATE "${fftw3_mpi_LIBRARY}" "${fftw3f_mpi_LIBRARY}")
endif()
target_link_libraries(tunefft-mpi-bench PRIVATE tunefft_mpi tunefft_bench_common)
tunefft_install_command(tunefft-mpi-bench bench)

/* FFTW's own MPI and long double libraries beside ours, all through our fftw3.h. */
#include <complex.h>

#include <fftw3-mpi.h>

int main(void)
{
    MPI_Init(NULL, NULL);
    fftw_mpi_init();
    fftw_complex x[16] = {0, TUNEFFT_FFTW};
    fftwl_complex y[8] = {0, 1};
    fftw_execute(fftw_mpi_plan_dft_2d(2, 8, x, x, MPI_COMM_WORLD, FFTW_FORWARD, FFTW_ESTIMATE));
    fftwl_execute(fftwl_plan_dft_1d(8, y, y, FFTW_FORWARD, FFTW_ESTIMATE));
    printf("bin 1: %.3f%+.3Lfi\n", creal(x[1]), cimagl(y[1]));
    MPI_Finalize();
}

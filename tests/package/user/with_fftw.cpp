// A transform through FFTW's interface.
#include <fftw3.h>

int main()
{
    fftwf_complex x[8] = {{0, 0}, {1, 0}};
    fftwf_execute(fftwf_plan_dft_1d(8, x, x, FFTW_FORWARD, FFTW_ESTIMATE));
    printf("bin 1: %.3f%+.3fi\n", x[1][0], x[1][1]);
}

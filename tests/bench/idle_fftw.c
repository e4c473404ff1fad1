/* Preloaded, this is another library under FFTW's names. It computes nothing, so a reference that
 * came from it would make every row wrong. */
#include <fftw3.h>

void fftwf_execute(fftwf_plan p)
{
    (void)p;
}

void fftw_execute(fftw_plan p)
{
    (void)p;
}

void fftwl_execute(fftwl_plan p)
{
    (void)p;
}

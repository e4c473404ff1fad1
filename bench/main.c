/* tunefft-bench: the libraries that it compares. */
#include "parent/benchmark.h"

static const adapter *const libraries[] = {
    &tunefft_adapter,
    &tunefft_model_adapter,
    &tunefft_staged_adapter,
    &tunefft_instant_adapter,
    &tunefft_baseline_adapter,
    &clfft_adapter,
    &fftw_adapter,
    &mkl_adapter,
#ifdef HAVE_VKFFT
    &vkfft_adapter,
#endif
#ifdef HAVE_CUFFT
    &tunefft_cuda_adapter,
    &cufft_adapter,
    &cufft_dropin_adapter,
#endif
#ifdef HAVE_DROPIN
    &clfft_dropin_adapter,
#endif
    &copy_adapter,
    NULL,
};

int main(int argc, char **argv)
{
    return (int)benchmark_main(argc, argv, libraries);
}

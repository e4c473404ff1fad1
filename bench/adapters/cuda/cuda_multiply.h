/* The product of spectra and a filter in f32, which cuFFT leaves to its user. */
#ifndef TF_BENCH_CUDA_MULTIPLY_H
#define TF_BENCH_CUDA_MULTIPLY_H

#include "adapters/adapter.h"

/* Counts are of complex numbers. */
typedef struct cuda_product {
    void *spectra; /* With room for an even count. */
    size_t count;
    void *filter;
    size_t period;
    float scale;
} cuda_product;

/* Loads the kernel, once in each process. A buffer must have been allocated before, which makes the
 * runtime's context the current one. */
row_status cuda_multiply_load(void);

/* Launches spectra[j] *= scale * filter[j % period] on the benchmark's stream. */
row_status cuda_multiply(cuda_product product);

#endif

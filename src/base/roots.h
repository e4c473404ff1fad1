/* Roots of unity, correct to the last bit of a double. */
#ifndef TF_BASE_ROOTS_H
#define TF_BASE_ROOTS_H

#include <stdint.h>

typedef struct tf_root {
    long double re;
    long double im;
} tf_root;

/* exp(-2 pi i k / n), for n under 2^60. Roots on the axes are exact. */
tf_root tf_root_of_unity(uint64_t k, uint64_t n);

/* Bluestein's exp(-pi i k^2 / n). */
tf_root tf_chirp(uint64_t k, uint64_t n);

#endif

/* Roots of unity and square roots, correct to the last bit of a double. */
#ifndef TF_BASE_ROOTS_H
#define TF_BASE_ROOTS_H

#include <stdint.h>

typedef struct tf_complex {
    double re;
    double im;
} tf_complex;

static inline tf_complex tf_complex_multiply(tf_complex a, tf_complex b)
{
    return (tf_complex){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

static inline tf_complex tf_complex_conjugate(tf_complex a)
{
    return (tf_complex){a.re, -a.im};
}

/* exp(-2 pi i k / n), for n under 2^60. Roots on the axes are exact. */
tf_complex tf_root_of_unity(uint64_t k, uint64_t n);

/* 1 / sqrt(x), for x from 1 to 2^64. */
double tf_inverse_square_root(double x);

#endif

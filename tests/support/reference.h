/* The right answer, from long-double FFTW, and how far from it a result may be. */
#ifndef TESTS_SUPPORT_REFERENCE_H
#define TESTS_SUPPORT_REFERENCE_H

#include <stdbool.h>

#include "tunefft.h"

/* Any element of either side and precision. A real one has no imaginary part. */
typedef struct wide_complex {
    long double real;
    long double imag;
} wide_complex;

/* calloc() that ends the process if memory is short, as no test can go on then. */
void *allocate(uint64_t count, size_t bytes_each);

/* Transforms and scales the first `batch` arrays of the problem, or all if `batch` is 0. Input and
 * result are in the order of layout_position(). Free the result. */
wide_complex *reference_transform(const tunefft_problem *problem, tunefft_direction direction,
                                  uint64_t batch, const wide_complex *input);

bool has_factor_above_13(uint64_t length);

/* epsilon sqrt(log2 N), where N is the points of one transform but at least 16, and twice that
 * where a transformed length has a prime factor above 13. Cosine and sine transforms count with
 * their logical lengths, as in tunefft_norm. */
double accuracy_bound(const tunefft_problem *problem);

/* |actual - expected| / |expected| in the L2 norm; NaN if `actual` holds one. */
double relative_error(const wide_complex *actual, const wide_complex *expected, uint64_t count);

#endif

/* A whole problem, with all its fields, by serial FFTW in long double. */
#ifndef TESTS_MPI_FFTW_REFERENCE_H
#define TESTS_MPI_FFTW_REFERENCE_H

#include "harness.h"

bool is_transformed(const tunefft_problem *problem, uint32_t axis);
bool is_halved(const tunefft_problem *problem, uint32_t axis);

/* What one side holds, along one of the problem's axes. */
uint64_t length_of(const tunefft_problem *problem, bool is_spectrum, uint32_t axis);

/* Both arrays are packed. The spectrum of a real problem need not be
 * Hermitian: FFTW ignores the same parts as NumPy. Returns the sum of squares of the output before
 * it was pruned, which is what the library's bound relates to. */
long double transform_by_fftw(const tunefft_problem *problem, bool forward, long double *input,
                              long double *output);

/* The library's limit for the relative L2 error. */
double bound_of(const tunefft_problem *problem);

#endif

/* A whole problem, with all its fields, by serial FFTW in long double. */
#ifndef TESTS_MPI_FFTW_REFERENCE_H
#define TESTS_MPI_FFTW_REFERENCE_H

#include "harness.h"

/* Of one side, along one of the problem's axes. */
uint64_t length_of(const tunefft_problem *problem, bool is_spectrum, uint32_t axis);

/* Both arrays are packed, and the input is overwritten. The spectrum of a real problem need not be
 * Hermitian: FFTW ignores the same parts as NumPy. */
void transform_by_fftw(const tunefft_problem *problem, bool forward, long double *input,
                       long double *output, uint64_t output_reals);

/* The library's limit for the relative L2 error. */
double bound_of(const tunefft_problem *problem);

#endif

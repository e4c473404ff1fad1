/* A signal and its spectrum, of which any rank can work out any element. So every element of an
 * output is checked where it lies, at any size. */
#ifndef TF_BENCH_MPI_KNOWN_PAIR_H
#define TF_BENCH_MPI_KNOWN_PAIR_H

#include "tunefft_mpi.h"

#include <fftw3.h>

enum { PAIR_TERMS = 2 };

typedef struct known_pair {
    tunefft_problem problem; /* In one direction, and unscaled. */
    /* [signal or spectrum][term][axis]. In 2D, axis 0 has the length 1. */
    fftwl_complex *factors[2][PAIR_TERMS][3];
} known_pair;

void pair_create(const tunefft_problem *problem, known_pair *pair);
void pair_destroy(known_pair *pair);

/* Writes this rank's share of the problem's input. */
void pair_fill(const known_pair *pair, const tunefft_mpi_box *box, void *input);

/* Collective. The relative L2 error of the whole output, given this rank's share. */
double pair_error(const known_pair *pair, const tunefft_mpi_box *box, const void *output);

#endif

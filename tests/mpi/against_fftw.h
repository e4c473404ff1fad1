/* Holds a distributed plan to serial FFTW in long double. */
#ifndef TESTS_MPI_AGAINST_FFTW_H
#define TESTS_MPI_AGAINST_FFTW_H

#include "harness.h"

typedef struct call_style {
    bool with_offsets; /* And with margins around the shares, which must not be written. */
    bool timed;
    bool started;              /* And moved on by tunefft_mpi_progress() until it is done. */
    tunefft_mpi_memory memory; /* The plan's. */
    double callback_factor;    /* What the plan's callbacks multiply by, or 0 without them. */
    void *store_data;
} call_style;

/* Collective over the plan's communicator. In each direction of the problem, the boxes must tile
 * the array, the output must meet the library's accuracy bound, and nothing else may change. */
void expect_agreement(MPI_Comm communicator, tunefft_mpi_plan *plan, const tunefft_problem *problem,
                      call_style style);

#endif

/* Seeded random cases, for the world's context. */
#ifndef TESTS_MPI_RANDOM_CASES_H
#define TESTS_MPI_RANDOM_CASES_H

#include "harness.h"

/* Collective. With CUDA or HIP, some take the direct route if `mpi_reads_device`. */
void run_random_cases(uint64_t count, bool mpi_reads_device);

#endif

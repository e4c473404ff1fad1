/* An array for a distributed transform, in each kind of memory that a plan takes. */
#ifndef TESTS_MPI_TEST_ARRAY_H
#define TESTS_MPI_TEST_ARRAY_H

#include "harness.h"

/* Gives a cl_mem or a pointer, or NULL if it is empty. The write to a buffer is left pending on the
 * world's queue or stream: a transform has to wait for it. */
void *array_create(tunefft_mpi_memory memory, const void *contents, uint64_t bytes);
void array_read(tunefft_mpi_memory memory, void *array, void *contents, uint64_t bytes);
void array_destroy(tunefft_mpi_memory memory, void *array);

bool has_shared_memory(void);

#endif

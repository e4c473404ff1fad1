/* Runs an MPI program on the double of CUDA's and HIP's drivers. */
#ifndef TESTS_MPI_ON_DOUBLE_H
#define TESTS_MPI_ON_DOUBLE_H

#include "native/double.h"

/* Comes before the first context. False if the real device cannot serve. */
bool double_take_over(bool is_hip);

#endif

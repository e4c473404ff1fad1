/* What all ranks have asked for, checked and completed. */
#ifndef TFM_REQUEST_H
#define TFM_REQUEST_H

#include "status.h"

#include <stdbool.h>

/* Every array has three axes here. One of n0 x n1 is taken as n0 x 1 x n1. */
enum { TFM_AXES = 3, TFM_LAST_AXIS = 2 };

typedef struct tfm_request {
    tunefft_problem problem;
    tunefft_mpi_plan_options options;
    uint64_t shape[TFM_AXES]; /* The signal's. */
    uint64_t complex_bytes;
    int grid[2];
} tfm_request;

/* Collective. `status` is this rank's so far, and the result is that of all. */
tunefft_status tfm_request_read(MPI_Comm communicator, tunefft_status status,
                                const tunefft_problem *problem,
                                const tunefft_mpi_plan_options *options, tfm_request *request);

/* The factor that the whole transform applies. */
double tfm_request_scale(const tfm_request *request, tunefft_direction direction);

#endif

/* What all ranks have asked for, checked and completed. */
#ifndef TFM_REQUEST_H
#define TFM_REQUEST_H

#include "status.h"

#include <stdbool.h>

/* Every array has three axes here. One of n0 x n1 is taken as n0 x 1 x n1. The fields of the batch
 * are a fourth dimension, which is never divided. */
enum { TFM_AXES = 3, TFM_LAST_AXIS = 2, TFM_FIELDS = 3, TFM_DIMENSIONS = 4, TFM_NO_AXIS = -1 };

typedef enum tfm_side { TFM_SIGNAL, TFM_SPECTRUM } tfm_side;
typedef enum tfm_end { TFM_INPUT, TFM_OUTPUT } tfm_end;

typedef struct tfm_box {
    uint64_t start[TFM_DIMENSIONS];
    uint64_t length[TFM_DIMENSIONS];
    uint64_t stride[TFM_DIMENSIONS];
    uint64_t bytes;
} tfm_box;

typedef struct tfm_request {
    tunefft_problem problem;
    tunefft_mpi_plan_options options; /* Its pointers last only while the plan is being made. */
    uint64_t shape[TFM_DIMENSIONS];   /* The signal's, before pruning. */
    uint64_t held[2][TFM_DIMENSIONS]; /* The lengths that each side has. */
    tunefft_part parts[2][TFM_AXES];
    unsigned axes; /* Those that are transformed. */
    int halved_axis;
    tunefft_kind kinds[TFM_AXES];
    uint64_t scalar_bytes;
    bool has_callback[2]; /* By end. */
    uint64_t callback_bytes[2];
    int grid[2];
    tfm_box *given[2]; /* By side: the boxes of all ranks, or NULL if the plan chooses them. */
} tfm_request;

/* Collective. `status` is this rank's so far, and the result is that of all. */
tunefft_status tfm_request_read(MPI_Comm communicator, tunefft_status status,
                                const tunefft_problem *problem,
                                const tunefft_mpi_plan_options *options, tfm_request *request);

/* Collective, with the same result on all ranks. Fills `given`, which the caller frees even after a
 * failure. */
tunefft_status tfm_gather_boxes(MPI_Comm communicator, tfm_side side, tfm_request *request);

/* The factor that the whole transform applies. */
double tfm_request_scale(const tfm_request *request, tunefft_direction direction);

/* Which of the three is the caller's axis. */
static inline int tfm_own_axis(const tfm_request *request, uint32_t axis)
{
    return axis == request->problem.rank - 1 ? TFM_LAST_AXIS : (int)axis;
}

static inline bool tfm_has_axis(unsigned axes, int axis)
{
    return axis != TFM_NO_AXIS && (axes >> (unsigned)axis & 1U);
}

static inline int tfm_rank_count(const tfm_request *request)
{
    return request->grid[0] * request->grid[1];
}

#endif

/* Decides which buffer each step of an outline reads and writes, and collects the steps' passes. */
#ifndef TF_PLAN_ROUTE_H
#define TF_PLAN_ROUTE_H

#include "plan/shape.h"

typedef struct tf_route {
    tf_problem problem;
    /* What the steps of an outline cover: the transformed axes, or the phases of a convolution. */
    int rank;
    int max_fused_axes;
    /* In place, but with the two sides laid out differently, so that a transform's output would
     * overwrite the input of another. The data then goes through scratch. */
    bool goes_through_scratch;
    /* Whether parts of the batch can be worked one after the other. */
    bool can_slice;
} tf_route;

tf_route tf_route_for(const tf_problem *problem);

/* The job of transforming axes `first` to `first + count - 1`. */
tf_shape tf_route_job(const tf_route *route, int first, int count);

/* Appends the passes of a step whose highest axis is `last`, and raises `*work_scalars` to what
 * they need of WORK for each entry of the batch. False if the step does not compute that job. */
bool tf_route_step(const tf_route *route, int last, const tf_step *step, tf_shapes *passes,
                   uint64_t *work_scalars);

/* The same for all steps of an outline, in the order in which they run. */
tunefft_status tf_route_outline(const tf_route *route, const tf_outline *outline, tf_shapes *passes,
                                uint64_t *work_scalars);

#endif

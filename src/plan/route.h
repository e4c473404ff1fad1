/* Gives each step of an outline its job, and collects the steps' passes. The steps cover the
 * problem's phases, which are numbered like axes: the highest runs first, except in an inverse real
 * transform. */
#ifndef TF_PLAN_ROUTE_H
#define TF_PLAN_ROUTE_H

#include "plan/phases.h"

typedef struct tf_route {
    tf_phases phases;
    /* Whether parts of the batch can be worked one after the other. */
    bool can_slice;
} tf_route;

tf_route tf_route_for(const tf_problem *problem);

/* The job of phases `first` to `first + count - 1`. False if they make none. */
bool tf_route_job(const tf_route *route, int first, int count, tf_shape *job);

/* Appends the passes of a step whose highest phase is `last`, and raises `*work_scalars` to what
 * they need of WORK for each entry of the batch. False if the step does not compute that job. */
bool tf_route_step(const tf_route *route, int last, const tf_step *step, tf_shapes *passes,
                   uint64_t *work_scalars);

/* The same for all steps of an outline, in the order in which they run. */
tunefft_status tf_route_outline(const tf_route *route, const tf_outline *outline, tf_shapes *passes,
                                uint64_t *work_scalars);

#endif

/* A convolution of rank r has 2 r - 1 phases, each a job on one axis:
 *
 *     forward along axes r - 1 ... 1,   convolve along axis 0,   back along axes 1 ... r - 1.
 *
 * An outline has a step for each phase. They are numbered like axes, so the highest runs first. */
#ifndef TF_PLAN_PHASES_H
#define TF_PLAN_PHASES_H

#include "plan/shape.h"

static inline int tf_phase_count(const tf_problem *problem)
{
    return 2 * problem->rank - 1;
}

/* `whole` goes from the input to the output, and its loop i is axis i. `*work_scalars` is raised to
 * what one entry of the batch needs of WORK. */
tf_shape tf_phase_job(const tf_problem *problem, const tf_shape *whole, int phase,
                      uint64_t *work_scalars);

#endif

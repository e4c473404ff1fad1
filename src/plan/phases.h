/* A problem is a row of phases. A transform of rank r has one for each axis. An operator has
 * 2 r + 1: those of its first transform, the product, and the same axes on the way back.
 *
 * Boundary b is the data after b phases, so 0 is the input and the last is the output. An axis is
 * as long as the input until it has been transformed, so rows that pruning leaves out are never
 * visited. A job takes the data from one boundary to a later one. */
#ifndef TF_PLAN_PHASES_H
#define TF_PLAN_PHASES_H

#include "plan/shape.h"

typedef struct tf_phases {
    tf_problem problem;
    int count;
    /* In place, but with the two sides laid out differently, so that a transform's output would
     * overwrite the input of another. The data then goes through scratch. */
    bool goes_through_scratch;
    /* Scratch has room for the middle of an operator, as it must unless one job goes past that. */
    bool holds_middle;
} tf_phases;

/* Whether a pass may copy this side to where the data rests between jobs, or from there. */
bool tf_phases_can_copy(const tf_phases *phases, tf_end end);

/* Makes the job between two boundaries, by tf_end, or a copy if they are the same. A side that is
 * not `at_rest` is the problem's own. `*work_scalars` is raised to what one entry of the batch
 * needs of WORK. False if those phases make no job. */
bool tf_phases_make_job(const tf_phases *phases, const int *boundaries, const bool *at_rest,
                        tf_shape *job, uint64_t *work_scalars);

#endif

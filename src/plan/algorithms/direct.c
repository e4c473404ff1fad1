/* "direct:LENGTHS": up to three axes of smooth lengths, all on the chip, in one pass. */
#include "plan/algorithms/algorithm.h"
#include "plan/factors.h"

static bool has_odd_real_axis(const tf_shape *job)
{
    return job->kind != TF_C2C && job->axes[job->rank - 1].length % 2 == 1;
}

/* The kernels for odd real lengths know only one axis. */
static bool applies(const tf_shape *job)
{
    for (int axis = 0; axis < job->rank; axis++) {
        if (!tf_is_smooth(job->axes[axis].length, TF_MAX_PRIME_RADIX)) {
            return false;
        }
    }
    return job->rank == 1 || !has_odd_real_axis(job);
}

static int list_steps(const tf_shape *job, uint64_t max_points, int choices, tf_step *steps)
{
    (void)choices;
    steps[0] = (tf_step){.count = job->rank};
    for (int axis = 0; axis < job->rank; axis++) {
        steps[0].lengths[axis] = job->axes[axis].length;
    }
    const uint64_t limit = job->kind == TF_C2C ? max_points : 2 * max_points;
    return tf_step_product(&steps[0], 0, job->rank) <= limit && applies(job);
}

static bool add_passes(const tf_shape *job, const tf_step *step, tf_shapes *passes)
{
    for (int axis = 0; axis < job->rank; axis++) {
        if (step->lengths[axis] != job->axes[axis].length) {
            return false;
        }
    }
    tf_shape pass = *job;
    if (job->kind != TF_C2C && !has_odd_real_axis(job)) {
        tf_shape_pair_reals(&pass);
    }
    return applies(job) && tf_shapes_add(passes, &pass);
}

const tf_algorithm tf_direct = {"direct", list_steps, .add_passes = add_passes, .fuses_axes = true};

/* "rader:LENGTH": a prime length N as a convolution of length N - 1, in one pass. Where N - 1 is
 * smooth, that is half of Bluestein's work. A real length may also be twice such a prime. */
#include "plan/algorithm.h"
#include "plan/factors.h"

enum { MIN_PRIME = 17, MAX_PRIME = 1 << 24 };

static tf_shape pass_for(const tf_shape *job)
{
    tf_shape pass = *job;
    if (job->kind != TF_C2C && job->axes[0].length % 2 == 0) {
        tf_shape_pair_reals(&pass);
    } else {
        tf_shape_promote_reals(&pass);
    }
    pass.method = TF_METHOD_RADER;
    return pass;
}

static bool applies(uint64_t length)
{
    return length >= MIN_PRIME && length <= MAX_PRIME &&
           tf_is_smooth(length - 1, TF_MAX_PRIME_RADIX) && tf_smallest_factor(length) == length;
}

static int list_steps(const tf_shape *job, uint64_t max_points, int choices, tf_step *steps)
{
    (void)choices;
    const uint64_t prime = pass_for(job).axes[0].length;
    steps[0] = (tf_step){.algorithm = TF_RADER, .count = 1, .lengths = {job->axes[0].length}};
    return job->rank == 1 && prime <= max_points && applies(prime);
}

static bool add_passes(const tf_shape *job, const tf_step *step, tf_shapes *passes)
{
    const tf_shape pass = pass_for(job);
    return step->count == 1 && step->lengths[0] == job->axes[0].length &&
           applies(pass.axes[0].length) && tf_shapes_add(passes, &pass);
}

const tf_algorithm tf_rader = {"rader", list_steps, add_passes};

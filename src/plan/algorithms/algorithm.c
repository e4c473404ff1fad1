/* The table of algorithms, and what they share. */
#include "plan/algorithms/algorithm.h"

#include "base/numbers.h"

extern const tf_algorithm tf_direct, tf_split, tf_bluestein, tf_rader, tf_staged, tf_shared,
    tf_shared_apart, tf_overlap;

const tf_algorithm *const tf_algorithms[] = {
    &tf_direct,   &tf_split,  &tf_bluestein,    &tf_rader,   &tf_staged,
    &tf_convolve, &tf_shared, &tf_shared_apart, &tf_overlap, NULL};

uint64_t tf_step_product(const tf_step *step, int first, int end)
{
    uint64_t product = 1;
    for (int i = first; i < end; i++) {
        product = tf_multiply(product, step->lengths[i]);
    }
    return product;
}

int tf_step_phase_count(const tf_step *step)
{
    if (step->algorithm->convolves) {
        return step->lengths[0] == 1 ? 1 : 3;
    }
    return step->algorithm->fuses_axes ? step->count - step->algorithm->splits_an_axis : 1;
}

bool tf_step_has_factors(const tf_step *step, int count)
{
    bool has_factors = step->count >= count;
    for (int i = 0; i < step->count; i++) {
        has_factors = has_factors && step->lengths[i] >= 2;
    }
    return has_factors;
}

bool tf_add_paired_passes(const tf_shape *job, const tf_step *step, tf_pass_adder add_complex,
                          tf_shapes *passes)
{
    if (!tf_shape_can_work_in_output(job)) {
        return false;
    }
    tf_shape halved = *job;
    tf_shape_pair_reals(&halved);
    tf_shape mixing = halved;
    mixing.method = job->kind == TF_R2C ? &tf_untangle : &tf_tangle;
    mixing.root_order = job->axes[0].length;
    halved.kind = TF_C2C;
    /* Whichever comes second works in place on the output. */
    tf_shape *second = job->kind == TF_R2C ? &mixing : &halved;
    tf_shape_take_side(second, TF_INPUT, second, TF_OUTPUT);
    return job->kind == TF_R2C
               ? add_complex(&halved, step, passes) && tf_shapes_add(passes, &mixing)
               : tf_shapes_add(passes, &mixing) && add_complex(&halved, step, passes);
}

/* The table of algorithms. */
#include "plan/algorithm.h"

#include "base/numbers.h"

const tf_algorithm *const tf_algorithms[TF_ALGORITHM_COUNT] = {
    [TF_DIRECT] = &tf_direct, [TF_SPLIT] = &tf_split,   [TF_BLUESTEIN] = &tf_bluestein,
    [TF_RADER] = &tf_rader,   [TF_STAGED] = &tf_staged,
};

uint64_t tf_step_product(const tf_step *step, int first, int end)
{
    uint64_t product = 1;
    for (int i = first; i < end; i++) {
        product = tf_multiply(product, step->lengths[i]);
    }
    return product;
}

int tf_step_axis_count(const tf_step *step)
{
    return step->algorithm == TF_DIRECT ? step->count : 1;
}

/* "overlap:FACTORS": a long linear convolution as many short circular ones, which is overlap-save.
 *
 * A block of L inputs gives the outputs whose taps all fall inside it, and the next block starts
 * that many further on. A view cuts both sides into blocks, so each is done by the passes of
 * "convolve:FACTORS". Several factors of a real block multiply to L / 2. */
#include "base/numbers.h"
#include "plan/algorithms/algorithm.h"
#include "plan/factors.h"
#include "plan/views.h"

/* Blocks start on cache lines. That also lets filters of about one length share their kernels. */
enum { ALIGNMENT = 32, MIN_BLOCK = 512 };

static uint64_t aligned(uint64_t count)
{
    return tf_divide_up(count, ALIGNMENT) * ALIGNMENT;
}

/* The outputs of each block that are of no use. */
static uint64_t waste(const tf_shape *job)
{
    return aligned(job->filter.taps_before) + aligned(job->filter.taps_after);
}

/* A callback must see each input once. */
static bool applies(const tf_shape *job)
{
    return job->filter.may_use_blocks && !tf_side_is_strict(&job->sides[TF_INPUT]);
}

static uint64_t points_per_cell(const tf_shape *job)
{
    return job->sides[TF_INPUT].format == TF_FORMAT_REAL ? 2 : 1;
}

static int list_steps(const tf_shape *job, uint64_t max_points, int choices, tf_step *steps)
{
    uint64_t block = MIN_BLOCK;
    while (2 * block < 3 * waste(job)) {
        block *= 2;
    }
    int count = 0;
    for (; applies(job) && 4 * block <= job->axes[0].length && count < 3 + choices; block *= 2) {
        const uint64_t cells = block / points_per_cell(job);
        steps[count] = (tf_step){.count = 1, .lengths = {block}};
        count += cells <= max_points ? 1 : tf_balanced_splits(cells, max_points, 1, steps + count);
    }
    return count;
}

static bool add_passes(const tf_shape *job, const tf_step *step, tf_shapes *passes)
{
    const uint64_t length = job->axes[0].length;
    const uint64_t block = tf_multiply(tf_step_product(step, 0, step->count),
                                       step->count > 1 ? points_per_cell(job) : 1);
    if (!applies(job) || block <= waste(job) || block > length) {
        return false;
    }
    tf_shape blocks = *job;
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        tf_view *view = &blocks.sides[end].view;
        if (view->kind == TF_VIEW_NONE) {
            tf_view_prune(&blocks, end, length, (tf_held){length, length});
        }
        view->is_loose = true;
        view->block = block;
        view->hop = block - waste(job);
        view->lead = aligned(job->filter.taps_before);
    }
    const tf_view *output = &blocks.sides[TF_OUTPUT].view;
    tf_shape_add_digit(&blocks, tf_divide_up(output->held.length, output->hop), block, block, 0);
    tf_shape_narrow_axis(&blocks, block, 1, 1);
    tf_shape_pack_filter(&blocks, block);
    blocks.filter.transform_points = block;
    return tf_convolve.add_passes(&blocks, step, passes);
}

const tf_algorithm tf_overlap = {"overlap", list_steps, .add_passes = add_passes,
                                 .convolves = true};

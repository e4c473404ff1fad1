/* "bluestein:FACTORS": any length N, as a convolution of a smooth length M = M1 M2 ... >= 2N - 2.
 * (The chirp is even, so its two ends may share a place: 2N - 1 is not needed.)
 *
 * With one factor it is a single kernel. With more, the convolution is split as in split.c, but the
 * spectrum is left in scrambled order, which the inverse transform undoes. The innermost forward
 * pass, the product and the innermost inverse pass are then one kernel: three passes for two
 * factors. The padding is never read from the input or written to the output.
 *
 * An even real length is a complex one of half the length, and needs only M >= N - 2. */
#include "base/numbers.h"
#include "plan/algorithm.h"
#include "plan/factors.h"

#include <math.h>

/* Up to this prime, butterflies always beat a convolution. */
enum { MAX_CHEAP_PRIME = 13 };

static bool pairs_reals(const tf_shape *job)
{
    return job->kind != TF_C2C && job->axes[0].length % 2 == 0;
}

static uint64_t min_padded_length(uint64_t length)
{
    return tf_max(2 * length - 2, 2);
}

/* Odd factors cost more per bit of length than factors of two, and divide tiles less evenly. */
static double rough_cost(uint64_t padded)
{
    const double odd_bits = log2((double)(padded >> (unsigned)__builtin_ctzll(padded)));
    return (double)padded * (log2((double)padded) + 0.3 * odd_bits);
}

/* The cheapest length 2^a 3^b 5^c 7^d from `least` to `most` that costs more than `beyond`, or 0.
 */
static uint64_t next_padded_length(uint64_t least, uint64_t most, double *beyond)
{
    uint64_t best = 0;
    double best_cost = INFINITY;
    for (uint64_t sevens = 1; sevens <= most && sevens < 2 * least; sevens *= 7) {
        for (uint64_t fives = sevens; fives < 2 * least; fives *= 5) {
            for (uint64_t odd = fives; odd < 2 * least; odd *= 3) {
                uint64_t padded = odd;
                while (padded < least) {
                    padded *= 2;
                }
                const double cost = padded <= most ? rough_cost(padded) : INFINITY;
                if (cost > *beyond && cost < best_cost) {
                    best = padded;
                    best_cost = cost;
                }
            }
        }
    }
    *beyond = best_cost;
    return best;
}

static int list_steps(const tf_shape *job, uint64_t max_points, int choices, tf_step *steps)
{
    const uint64_t length = job->axes[0].length;
    if (job->rank != 1 || tf_is_smooth(length, MAX_CHEAP_PRIME)) {
        return 0;
    }
    int count = 0;
    double beyond = 0;
    const uint64_t least = min_padded_length(pairs_reals(job) ? length / 2 : length);
    while (count < 3 * choices) {
        const uint64_t padded = next_padded_length(least, max_points, &beyond);
        if (padded == 0) {
            break;
        }
        steps[count++] = (tf_step){.count = 1, .lengths = {padded}};
    }
    /* Several passes are the fallback, and can win where one pass only just fits. */
    beyond = 0;
    for (int i = 0; i < choices && least > max_points / 8; i++) {
        const uint64_t padded = next_padded_length(least, UINT64_MAX, &beyond);
        count +=
            padded ? tf_balanced_splits(padded, max_points, choices > 1 ? 2 : 1, steps + count) : 0;
    }
    for (int i = 0; i < count; i++) {
        steps[i].algorithm = TF_BLUESTEIN;
    }
    return count;
}

static bool add_single_pass(const tf_shape *job, uint64_t padded, tf_shapes *passes)
{
    tf_shape pass = *job;
    if (pairs_reals(job)) {
        tf_shape_pair_reals(&pass);
    } else {
        tf_shape_promote_reals(&pass);
    }
    pass.method = TF_METHOD_BLUESTEIN;
    pass.chirp_length = pass.axes[0].length;
    pass.padded_length = padded;
    return padded >= min_padded_length(pass.chirp_length) && tf_shapes_add(passes, &pass);
}

/* The pass over digit `index` on the way in (TF_INPUT) or on the way out (TF_OUTPUT). */
static tf_shape outer_pass(const tf_shape *job, const tf_shape *temp, const tf_step *step,
                           int index, tf_end way)
{
    const uint64_t inside = tf_step_product(step, index + 1, step->count);
    tf_shape pass = *temp;
    pass.twist = way == TF_INPUT ? TF_TWIST_AFTER : TF_TWIST_BEFORE;
    pass.root_order = step->lengths[index] * inside;
    pass.point_weight = inside;
    if (index == 0) {
        tf_shape_take_side(&pass, way, job, way);
        pass.method = way == TF_INPUT ? TF_METHOD_CHIRP_IN : TF_METHOD_CHIRP_OUT;
        pass.sides[way].bound = job->sides[way].bound ? job->sides[way].bound : pass.chirp_length;
    }
    tf_shape_add_digit(&pass, inside, 1, 1, 1);
    tf_shape_add_digit(&pass, tf_step_product(step, 0, index), pass.root_order, pass.root_order, 0);
    tf_shape_narrow_axis(&pass, step->lengths[index], inside, inside);
    return pass;
}

static tf_shape middle_pass(const tf_shape *temp, const tf_step *step)
{
    tf_shape pass = *temp;
    pass.method = TF_METHOD_CONVOLVE;
    for (int digit = 0; digit < step->count - 1; digit++) {
        const uint64_t inside = tf_step_product(step, digit + 1, step->count);
        tf_shape_add_digit(&pass, step->lengths[digit], inside, inside,
                           tf_step_product(step, 0, digit));
    }
    tf_shape_narrow_axis(&pass, step->lengths[step->count - 1], 1, 1);
    return pass;
}

static bool add_several_passes(const tf_shape *job, const tf_step *step, tf_shapes *passes)
{
    const uint64_t padded = tf_step_product(step, 0, step->count);
    const uint64_t length = job->axes[0].length;
    tf_shape complex_job = *job;
    tf_shape_promote_reals(&complex_job);
    tf_shape temp = complex_job;
    temp.chirp_length = length;
    temp.padded_length = padded;
    const uint64_t scalars = tf_shape_move_to_scratch(&temp, TF_OUTPUT, TF_BUFFER_TEMP, padded);
    tf_shape_take_side(&temp, TF_INPUT, &temp, TF_OUTPUT);
    passes->temp_scalars = tf_max(passes->temp_scalars, scalars);

    const int middle = step->count - 1;
    bool valid = padded >= min_padded_length(length);
    for (int i = 0; valid && i <= 2 * middle; i++) {
        const tf_shape pass =
            i == middle  ? middle_pass(&temp, step)
            : i < middle ? outer_pass(&complex_job, &temp, step, i, TF_INPUT)
                         : outer_pass(&complex_job, &temp, step, 2 * middle - i, TF_OUTPUT);
        valid = tf_shapes_add(passes, &pass);
    }
    return valid;
}

static bool add_passes(const tf_shape *job, const tf_step *step, tf_shapes *passes)
{
    const uint64_t padded = tf_step_product(step, 0, step->count);
    bool valid = padded <= tf_max(8 * job->axes[0].length, TF_MAX_RADIX);
    for (int i = 0; i < step->count; i++) {
        valid = valid && step->lengths[i] >= 2;
    }
    if (!valid || step->count == 1) {
        return valid && add_single_pass(job, padded, passes);
    }
    return pairs_reals(job) ? tf_add_paired_passes(job, step, add_several_passes, passes)
                            : add_several_passes(job, step, passes);
}

const tf_algorithm tf_bluestein = {"bluestein", list_steps, add_passes};

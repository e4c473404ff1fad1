/* "split:FACTORS": a long transform of length N = N1 N2 ..., in one pass for each factor.
 *
 * Write the input index with N1 as its highest digit and the output index with N1 as its lowest:
 *
 *     n = (n1 N2 + n2) N3 + n3        k = k1 + N1 (k2 + N2 k3)
 *
 * Pass i turns digit ni into ki. Before that it twists by exp(-2 pi i ni m / (N1 .. Ni)), where m
 * is the part of k that is already known. The first pass also moves each later digit ni to where ki
 * belongs. So nothing is ever transposed on its own, and all other passes work in place.
 *
 * The first pass has no twist, so its factor may be a prime that is too large for a butterfly. That
 * pass then uses Rader's algorithm.
 *
 * With real input, k1 and N1 - k1 give conjugate results, so only half of k1 is kept; the last pass
 * files each value under k or under N - k. The inverse runs the same passes backwards.
 *
 * That takes a little more scratch than the size of the data. Where this matters, the factors of an
 * even real length may multiply to N / 2: a complex transform, and a pass that (un)tangles it. */
#include "base/numbers.h"
#include "plan/algorithms/algorithm.h"
#include "plan/factors.h"

/* Below this, one pass always wins, however the data lies. */
enum { MIN_WORTHWHILE_LENGTH = 256 };

/* Those with a large prime as their first factor. */
static int list_with_prime(uint64_t length, uint64_t max_points, tf_step *steps)
{
    uint64_t prime = length;
    for (uint64_t factor = 2; factor <= TF_MAX_PRIME_RADIX; factor++) {
        while (prime % factor == 0) {
            prime /= factor;
        }
    }
    const uint64_t rest = length / prime;
    if (rest == 1 || prime > max_points || !tf_rader_applies(prime)) {
        return 0;
    }
    int count = rest > max_points / 8 ? tf_balanced_splits(rest, max_points, 1, steps) : 0;
    while (count > 0 && steps[count - 1].count == TF_MAX_FACTORS) {
        count--;
    }
    if (rest <= max_points) {
        steps[count++] = (tf_step){.count = 1, .lengths = {rest}};
    }
    for (tf_step *step = steps; step < steps + count; step++) {
        step->lengths[step->count++] = step->lengths[0];
        step->lengths[0] = prime;
    }
    return count;
}

static int list_steps(const tf_shape *job, uint64_t max_points, int choices, tf_step *steps)
{
    const uint64_t length = job->axes[0].length;
    if (job->rank != 1 || length < tf_min(MIN_WORTHWHILE_LENGTH, max_points / 2)) {
        return 0;
    }
    if (!tf_is_smooth(length, TF_MAX_PRIME_RADIX)) {
        return list_with_prime(length, max_points, steps);
    }
    int count = tf_balanced_splits(length, max_points, 2 * choices, steps);
    count += length > 64 * max_points && tf_lopsided_split(length, max_points, steps + count);
    const bool can_pair = job->kind != TF_C2C && length % 2 == 0 && length >= 8;
    return count + (can_pair ? tf_balanced_splits(length / 2, max_points, 1, steps + count) : 0);
}

/* How many values of k1 are kept. */
static uint64_t first_digit_length(const tf_shape *job, const tf_step *step)
{
    return job->kind == TF_C2C ? step->lengths[0] : step->lengths[0] / 2 + 1;
}

/* The distance, in points, between values of digit i in the data between the passes. */
static uint64_t middle_step(const tf_shape *job, const tf_step *step, int digit)
{
    const uint64_t kept = first_digit_length(job, step);
    const uint64_t row = job->kind == TF_C2C ? kept : tf_aligned_row(kept, job->precision);
    return digit == 0 ? 1 : row * tf_step_product(step, 1, digit);
}

static tf_shape first_pass(const tf_shape *job, const tf_shape *middle, const tf_step *step)
{
    tf_shape pass = *job;
    tf_shape_take_side(&pass, TF_OUTPUT, middle, TF_OUTPUT);
    for (int digit = 1; digit < step->count; digit++) {
        tf_shape_add_digit(&pass, step->lengths[digit],
                           tf_step_product(step, digit + 1, step->count),
                           middle_step(job, step, digit), 0);
    }
    tf_shape_narrow_axis(&pass, step->lengths[0], tf_step_product(step, 1, step->count), 1);
    if (job->kind != TF_C2C && step->lengths[0] % 2 == 0) {
        tf_shape_pair_reals(&pass);
    }
    return pass;
}

static tf_shape later_pass(const tf_shape *job, const tf_shape *middle, const tf_step *step,
                           int index)
{
    const bool is_last = index == step->count - 1;
    tf_shape pass = is_last ? *job : *middle;
    tf_shape_take_side(&pass, TF_INPUT, middle, TF_OUTPUT);
    pass.kind = TF_C2C;
    pass.twist = TF_TWIST_BEFORE;
    pass.root_order = tf_step_product(step, 0, index + 1);
    pass.point_weight = tf_step_product(step, 0, index);
    if (is_last && job->kind != TF_C2C) {
        pass.sides[TF_OUTPUT].fold = job->axes[0].length;
        pass.sides[TF_OUTPUT].fold_period = step->lengths[0];
        pass.sides[TF_OUTPUT].fold_stride = job->axes[0].strides[TF_OUTPUT];
    }
    for (int digit = 0; digit < step->count; digit++) {
        const uint64_t weight = tf_step_product(step, 0, digit);
        const uint64_t between = middle_step(job, step, digit);
        if (digit != index) {
            tf_shape_add_digit(&pass, digit ? step->lengths[digit] : first_digit_length(job, step),
                               between, is_last ? weight : between, digit < index ? weight : 0);
        }
    }
    const uint64_t between = middle_step(job, step, index);
    tf_shape_narrow_axis(&pass, step->lengths[index], between,
                         is_last ? pass.point_weight : between);
    return pass;
}

static bool add_split(const tf_shape *job, const tf_step *step, tf_shapes *passes)
{
    bool valid = tf_step_has_factors(step, 2) &&
                 tf_step_product(step, 0, step->count) == job->axes[0].length;
    if (!valid) {
        return false;
    }

    const bool backwards = job->kind == TF_C2R;
    tf_shape forward = *job;
    if (backwards) {
        tf_shape_reverse(&forward);
    }
    /* The passes meet in the output if it has room and does not hold the input. */
    tf_shape middle = forward;
    if (job->kind != TF_C2C || job->sides[TF_INPUT].buffer == job->sides[TF_OUTPUT].buffer ||
        !tf_side_is_plain(&job->sides[TF_OUTPUT])) {
        const uint64_t scalars = tf_shape_move_to_scratch(&middle, TF_OUTPUT, TF_BUFFER_TEMP,
                                                          middle_step(job, step, step->count));
        passes->temp_scalars = tf_max(passes->temp_scalars, scalars);
    }

    for (int i = 0; valid && i < step->count; i++) {
        const int index = backwards ? step->count - 1 - i : i;
        tf_shape pass = index == 0 ? first_pass(&forward, &middle, step)
                                   : later_pass(&forward, &middle, step, index);
        if (backwards) {
            tf_shape_reverse(&pass);
        }
        if (index == 0 && step->lengths[0] > TF_MAX_RADIX && tf_rader_applies(step->lengths[0])) {
            tf_use_rader(&pass);
        }
        valid = tf_shapes_add(passes, &pass);
    }
    return valid;
}

static bool add_passes(const tf_shape *job, const tf_step *step, tf_shapes *passes)
{
    const bool is_paired =
        job->kind != TF_C2C &&
        tf_multiply(2, tf_step_product(step, 0, step->count)) == job->axes[0].length;
    return is_paired ? tf_add_paired_passes(job, step, add_split, passes)
                     : add_split(job, step, passes);
}

const tf_algorithm tf_split = {"split", list_steps, .add_passes = add_passes,
                               .keeps_scratch_small = true};

/* "bluestein:FACTORS": any length N, as a convolution of a smooth length M = M1 M2 ... >= 2N - 2.
 * (The chirp is even, so its two ends may share a place: 2N - 1 is not needed.)
 *
 * With one factor it is a single kernel, and with more it has the passes of convolve.c. The padding
 * is never read from the input or written to the output.
 *
 * An even real length is a complex one of half the length, and needs only M >= N - 2. Any other
 * real one has N / 2 + 1 bins, and needs M >= N + N / 2. With c(k) = exp(-pi i k^2 / N) and any s,
 *
 *     exp(-2 pi i n k / N) = c(n - s) conj c(k - n + s) c(k + s) conj c(s),
 *
 * and s is chosen to centre the lags k - n + s on 0, so that the filter is the even one, shifted.
 * The inverse doubles the bins that have a mirror image, and keeps the real part of the sum. */
#include "base/chirp.h"
#include "base/numbers.h"
#include "plan/algorithms/algorithm.h"
#include "plan/factors.h"

static tunefft_status make_filter(const tf_shape *shape, tf_complex *spectrum,
                                  uint32_t *powers TF_UNUSED, uint32_t *logarithms TF_UNUSED)
{
    const uint64_t row_length = tf_shape_fft_length(shape, 0);
    return tf_chirp_spectrum(shape->chirp_length, shape->padded_length / row_length, row_length,
                             spectrum);
}

static const tf_method whole = {"bluestein",
                                {TF_MAP_CHIRP, TF_MAP_CHIRP},
                                .pads = true,
                                .convolves = true,
                                .make_filter = make_filter};
static const tf_method chirp_in = {"chirp-in", .maps[TF_INPUT] = TF_MAP_CHIRP};
static const tf_method middle = {"convolve", .convolves = true, .make_filter = make_filter};
static const tf_method chirp_out = {"chirp-out", .maps[TF_OUTPUT] = TF_MAP_CHIRP};

/* With several passes, pairs need room in the output: see tf_add_paired_passes(). */
static bool pairs_reals(const tf_shape *job, bool in_one_pass)
{
    return job->kind != TF_C2C && job->axes[0].length % 2 == 0 &&
           (in_one_pass || tf_shape_can_work_in_output(job));
}

static uint64_t symmetric_length(uint64_t length)
{
    return tf_max(2 * length - 2, 2);
}

static uint64_t min_padded_length(const tf_shape *job, bool in_one_pass)
{
    const uint64_t length = job->axes[0].length;
    return pairs_reals(job, in_one_pass)       ? symmetric_length(length / 2)
           : job->kind != TF_C2C && length > 4 ? length + length / 2
                                               : symmetric_length(length);
}

static void promote_reals(tf_shape *job, uint64_t padded)
{
    const uint64_t length = job->axes[0].length;
    const int64_t shift =
        padded < symmetric_length(length) ? (int64_t)(length - 1 - length / 2) / 2 : 0;
    job->chirp_shift = job->kind == TF_C2R ? -shift : shift;
    tf_shape_promote_reals(job);
}

static int list_steps(const tf_shape *job, uint64_t max_points, int choices, tf_step *steps)
{
    const uint64_t length = job->axes[0].length;
    if (job->rank != 1 || tf_is_smooth(length, TF_MAX_CHEAP_PRIME)) {
        return 0;
    }
    int count = 0;
    double beyond = 0;
    uint64_t least = min_padded_length(job, true);
    while (count < 3 * choices) {
        const uint64_t padded = tf_next_padded_length(least, max_points, &beyond);
        if (padded == 0) {
            break;
        }
        steps[count++] = (tf_step){.count = 1, .lengths = {padded}};
    }
    /* Several passes are the fallback, and can win where one pass only just fits. */
    beyond = 0;
    least = min_padded_length(job, false);
    for (int i = 0; i < choices && least > max_points / 8; i++) {
        const uint64_t padded = tf_next_padded_length(least, UINT64_MAX, &beyond);
        count +=
            padded ? tf_balanced_splits(padded, max_points, choices > 1 ? 2 : 1, steps + count) : 0;
    }
    return count;
}

static bool add_single_pass(const tf_shape *job, uint64_t padded, tf_shapes *passes)
{
    tf_shape pass = *job;
    if (pairs_reals(job, true)) {
        tf_shape_pair_reals(&pass);
    } else {
        promote_reals(&pass, padded);
    }
    pass.method = &whole;
    pass.chirp_length = pass.axes[0].length;
    pass.padded_length = padded;
    return tf_shapes_add(passes, &pass);
}

static bool add_several_passes(const tf_shape *job, const tf_step *step, tf_shapes *passes)
{
    static const tf_method *const ends[] = {&chirp_in, &chirp_out};
    tf_shape complex_job = *job;
    promote_reals(&complex_job, tf_step_product(step, 0, step->count));
    complex_job.chirp_length = job->axes[0].length;
    complex_job.padded_length = tf_step_product(step, 0, step->count);
    complex_job.method = &middle;
    complex_job.filter.step = 1;
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        tf_side *side = &complex_job.sides[end];
        side->bound = side->bound ? side->bound : tf_shape_chirp_points(&complex_job, end);
    }
    return tf_add_convolution_passes(&complex_job, step, ends, passes);
}

static bool add_passes(const tf_shape *job, const tf_step *step, tf_shapes *passes)
{
    const uint64_t padded = tf_step_product(step, 0, step->count);
    const bool valid = tf_step_has_factors(step, 1) &&
                       padded >= min_padded_length(job, step->count == 1) &&
                       padded <= tf_max(8 * job->axes[0].length, TF_MAX_RADIX);
    if (!valid || step->count == 1) {
        return valid && add_single_pass(job, padded, passes);
    }
    return pairs_reals(job, false) ? tf_add_paired_passes(job, step, add_several_passes, passes)
                                   : add_several_passes(job, step, passes);
}

const tf_algorithm tf_bluestein = {"bluestein", list_steps, .add_passes = add_passes};

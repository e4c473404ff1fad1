/* The reference always runs forward from a signal. For an inverse real problem, the spectrum is the
 * input, and N times the signal is the result. */
#include "tuner/reference.h"

#include "base/host_fft.h"
#include "base/numbers.h"
#include "plan/factors.h"

#include <math.h>
#include <stdlib.h>

/* With fewer, one unlucky rounding could pass the bound. */
enum { MIN_PATTERN_POINTS = 4096 };

double tf_error_bound(const tf_problem *problem)
{
    const uint64_t points = tf_problem_points(problem);
    const double epsilon = ldexp(1, problem->precision == TUNEFFT_F64 ? -52 : -23);
    return epsilon * sqrt(log2((double)tf_max(points, 16))) * (tf_is_smooth(points, 13) ? 1 : 2);
}

/* Uniform in [-1, 1), and exact as a float. */
static double next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return ldexp((double)(*state >> 40U), -23) - 1;
}

/* Keeps what one side stores of each row of `data`. */
static tunefft_status keep_side(const tf_problem *problem, tf_end end, const tf_complex *data,
                                double factor, tf_reference *reference)
{
    const uint64_t row = problem->axes[problem->rank - 1].length;
    const uint64_t kept = tf_problem_length(problem, problem->rank - 1, end);
    const uint64_t count = reference->period * tf_problem_points(problem) / row * kept;
    reference->pattern_bytes[end] = 2 * count * tf_scalar_bytes(problem->precision);
    void *pattern = reference->patterns[end] = malloc(reference->pattern_bytes[end]);
    if (!pattern) {
        return TF_OUT_OF_MEMORY();
    }
    for (uint64_t i = 0; i < count; i++) {
        const tf_complex z = data[kept == row ? i : i / kept * row + i % kept];
        if (problem->precision == TUNEFFT_F64) {
            ((double *)pattern)[2 * i] = z.re * factor;
            ((double *)pattern)[2 * i + 1] = z.im * factor;
        } else {
            ((float *)pattern)[2 * i] = (float)(z.re * factor);
            ((float *)pattern)[2 * i + 1] = (float)(z.im * factor);
        }
    }
    return TUNEFFT_OK;
}

static tunefft_status work_out(const tf_problem *problem, tf_complex *data, tf_reference *reference)
{
    const uint64_t points = tf_problem_points(problem);
    const bool inverse = problem->kind == TF_C2R;
    uint64_t state = points;
    for (uint64_t i = 0; i < reference->period * points; i++) {
        data[i].re = next_random(&state);
        data[i].im = problem->kind == TF_C2C ? next_random(&state) : 0;
    }
    TF_TRY(keep_side(problem, inverse ? TF_OUTPUT : TF_INPUT, data, inverse ? (double)points : 1,
                     reference));
    uint64_t inner = 1;
    for (int axis = problem->rank - 1; axis >= 0; axis--) {
        const uint64_t length = problem->axes[axis].length;
        TF_TRY(tf_host_fft(data, reference->period * points / (length * inner), length, inner));
        inner *= length;
    }
    return keep_side(problem, inverse ? TF_INPUT : TF_OUTPUT, data, 1, reference);
}

tunefft_status tf_reference_create(const tf_problem *problem, tf_reference *reference)
{
    const uint64_t points = tf_problem_points(problem);
    *reference = (tf_reference){.period = tf_divide_up(MIN_PATTERN_POINTS, points)};
    tf_complex *data = calloc(reference->period * points, sizeof *data);
    const tunefft_status status = data ? work_out(problem, data, reference) : TF_OUT_OF_MEMORY();
    free(data);
    return status;
}

void tf_reference_free(tf_reference *reference)
{
    free(reference->patterns[TF_INPUT]);
    free(reference->patterns[TF_OUTPUT]);
}

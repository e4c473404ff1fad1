/* The reference starts from a random input that its storage holds exactly, in an array of the full
 * transformed lengths. Each side then keeps the part of that array that the problem stores. The
 * host only transforms forward, so an inverse is a forward transform between two conjugations. */
#include "tuner/verify/reference.h"

#include "base/numbers.h"
#include "plan/factors.h"
#include "tuner/verify/host_transform.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* With fewer, one unlucky rounding could pass the bound. */
enum { MIN_PATTERN_POINTS = 4096 };

/* An output in half stays below 2^8, and kernels/tuner/testbed.cl multiplies it by at most 2^6. */
enum { HALF_PEAK_EXPONENT = 8 };

enum { HALF_FRACTION_BITS = 10, FLOAT_FRACTION_BITS = 23, MAX_DRAWS = 32 };

double tf_error_bound(const tf_problem *problem)
{
    const uint64_t points = tf_problem_logical_points(problem);
    const double epsilon = ldexp(1, problem->precision == TUNEFFT_F64 ? -52 : -23);
    const int transforms = problem->filtering == TF_NO_FILTER ? 1 : 3;
    return transforms * epsilon * sqrt(log2((double)tf_max(points, 16))) *
           (tf_is_smooth(points, 13) ? 1 : 2);
}

/* A multiple of 2^-bits, uniform in [-1, 1). */
static double next_random(uint64_t *state, int bits)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return ldexp((double)(*state >> (unsigned)(63 - bits)), -bits) - 1;
}

static tf_complex random_element(bool is_real, uint64_t *state, int bits)
{
    const double re = next_random(state, bits);
    return (tf_complex){re, is_real ? 0 : next_random(state, bits)};
}

static uint64_t side_points(const tf_problem *problem, tf_array array)
{
    uint64_t points = 1;
    for (int axis = 0; axis < problem->rank; axis++) {
        points *= tf_problem_length(problem, axis, array);
    }
    return points;
}

/* Where an element of one of the problem's arrays lies in the full ones. */
static uint64_t place_of(const tf_problem *problem, tf_array array, uint64_t element)
{
    uint64_t place = 0;
    uint64_t step = 1;
    for (int axis = problem->rank - 1; axis >= 0; axis--) {
        const uint64_t length = tf_problem_length(problem, axis, array);
        const tf_held *held = &problem->held[axis][array];
        const bool is_far = held->length > 0 && element % length >= held->start;
        place += (element % length + (is_far ? problem->axes[axis].length - length : 0)) * step;
        element /= length;
        step *= problem->axes[axis].length;
    }
    return place + element * step;
}

/* The place with all indices negated. */
static uint64_t mirror_of(const tf_problem *problem, uint64_t place)
{
    uint64_t mirror = 0;
    uint64_t step = 1;
    for (int axis = problem->rank - 1; axis >= 0; axis--) {
        const uint64_t length = problem->axes[axis].length;
        const uint64_t index = place % length;
        mirror += (index ? length - index : 0) * step;
        place /= length;
        step *= length;
    }
    return mirror + place * step;
}

static void draw_input(const tf_problem *problem, uint64_t period, uint64_t *state,
                       tf_complex *data)
{
    const int bits =
        problem->storage[TF_INPUT] == TF_STORAGE_F16 ? HALF_FRACTION_BITS : FLOAT_FRACTION_BITS;
    const uint64_t count = period * side_points(problem, TF_INPUT);
    for (uint64_t i = 0; i < count; i++) {
        const uint64_t place = place_of(problem, TF_INPUT, i);
        const tf_complex z = data[place] =
            random_element(tf_end_is_real(problem->kind, TF_INPUT), state, bits);
        if (tf_problem_first_kind(problem) == TF_C2R) {
            const uint64_t mirror = mirror_of(problem, place);
            data[mirror] = (tf_complex){z.re, mirror == place ? 0 : -z.im};
        }
    }
}

/* A filter for blocks has only the taps that they allow. */
static void draw_filter(const tf_problem *problem, uint64_t *state, tf_complex *filter)
{
    const bool is_real =
        problem->factor ? problem->factor == TUNEFFT_FACTOR_REAL : problem->kind == TF_R2R;
    const uint64_t points = tf_problem_points(problem);
    for (uint64_t i = 0; i < (problem->factor ? side_points(problem, TF_MIDDLE) : points); i++) {
        if (!problem->may_use_blocks || i <= problem->taps_before ||
            points - i <= problem->taps_after) {
            filter[problem->factor ? place_of(problem, TF_MIDDLE, i) : i] =
                random_element(is_real, state, FLOAT_FRACTION_BITS);
        }
    }
}

static void conjugate(tf_complex *data, uint64_t count)
{
    for (uint64_t i = 0; i < count; i++) {
        data[i].im = -data[i].im;
    }
}

/* One transform of the problem. With `is_halved`, only the first half of the last axis counts: the
 * signal is then the real part of what comes out if bins that have a mirror image count twice. */
static tunefft_status transform(tf_problem problem, bool inverse, bool is_halved, tf_complex *data,
                                uint64_t period)
{
    const uint64_t count = period * tf_problem_points(&problem);
    const uint64_t length = problem.axes[problem.rank - 1].length;
    for (int axis = 0; inverse && axis < problem.rank; axis++) {
        problem.axis_kinds[axis] = tf_inverse_kind(problem.axis_kinds[axis]);
    }
    for (uint64_t i = 0; inverse && is_halved && i < count; i++) {
        const uint64_t twice = 2 * (i % length);
        const double weight = twice > length ? 0 : twice == 0 || twice == length ? 1 : 2;
        data[i] = (tf_complex){weight * data[i].re, weight * data[i].im};
    }
    conjugate(data, inverse ? count : 0);
    TF_TRY(tf_host_transform(&problem, data, period));
    conjugate(data, inverse ? count : 0);
    for (uint64_t i = 0; inverse && is_halved && i < count; i++) {
        data[i].im = 0;
    }
    return TUNEFFT_OK;
}

static tunefft_status multiply(const tf_problem *problem, const tf_reference *reference,
                               tf_complex *data)
{
    const uint64_t points = tf_problem_points(problem);
    const double scale = 1 / (double)tf_problem_logical_points(problem);
    tf_complex *spectrum = malloc(points * sizeof *spectrum);
    if (!spectrum) {
        return TF_OUT_OF_MEMORY();
    }
    memcpy(spectrum, reference->filter, points * sizeof *spectrum);
    const tunefft_status status =
        problem->factor ? TUNEFFT_OK : tf_host_transform(problem, spectrum, 1);
    for (uint64_t i = 0; i < reference->period * points; i++) {
        const tf_complex z = tf_complex_multiply(data[i], spectrum[i % points]);
        data[i] = (tf_complex){z.re * scale, z.im * scale};
    }
    free(spectrum);
    return status;
}

static tunefft_status compute_output(const tf_problem *problem, const tf_reference *reference,
                                     tf_complex *data)
{
    const tf_kind kind = tf_problem_first_kind(problem);
    const bool inverse = kind == TF_C2R;
    TF_TRY(transform(*problem, inverse, tf_kind_is_halved(kind), data, reference->period));
    if (!reference->filter) {
        return TUNEFFT_OK;
    }
    TF_TRY(multiply(problem, reference, data));
    return transform(*problem, !inverse, tf_kind_is_halved(kind), data, reference->period);
}

static double square(tf_complex z)
{
    return z.re * z.re + z.im * z.im;
}

/* The error goes with the size of all outputs. If a problem keeps only a few, those can be
 * small by chance, and then no candidate would meet a bound that is relative to them. */
static bool keeps_typical_outputs(const tf_problem *problem, uint64_t period,
                                  const tf_complex *data)
{
    const uint64_t used = tf_min(period, tf_problem_batch(problem));
    const uint64_t all = used * tf_problem_points(problem);
    const uint64_t kept = used * side_points(problem, TF_OUTPUT);
    double surplus = 0;
    for (uint64_t i = 0; i < kept; i++) {
        surplus += square(data[place_of(problem, TF_OUTPUT, i)]) / (double)kept;
    }
    for (uint64_t i = 0; i < all; i++) {
        surplus -= 0.75 * square(data[i]) / (double)all;
    }
    return surplus > 0;
}

/* A power of two, so that it changes no rounding. */
static double scale_into_half(const tf_complex *data, uint64_t count)
{
    double peak = 0;
    for (uint64_t i = 0; i < count; i++) {
        peak = fmax(peak, square(data[i]));
    }
    int exponent = 0;
    frexp(sqrt(peak), &exponent);
    return ldexp(1, HALF_PEAK_EXPONENT - exponent);
}

static tunefft_status allocate(const tf_problem *problem, uint64_t count, tf_pattern *pattern)
{
    pattern->bytes = 2 * count * tf_scalar_bytes(problem->precision);
    pattern->pairs = malloc(pattern->bytes);
    return pattern->pairs ? TUNEFFT_OK : TF_OUT_OF_MEMORY();
}

static void put(const tf_problem *problem, const tf_pattern *pattern, uint64_t index, tf_complex z)
{
    if (problem->precision == TUNEFFT_F64) {
        ((double *)pattern->pairs)[2 * index] = z.re;
        ((double *)pattern->pairs)[2 * index + 1] = z.im;
    } else {
        ((float *)pattern->pairs)[2 * index] = (float)z.re;
        ((float *)pattern->pairs)[2 * index + 1] = (float)z.im;
    }
}

static tunefft_status keep_side(const tf_problem *problem, tf_end end, const tf_complex *data,
                                tf_reference *reference)
{
    const uint64_t count = reference->period * side_points(problem, end);
    const double scale = end == TF_OUTPUT ? reference->scale : 1;
    const bool is_real = tf_end_is_real(problem->kind, end);
    TF_TRY(allocate(problem, count, &reference->patterns[end]));
    for (uint64_t i = 0; i < count; i++) {
        const tf_complex z = data[place_of(problem, end, i)];
        put(problem, &reference->patterns[end], i,
            (tf_complex){z.re * scale, is_real ? 0 : z.im * scale});
    }
    return TUNEFFT_OK;
}

/* A pruned spectrum may lack the mirror images of some of its bins. */
static void drop_what_is_not_held(const tf_problem *problem, const tf_reference *reference,
                                  tf_complex *data)
{
    uint64_t next = 0;
    for (uint64_t place = 0; place < reference->period * tf_problem_points(problem); place++) {
        if (place == place_of(problem, TF_INPUT, next)) {
            next++;
        } else {
            data[place] = (tf_complex){0, 0};
        }
    }
}

static tunefft_status work_out(const tf_problem *problem, tf_complex *data, tf_reference *reference)
{
    uint64_t state = tf_problem_points(problem);
    const uint64_t count = reference->period * tf_problem_points(problem);
    for (int draw = 0; draw < MAX_DRAWS; draw++) {
        tf_reference_free_patterns(reference);
        for (uint64_t i = 0; i < count; i++) {
            data[i] = (tf_complex){0, 0};
        }
        draw_input(problem, reference->period, &state, data);
        TF_TRY(keep_side(problem, TF_INPUT, data, reference));
        if (tf_problem_first_kind(problem) == TF_C2R && tf_problem_is_pruned(problem, TF_INPUT)) {
            drop_what_is_not_held(problem, reference, data);
        }
        if (reference->filter) {
            draw_filter(problem, &state, reference->filter);
        }
        TF_TRY(compute_output(problem, reference, data));
        if (!tf_problem_is_pruned(problem, TF_OUTPUT) ||
            keeps_typical_outputs(problem, reference->period, data)) {
            break;
        }
    }
    if (problem->storage[TF_OUTPUT] == TF_STORAGE_F16) {
        reference->scale = scale_into_half(data, count);
    }
    return keep_side(problem, TF_OUTPUT, data, reference);
}

tunefft_status tf_reference_create(const tf_problem *problem, tf_reference *reference)
{
    const uint64_t points = tf_problem_points(problem);
    *reference = (tf_reference){.period = tf_divide_up(MIN_PATTERN_POINTS, points), .scale = 1};
    if (problem->filtering != TF_NO_FILTER) {
        reference->filter = calloc(points, sizeof *reference->filter);
        if (!reference->filter) {
            return TF_OUT_OF_MEMORY();
        }
    }
    tf_complex *data = calloc(reference->period * points, sizeof *data);
    const tunefft_status status = data ? work_out(problem, data, reference) : TF_OUT_OF_MEMORY();
    free(data);
    return status;
}

static tunefft_status arrange_spectrum(const tf_problem *circular, const tf_filter_order *order,
                                       tf_complex *taps, const tf_pattern *pattern)
{
    const uint64_t length = circular->axes[circular->rank - 1].length;
    const uint64_t kept = order->is_halved ? length / 2 + 1 : length;
    TF_TRY(tf_host_transform(circular, taps, 1));
    for (uint64_t i = 0; i < order->points; i++) {
        const uint64_t bin = i / order->step;
        const uint64_t moved = bin % order->rows * order->row_length + bin / order->rows;
        put(circular, pattern, moved * order->step + i % order->step,
            taps[i / kept * length + i % kept]);
    }
    return TUNEFFT_OK;
}

tunefft_status tf_reference_arrange_filter(const tf_problem *problem, const tf_reference *reference,
                                           const tf_filter_order *order, tf_pattern *pattern)
{
    TF_TRY(allocate(problem, order->points, pattern));
    if (problem->factor) {
        for (uint64_t i = 0; i < order->points; i++) {
            put(problem, pattern, i, reference->filter[place_of(problem, TF_MIDDLE, i)]);
        }
        return TUNEFFT_OK;
    }
    /* A block leaves out zeros between the taps at the two ends. */
    tf_problem circular = *problem;
    circular.axes[0].length = order->length;
    const uint64_t points = tf_problem_points(&circular);
    const uint64_t gap = tf_problem_points(problem) - points;
    tf_complex *taps = malloc(points * sizeof *taps);
    for (uint64_t i = 0; taps && i < points; i++) {
        taps[i] = reference->filter[i <= problem->taps_before ? i : i + gap];
    }
    const tunefft_status status =
        taps ? arrange_spectrum(&circular, order, taps, pattern) : TF_OUT_OF_MEMORY();
    free(taps);
    return status;
}

void tf_reference_free_patterns(tf_reference *reference)
{
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        free(reference->patterns[end].pairs);
        reference->patterns[end] = (tf_pattern){0};
    }
}

void tf_reference_free(tf_reference *reference)
{
    tf_reference_free_patterns(reference);
    free(reference->filter);
    reference->filter = NULL;
}

/* The reference starts from a random input that its storage holds exactly, in an array of the full
 * transformed lengths. Each side then keeps the corner of that array that the problem stores. The
 * host only transforms forward, so an inverse is a forward transform between two conjugations. */
#include "tuner/verify/reference.h"

#include "base/numbers.h"
#include "plan/factors.h"
#include "tuner/verify/host_transform.h"

#include <math.h>
#include <stdlib.h>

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

static tf_complex random_element(const tf_problem *problem, uint64_t *state, int bits)
{
    const double re = next_random(state, bits);
    return (tf_complex){re, tf_end_is_real(problem->kind, TF_INPUT) ? 0 : next_random(state, bits)};
}

static uint64_t side_points(const tf_problem *problem, tf_end end)
{
    uint64_t points = 1;
    for (int axis = 0; axis < problem->rank; axis++) {
        points *= tf_problem_length(problem, axis, end);
    }
    return points;
}

/* Where an element of one side lies in the full arrays. */
static uint64_t place_of(const tf_problem *problem, tf_end end, uint64_t element)
{
    uint64_t place = 0;
    uint64_t step = 1;
    for (int axis = problem->rank - 1; axis >= 0; axis--) {
        const uint64_t length = tf_problem_length(problem, axis, end);
        place += element % length * step;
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
        const tf_complex z = data[place] = random_element(problem, state, bits);
        if (problem->kind == TF_C2R) {
            const uint64_t mirror = mirror_of(problem, place);
            data[mirror] = (tf_complex){z.re, mirror == place ? 0 : -z.im};
        }
    }
}

static tunefft_status draw_filter(const tf_problem *problem, uint64_t *state, tf_complex *filter)
{
    const uint64_t points = tf_problem_points(problem);
    for (uint64_t i = 0; i < points; i++) {
        filter[i] = random_element(problem, state, FLOAT_FRACTION_BITS);
    }
    return tf_host_transform(problem, filter, 1);
}

static void conjugate(tf_complex *data, uint64_t count)
{
    for (uint64_t i = 0; i < count; i++) {
        data[i].im = -data[i].im;
    }
}

static tunefft_status compute_output(const tf_problem *problem, const tf_reference *reference,
                                     tf_complex *data)
{
    const uint64_t points = tf_problem_points(problem);
    const uint64_t count = reference->period * points;
    if (problem->kind != TF_C2R) {
        TF_TRY(tf_host_transform(problem, data, reference->period));
    }
    for (uint64_t i = 0; reference->filter && i < count; i++) {
        const tf_complex x = data[i];
        const tf_complex h = reference->filter[i % points];
        data[i] = (tf_complex){(x.re * h.re - x.im * h.im) / (double)points,
                               (x.re * h.im + x.im * h.re) / (double)points};
    }
    if (problem->kind == TF_C2R || reference->filter) {
        conjugate(data, count);
        TF_TRY(tf_host_transform(problem, data, reference->period));
        conjugate(data, count);
    }
    return TUNEFFT_OK;
}

static double square(tf_complex z)
{
    return z.re * z.re + z.im * z.im;
}

/* A convolution's error goes with the size of all its outputs. If it keeps only a few, those can be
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
        if (reference->filter) {
            TF_TRY(draw_filter(problem, &state, reference->filter));
        }
        TF_TRY(compute_output(problem, reference, data));
        if (!reference->filter || keeps_typical_outputs(problem, reference->period, data)) {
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

tunefft_status tf_reference_arrange_filter(const tf_problem *problem, const tf_reference *reference,
                                           const tf_filter_order *order, tf_pattern *pattern)
{
    const uint64_t length = problem->axes[problem->rank - 1].length;
    const uint64_t kept = order->is_halved ? length / 2 + 1 : length;
    TF_TRY(allocate(problem, order->points, pattern));
    for (uint64_t i = 0; i < order->points; i++) {
        const uint64_t bin = i / order->step;
        const uint64_t moved = bin % order->rows * order->row_length + bin / order->rows;
        put(problem, pattern, moved * order->step + i % order->step,
            reference->filter[i / kept * length + i % kept]);
    }
    return TUNEFFT_OK;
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

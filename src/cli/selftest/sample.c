/* Only a few random signals are transformed on the host. Each entry of the batch is one of them
 * times a power of two, which is exact, so every number of a large batch is checked at little cost.
 * The two periods are odd, since a kernel that confuses entries tends to miss by a power of two. */
#include "sample.h"

#include "reference.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SIGNALS = 3, FACTORS = 11, GUARD_BYTES = 4096, NAN_BYTE = 0xFF };

static double factor_of(size_t entry)
{
    return 1U << (entry % FACTORS);
}

static size_t scalar_bytes(const sample *data)
{
    return data->subject.problem.precision == TUNEFFT_F64 ? sizeof(double) : sizeof(float);
}

static double load(const sample *data, const void *array, size_t index)
{
    return scalar_bytes(data) == sizeof(double) ? ((const double *)array)[index]
                                                : ((const float *)array)[index];
}

static void store(const sample *data, void *array, size_t index, double value)
{
    if (scalar_bytes(data) == sizeof(double)) {
        ((double *)array)[index] = value;
    } else {
        ((float *)array)[index] = (float)value;
    }
}

/* From -1 to 1, and exact in the problem's precision. The generator is Knuth's of MMIX. */
static double draw(const sample *data, uint64_t *state)
{
    const unsigned bits = scalar_bytes(data) == sizeof(double) ? 53 : 24;
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return ldexp((double)(*state >> (64 - bits)), 1 - (int)bits) - 1;
}

/* A pruned signal holds the start of each axis. */
static bool is_held(const tunefft_problem *problem, size_t point_index)
{
    bool held = true;
    for (uint32_t axis = problem->rank; axis-- > 0; point_index /= problem->shape[axis]) {
        const uint64_t length = problem->signal_lengths[axis];
        held = held && (length == 0 || point_index % problem->shape[axis] < length);
    }
    return held;
}

static void draw_signal(const sample *data, uint64_t *state, point *signal)
{
    const tunefft_problem *problem = &data->subject.problem;
    for (size_t i = 0, points = reference_points(problem); i < points; i++) {
        signal[i].re = draw(data, state);
        signal[i].im = problem->kind == TUNEFFT_COMPLEX ? draw(data, state) : 0;
        signal[i] = is_held(problem, i) ? signal[i] : (point){0, 0};
    }
}

/* Writes one entry as the library lays it out, and returns how many scalars that are. */
static size_t pack(const tunefft_problem *problem, bool is_spectrum, const point *entry,
                   double *scalars)
{
    const size_t row = (size_t)problem->shape[problem->rank - 1];
    const bool is_halved = is_spectrum && problem->kind == TUNEFFT_REAL;
    size_t count = 0;
    for (size_t i = 0, points = reference_points(problem); i < points; i++) {
        if (is_spectrum ? is_halved && i % row > row / 2 : !is_held(problem, i)) {
            continue;
        }
        scalars[count++] = entry[i].re;
        if (is_halved || problem->kind == TUNEFFT_COMPLEX) {
            scalars[count++] = entry[i].im;
        }
    }
    return count;
}

/* `signals` holds SIGNALS entries of `scalars` each. */
static void *make_batch(const sample *data, const double *signals, size_t scalars, size_t batch)
{
    void *array = resize_array(NULL, batch * scalars, scalar_bytes(data));
    for (size_t entry = 0; entry < batch; entry++) {
        const double *signal = signals + entry % SIGNALS * scalars;
        for (size_t i = 0; i < scalars; i++) {
            store(data, array, entry * scalars + i, factor_of(entry) * signal[i]);
        }
    }
    return array;
}

static bool goes_there_and_back(const sample *data)
{
    return data->is_convolution || data->subject.problem.factor;
}

/* The factor is a signal's spectrum, so that a real problem's result is real. `scalars` is scratch.
 */
static void draw_factor(sample *data, uint64_t *state, point *factor, double *scalars)
{
    const tunefft_problem *problem = &data->subject.problem;
    draw_signal(data, state, factor);
    reference_transform(problem, factor);
    const size_t count = pack(problem, true, factor, scalars);
    data->factor = make_batch(data, scalars, count, 1);
    data->factor_bytes = count * scalar_bytes(data);
}

sample sample_create(const suite_entry *subject)
{
    enum { SIGNAL, RESULT };
    const tunefft_problem *problem = &subject->problem;
    const size_t points = reference_points(problem);
    sample data = {.subject = *subject,
                   .is_convolution = subject->pipeline == PIPELINE_CONVOLUTION,
                   .is_in_place = problem->placement == TUNEFFT_IN_PLACE};
    point *entry = resize_array(NULL, 2 * points, sizeof(point));
    point *filter = entry + points;
    double *sides[] = {resize_array(NULL, SIGNALS * points, sizeof(point)),
                       resize_array(NULL, SIGNALS * points, sizeof(point))};
    size_t scalars[2] = {0};
    const bool is_linear = data.is_convolution && subject->convolution.mode == TUNEFFT_MODE_SAME;
    const size_t taps = is_linear ? (size_t)subject->convolution.filter_shape[0] : points;
    uint64_t state = 1;
    if (data.is_convolution) {
        draw_signal(&data, &state, filter);
        const size_t tap_scalars = pack(problem, false, filter, sides[SIGNAL]) / points * taps;
        data.filter = make_batch(&data, sides[SIGNAL], tap_scalars, 1);
        data.filter_bytes = tap_scalars * scalar_bytes(&data);
    }
    if (data.is_convolution && !is_linear) {
        reference_transform(problem, filter);
    }
    if (problem->factor) {
        draw_factor(&data, &state, filter, sides[SIGNAL]);
    }
    for (size_t i = 0; i < SIGNALS; i++) {
        draw_signal(&data, &state, entry);
        scalars[SIGNAL] = pack(problem, false, entry, sides[SIGNAL] + i * scalars[SIGNAL]);
        if (is_linear) {
            reference_filter(points, filter, taps, entry);
        } else if (goes_there_and_back(&data)) {
            reference_convolve(problem, filter, entry);
        } else {
            reference_transform(problem, entry);
        }
        scalars[RESULT] =
            pack(problem, !goes_there_and_back(&data), entry, sides[RESULT] + i * scalars[RESULT]);
    }

    const int from = problem->directions == TUNEFFT_INVERSE ? RESULT : SIGNAL;
    const size_t batch = (size_t)problem->batch;
    data.input = make_batch(&data, sides[from], scalars[from], batch);
    data.input_bytes = batch * scalars[from] * scalar_bytes(&data);
    data.expected = sides[!from];
    data.entry_scalars = scalars[!from];
    data.output_bytes = batch * data.entry_scalars * scalar_bytes(&data) + GUARD_BYTES;
    free(sides[from]);
    free(entry);
    return data;
}

void sample_release(sample *data)
{
    free(data->input);
    free(data->filter);
    free(data->factor);
    free(data->expected);
}

void sample_prepare_output(const sample *data, void *output)
{
    memset(output, NAN_BYTE, data->output_bytes);
    if (data->is_in_place) {
        memcpy(output, data->input, data->input_bytes);
    }
}

static double entry_error(const sample *data, const void *output, size_t entry)
{
    const double *expected = data->expected + entry % SIGNALS * data->entry_scalars;
    const double factor = factor_of(entry);
    double wrong = 0;
    double all = 0;
    for (size_t i = 0; i < data->entry_scalars; i++) {
        const double miss =
            load(data, output, entry * data->entry_scalars + i) / factor - expected[i];
        wrong += miss * miss;
        all += expected[i] * expected[i];
    }
    return isnan(wrong) ? INFINITY : sqrt(wrong / all);
}

double sample_error(const sample *data, const void *output)
{
    const tunefft_problem *problem = &data->subject.problem;
    for (size_t i = data->output_bytes - GUARD_BYTES; i < data->output_bytes; i++) {
        if (((const unsigned char *)output)[i] != NAN_BYTE) {
            return INFINITY;
        }
    }
    double worst = 0;
    for (size_t entry = 0; entry < problem->batch; entry++) {
        worst = fmax(worst, entry_error(data, output, entry));
    }
    return worst / (reference_bound(problem) * (goes_there_and_back(data) ? 3 : 1));
}

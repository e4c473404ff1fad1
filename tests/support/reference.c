/* Complex and real transforms are reduced to one complex FFTW transform of the signal's shape. The
 * other kinds are FFTW's r2r. */
#include "support/reference.h"

#include <fftw3.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/layout.h"

void *allocate(uint64_t count, size_t bytes_each)
{
    void *memory = calloc(count != 0 ? count : 1, bytes_each);
    if (memory == NULL) {
        (void)fputs("the test is out of host memory\n", stderr);
        abort();
    }
    return memory;
}

/* Of FFTW's functions only the one that executes is safe in threads. */
static pthread_mutex_t planner = PTHREAD_MUTEX_INITIALIZER;

static void execute_and_destroy(fftwl_plan plan)
{
    fftwl_execute(plan);
    pthread_mutex_lock(&planner);
    fftwl_destroy_plan(plan);
    pthread_mutex_unlock(&planner);
}

static void run_fftw(const layout *signal, tunefft_direction direction, wide_complex *values)
{
    const int rank = (int)(signal->rank - signal->first_transformed);
    const int points = (int)signal->points;
    const int sign = direction == TUNEFFT_FORWARD ? FFTW_FORWARD : FFTW_BACKWARD;
    fftwl_complex *data = (fftwl_complex *)values;
    int lengths[TUNEFFT_MAX_RANK] = {0};
    for (uint32_t axis = signal->first_transformed; axis < signal->rank; axis++) {
        lengths[axis - signal->first_transformed] = (int)signal->lengths[axis];
    }

    pthread_mutex_lock(&planner);
    fftwl_plan plan = fftwl_plan_many_dft(rank, lengths, (int)signal->transforms, data, NULL, 1,
                                          points, data, NULL, 1, points, sign, FFTW_ESTIMATE);
    pthread_mutex_unlock(&planner);
    execute_and_destroy(plan);
}

/* The period of the signal that the kind implies along a transformed axis. */
static uint64_t logical_length(const tunefft_problem *problem, uint32_t axis)
{
    const tunefft_kind kind = kind_along(problem, axis);
    const uint64_t length = problem->shape[axis];
    if (kind == TUNEFFT_DCT1 || kind == TUNEFFT_DST1) {
        return kind == TUNEFFT_DCT1 ? 2 * (length - 1) : 2 * (length + 1);
    }
    return kind >= TUNEFFT_DCT1 && kind <= TUNEFFT_DST4 ? 2 * length : length;
}

static uint64_t logical_points(const tunefft_problem *problem)
{
    uint64_t points = 1;
    for (uint32_t axis = 0; axis < problem->rank; axis++) {
        points *= axis_is_transformed(problem, axis) ? logical_length(problem, axis) : 1;
    }
    return points;
}

static long double scale_of(const tunefft_problem *problem, tunefft_direction direction)
{
    const uint64_t points = logical_points(problem);
    const bool forward = direction == TUNEFFT_FORWARD;
    const double given = forward ? problem->forward_scale : problem->inverse_scale;
    if (given != 0) {
        return given;
    }
    if (problem->norm == TUNEFFT_NORM_ORTHO) {
        return 1 / sqrtl((long double)points);
    }
    const tunefft_norm dividing = forward ? TUNEFFT_NORM_FORWARD : TUNEFFT_NORM_BACKWARD;
    return problem->norm == dividing ? 1 / (long double)points : 1;
}

enum { FIRST = 1, LAST = 2 };

/* An orthogonal transform takes the named ends of its input times sqrt(2), and divides those of its
 * output by it. */
static const struct {
    fftwl_r2r_kind fftw;
    tunefft_kind inverse;
    unsigned input_ends;
    unsigned output_ends;
} real_kinds[] = {
    [TUNEFFT_DCT1] = {FFTW_REDFT00, TUNEFFT_DCT1, FIRST + LAST, FIRST + LAST},
    [TUNEFFT_DCT2] = {FFTW_REDFT10, TUNEFFT_DCT3, 0, FIRST},
    [TUNEFFT_DCT3] = {FFTW_REDFT01, TUNEFFT_DCT2, FIRST, 0},
    [TUNEFFT_DCT4] = {FFTW_REDFT11, TUNEFFT_DCT4, 0, 0},
    [TUNEFFT_DST1] = {FFTW_RODFT00, TUNEFFT_DST1, 0, 0},
    [TUNEFFT_DST2] = {FFTW_RODFT10, TUNEFFT_DST3, 0, LAST},
    [TUNEFFT_DST3] = {FFTW_RODFT01, TUNEFFT_DST2, LAST, 0},
    [TUNEFFT_DST4] = {FFTW_RODFT11, TUNEFFT_DST4, 0, 0},
    [TUNEFFT_HARTLEY] = {FFTW_DHT, TUNEFFT_HARTLEY, 0, 0},
    [TUNEFFT_TO_HALFCOMPLEX] = {FFTW_R2HC, TUNEFFT_FROM_HALFCOMPLEX, 0, 0},
    [TUNEFFT_FROM_HALFCOMPLEX] = {FFTW_HC2R, TUNEFFT_TO_HALFCOMPLEX, 0, 0},
};

/* An array of `count` values, seen as lines of `length` values that lie `stride` apart. */
typedef struct lines {
    wide_complex *values;
    uint64_t count;
    uint64_t length;
    uint64_t stride;
} lines;

static void weigh_ends(const lines *axis, unsigned ends, long double weight)
{
    for (uint64_t i = 0; i < axis->count; i++) {
        const uint64_t place = i / axis->stride % axis->length;
        if (((ends & FIRST) && place == 0) || ((ends & LAST) && place == axis->length - 1)) {
            axis->values[i].real *= weight;
        }
    }
}

static void run_fftw_r2r(const lines *axis, fftwl_r2r_kind kind)
{
    const int stride = 2 * (int)axis->stride;
    const int block = stride * (int)axis->length;
    const fftwl_iodim along = {(int)axis->length, stride, stride};
    const fftwl_iodim across[] = {{2 * (int)axis->count / block, block, block}, {stride / 2, 2, 2}};
    long double *data = &axis->values->real;

    pthread_mutex_lock(&planner);
    fftwl_plan plan = fftwl_plan_guru_r2r(1, &along, 2, across, data, data, &kind, FFTW_ESTIMATE);
    pthread_mutex_unlock(&planner);
    execute_and_destroy(plan);
}

static wide_complex *real_to_real(const tunefft_problem *problem, tunefft_direction direction,
                                  uint64_t count, const wide_complex *input)
{
    const long double scale = scale_of(problem, direction);
    const long double weight = problem->norm == TUNEFFT_NORM_ORTHO ? sqrtl(2) : 1;
    lines along = {.values = allocate(count, sizeof *input), .count = count, .stride = 1};
    for (uint64_t i = 0; i < count; i++) {
        along.values[i].real = scale * input[i].real;
    }
    for (uint32_t axis = problem->rank; axis-- > 0;) {
        if (axis_is_transformed(problem, axis)) {
            tunefft_kind kind = kind_along(problem, axis);
            kind = direction == TUNEFFT_FORWARD ? kind : real_kinds[kind].inverse;
            along.length = problem->shape[axis];
            weigh_ends(&along, real_kinds[kind].input_ends, weight);
            run_fftw_r2r(&along, real_kinds[kind].fftw);
            weigh_ends(&along, real_kinds[kind].output_ends, 1 / weight);
            along.stride *= along.length;
        }
    }
    return along.values;
}

/* A bin of a half spectrum stands for its mirror image too, unless it is its own. With the bins
 * weighted so and the upper half zero, the real part of the complex inverse is what NumPy's irfftn
 * gives, also for a spectrum that no real signal has. */
static long double bin_weight(uint64_t bin, uint64_t length)
{
    return bin == 0 || 2 * bin == length ? 1 : 2;
}

wide_complex *reference_transform(const tunefft_problem *problem, tunefft_direction direction,
                                  uint64_t batch, const wide_complex *input)
{
    const layout signal = layout_of(problem, SIDE_SIGNAL, batch);
    if (is_real_to_real(problem)) {
        return real_to_real(problem, direction, signal.transforms * signal.points, input);
    }
    const bool forward = direction == TUNEFFT_FORWARD;
    const bool to_real = !forward && problem->kind == TUNEFFT_REAL;
    const uint32_t last = last_transformed_axis(problem);
    const uint64_t length = problem->shape[last];
    const uint64_t input_row = side_length(problem, forward ? SIDE_SIGNAL : SIDE_SPECTRUM, last);
    const uint64_t output_row = side_length(problem, forward ? SIDE_SPECTRUM : SIDE_SIGNAL, last);
    const uint64_t rows = signal.transforms * signal.points / length;
    const long double scale = scale_of(problem, direction);
    wide_complex *values = allocate(rows * length, sizeof *values);

    for (uint64_t row = 0; row < rows; row++) {
        for (uint64_t i = 0; i < input_row; i++) {
            const long double factor = to_real ? scale * bin_weight(i, length) : scale;
            const wide_complex value = input[row * input_row + i];
            values[row * length + i] = (wide_complex){factor * value.real, factor * value.imag};
        }
    }
    run_fftw(&signal, direction, values);
    for (uint64_t row = 0; row < rows; row++) {
        for (uint64_t i = 0; i < output_row; i++) {
            const wide_complex value = values[row * length + i];
            values[row * output_row + i] = (wide_complex){value.real, to_real ? 0 : value.imag};
        }
    }
    return values;
}

bool has_factor_above_13(uint64_t length)
{
    for (uint64_t factor = 2; factor <= 13; factor++) {
        while (length % factor == 0) {
            length /= factor;
        }
    }
    return length > 1;
}

double accuracy_bound(const tunefft_problem *problem)
{
    const double points = (double)logical_points(problem);
    double allowance = 1;
    for (uint32_t axis = 0; axis < problem->rank; axis++) {
        if (axis_is_transformed(problem, axis)) {
            allowance = has_factor_above_13(logical_length(problem, axis)) ? 2 : allowance;
        }
    }
    const double epsilon = problem->precision == TUNEFFT_F64 ? 0x1p-52 : 0x1p-23;
    return allowance * epsilon * sqrt(log2(fmax(points, 16)));
}

double relative_error(const wide_complex *actual, const wide_complex *expected, uint64_t count)
{
    long double error = 0;
    long double norm = 0;
    for (uint64_t i = 0; i < count; i++) {
        const long double real = actual[i].real - expected[i].real;
        const long double imag = actual[i].imag - expected[i].imag;
        error += real * real + imag * imag;
        norm += expected[i].real * expected[i].real + expected[i].imag * expected[i].imag;
    }
    return error == 0 ? 0 : (double)sqrtl(error / norm);
}

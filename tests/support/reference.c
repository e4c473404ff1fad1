/* Every kind of transform is reduced to one complex FFTW transform of the signal's shape. */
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

static void run_fftw(const layout *signal, tunefft_direction direction, wide_complex *values)
{
    /* Of FFTW's functions only the one that executes is safe in threads. */
    static pthread_mutex_t planner = PTHREAD_MUTEX_INITIALIZER;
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
    fftwl_execute(plan);
    pthread_mutex_lock(&planner);
    fftwl_destroy_plan(plan);
    pthread_mutex_unlock(&planner);
}

static long double scale_of(const tunefft_problem *problem, tunefft_direction direction,
                            uint64_t points)
{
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
    const bool forward = direction == TUNEFFT_FORWARD;
    const bool to_real = !forward && problem->kind == TUNEFFT_REAL;
    const uint32_t last = last_transformed_axis(problem);
    const uint64_t length = problem->shape[last];
    const uint64_t input_row = side_length(problem, forward ? SIDE_SIGNAL : SIDE_SPECTRUM, last);
    const uint64_t output_row = side_length(problem, forward ? SIDE_SPECTRUM : SIDE_SIGNAL, last);
    const uint64_t rows = signal.transforms * signal.points / length;
    const long double scale = scale_of(problem, direction, signal.points);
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

static bool has_factor_above_13(uint64_t length)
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
    double points = 1;
    double allowance = 1;
    for (uint32_t axis = 0; axis < problem->rank; axis++) {
        if (axis_is_transformed(problem, axis)) {
            points *= (double)problem->shape[axis];
            allowance = has_factor_above_13(problem->shape[axis]) ? 2 : allowance;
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

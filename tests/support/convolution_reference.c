/* Short convolutions are direct sums, and long ones go through FFTW. Either way they have three
 * axes, of which the last ones may have length 1. */
#include "support/convolution_reference.h"

#include <stdlib.h>

enum { AXES = TUNEFFT_MAX_CONVOLUTION_RANK, MOST_DIRECT_PRODUCTS = 1 << 20 };

/* y[j] = SUM x[(j + shift - k) mod period] h[k], with x zero from its length to the period. */
typedef struct geometry {
    uint64_t input[AXES];
    uint64_t filter[AXES];
    uint64_t output[AXES];
    uint64_t shift[AXES];
    uint64_t period[AXES];
} geometry;

uint64_t filter_length(const tunefft_convolution *convolution, uint32_t axis)
{
    const uint64_t given = convolution->filter_shape[axis];
    return given != 0 ? given : convolution->shape[axis];
}

uint64_t output_length(const tunefft_convolution *convolution, uint32_t axis)
{
    const uint64_t n = convolution->shape[axis];
    const uint64_t m = filter_length(convolution, axis);
    const uint64_t by_mode[] = {n, n + m - 1, n, n - m + 1};
    return by_mode[convolution->mode];
}

static geometry geometry_of(const tunefft_convolution *convolution)
{
    const bool correlate = convolution->operation == TUNEFFT_CORRELATE;
    geometry sizes = {{1, 1, 1}, {1, 1, 1}, {1, 1, 1}, {0, 0, 0}, {1, 1, 1}};
    for (uint32_t axis = 0; axis < convolution->rank; axis++) {
        const uint64_t n = convolution->shape[axis];
        const uint64_t m = filter_length(convolution, axis);
        /* SUM x[j + k] conj h[k] is a convolution with the reversed filter, shifted by m - 1. */
        const uint64_t shifts[] = {correlate ? m - 1 : 0, 0, (m - 1) / 2, m - 1};
        uint64_t padded = n + m - 1;
        while (has_factor_above_13(padded)) {
            padded++;
        }
        sizes.input[axis] = n;
        sizes.filter[axis] = m;
        sizes.output[axis] = output_length(convolution, axis);
        sizes.shift[axis] = shifts[convolution->mode];
        sizes.period[axis] = convolution->mode == TUNEFFT_MODE_CIRCULAR ? n : padded;
    }
    return sizes;
}

static uint64_t points(const uint64_t *shape)
{
    return shape[0] * shape[1] * shape[2];
}

static uint64_t coordinate(const uint64_t *shape, uint64_t index, int axis)
{
    for (int later = AXES - 1; later > axis; later--) {
        index /= shape[later];
    }
    return index % shape[axis];
}

static wide_complex product(wide_complex a, wide_complex b)
{
    return (wide_complex){a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real};
}

static wide_complex direct_sum(const geometry *sizes, const wide_complex *input,
                               const wide_complex *filter, uint64_t j)
{
    wide_complex sum = {0};
    for (uint64_t k = 0; k < points(sizes->filter); k++) {
        uint64_t index = 0;
        bool inside = true;
        for (int axis = 0; axis < AXES; axis++) {
            const uint64_t ahead = coordinate(sizes->output, j, axis) + sizes->shift[axis];
            const uint64_t back = sizes->period[axis] - coordinate(sizes->filter, k, axis);
            const uint64_t place = (ahead + back) % sizes->period[axis];
            inside = inside && place < sizes->input[axis];
            index = index * sizes->input[axis] + place;
        }
        if (inside) {
            const wide_complex term = product(input[index], filter[k]);
            sum = (wide_complex){sum.real + term.real, sum.imag + term.imag};
        }
    }
    return sum;
}

static tunefft_problem periodic_problem(const geometry *sizes)
{
    return (tunefft_problem){.rank = AXES,
                             .shape = {sizes->period[0], sizes->period[1], sizes->period[2]}};
}

static uint64_t index_in_period(const geometry *sizes, const uint64_t *shape, uint64_t index,
                                bool shifted)
{
    uint64_t result = 0;
    for (int axis = 0; axis < AXES; axis++) {
        const uint64_t place = coordinate(shape, index, axis) + (shifted ? sizes->shift[axis] : 0);
        result = result * sizes->period[axis] + place % sizes->period[axis];
    }
    return result;
}

static wide_complex *padded_spectrum(const geometry *sizes, const uint64_t *shape,
                                     const wide_complex *values)
{
    const tunefft_problem problem = periodic_problem(sizes);
    wide_complex *padded = allocate(points(sizes->period), sizeof *padded);
    for (uint64_t i = 0; i < points(shape); i++) {
        padded[index_in_period(sizes, shape, i, false)] = values[i];
    }
    wide_complex *spectrum = reference_transform(&problem, TUNEFFT_FORWARD, 0, padded);
    free(padded);
    return spectrum;
}

static void convolve_by_fftw(const geometry *sizes, const wide_complex *input,
                             const wide_complex *filter, wide_complex *output)
{
    const tunefft_problem problem = periodic_problem(sizes);
    wide_complex *spectrum = padded_spectrum(sizes, sizes->input, input);
    wide_complex *factors = padded_spectrum(sizes, sizes->filter, filter);
    for (uint64_t i = 0; i < points(sizes->period); i++) {
        spectrum[i] = product(spectrum[i], factors[i]);
    }
    wide_complex *whole = reference_transform(&problem, TUNEFFT_INVERSE, 0, spectrum);
    for (uint64_t j = 0; j < points(sizes->output); j++) {
        output[j] = whole[index_in_period(sizes, sizes->output, j, true)];
    }
    free(spectrum);
    free(factors);
    free(whole);
}

wide_complex *reference_convolution(const tunefft_convolution *convolution, uint64_t batch,
                                    const wide_complex *inputs, const wide_complex *filters)
{
    const geometry sizes = geometry_of(convolution);
    const uint64_t taps = points(sizes.filter);
    const uint64_t count = points(sizes.output);
    wide_complex *outputs = allocate(batch * count, sizeof *outputs);
    wide_complex *filter = allocate(taps, sizeof *filter);
    for (uint64_t entry = 0; entry < batch; entry++) {
        const wide_complex *input = inputs + entry * points(sizes.input);
        const wide_complex *given = filters + (convolution->filter_per_entry ? entry * taps : 0);
        for (uint64_t k = 0; k < taps; k++) {
            const wide_complex mirrored = {given[taps - 1 - k].real, -given[taps - 1 - k].imag};
            filter[k] = convolution->operation == TUNEFFT_CORRELATE ? mirrored : given[k];
        }
        if (batch * count * taps > MOST_DIRECT_PRODUCTS) {
            convolve_by_fftw(&sizes, input, filter, outputs + entry * count);
            continue;
        }
        for (uint64_t j = 0; j < count; j++) {
            outputs[entry * count + j] = direct_sum(&sizes, input, filter, j);
        }
    }
    free(filter);
    return outputs;
}

double convolution_bound(const tunefft_convolution *convolution)
{
    const geometry sizes = geometry_of(convolution);
    tunefft_problem problem = periodic_problem(&sizes);
    problem.precision = convolution->precision;
    return 3 * accuracy_bound(&problem);
}

/* Moves elements between the arrays that a problem holds and dense ones. */
#include "support/spectral_reference.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/layout.h"

bool is_spectral(const tunefft_problem *problem)
{
    bool is_pruned = false;
    for (uint32_t axis = 0; axis < problem->rank; axis++) {
        is_pruned |= problem->signal_lengths[axis] || problem->spectrum_lengths[axis];
    }
    return is_pruned || problem->columns || problem->factor;
}

static tunefft_problem dense_problem(const tunefft_problem *problem)
{
    tunefft_problem dense = {0};
    memcpy(&dense, problem, offsetof(tunefft_problem, signal_lengths));
    return dense;
}

static uint64_t wrapped(int64_t wavenumber, uint64_t length)
{
    return (uint64_t)(wavenumber % (int64_t)length + (int64_t)length) % length;
}

/* For each element of one transform on a side, its number in the dense array. */
static uint64_t *find_places(const tunefft_problem *problem, side which, const layout *held)
{
    uint64_t *places = allocate(held->points, sizeof *places);
    const tunefft_column *column = which == SIDE_SPECTRUM ? problem->columns : NULL;
    uint64_t along = 0;
    for (uint64_t i = 0; i < held->points; i++, along++) {
        for (; column && along == column->length; column++) {
            along = 0;
        }
        uint64_t rest = i;
        uint64_t step = 1;
        for (uint32_t axis = problem->rank; axis-- > 0;) {
            if (axis_is_transformed(problem, axis)) {
                const uint64_t length = side_length(problem, which, axis);
                const int64_t wavenumber =
                    column ? column->wavenumbers[axis] +
                                 (axis == problem->rank - 1 ? (int64_t)along : 0)
                           : wavenumber_of(problem, which, axis, rest % length);
                places[i] += step * wrapped(wavenumber, problem->shape[axis]);
                rest /= length;
                step *= whole_length(problem, which, axis);
            }
        }
    }
    return places;
}

static long double square(wide_complex z)
{
    return z.real * z.real + z.imag * z.imag;
}

/* One pruned transform. It raises `*loss` to the size of a dense output over that of its part. */
static wide_complex *transform(const tunefft_problem *problem, side from, uint64_t batch,
                               const wide_complex *input, double *loss)
{
    const side to = from == SIDE_SIGNAL ? SIDE_SPECTRUM : SIDE_SIGNAL;
    const tunefft_problem dense = dense_problem(problem);
    const layout held[] = {layout_of(problem, from, batch), layout_of(problem, to, batch)};
    const uint64_t points[] = {layout_of(&dense, from, 1).points, layout_of(&dense, to, 1).points};
    uint64_t *places = find_places(problem, from, &held[0]);
    wide_complex *padded = allocate(held->transforms * points[0], sizeof *padded);
    for (uint64_t i = 0; i < held->transforms * held[0].points; i++) {
        padded[i / held[0].points * points[0] + places[i % held[0].points]] = input[i];
    }
    free(places);

    wide_complex *all = reference_transform(
        &dense, from == SIDE_SIGNAL ? TUNEFFT_FORWARD : TUNEFFT_INVERSE, batch, padded);
    wide_complex *kept = allocate(held->transforms * held[1].points, sizeof *kept);
    places = find_places(problem, to, &held[1]);
    for (uint64_t t = 0; t < held->transforms; t++) {
        long double sizes[2] = {0, 0};
        for (uint64_t i = 0; i < points[1]; i++) {
            sizes[0] += square(all[t * points[1] + i]) / points[1];
        }
        for (uint64_t i = 0; i < held[1].points; i++) {
            kept[t * held[1].points + i] = all[t * points[1] + places[i]];
            sizes[1] += square(kept[t * held[1].points + i]) / held[1].points;
        }
        *loss = fmax(*loss, (double)sqrtl(sizes[0] / sizes[1]));
    }
    free(places);
    free(all);
    free(padded);
    return kept;
}

wide_complex *reference_spectral(const tunefft_problem *problem, tunefft_direction direction,
                                 uint64_t batch, const wide_complex *input, reference_factor factor,
                                 double *bound)
{
    double losses[] = {1, 1};
    wide_complex *result = transform(
        problem, direction == TUNEFFT_FORWARD ? SIDE_SIGNAL : SIDE_SPECTRUM, batch, input, losses);
    if (problem->factor) {
        const layout middle = layout_of(problem, inner_side(problem), batch);
        wide_complex *products = result;
        for (uint64_t i = 0; i < middle.transforms * middle.points; i++) {
            const wide_complex z = products[i];
            const wide_complex h = factor.values[i % factor.count];
            products[i] = (wide_complex){z.real * h.real - z.imag * h.imag,
                                         z.real * h.imag + z.imag * h.real};
        }
        result = transform(problem, inner_side(problem), batch, products, &losses[1]);
        free(products);
    }
    *bound = (problem->factor ? 3 : 1) * accuracy_bound(problem) * losses[0] * losses[1];
    return result;
}

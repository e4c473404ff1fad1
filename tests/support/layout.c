/* Default strides and element positions. */
#include "support/layout.h"

#include <stdlib.h>

bool axis_is_transformed(const tunefft_problem *problem, uint32_t axis)
{
    return problem->axes == 0 || ((problem->axes >> axis) & 1U) != 0;
}

bool is_real_to_real(const tunefft_problem *problem)
{
    return problem->kind != TUNEFFT_COMPLEX && problem->kind != TUNEFFT_REAL;
}

tunefft_kind kind_along(const tunefft_problem *problem, uint32_t axis)
{
    return problem->axis_kinds[axis] != 0 ? problem->axis_kinds[axis] : problem->kind;
}

uint32_t last_transformed_axis(const tunefft_problem *problem)
{
    uint32_t axis = problem->rank - 1;
    while (axis > 0 && !axis_is_transformed(problem, axis)) {
        axis--;
    }
    return axis;
}

static bool is_halved(const tunefft_problem *problem, uint32_t axis)
{
    return problem->kind == TUNEFFT_REAL && axis == last_transformed_axis(problem);
}

uint64_t whole_length(const tunefft_problem *problem, side which, uint32_t axis)
{
    const uint64_t length = problem->shape[axis];
    return which == SIDE_SPECTRUM && is_halved(problem, axis) ? length / 2 + 1 : length;
}

uint64_t side_length(const tunefft_problem *problem, side which, uint32_t axis)
{
    const uint64_t held =
        (which == SIDE_SIGNAL ? problem->signal_lengths : problem->spectrum_lengths)[axis];
    return held != 0 ? held : whole_length(problem, which, axis);
}

uint64_t shared_length(const tunefft_problem *problem, side which, uint32_t axis)
{
    const uint64_t signal = side_length(problem, SIDE_SIGNAL, axis);
    const uint64_t spectrum = side_length(problem, SIDE_SPECTRUM, axis);
    const uint64_t needed = is_halved(problem, axis) ? (signal + 1) / 2 : signal;
    return (needed > spectrum ? needed : spectrum) *
           (which == SIDE_SIGNAL && is_halved(problem, axis) ? 2 : 1);
}

int64_t wavenumber_of(const tunefft_problem *problem, side which, uint32_t axis, uint64_t i)
{
    const tunefft_part part =
        (which == SIDE_SIGNAL ? problem->signal_parts : problem->spectrum_parts)[axis];
    const uint64_t held = side_length(problem, which, axis);
    const uint64_t whole = whole_length(problem, which, axis);
    if (!axis_is_transformed(problem, axis) ||
        (which == SIDE_SPECTRUM && is_halved(problem, axis))) {
        return (int64_t)i;
    }
    const bool has_signs = which == SIDE_SPECTRUM && !is_real_to_real(problem);
    if (held < whole && (part == TUNEFFT_PART_DEFAULT ? has_signs : part == TUNEFFT_PART_ENDS)) {
        return (int64_t)i - (2 * i >= held ? (int64_t)held : 0);
    }
    return (int64_t)i - (has_signs && 2 * i >= whole ? (int64_t)whole : 0);
}

/* The length that default strides and distances go by. */
static int64_t room_along(const tunefft_problem *problem, side which, uint32_t axis)
{
    const bool is_shared = problem->placement == TUNEFFT_IN_PLACE && !problem->factor;
    return (int64_t)(is_shared ? shared_length : side_length)(problem, which, axis);
}

/* Both of these fill `strides` and return the default distance. */
static int64_t packed_strides(const tunefft_problem *problem, side which, int64_t *strides)
{
    int64_t stride = 1;
    for (uint32_t axis = problem->rank; axis-- > 0;) {
        strides[axis] = stride;
        stride *= room_along(problem, which, axis);
    }
    return stride;
}

static int64_t side_strides(const tunefft_problem *problem, side which, int64_t *strides)
{
    const int64_t *given =
        which == SIDE_SIGNAL ? problem->signal_strides : problem->spectrum_strides;
    int64_t longest = 0;
    for (uint32_t axis = 0; axis < problem->rank; axis++) {
        const int64_t span = room_along(problem, which, axis) * llabs(given[axis]);
        strides[axis] = given[axis];
        longest = span > longest ? span : longest;
    }
    return longest != 0 ? longest : packed_strides(problem, which, strides);
}

static void add_axis(layout *shape, uint64_t length, int64_t stride_elements)
{
    const int64_t stride = stride_elements * shape->element_scalars;
    shape->lengths[shape->rank] = length;
    shape->strides[shape->rank] = stride;
    shape->rank++;
    *(stride < 0 ? &shape->lowest : &shape->highest) += (int64_t)(length - 1) * stride;
}

layout layout_of(const tunefft_problem *problem, side which, uint64_t batch)
{
    const bool signal = which == SIDE_SIGNAL;
    const tunefft_format format = signal ? problem->signal_format : problem->spectrum_format;
    layout shape = {.points = 1};
    shape.is_complex = signal ? problem->kind == TUNEFFT_COMPLEX : !is_real_to_real(problem);
    if (problem->factor == TUNEFFT_FACTOR_REAL && which == inner_side(problem)) {
        shape.is_complex = false;
    }
    shape.is_planar = shape.is_complex && format == TUNEFFT_PLANAR;
    shape.element_scalars = shape.is_complex && !shape.is_planar ? 2 : 1;
    shape.highest = shape.element_scalars - 1;

    int64_t strides[TUNEFFT_MAX_RANK] = {0};
    const int64_t default_distance = side_strides(problem, which, strides);
    const int64_t distance = signal ? problem->signal_distance : problem->spectrum_distance;
    const uint64_t whole_batch = problem->batch != 0 ? problem->batch : 1;
    shape.transforms = batch != 0 ? batch : whole_batch;
    if (!signal && problem->columns) {
        shape.points = 0;
        for (uint32_t i = 0; i < problem->column_count; i++) {
            shape.points += problem->columns[i].length;
        }
        add_axis(&shape, shape.transforms, distance != 0 ? distance : (int64_t)shape.points);
        add_axis(&shape, shape.points, 1);
        shape.first_transformed = 1;
        return shape;
    }
    add_axis(&shape, shape.transforms, distance != 0 ? distance : default_distance);

    for (uint32_t axis = 0; axis < problem->rank; axis++) {
        if (!axis_is_transformed(problem, axis)) {
            shape.axes[shape.rank] = axis;
            add_axis(&shape, problem->shape[axis], strides[axis]);
            shape.transforms *= problem->shape[axis];
        }
    }
    shape.first_transformed = shape.rank;
    for (uint32_t axis = 0; axis < problem->rank; axis++) {
        if (axis_is_transformed(problem, axis)) {
            shape.axes[shape.rank] = axis;
            add_axis(&shape, side_length(problem, which, axis), strides[axis]);
            shape.points *= side_length(problem, which, axis);
        }
    }
    return shape;
}

int64_t layout_position(const layout *shape, uint64_t index)
{
    int64_t position = 0;
    for (uint32_t axis = shape->rank; axis-- > 0;) {
        position += (int64_t)(index % shape->lengths[axis]) * shape->strides[axis];
        index /= shape->lengths[axis];
    }
    return position;
}

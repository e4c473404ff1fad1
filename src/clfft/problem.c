/* From clFFT's settings to tunefft's problems. clFFT lays out an input and an output whichever way
 * it goes, and tunefft a signal and a spectrum, so going backward swaps the two.
 *
 * A problem's axes are: a unit axis, the batch, and clFFT's axes in reverse. tunefft takes a zero
 * distance, or strides that are all zero, for "packed", and to clFFT they mean what they say. The
 * first two axes keep that meaning, and leave no trace in the canonical problem. */
#include "problem.h"

#include <string.h>

enum { UNIT_AXIS, BATCH_AXIS, LEADING_AXES };

static void move_axis_to_end(size_t values[MAX_AXES], size_t axis)
{
    const size_t moved = values[axis];
    memmove(&values[axis], &values[axis + 1], (MAX_AXES - 1 - axis) * sizeof *values);
    values[MAX_AXES - 1] = moved;
}

static void drop_unit_axes(settings *wanted)
{
    for (size_t axis = wanted->dim; axis-- > 0 && wanted->dim > CLFFT_1D;) {
        if (wanted->lengths[axis] == 1) {
            move_axis_to_end(wanted->lengths, axis);
            move_axis_to_end(wanted->strides[INPUT], axis);
            move_axis_to_end(wanted->strides[OUTPUT], axis);
            wanted->dim--;
        }
    }
}

static bool has_equal_steps(const settings *wanted)
{
    const size_t bytes = wanted->dim * sizeof(size_t);
    return memcmp(wanted->strides[INPUT], wanted->strides[OUTPUT], bytes) == 0 &&
           (wanted->batch == 1 || wanted->distances[INPUT] == wanted->distances[OUTPUT]);
}

static bool can_transpose(const settings *wanted)
{
    const size_t packed[] = {1, wanted->lengths[0]};
    return !is_real(wanted) && wanted->dim == CLFFT_2D &&
           memcmp(wanted->strides[INPUT], packed, sizeof packed) == 0 &&
           memcmp(wanted->strides[OUTPUT], packed, sizeof packed) == 0;
}

clfftStatus problem_settle(settings *wanted)
{
    if (!is_real(wanted)) {
        drop_unit_axes(wanted);
    }
    if (wanted->batch == 0) {
        return CLFFT_INVALID_ARG_VALUE;
    }
    if (wanted->location == CLFFT_INPLACE &&
        (is_real(wanted) ? has_one_planar_side(wanted) : !has_equal_steps(wanted))) {
        return CLFFT_INVALID_PLAN;
    }
    return wanted->transposed == CLFFT_TRANSPOSED && !can_transpose(wanted)
               ? CLFFT_TRANSPOSED_NOTIMPLEMENTED
               : CLFFT_SUCCESS;
}

bool problem_is_symmetric(const settings *wanted)
{
    /* A scale of zero has a store callback of its own. */
    return wanted->layouts[INPUT] == wanted->layouts[OUTPUT] && has_equal_steps(wanted) &&
           wanted->transposed == CLFFT_NOTRANSPOSE && wanted->scales[FORWARD] != 0 &&
           wanted->scales[BACKWARD] != 0;
}

/* The interface passes scales as floats, which would cost a double transform half its digits. */
static double exact_scale(const settings *wanted, way going)
{
    double points = 1;
    for (size_t axis = 0; axis < wanted->dim; axis++) {
        points *= (double)wanted->lengths[axis];
    }
    const double scale = wanted->scales[going];
    return scale == (float)(1 / points) ? 1 / points : scale;
}

static void describe_side(const settings *wanted, side which, int64_t *strides,
                          tunefft_format *format)
{
    const size_t transposed[MAX_AXES] = {wanted->lengths[1], 1};
    const bool is_transposed = which == OUTPUT && wanted->transposed == CLFFT_TRANSPOSED;
    const size_t *given = is_transposed ? transposed : wanted->strides[which];
    strides[UNIT_AXIS] = 1;
    strides[BATCH_AXIS] = wanted->batch > 1 ? (int64_t)wanted->distances[which] : 0;
    for (size_t axis = 0; axis < MAX_AXES && axis < wanted->dim; axis++) {
        strides[LEADING_AXES + wanted->dim - 1 - axis] = (int64_t)given[axis];
    }
    *format = is_planar(wanted->layouts[which]) ? TUNEFFT_PLANAR : TUNEFFT_INTERLEAVED;
}

tunefft_problem problem_describe(const settings *wanted, bool in_place, way going)
{
    tunefft_problem problem = {
        .struct_size = sizeof problem,
        .kind = is_real(wanted) ? TUNEFFT_REAL : TUNEFFT_COMPLEX,
        .precision = wanted->precision == CLFFT_DOUBLE ? TUNEFFT_F64 : TUNEFFT_F32,
        .rank = LEADING_AXES + wanted->dim,
        .shape = {[UNIT_AXIS] = 1, [BATCH_AXIS] = wanted->batch},
        .placement = in_place ? TUNEFFT_IN_PLACE : TUNEFFT_OUT_OF_PLACE,
        .directions = problem_is_symmetric(wanted) ? TUNEFFT_BOTH_DIRECTIONS : direction_of(going),
        .forward_scale = exact_scale(wanted, FORWARD),
        .inverse_scale = exact_scale(wanted, BACKWARD),
    };
    for (uint32_t axis = LEADING_AXES; axis < problem.rank; axis++) {
        problem.shape[axis] = wanted->lengths[problem.rank - 1 - axis];
        problem.axes |= 1U << axis;
    }
    describe_side(wanted, going == FORWARD ? INPUT : OUTPUT, problem.signal_strides,
                  &problem.signal_format);
    describe_side(wanted, going == FORWARD ? OUTPUT : INPUT, problem.spectrum_strides,
                  &problem.spectrum_format);
    return problem;
}

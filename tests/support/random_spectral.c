/* Each draw is a statement of its own, as in random_case.c. */
#include "support/random_spectral.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_COLUMNS = 400 };

static uint32_t transformed_count(const tunefft_problem *problem)
{
    uint32_t count = 0;
    for (uint32_t axis = 0; axis < problem->rank; axis++) {
        count += axis_is_transformed(problem, axis);
    }
    return count;
}

static void draw_pruning(random_stream *stream, tunefft_problem *problem, side which)
{
    uint64_t *lengths = which == SIDE_SIGNAL ? problem->signal_lengths : problem->spectrum_lengths;
    tunefft_part *parts = which == SIDE_SIGNAL ? problem->signal_parts : problem->spectrum_parts;
    for (uint32_t axis = 0; axis < problem->rank; axis++) {
        if (axis_is_transformed(problem, axis) && random_chance(stream, 70)) {
            lengths[axis] = random_between(stream, 1, whole_length(problem, which, axis));
            parts[axis] = (tunefft_part)random_between(stream, 0, TUNEFFT_PART_ENDS);
        }
    }
}

/* Some rows near wavenumber 0, each with a run that may be cut in two, the upper part first. */
static void draw_columns(random_stream *stream, tunefft_problem *problem)
{
    static _Thread_local tunefft_column columns[MAX_COLUMNS];
    const uint32_t last = problem->rank - 1;
    const uint64_t length = whole_length(problem, SIDE_SPECTRUM, last);
    const uint64_t longest = random_between(stream, 1, length);
    uint64_t widths[2] = {1, 1};
    for (uint32_t axis = 0; axis < last; axis++) {
        widths[axis] = random_between(stream, 1, problem->shape[axis]);
    }
    uint32_t count = 0;
    for (uint64_t row = 0; row < widths[0] * widths[1] && count + 2 <= MAX_COLUMNS; row++) {
        tunefft_column column = {{(int32_t)(row / widths[1]) - (int32_t)widths[0] / 2,
                                  (int32_t)(row % widths[1]) - (int32_t)widths[1] / 2}};
        column.length = (uint32_t)random_between(stream, row == 0, longest);
        column.wavenumbers[last] = (int32_t)random_between(stream, 0, longest - column.length) -
                                   (problem->kind == TUNEFFT_REAL ? 0 : (int32_t)longest / 2);
        if (random_chance(stream, 30)) {
            const uint32_t lower = (uint32_t)random_between(stream, 0, column.length);
            columns[count] = column;
            columns[count].wavenumbers[last] += (int32_t)lower;
            columns[count++].length -= lower;
            column.length = lower;
        }
        columns[count++] = column;
    }
    problem->columns = columns;
    problem->column_count = count;
}

static void draw_factor(random_stream *stream, transform_case *test)
{
    tunefft_problem *problem = &test->problem;
    problem->factor = (tunefft_factor)random_between(
        stream, TUNEFFT_FACTOR_REAL,
        is_on_host(test->memory) ? TUNEFFT_FACTOR_COMPLEX : TUNEFFT_FACTOR_FUNCTION);
    if (problem->columns || problem->directions == TUNEFFT_BOTH_DIRECTIONS) {
        problem->directions = problem->columns ? TUNEFFT_INVERSE : TUNEFFT_FORWARD;
    }
    const bool is_real = is_real_to_real(problem) ||
                         (problem->kind == TUNEFFT_REAL && problem->directions == TUNEFFT_INVERSE);
    if (is_real && problem->factor == TUNEFFT_FACTOR_COMPLEX) {
        problem->factor = TUNEFFT_FACTOR_REAL;
    }
}

void draw_spectral(random_stream *stream, transform_case *test)
{
    tunefft_problem *problem = &test->problem;
    const uint32_t count = transformed_count(problem);
    if (random_chance(stream, 25) && count == problem->rank && count <= 3 &&
        !is_real_to_real(problem) && !is_on_host(test->memory)) {
        draw_columns(stream, problem);
    } else if (random_chance(stream, 60)) {
        draw_pruning(stream, problem, SIDE_SPECTRUM);
    }
    if (random_chance(stream, 50)) {
        draw_pruning(stream, problem, SIDE_SIGNAL);
    }
    if (random_chance(stream, 55) && count <= 3 && test->options.family != TUNEFFT_FAMILY_STAGED) {
        draw_factor(stream, test);
    }
    if (problem->columns && !problem->factor) {
        problem->placement = TUNEFFT_OUT_OF_PLACE;
    }
    if (random_chance(stream, 40) && problem->placement == TUNEFFT_OUT_OF_PLACE) {
        problem->placement = TUNEFFT_OVERWRITE_INPUT;
    }
    test->takes_element = random_chance(stream, 60);
}

static void settle_factor(transform_case *test)
{
    tunefft_problem *problem = &test->problem;
    const bool is_signal = inner_side(problem) == SIDE_SIGNAL;
    int64_t *strides = is_signal ? problem->signal_strides : problem->spectrum_strides;
    int64_t *distance = is_signal ? &problem->signal_distance : &problem->spectrum_distance;
    for (uint32_t axis = 0; axis < problem->rank; axis++) {
        strides[axis] = llabs(strides[axis]);
    }
    *distance = llabs(*distance);
    *(is_signal ? &problem->signal_format : &problem->spectrum_format) = TUNEFFT_INTERLEAVED;
    *(is_signal ? &problem->signal_storage : &problem->spectrum_storage) = TUNEFFT_STORAGE_FULL;
    /* Input and output have one storage. Unscaled, the way there and back would overflow a half. */
    if (test->load || test->store || problem->norm == TUNEFFT_NORM_NONE ||
        problem->forward_scale != 0 || problem->inverse_scale != 0) {
        problem->signal_storage = problem->spectrum_storage = TUNEFFT_STORAGE_FULL;
    }
    test->filter.offset = test->list = 0;
}

void settle_spectral(transform_case *test)
{
    tunefft_problem *problem = &test->problem;
    if (problem->columns) {
        const int64_t count = (int64_t)layout_of(problem, SIDE_SPECTRUM, 1).points;
        const int64_t distance = problem->spectrum_distance;
        memset(problem->spectrum_strides, 0, sizeof problem->spectrum_strides);
        problem->spectrum_distance =
            distance == 0 ? 0 : distance % 3 + (distance < 0 ? -count : count);
        problem->spectrum_storage = TUNEFFT_STORAGE_FULL;
        test->load = outer_side(problem) == SIDE_SPECTRUM ? NOT_COUNTED : test->load;
        test->store =
            problem->factor || outer_side(problem) == SIDE_SIGNAL ? NOT_COUNTED : test->store;
    }
    if (problem->factor) {
        settle_factor(test);
    }
}

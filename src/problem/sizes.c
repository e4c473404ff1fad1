/* Lengths, spans and sizes of a canonical problem. All saturate instead of overflowing. */
#include "base/numbers.h"
#include "problem/problem.h"

#include <string.h>

int tf_problem_width(const tf_problem *problem, tf_end end)
{
    return tf_end_is_real(problem->kind, end) || problem->planar[end] ? 1 : 2;
}

uint64_t tf_problem_element_bytes(const tf_problem *problem, tf_end end)
{
    if (problem->storage[end] == TF_STORAGE_CALLBACK) {
        return problem->callback_element_bytes[end];
    }
    const uint64_t scalar_bytes =
        problem->storage[end] == TF_STORAGE_F16 ? 2 : tf_scalar_bytes(problem->precision);
    return scalar_bytes * (uint64_t)tf_problem_width(problem, end);
}

bool tf_problem_has_equal_scalars(const tf_problem *problem)
{
    const uint64_t input = tf_problem_element_bytes(problem, TF_INPUT);
    const uint64_t output = tf_problem_element_bytes(problem, TF_OUTPUT);
    return input > 0 && input * (uint64_t)tf_problem_width(problem, TF_OUTPUT) ==
                            output * (uint64_t)tf_problem_width(problem, TF_INPUT);
}

uint64_t tf_problem_whole_length(const tf_problem *problem, int axis, tf_array array)
{
    const bool is_transformed = array == (problem->filtering ? TF_MIDDLE : TF_OUTPUT);
    const bool is_halved = axis == problem->rank - 1 &&
                           tf_problem_first_kind(problem) == (is_transformed ? TF_R2C : TF_C2R);
    const uint64_t length = problem->axes[axis].length;
    return is_halved ? length / 2 + 1 : length;
}

uint64_t tf_problem_length(const tf_problem *problem, int axis, tf_array array)
{
    if (axis < problem->rank && problem->held[axis][array].length > 0) {
        return problem->held[axis][array].length;
    }
    if (axis == 0 && array != TF_MIDDLE && problem->ragged_spans[array] > 0) {
        return problem->ragged_spans[array];
    }
    return tf_problem_whole_length(problem, axis, array);
}

bool tf_problem_is_pruned(const tf_problem *problem, tf_array array)
{
    bool is_pruned = false;
    for (int axis = 0; axis < problem->rank; axis++) {
        is_pruned = is_pruned || problem->held[axis][array].length > 0;
    }
    return is_pruned;
}

tf_held tf_hold(uint64_t length, uint64_t whole, bool at_ends)
{
    return length < whole ? (tf_held){length, at_ends ? (length + 1) / 2 : length} : (tf_held){0};
}

uint64_t tf_problem_factor_span(const tf_problem *problem)
{
    uint64_t span = 1;
    for (int axis = 0; axis < problem->axis_count; axis++) {
        span = tf_add(span, tf_multiply(tf_problem_length(problem, axis, TF_MIDDLE) - 1,
                                        (uint64_t)problem->factor_strides[axis]));
    }
    return span;
}

uint64_t tf_problem_factor_bytes(const tf_problem *problem)
{
    const uint64_t width = problem->factor == TUNEFFT_FACTOR_COMPLEX ? 2
                           : problem->factor == TUNEFFT_FACTOR_REAL  ? 1
                                                                     : 0;
    return tf_multiply(tf_problem_factor_span(problem),
                       width * tf_scalar_bytes(problem->precision));
}

tunefft_kind tf_inverse_kind(tunefft_kind kind)
{
    static const tunefft_kind pairs[][2] = {{TUNEFFT_DCT2, TUNEFFT_DCT3},
                                            {TUNEFFT_DST2, TUNEFFT_DST3},
                                            {TUNEFFT_TO_HALFCOMPLEX, TUNEFFT_FROM_HALFCOMPLEX}};
    for (int i = 0; i < TF_COUNT(pairs); i++) {
        if (kind == pairs[i][0] || kind == pairs[i][1]) {
            return pairs[i][kind == pairs[i][0]];
        }
    }
    return kind;
}

uint64_t tf_problem_points(const tf_problem *problem)
{
    uint64_t points = 1;
    for (int axis = 0; axis < problem->rank; axis++) {
        points = tf_multiply(points, problem->axes[axis].length);
    }
    return points;
}

uint64_t tf_logical_length(tunefft_kind kind, uint64_t length)
{
    if (kind == TUNEFFT_DCT1 || kind == TUNEFFT_DST1) {
        return kind == TUNEFFT_DCT1 ? 2 * (length - 1) : 2 * (length + 1);
    }
    return kind >= TUNEFFT_DCT1 && kind <= TUNEFFT_DST4 ? 2 * length : length;
}

uint64_t tf_problem_logical_points(const tf_problem *problem)
{
    uint64_t points = 1;
    for (int axis = 0; axis < problem->rank; axis++) {
        points = tf_multiply(
            points, tf_logical_length(problem->axis_kinds[axis], problem->axes[axis].length));
    }
    return points;
}

uint64_t tf_problem_data_bytes(const tf_problem *problem, tf_end end)
{
    uint64_t bytes = tf_scalar_bytes(problem->precision);
    for (int axis = 0; axis < problem->axis_count; axis++) {
        bytes = tf_multiply(bytes, tf_problem_length(problem, axis, end));
    }
    return tf_multiply(bytes, tf_end_is_real(problem->kind, end) ? 1 : 2);
}

tf_reach tf_problem_reach(const tf_problem *problem, tf_end end)
{
    const bool is_listed = problem->storage[end] == TF_STORAGE_LISTED;
    tf_reach reach = {0, is_listed ? problem->listed_count - 1 : 0};
    for (int axis = is_listed ? problem->rank : 0; axis < problem->axis_count; axis++) {
        const int64_t stride =
            is_listed ? problem->listed_distance : problem->axes[axis].strides[end];
        uint64_t *sum = stride < 0 ? &reach.below : &reach.above;
        const uint64_t steps = tf_problem_length(problem, axis, end) - 1;
        *sum = tf_add(*sum, tf_multiply(steps, tf_magnitude(stride)));
    }
    return reach;
}

uint64_t tf_problem_span_bytes(const tf_problem *problem, tf_end end)
{
    const tf_reach reach = tf_problem_reach(problem, end);
    return tf_multiply(tf_add(tf_add(reach.below, reach.above), 1),
                       tf_problem_element_bytes(problem, end));
}

bool tf_problem_is_within_limits(const tf_problem *problem)
{
    const uint64_t limit = 16 * TF_MAX_ELEMENTS;
    return tf_problem_data_bytes(problem, TF_INPUT) <= limit &&
           tf_problem_span_bytes(problem, TF_INPUT) <= limit &&
           tf_problem_span_bytes(problem, TF_OUTPUT) <= limit;
}

int tf_problem_batch_class(const tf_problem *problem)
{
    enum { SMALLEST = 7, LARGEST = 13 };
    const tf_end signal = problem->kind == TF_C2R ? TF_OUTPUT : TF_INPUT;
    const uint64_t powers_of_four = (uint64_t)tf_log2(tf_problem_data_bytes(problem, signal)) / 2;
    return (int)tf_min(tf_max(powers_of_four, SMALLEST), LARGEST) - SMALLEST;
}

bool tf_problem_equals(const tf_problem *a, const tf_problem *b)
{
#define SAME(field) (memcmp(&a->field, &b->field, sizeof a->field) == 0)
    return SAME(kind) && SAME(precision) && SAME(in_place) && SAME(may_overwrite) && SAME(rank) &&
           SAME(axis_count) && SAME(is_orthogonal) && SAME(planar) && SAME(storage) &&
           SAME(callback_element_bytes) && SAME(axis_kinds) && SAME(held) && SAME(listed_count) &&
           SAME(listed_distance) && SAME(filtering) && SAME(first_kind) && SAME(factor) &&
           SAME(factor_strides) && SAME(may_use_blocks) && SAME(taps_before) && SAME(taps_after) &&
           SAME(ragged_spans) &&
           memcmp(a->axes, b->axes, (size_t)a->axis_count * sizeof a->axes[0]) == 0;
}

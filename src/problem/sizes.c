/* Lengths, spans and sizes of a canonical problem. All saturate instead of overflowing. */
#include "base/numbers.h"
#include "problem/problem.h"

int tf_problem_width(const tf_problem *problem, tf_end end)
{
    return tf_end_is_real(problem->kind, end) || problem->planar[end] ? 1 : 2;
}

uint64_t tf_problem_length(const tf_problem *problem, int axis, tf_end end)
{
    const bool halved =
        problem->kind != TF_C2C && axis == problem->rank - 1 && !tf_end_is_real(problem->kind, end);
    const uint64_t length = problem->axes[axis].length;
    return halved ? length / 2 + 1 : length;
}

uint64_t tf_problem_points(const tf_problem *problem)
{
    uint64_t points = 1;
    for (int axis = 0; axis < problem->rank; axis++) {
        points = tf_multiply(points, problem->axes[axis].length);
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
    tf_reach reach = {0, 0};
    for (int axis = 0; axis < problem->axis_count; axis++) {
        const int64_t stride = problem->axes[axis].strides[end];
        uint64_t *sum = stride < 0 ? &reach.below : &reach.above;
        const uint64_t steps = tf_problem_length(problem, axis, end) - 1;
        *sum = tf_add(*sum, tf_multiply(steps, tf_magnitude(stride)));
    }
    return reach;
}

uint64_t tf_problem_span_bytes(const tf_problem *problem, tf_end end)
{
    const tf_reach reach = tf_problem_reach(problem, end);
    const uint64_t element_bytes =
        tf_scalar_bytes(problem->precision) * (uint64_t)tf_problem_width(problem, end);
    return tf_multiply(tf_add(tf_add(reach.below, reach.above), 1), element_bytes);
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
    bool equal = a->kind == b->kind && a->precision == b->precision && a->in_place == b->in_place &&
                 a->planar[TF_INPUT] == b->planar[TF_INPUT] &&
                 a->planar[TF_OUTPUT] == b->planar[TF_OUTPUT] && a->rank == b->rank &&
                 a->axis_count == b->axis_count;
    for (int i = 0; equal && i < a->axis_count; i++) {
        equal = a->axes[i].length == b->axes[i].length &&
                a->axes[i].strides[TF_INPUT] == b->axes[i].strides[TF_INPUT] &&
                a->axes[i].strides[TF_OUTPUT] == b->axes[i].strides[TF_OUTPUT];
    }
    return equal;
}

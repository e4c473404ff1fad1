/* Pruning, strides and coordinates of the user's arrays. */
#include "problem/arrays.h"

#include "base/numbers.h"
#include "problem/checks.h"

#include <inttypes.h>

static bool is_halved(const tunefft_problem *user, uint32_t axis)
{
    return user->kind == TUNEFFT_REAL && (int)axis == tf_log2(tf_transformed_axes(user));
}

/* Whether the upper half of the axis has the negative frequencies. */
static bool has_both_signs(const tunefft_problem *user, bool is_signal, uint32_t axis)
{
    return !is_signal && user->kind <= TUNEFFT_REAL && !is_halved(user, axis) &&
           (tf_transformed_axes(user) >> axis & 1U);
}

uint64_t tf_user_whole_length(const tunefft_problem *user, bool is_signal, uint32_t axis)
{
    return !is_signal && is_halved(user, axis) ? user->shape[axis] / 2 + 1 : user->shape[axis];
}

tunefft_status tf_check_pruning(const tunefft_problem *user)
{
    for (uint32_t i = 0; i < 2 * user->rank; i++) {
        const uint32_t axis = i / 2;
        const bool is_signal = i % 2 == 0;
        const char *side = is_signal ? "signal" : "spectrum";
        const uint64_t length = (is_signal ? user->signal_lengths : user->spectrum_lengths)[axis];
        const unsigned part = (is_signal ? user->signal_parts : user->spectrum_parts)[axis];
        const uint64_t whole = tf_user_whole_length(user, is_signal, axis);
        if (part > TUNEFFT_PART_ENDS) {
            return TF_REFUSE("%s_parts[%" PRIu32 "] is %u; its values are 0 to 2", side, axis,
                             part);
        }
        if (length > whole) {
            return TF_REFUSE("%s_lengths[%" PRIu32 "] is %" PRIu64
                             ", but that side has only %" PRIu64 " along the axis",
                             side, axis, length, whole);
        }
        if (length > 0 && length < whole && !(tf_transformed_axes(user) >> axis & 1U)) {
            return TF_REFUSE("%s_lengths[%" PRIu32 "] prunes an axis that is not transformed", side,
                             axis);
        }
    }
    return TUNEFFT_OK;
}

tf_held tf_user_held(const tunefft_problem *user, bool is_signal, uint32_t axis)
{
    const tunefft_part part = (is_signal ? user->signal_parts : user->spectrum_parts)[axis];
    const bool at_ends = part == TUNEFFT_PART_DEFAULT
                             ? has_both_signs(user, is_signal, axis)
                             : part == TUNEFFT_PART_ENDS && (is_signal || !is_halved(user, axis));
    return tf_hold((is_signal ? user->signal_lengths : user->spectrum_lengths)[axis],
                   tf_user_whole_length(user, is_signal, axis), at_ends);
}

static uint64_t held_length(const tunefft_problem *user, bool is_signal, uint32_t axis)
{
    const uint64_t length = tf_user_held(user, is_signal, axis).length;
    return length ? length : tf_user_whole_length(user, is_signal, axis);
}

/* In place, each side leaves room for the other. The sides of an operator are alike anyway. */
static uint64_t packed_length(const tunefft_problem *user, bool is_signal, uint32_t axis)
{
    if (user->placement != TUNEFFT_IN_PLACE || user->factor) {
        return held_length(user, is_signal, axis);
    }
    const uint64_t width = is_halved(user, axis) ? 2 : 1;
    const uint64_t length =
        tf_max(tf_divide_up(held_length(user, true, axis), width), held_length(user, false, axis));
    return is_signal ? width * length : length;
}

tunefft_status tf_user_strides(const tunefft_problem *user, bool is_signal, tf_end end,
                               tf_axis *axes)
{
    uint64_t lengths[TUNEFFT_MAX_RANK];
    for (uint32_t axis = 0; axis < user->rank; axis++) {
        lengths[axis] = packed_length(user, is_signal, axis);
    }
    const tf_user_layout signal = {"signal", user->rank, lengths, user->signal_strides,
                                   user->signal_distance};
    const tf_user_layout spectrum = {"spectrum", user->rank, lengths, user->spectrum_strides,
                                     user->spectrum_distance};
    return tf_resolve_strides(is_signal ? &signal : &spectrum, end, axes);
}

static tf_grid_axis grid_axis(const tunefft_problem *user, bool is_signal, uint32_t axis)
{
    const tf_held held = tf_user_held(user, is_signal, axis);
    const uint64_t length = held_length(user, is_signal, axis);
    const uint64_t whole = user->shape[axis];
    if (held.start < held.length) {
        return (tf_grid_axis){(int)axis, 0, length, held.start, length};
    }
    const bool has_signs = has_both_signs(user, is_signal, axis);
    return (tf_grid_axis){(int)axis, 0, length, (whole + 1) / 2, has_signs ? whole : 0};
}

tf_grid tf_grid_of(const tunefft_problem *user, bool is_signal)
{
    tf_axis strides[TF_MAX_AXES] = {0};
    tf_user_strides(user, is_signal, TF_INPUT, strides);
    tf_grid grid = {.is_nested = true, .span = 1};
    for (uint32_t i = 0; i <= user->rank; i++) {
        tf_grid_axis axis = i < user->rank ? grid_axis(user, is_signal, i)
                                           : (tf_grid_axis){-1, 0, tf_max(user->batch, 1)};
        axis.stride = strides[i].strides[TF_INPUT];
        if (axis.length > 1) {
            int j = grid.count++;
            for (; j > 0 && tf_magnitude(grid.axes[j - 1].stride) < tf_magnitude(axis.stride);
                 j--) {
                grid.axes[j] = grid.axes[j - 1];
            }
            grid.axes[j] = axis;
        }
    }
    for (int i = grid.count - 1; i >= 0; i--) {
        const uint64_t stride = tf_magnitude(grid.axes[i].stride);
        grid.is_nested = grid.is_nested && stride >= grid.span;
        grid.span = tf_add(grid.span, tf_multiply(stride, grid.axes[i].length - 1));
    }
    return grid;
}

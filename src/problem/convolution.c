/* From the user's convolution to a circular one of smooth lengths, which are long enough that
 * nothing wraps around into the part of the output that is kept. The filter is shifted so that this
 * part starts at 0. */
#include "base/numbers.h"
#include "base/smooth.h"
#include "problem/checks.h"

#include <inttypes.h>

enum { MAX_RANK = TUNEFFT_MAX_CONVOLUTION_RANK };

static tunefft_status check_choices(const tunefft_convolution *user)
{
    const tf_choice choices[] = {{"kind", user->kind, TUNEFFT_REAL},
                                 {"precision", user->precision, TUNEFFT_F64},
                                 {"operation", user->operation, TUNEFFT_CORRELATE},
                                 {"mode", user->mode, TUNEFFT_MODE_VALID},
                                 {"placement", user->placement, TUNEFFT_OVERWRITE_INPUT}};
    TF_TRY(tf_check_choices(choices, TF_COUNT(choices)));
    TF_TRY(tf_check_storage("input", user->input_storage, user->precision));
    TF_TRY(tf_check_storage("output", user->output_storage, user->precision));
    if (user->rank < 1 || user->rank > MAX_RANK) {
        return TF_REFUSE("rank is %" PRIu32 "; it must be 1 to %d", user->rank, MAX_RANK);
    }
    return tf_check_lengths(user->shape, user->rank, user->batch);
}

static uint64_t tap_count(const tunefft_convolution *user, uint32_t axis)
{
    return user->filter_shape[axis] ? user->filter_shape[axis] : user->shape[axis];
}

static tunefft_status find_output_shape(const tunefft_convolution *user, uint64_t *shape)
{
    uint64_t elements = tf_max(user->batch, 1);
    for (uint32_t axis = 0; axis < user->rank; axis++) {
        const uint64_t n = user->shape[axis];
        const uint64_t m = tap_count(user, axis);
        if (m > n && (user->mode == TUNEFFT_MODE_CIRCULAR || user->mode == TUNEFFT_MODE_VALID)) {
            return TF_REFUSE("filter_shape[%" PRIu32 "] is %" PRIu64 ", but in this mode it can be "
                             "at most the input's %" PRIu64,
                             axis, m, n);
        }
        elements = tf_multiply(elements, tf_add(n, m) - 1);
        shape[axis] = user->mode == TUNEFFT_MODE_FULL    ? n + m - 1
                      : user->mode == TUNEFFT_MODE_VALID ? n - m + 1
                                                         : n;
    }
    return elements > TF_MAX_ELEMENTS
               ? TF_REFUSE("shape, filter_shape and batch overflow the limit of 2^48 elements")
               : TUNEFFT_OK;
}

/* A circular convolution of an awkward length is a linear one with two periods of the filter. */
static uint64_t padded_length(tunefft_convolution_mode mode, uint64_t n, uint64_t m, uint64_t shift,
                              bool is_halved)
{
    if (mode == TUNEFFT_MODE_CIRCULAR && n > 1 && tf_is_smooth(n, TF_MAX_CHEAP_PRIME)) {
        return n;
    }
    const uint64_t least = mode == TUNEFFT_MODE_CIRCULAR ? 2 * n - 1 : tf_max(n + m - 1 - shift, m);
    const uint64_t multiple = is_halved ? 2 : 1;
    double cost = 0;
    return multiple *
           tf_next_padded_length(tf_max(tf_divide_up(least, multiple), 2), UINT64_MAX, &cost);
}

static void add_axis(const tunefft_convolution *user, uint32_t axis, tf_axis strides,
                     uint64_t output_length, tf_problem *problem, tf_taps *taps)
{
    const int index = problem->rank++;
    const uint64_t m = tap_count(user, axis);
    taps->lengths[index] = m;
    taps->shifts[index] = user->mode == TUNEFFT_MODE_SAME    ? (m - 1) / 2
                          : user->mode == TUNEFFT_MODE_VALID ? m - 1
                                                             : 0;
    problem->axes[index] = strides;
    problem->held[index][TF_INPUT].length = user->shape[axis];
    problem->held[index][TF_OUTPUT].length = output_length;
}

/* Until now the axis's data is all that it has. */
static void pad_axis(tunefft_convolution_mode mode, const tf_taps *taps, int axis,
                     tf_problem *problem)
{
    tf_held *held = problem->held[axis];
    const uint64_t length =
        padded_length(mode, held[TF_INPUT].length, taps->lengths[axis], taps->shifts[axis],
                      problem->kind == TF_R2R && axis == problem->rank - 1);
    problem->axes[axis].length = length;
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        held[end] = tf_hold(held[end].length, length, false);
    }
}

static tunefft_status check_in_place(const tf_problem *problem)
{
    for (int i = 0; i < problem->axis_count; i++) {
        const uint64_t length = tf_problem_length(problem, i, TF_INPUT);
        const int64_t *strides = problem->axes[i].strides;
        if (length != tf_problem_length(problem, i, TF_OUTPUT) ||
            (length > 1 && strides[TF_INPUT] != strides[TF_OUTPUT])) {
            return TF_REFUSE("placement is in place, so the output needs the input's shape and "
                             "strides");
        }
    }
    return TUNEFFT_OK;
}

tunefft_status tf_problem_from_convolution(const tunefft_convolution *user, tf_problem *problem,
                                           tf_taps *taps, uint64_t *output_shape)
{
    static const char *const names[] = {"input", "output"};
    TF_TRY(check_choices(user));
    TF_TRY(find_output_shape(user, output_shape));
    const tf_user_layout input = {names[TF_INPUT], user->rank, user->shape, user->input_strides,
                                  user->input_distance};
    const tf_user_layout output = {names[TF_OUTPUT], user->rank, output_shape, user->output_strides,
                                   user->output_distance};
    tf_axis axes[MAX_RANK + 1] = {0};
    TF_TRY(tf_resolve_strides(&input, TF_INPUT, axes));
    TF_TRY(tf_resolve_strides(&output, TF_OUTPUT, axes));
    axes[user->rank].length = tf_max(user->batch, 1);

    *taps =
        (tf_taps){.operation = user->operation, .is_circular = user->mode == TUNEFFT_MODE_CIRCULAR};
    *problem =
        (tf_problem){.kind = user->kind == TUNEFFT_REAL ? TF_R2R : TF_C2C,
                     .precision = user->precision,
                     .in_place = user->placement == TUNEFFT_IN_PLACE,
                     .storage = {(tf_storage)user->input_storage, (tf_storage)user->output_storage},
                     .filtering = user->filter_per_entry ? TF_FILTER_PER_ENTRY : TF_ONE_FILTER,
                     .first_kind = user->kind == TUNEFFT_REAL ? TF_R2C : TF_C2C};
    for (uint32_t axis = 0; axis < user->rank; axis++) {
        const bool is_last_chance = problem->rank == 0 && axis == user->rank - 1;
        if (user->shape[axis] > 1 || tap_count(user, axis) > 1 || is_last_chance) {
            add_axis(user, axis, axes[axis], output_shape[axis], problem, taps);
        }
    }
    for (int i = 0; i < problem->rank; i++) {
        pad_axis(user->mode, taps, i, problem);
    }
    if (problem->rank == 1 && !taps->is_circular && !problem->in_place) {
        problem->may_use_blocks = true;
        problem->taps_before = taps->lengths[0] - 1 - taps->shifts[0];
        problem->taps_after = taps->shifts[0];
    }
    problem->axes[problem->rank] = axes[user->rank];
    problem->axis_count = problem->rank + 1;
    if (problem->in_place) {
        TF_TRY(check_in_place(problem));
    }
    return tf_check_layouts(problem, names);
}

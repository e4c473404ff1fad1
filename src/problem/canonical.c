/* From the user's description to a canonical problem: checks, default strides, and one order for
 * the axes. */
#include "base/numbers.h"
#include "problem/problem.h"

#include <inttypes.h>
#include <math.h>

#define REFUSE(...) TF_FAIL(TUNEFFT_ERROR_ARGUMENT, __VA_ARGS__)

static tunefft_status check_choices(const tunefft_problem *user)
{
    const struct {
        const char *name;
        unsigned value;
        unsigned last;
    } choices[] = {
        {"kind", user->kind, TUNEFFT_REAL},
        {"precision", user->precision, TUNEFFT_F64},
        {"placement", user->placement, TUNEFFT_IN_PLACE},
        {"directions", user->directions, TUNEFFT_INVERSE},
        {"signal_format", user->signal_format, TUNEFFT_PLANAR},
        {"spectrum_format", user->spectrum_format, TUNEFFT_PLANAR},
        {"norm", user->norm, TUNEFFT_NORM_NONE},
    };
    for (int i = 0; i < TF_COUNT(choices); i++) {
        if (choices[i].value > choices[i].last) {
            return REFUSE("%s is %u; its values are 0 to %u", choices[i].name, choices[i].value,
                          choices[i].last);
        }
    }
    if (!isfinite(user->forward_scale) || !isfinite(user->inverse_scale)) {
        return REFUSE("%s is not a finite number",
                      isfinite(user->forward_scale) ? "inverse_scale" : "forward_scale");
    }
    if (user->kind == TUNEFFT_REAL && user->signal_format == TUNEFFT_PLANAR) {
        return REFUSE("signal_format is planar, but a real signal has no imaginary plane");
    }
    if (user->placement == TUNEFFT_IN_PLACE && user->signal_format != user->spectrum_format) {
        return REFUSE("spectrum_format must equal signal_format in place, where both sides use the "
                      "same buffers");
    }
    return TUNEFFT_OK;
}

static tunefft_status check_shape(const tunefft_problem *user)
{
    if (user->rank < 1 || user->rank > TUNEFFT_MAX_RANK) {
        return REFUSE("rank is %" PRIu32 "; it must be 1 to %d", user->rank, TUNEFFT_MAX_RANK);
    }
    if (user->axes >> user->rank != 0) {
        return REFUSE("axes names axis %d, but rank is %" PRIu32, tf_log2(user->axes), user->rank);
    }
    uint64_t elements = tf_max(user->batch, 1);
    for (uint32_t axis = 0; axis < user->rank; axis++) {
        if (user->shape[axis] == 0) {
            return REFUSE("shape[%" PRIu32 "] is 0; a length must be at least 1", axis);
        }
        elements = tf_multiply(elements, user->shape[axis]);
    }
    if (elements > TF_MAX_ELEMENTS) {
        return REFUSE("shape and batch overflow the limit of 2^48 elements");
    }
    return TUNEFFT_OK;
}

static uint32_t transformed_axes(const tunefft_problem *user)
{
    return user->axes ? user->axes : (1U << user->rank) - 1;
}

/* Writes one side's strides, and after them its distance, into `axes`. */
static tunefft_status resolve_strides(const tunefft_problem *user, bool is_signal, tf_end end,
                                      tf_axis *axes)
{
    const int64_t *given = is_signal ? user->signal_strides : user->spectrum_strides;
    const int64_t distance = is_signal ? user->signal_distance : user->spectrum_distance;
    const int halved = user->kind == TUNEFFT_REAL ? tf_log2(transformed_axes(user)) : -1;
    bool packed = true;
    for (uint32_t axis = 0; axis < user->rank; axis++) {
        packed = packed && given[axis] == 0;
    }

    uint64_t extent = 1;
    for (int axis = (int)user->rank - 1; axis >= 0; axis--) {
        uint64_t length = user->shape[axis];
        if (axis == halved && (!is_signal || user->placement == TUNEFFT_IN_PLACE)) {
            length = (length / 2 + 1) * (is_signal ? 2 : 1);
        }
        axes[axis].strides[end] = packed ? (int64_t)extent : given[axis];
        extent = tf_max(extent, tf_multiply(length, tf_magnitude(axes[axis].strides[end])));
    }
    if (extent > 4 * TF_MAX_ELEMENTS || tf_magnitude(distance) > 4 * TF_MAX_ELEMENTS) {
        const char *side = is_signal ? "signal" : "spectrum";
        return REFUSE("%s_strides and %s_distance overflow the limit of 2^48 elements", side, side);
    }
    axes[user->rank].strides[end] = distance ? distance : (int64_t)extent;
    return TUNEFFT_OK;
}

static uint64_t sort_key(const tf_axis *axis, tf_end end)
{
    return tf_magnitude(axis->strides[end]);
}

static void sort_axes(tf_axis *axes, int count, tf_end end, bool fastest_first)
{
    for (int i = 1; i < count; i++) {
        const tf_axis axis = axes[i];
        int j = i;
        for (; j > 0 && sort_key(&axis, end) != sort_key(&axes[j - 1], end) &&
               (sort_key(&axis, end) < sort_key(&axes[j - 1], end)) == fastest_first;
             j--) {
            axes[j] = axes[j - 1];
        }
        axes[j] = axis;
    }
}

static bool continues(const tf_axis *inner, const tf_axis *outer)
{
    return outer->strides[TF_INPUT] == inner->strides[TF_INPUT] * (int64_t)inner->length &&
           outer->strides[TF_OUTPUT] == inner->strides[TF_OUTPUT] * (int64_t)inner->length;
}

/* Where nothing repeats, the batch gets the distance of arrays that follow each other, so that the
 * kernels are those of a larger batch. */
static tf_axis unit_batch(const tf_problem *problem)
{
    tf_axis batch = {1, {1, 1}};
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        for (int axis = 0; axis < problem->rank; axis++) {
            const uint64_t extent =
                tf_problem_length(problem, axis, end) * sort_key(&problem->axes[axis], end);
            batch.strides[end] = (int64_t)tf_max((uint64_t)batch.strides[end], extent);
        }
    }
    if (problem->in_place && problem->kind != TF_C2C) {
        const tf_end real = problem->kind == TF_R2C ? TF_INPUT : TF_OUTPUT;
        batch.strides[real] = 2 * batch.strides[!real];
    }
    return batch;
}

/* Appends the batch axes, merged wherever one continues another. The user's batch can shrink at
 * launch, so it may take in an axis but never become part of one. */
static void add_batch_axes(tf_problem *problem, tf_axis *loose, int count, tf_axis batch)
{
    sort_axes(loose, count, TF_OUTPUT, true);
    int kept = 0;
    for (int i = 0; i < count; i++) {
        if (kept > 0 && continues(&loose[kept - 1], &loose[i])) {
            loose[kept - 1].length *= loose[i].length;
        } else {
            loose[kept++] = loose[i];
        }
    }
    if (batch.length == 1) {
        batch = kept > 0 ? loose[--kept] : unit_batch(problem);
    }
    for (int i = 0; i < kept; i++) {
        if (continues(&loose[i], &batch)) {
            loose[i].length *= batch.length;
            batch = loose[i];
        } else {
            problem->axes[problem->axis_count++] = loose[i];
        }
    }
    problem->axes[problem->axis_count++] = batch;
}

static void arrange_axes(const tunefft_problem *user, const tf_axis *axes, tf_problem *problem)
{
    const uint32_t transformed = transformed_axes(user);
    const bool real = problem->kind != TF_C2C;
    tf_axis loose[TF_MAX_AXES];
    int loose_count = 0;
    for (uint32_t axis = 0; axis < user->rank; axis++) {
        const bool is_halved = real && (int)axis == tf_log2(transformed);
        if (axes[axis].length == 1 && !is_halved) {
            continue;
        }
        if (transformed >> axis & 1U) {
            problem->axes[problem->rank++] = axes[axis];
        } else {
            loose[loose_count++] = axes[axis];
        }
    }
    if (problem->rank == 0) {
        problem->axes[problem->rank++] = (tf_axis){1, {1, 1}};
    }
    sort_axes(problem->axes, problem->rank - real, problem->kind == TF_C2R ? TF_INPUT : TF_OUTPUT,
              false);
    problem->axis_count = problem->rank;
    add_batch_axes(problem, loose, loose_count, axes[user->rank]);
}

tunefft_status tf_problem_from_user(const tunefft_problem *user, tunefft_direction direction,
                                    tf_problem *problem)
{
    TF_TRY(check_choices(user));
    TF_TRY(check_shape(user));
    const tf_end signal = direction == TUNEFFT_INVERSE ? TF_OUTPUT : TF_INPUT;
    const tf_end spectrum = direction == TUNEFFT_INVERSE ? TF_INPUT : TF_OUTPUT;

    tf_axis axes[TF_MAX_AXES] = {0};
    for (uint32_t axis = 0; axis < user->rank; axis++) {
        axes[axis].length = user->shape[axis];
    }
    axes[user->rank].length = tf_max(user->batch, 1);
    TF_TRY(resolve_strides(user, true, signal, axes));
    TF_TRY(resolve_strides(user, false, spectrum, axes));

    *problem =
        (tf_problem){.precision = user->precision, .in_place = user->placement == TUNEFFT_IN_PLACE};
    if (user->kind == TUNEFFT_REAL) {
        problem->kind = signal == TF_INPUT ? TF_R2C : TF_C2R;
    }
    problem->planar[signal] = user->signal_format == TUNEFFT_PLANAR;
    problem->planar[spectrum] = user->spectrum_format == TUNEFFT_PLANAR;
    arrange_axes(user, axes, problem);

    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        const tf_reach reach = tf_problem_reach(problem, end);
        if (tf_add(reach.below, reach.above) > TF_MAX_ELEMENTS) {
            const char *side = end == signal ? "signal" : "spectrum";
            return REFUSE("%s_strides, %s_distance and batch overflow the limit of 2^48 elements",
                          side, side);
        }
    }
    return tf_problem_check_overlap(problem, signal == TF_OUTPUT
                                                 ? "signal_strides and signal_distance"
                                                 : "spectrum_strides and spectrum_distance");
}

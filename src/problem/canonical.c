/* From the user's description to a canonical problem: checks, default strides, and one order for
 * the axes. */
#include "base/numbers.h"
#include "base/roots.h"
#include "problem/arrays.h"
#include "problem/checks.h"
#include "problem/operator.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

static bool is_real_to_real(tunefft_kind kind)
{
    return kind >= TUNEFFT_DCT1 && kind <= TUNEFFT_FROM_HALFCOMPLEX;
}

static tunefft_status check_choices(const tunefft_problem *user)
{
    const tf_choice choices[] = {
        {"kind", user->kind, TUNEFFT_FROM_HALFCOMPLEX},
        {"precision", user->precision, TUNEFFT_F64},
        {"placement", user->placement, TUNEFFT_OVERWRITE_INPUT},
        {"directions", user->directions, TUNEFFT_INVERSE},
        {"signal_format", user->signal_format, TUNEFFT_PLANAR},
        {"spectrum_format", user->spectrum_format, TUNEFFT_PLANAR},
        {"norm", user->norm, TUNEFFT_NORM_NONE},
        {"factor", user->factor, TUNEFFT_FACTOR_FUNCTION},
    };
    TF_TRY(tf_check_choices(choices, TF_COUNT(choices)));
    TF_TRY(tf_check_storage("signal", user->signal_storage, user->precision));
    TF_TRY(tf_check_storage("spectrum", user->spectrum_storage, user->precision));
    if (!isfinite(user->forward_scale) || !isfinite(user->inverse_scale)) {
        return TF_REFUSE("%s is not a finite number",
                         isfinite(user->forward_scale) ? "inverse_scale" : "forward_scale");
    }
    if (user->kind != TUNEFFT_COMPLEX && user->signal_format == TUNEFFT_PLANAR) {
        return TF_REFUSE("signal_format is planar, but a real signal has no imaginary plane");
    }
    if (is_real_to_real(user->kind) && user->spectrum_format == TUNEFFT_PLANAR) {
        return TF_REFUSE("spectrum_format is planar, but a real spectrum has no imaginary plane");
    }
    if (user->placement == TUNEFFT_IN_PLACE && !user->factor &&
        user->signal_format != user->spectrum_format) {
        return TF_REFUSE("spectrum_format must equal signal_format in place, where both sides use "
                         "the same buffers");
    }
    return TUNEFFT_OK;
}

/* Kernels multiply by the scale in their own precision. */
static tunefft_status check_scale(const tunefft_problem *user, bool inverse)
{
    const double scale = fabs(inverse ? user->inverse_scale : user->forward_scale);
    if (user->precision == TUNEFFT_F32 &&
        (scale > FLT_MAX || fabs((float)scale - scale) > FLT_EPSILON * scale)) {
        return TF_REFUSE("%s_scale is outside the range of f32, which is about 1e-38 to 3e38",
                         inverse ? "inverse" : "forward");
    }
    return TUNEFFT_OK;
}

static tunefft_kind kind_of_axis(const tunefft_problem *user, uint32_t axis)
{
    return user->axis_kinds[axis] ? user->axis_kinds[axis] : user->kind;
}

static tunefft_status check_shape(const tunefft_problem *user)
{
    if (user->rank < 1 || user->rank > TUNEFFT_MAX_RANK) {
        return TF_REFUSE("rank is %" PRIu32 "; it must be 1 to %d", user->rank, TUNEFFT_MAX_RANK);
    }
    if (user->axes >> user->rank != 0) {
        return TF_REFUSE("axes names axis %d, but rank is %" PRIu32, tf_log2(user->axes),
                         user->rank);
    }
    for (uint32_t axis = 0; axis < user->rank; axis++) {
        const tunefft_kind own = user->axis_kinds[axis];
        if (own && !(is_real_to_real(own) && is_real_to_real(user->kind))) {
            return TF_REFUSE("axis_kinds[%" PRIu32 "] is %u, but both it and kind must take reals "
                             "to reals",
                             axis, own);
        }
        if (kind_of_axis(user, axis) == TUNEFFT_DCT1 && user->shape[axis] == 1 &&
            (tf_transformed_axes(user) >> axis & 1U)) {
            return TF_REFUSE("shape[%" PRIu32 "] is 1, but a DCT1 needs at least 2 points", axis);
        }
    }
    return tf_check_lengths(user->shape, user->rank, user->batch);
}

static uint64_t sort_key(const tf_axis *axis, tf_end end)
{
    return tf_magnitude(axis->strides[end]);
}

/* Sorts the numbers of some of the axes. */
static void sort_axes(const tf_axis *axes, uint32_t *numbers, int count, tf_end end,
                      bool fastest_first)
{
    for (int i = 1; i < count; i++) {
        const uint32_t number = numbers[i];
        const uint64_t key = sort_key(&axes[number], end);
        int j = i;
        for (; j > 0 && key != sort_key(&axes[numbers[j - 1]], end) &&
               (key < sort_key(&axes[numbers[j - 1]], end)) == fastest_first;
             j--) {
            numbers[j] = numbers[j - 1];
        }
        numbers[j] = number;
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
    if (problem->in_place && tf_kind_is_halved(problem->kind)) {
        const tf_end real = problem->kind == TF_R2C ? TF_INPUT : TF_OUTPUT;
        batch.strides[real] = 2 * batch.strides[!real];
    }
    return batch;
}

/* Appends the batch axes, merged wherever one continues another. The user's batch can shrink at
 * launch, so it may take in an axis but never become part of one. */
static void add_batch_axes(tf_problem *problem, const tf_axis *axes, const uint32_t *numbers,
                           int count, tf_axis batch)
{
    tf_axis loose[TF_MAX_AXES];
    int kept = 0;
    for (int i = 0; i < count; i++) {
        const tf_axis *axis = &axes[numbers[i]];
        if (kept > 0 && continues(&loose[kept - 1], axis)) {
            loose[kept - 1].length *= axis->length;
        } else {
            loose[kept++] = *axis;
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

static void arrange_axes(const tunefft_problem *user, bool inverse, const tf_axis *axes,
                         tf_problem *problem)
{
    const uint32_t transformed = tf_transformed_axes(user);
    const bool real = tf_kind_is_halved(problem->kind);
    uint32_t numbers[TF_MAX_AXES] = {0};
    uint32_t loose[TF_MAX_AXES];
    int loose_count = 0;
    for (uint32_t axis = 0; axis < user->rank; axis++) {
        const bool is_halved = real && (int)axis == tf_log2(transformed);
        const bool is_transformed = transformed >> axis & 1U;
        if (is_transformed && problem->kind == TF_R2R) {
            const tunefft_kind kind = kind_of_axis(user, axis);
            problem->axis_kinds[problem->rank] = inverse ? tf_inverse_kind(kind) : kind;
        } else if (axes[axis].length == 1 && !is_halved) {
            continue;
        }
        if (is_transformed) {
            numbers[problem->rank++] = axis;
        } else {
            loose[loose_count++] = axis;
        }
    }
    /* What will become an operator's output is so far its factor. */
    const tf_end output = user->factor ? TF_INPUT : TF_OUTPUT;
    if (problem->kind != TF_R2R) {
        sort_axes(axes, numbers, problem->rank - real, problem->kind == TF_C2R ? TF_INPUT : output,
                  false);
    }
    for (int i = 0; i < problem->rank; i++) {
        problem->axes[i] = axes[numbers[i]];
        problem->held[i][TF_INPUT] = tf_user_held(user, !inverse, numbers[i]);
        problem->held[i][TF_OUTPUT] = tf_user_held(user, inverse, numbers[i]);
    }
    if (problem->rank == 0) {
        problem->axes[problem->rank++] = (tf_axis){1, {1, 1}};
    }
    problem->axis_count = problem->rank;
    sort_axes(axes, loose, loose_count, output, true);
    add_batch_axes(problem, axes, loose, loose_count, axes[user->rank]);
}

static tunefft_status make_transform(const tunefft_problem *user, bool inverse, tf_problem *problem)
{
    const tf_end signal = inverse ? TF_OUTPUT : TF_INPUT;
    const tf_end spectrum = inverse ? TF_INPUT : TF_OUTPUT;
    tf_axis axes[TF_MAX_AXES] = {0};
    for (uint32_t axis = 0; axis < user->rank; axis++) {
        axes[axis].length = user->shape[axis];
    }
    axes[user->rank].length = tf_max(user->batch, 1);
    TF_TRY(tf_user_strides(user, true, signal, axes));
    TF_TRY(tf_user_strides(user, false, spectrum, axes));
    if (user->factor && user->factor != TUNEFFT_FACTOR_FUNCTION) {
        axes[user->rank].strides[TF_OUTPUT] =
            inverse ? user->signal_distance : user->spectrum_distance;
    }

    *problem = (tf_problem){.precision = user->precision,
                            .in_place = user->placement == TUNEFFT_IN_PLACE && !user->factor,
                            .may_overwrite = user->placement == TUNEFFT_OVERWRITE_INPUT};
    if (user->kind == TUNEFFT_REAL) {
        problem->kind = inverse ? TF_C2R : TF_R2C;
    } else if (is_real_to_real(user->kind)) {
        problem->kind = TF_R2R;
        problem->is_orthogonal = user->norm == TUNEFFT_NORM_ORTHO;
    }
    problem->planar[signal] = user->signal_format == TUNEFFT_PLANAR;
    problem->planar[spectrum] = user->spectrum_format == TUNEFFT_PLANAR;
    problem->storage[signal] = (tf_storage)user->signal_storage;
    problem->storage[spectrum] =
        user->columns ? TF_STORAGE_LISTED : (tf_storage)user->spectrum_storage;
    arrange_axes(user, inverse, axes, problem);
    return TUNEFFT_OK;
}

tunefft_status tf_problem_from_user(const tunefft_problem *user, tunefft_direction direction,
                                    tf_problem *problem)
{
    const bool inverse = direction == TUNEFFT_INVERSE;
    TF_TRY(check_choices(user));
    TF_TRY(check_scale(user, inverse));
    TF_TRY(check_shape(user));
    TF_TRY(tf_check_pruning(user));
    TF_TRY(user->factor ? check_scale(user, !inverse) : TUNEFFT_OK);
    TF_TRY(user->factor ? tf_check_operator(user, inverse) : TUNEFFT_OK);
    tunefft_problem boxed = *user;
    uint64_t listed = 0;
    TF_TRY(user->columns || user->column_count ? tf_box_columns(&boxed, &listed) : TUNEFFT_OK);
    TF_TRY(make_transform(&boxed, inverse, problem));
    if (listed > 0) {
        problem->listed_count = listed;
        problem->listed_distance =
            user->spectrum_distance && user->batch > 1 ? user->spectrum_distance : (int64_t)listed;
    }

    const char *names[] = {inverse ? "spectrum" : "signal", inverse ? "signal" : "spectrum"};
    if (user->factor) {
        tf_problem_turn_back(problem, user->factor);
        problem->in_place = user->placement == TUNEFFT_IN_PLACE;
        if (tf_problem_factor_span(problem) > TF_MAX_ELEMENTS) {
            return TF_REFUSE("%s_strides overflow the limit of 2^48 elements", names[TF_OUTPUT]);
        }
        names[TF_OUTPUT] = names[TF_INPUT];
    }
    return tf_check_layouts(problem, names);
}

static double scale_of(const tunefft_problem *user, const tf_problem *problem, bool inverse)
{
    const double given = inverse ? user->inverse_scale : user->forward_scale;
    const double points = (double)tf_problem_logical_points(problem);
    if (given != 0) {
        return given;
    }
    if (user->norm == TUNEFFT_NORM_ORTHO) {
        return tf_inverse_square_root(points);
    }
    return user->norm == (inverse ? TUNEFFT_NORM_BACKWARD : TUNEFFT_NORM_FORWARD) ? 1 / points : 1;
}

tf_scales tf_scales_of(const tunefft_problem *user, const tf_problem *problem,
                       tunefft_direction direction)
{
    const bool inverse = direction == TUNEFFT_INVERSE;
    return (tf_scales){scale_of(user, problem, inverse),
                       scale_of(user, problem, user->factor ? !inverse : inverse)};
}

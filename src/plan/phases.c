/* The jobs of a problem, and where its data rests between them.
 *
 * The last axis goes first, except where it must end in reals: in an inverse real transform, and in
 * an operator on cosines or sines, whose three passes around the product can then share their rows.
 *
 * The data rests in one layout, with room for each axis at its longest, so that every job but the
 * first and the last works in place. That is the output if it can hold the data, else the input if
 * that may be overwritten, else WORK. Data cannot rest in half precision or behind a callback. */
#include "plan/phases.h"

#include "base/numbers.h"
#include "plan/algorithms/algorithm.h"
#include "plan/views.h"

static bool is_operator(const tf_problem *problem)
{
    return problem->filtering != TF_NO_FILTER;
}

/* The axis that has this turn in the first transform. The same gives an axis's turn. */
static int axis_of(const tf_problem *problem, int turn)
{
    const tf_kind kind = tf_problem_first_kind(problem);
    const bool ascends = kind == TF_C2R || (kind == TF_R2R && is_operator(problem));
    return ascends ? turn : problem->rank - 1 - turn;
}

/* How many axes are in their transformed state. */
static int turns_at(const tf_phases *phases, int boundary)
{
    return boundary <= phases->problem.rank ? boundary : phases->count - boundary;
}

/* The array whose length an axis has. */
static tf_array array_at(const tf_phases *phases, int boundary, int axis)
{
    const tf_problem *problem = &phases->problem;
    if (axis < problem->rank && axis_of(problem, axis) < turns_at(phases, boundary)) {
        return is_operator(problem) ? TF_MIDDLE : TF_OUTPUT;
    }
    return boundary <= problem->rank ? TF_INPUT : TF_OUTPUT;
}

static uint64_t length_at(const tf_phases *phases, int boundary, int axis)
{
    return tf_problem_length(&phases->problem, axis, array_at(phases, boundary, axis));
}

static bool is_middle(const tf_phases *phases, int boundary)
{
    return is_operator(&phases->problem) && turns_at(phases, boundary) == phases->problem.rank;
}

/* ---- The place of rest ---- */

static bool rests_as_reals(const tf_problem *problem)
{
    return tf_problem_first_kind(problem) == TF_R2R;
}

/* An inverse real operator has reals in its middle, which lie in its rows of complex numbers. */
static bool has_reals_in_rows(const tf_phases *phases, int boundary)
{
    return is_middle(phases, boundary) && phases->problem.first_kind == TF_C2R;
}

bool tf_phases_can_copy(const tf_phases *phases, tf_end end)
{
    const tf_problem *problem = &phases->problem;
    const bool is_strict = end == TF_INPUT && problem->storage[end] >= TF_STORAGE_CALLBACK;
    return tf_end_is_real(problem->kind, end) == rests_as_reals(problem) &&
           !tf_problem_convolves(problem) && (phases->goes_through_scratch || is_strict);
}

static uint64_t resting_length(const tf_phases *phases, int axis, bool holds_middle)
{
    const int last = phases->count - !tf_phases_can_copy(phases, TF_OUTPUT);
    uint64_t most = 1;
    for (int boundary = !tf_phases_can_copy(phases, TF_INPUT); boundary <= last; boundary++) {
        const uint64_t length = length_at(phases, boundary, axis);
        const bool is_paired =
            axis == phases->problem.rank - 1 && has_reals_in_rows(phases, boundary);
        if (holds_middle || !is_middle(phases, boundary)) {
            most = tf_max(most, is_paired ? length / 2 + 1 : length);
        }
    }
    return most;
}

/* A convolution never reads its output, which may be a buffer that only allows writing. */
static bool can_rest_in(const tf_phases *phases, tf_end end)
{
    const tf_problem *problem = &phases->problem;
    bool has_room = problem->storage[end] == TF_STORAGE_FULL && !phases->goes_through_scratch &&
                    tf_end_is_real(problem->kind, end) == rests_as_reals(problem) &&
                    !tf_problem_convolves(problem) && !has_reals_in_rows(phases, problem->rank);
    for (int axis = 0; has_room && axis < problem->rank; axis++) {
        has_room = resting_length(phases, axis, true) <= tf_problem_length(problem, axis, end);
    }
    if (!has_room || end == TF_OUTPUT) {
        return has_room;
    }
    /* In place, a callback that stores may expect to find the input there. */
    return problem->in_place
               ? problem->kind == TF_C2R || problem->storage[TF_OUTPUT] == TF_STORAGE_FULL
               : problem->may_overwrite && !problem->planar[TF_INPUT] &&
                     !tf_problem_input_overlaps(problem);
}

/* A shape from input to output that transforms nothing: loop i is axis i, as at that boundary. */
static tf_shape whole_shape(const tf_phases *phases, int boundary)
{
    const tf_problem *problem = &phases->problem;
    tf_shape shape = {.precision = problem->precision,
                      .method = &tf_dft,
                      .rank = 1,
                      .axes = {{1, {2, 2}}},
                      .loop_count = problem->axis_count,
                      .batch = tf_problem_batch(problem),
                      .point_weight = 1};
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        tf_side *side = &shape.sides[end];
        side->buffer = end == TF_OUTPUT || problem->in_place ? TF_BUFFER_OUTPUT : TF_BUFFER_INPUT;
        side->origin = end;
        side->storage = problem->storage[end];
        side->planar = problem->planar[end];
        side->format = side->planar ? TF_FORMAT_SEPARATE : TF_FORMAT_INTERLEAVED;
        if (tf_end_is_real(problem->kind, end)) {
            side->format = TF_FORMAT_REAL;
        }
        side->box = side->storage == TF_STORAGE_LISTED ? 1 : 0;
        for (int axis = 0; axis < problem->axis_count; axis++) {
            shape.loops[axis].axis.length = length_at(phases, boundary, axis);
            shape.loops[axis].axis.strides[end] =
                problem->axes[axis].strides[end] * tf_problem_width(problem, end);
            side->box *= axis < problem->rank ? tf_problem_length(problem, axis, end) : 1;
        }
    }
    shape.loops[problem->axis_count - 1].axis.length = 1;
    shape.loops[problem->axis_count - 1].per_batch = true;
    return shape;
}

/* In WORK a transform's axes keep the order of its spectrum, and an operator's are row-major. */
static uint64_t move_to_work(const tf_phases *phases, tf_shape *rest, tf_end end)
{
    const tf_problem *problem = &phases->problem;
    for (int axis = 0; axis < problem->axis_count - 1; axis++) {
        tf_axis *loop = &rest->loops[axis].axis;
        loop->length = resting_length(phases, axis, phases->holds_middle);
        if (is_operator(problem)) {
            loop->strides[end] = 2 + (axis < problem->rank ? problem->rank - axis : axis + 1);
        }
    }
    rest->sides[end].format = rests_as_reals(problem) ? TF_FORMAT_REAL : TF_FORMAT_INTERLEAVED;
    return tf_shape_move_to_scratch(rest, end, TF_BUFFER_WORK, 1);
}

/* Moves one side of a whole shape to where the data rests. Returns the scalars of WORK it takes. */
static uint64_t move_to_rest(const tf_phases *phases, int boundary, tf_shape *shape, tf_end end)
{
    tf_shape rest = whole_shape(phases, boundary);
    tf_end home = can_rest_in(phases, TF_OUTPUT) ? TF_OUTPUT : TF_INPUT;
    uint64_t scalars = 0;
    if (!can_rest_in(phases, home)) {
        home = phases->problem.kind == TF_C2R ? TF_INPUT : TF_OUTPUT;
        scalars = move_to_work(phases, &rest, home);
    }
    if (has_reals_in_rows(phases, boundary)) {
        rest.sides[home].format = TF_FORMAT_REAL;
        rest.loops[phases->problem.rank - 1].axis.strides[home] = 1;
    }
    tf_shape_take_side(shape, end, &rest, home);
    return scalars;
}

/* ---- Jobs ---- */

/* A convolution's filter is packed, and whole along the axis of the product. */
static void pack_filter(const tf_problem *problem, tf_shape *job)
{
    uint64_t step = 1;
    for (int axis = problem->rank - 1; axis > 0; axis--) {
        job->loops[axis].weight = step;
        step *= tf_problem_length(problem, axis, TF_MIDDLE);
    }
    const uint64_t points = step * problem->axes[0].length;
    job->filter = (tf_filter){.points = points,
                              .step = step,
                              .distance = problem->filtering == TF_FILTER_PER_ENTRY ? points : 0,
                              .transform_points = tf_problem_points(problem),
                              .may_use_blocks = problem->may_use_blocks,
                              .taps_before = problem->taps_before,
                              .taps_after = problem->taps_after};
    job->loops[problem->rank].weight = job->filter.distance;
}

/* With `is_fused`, the job also transforms axis 0 there and back. */
static void add_product(const tf_problem *problem, bool is_fused, tf_shape *job)
{
    job->method = &tf_convolution;
    if (tf_problem_convolves(problem)) {
        pack_filter(problem, job);
        return;
    }
    const int batch = problem->axis_count - 1;
    tf_problem entry = *problem;
    entry.axes[batch].length = 1;
    for (int axis = 0; axis <= batch; axis++) {
        job->loops[axis].weight = (uint64_t)problem->factor_strides[axis];
    }
    job->filter = (tf_filter){.points = tf_problem_factor_span(&entry),
                              .step = job->loops[0].weight,
                              .distance = job->loops[batch].weight,
                              .factor = (tf_factor)problem->factor,
                              .held = is_fused ? problem->held[0][TF_MIDDLE] : (tf_held){0},
                              .bins = tf_problem_whole_length(problem, 0, TF_MIDDLE)};
}

static bool can_fuse_product(const tf_problem *problem)
{
    const uint64_t length = problem->axes[0].length;
    const bool is_odd_real = problem->first_kind == TF_R2C && problem->rank == 1 && length % 2 == 1;
    return tf_problem_convolves(problem) ||
           (problem->first_kind <= TF_R2C && length > 1 && !is_odd_real);
}

/* The kind of a job on some axes, which its lowest axis and its place among the phases decide. */
static void set_kind(const tf_phases *phases, int first, bool is_way_back, tf_shape *job)
{
    const tf_problem *problem = &phases->problem;
    const tf_kind kind = tf_problem_first_kind(problem);
    if (kind == TF_R2R) {
        const tunefft_kind own = problem->axis_kinds[first];
        tf_view_real_to_real(job, is_way_back ? tf_inverse_kind(own) : own, problem->is_orthogonal);
    } else if (kind != TF_C2C && first + job->rank == problem->rank) {
        job->kind = is_way_back == (kind == TF_R2C) ? TF_C2R : TF_R2C;
    }
}

/* False if the job has several axes, since a view is along one. */
static bool prune(const tf_phases *phases, const int *boundaries, int first, tf_shape *job)
{
    const tf_problem *problem = &phases->problem;
    for (int i = 0; i < 2 * job->rank; i++) {
        const tf_end end = (tf_end)(i % 2);
        const int axis = first + i / 2;
        const tf_array array = array_at(phases, boundaries[end], axis);
        if (problem->held[axis][array].length == 0) {
            continue;
        }
        if (job->rank > 1) {
            return false;
        }
        tf_view_prune(job, end, tf_problem_whole_length(problem, axis, array),
                      problem->held[axis][array]);
        job->sides[end].view.is_loose = tf_problem_convolves(problem);
    }
    return true;
}

/* Makes axes out of the loops of a whole shape. */
static bool add_transforms(const tf_phases *phases, const int *boundaries, bool is_fused,
                           tf_shape *job)
{
    const tf_problem *problem = &phases->problem;
    const bool is_way_back = boundaries[TF_INPUT] > problem->rank;
    const int count = is_fused ? 1 : boundaries[TF_OUTPUT] - boundaries[TF_INPUT];
    const int turn = turns_at(phases, boundaries[is_way_back]);
    const int first =
        (int)tf_min((uint64_t)axis_of(problem, turn), (uint64_t)axis_of(problem, turn + count - 1));
    if (count > (rests_as_reals(problem) ? 1 : TF_MAX_FUSED_AXES)) {
        return false;
    }
    for (int axis = first; axis < first + count; axis++) {
        job->loops[axis].axis.length = problem->axes[axis].length;
    }
    tf_shape_choose_axes(job, first, count);
    if (!is_fused) {
        set_kind(phases, first, is_way_back, job);
    }
    return prune(phases, boundaries, first, job);
}

bool tf_phases_make_job(const tf_phases *phases, const int *boundaries, const bool *at_rest,
                        tf_shape *job, uint64_t *work_scalars)
{
    const tf_problem *problem = &phases->problem;
    const int count = boundaries[TF_OUTPUT] - boundaries[TF_INPUT];
    const bool multiplies =
        boundaries[TF_INPUT] <= problem->rank && boundaries[TF_OUTPUT] > problem->rank;
    const bool is_fused = multiplies && count == 3 && boundaries[TF_INPUT] == problem->rank - 1;
    tf_phases own = *phases;
    own.holds_middle |=
        is_middle(phases, boundaries[TF_INPUT]) || is_middle(phases, boundaries[TF_OUTPUT]);
    if (is_fused
            ? !can_fuse_product(problem)
            : (multiplies && count > 1) || (own.holds_middle && tf_problem_convolves(problem))) {
        return false;
    }
    *job = whole_shape(phases, boundaries[TF_INPUT]);
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        if (at_rest[end]) {
            *work_scalars = tf_max(*work_scalars, move_to_rest(&own, boundaries[end], job, end));
        }
    }
    job->is_first = !at_rest[TF_INPUT];
    job->is_last = !at_rest[TF_OUTPUT];
    if (multiplies) {
        add_product(problem, is_fused, job);
    }
    return count == multiplies || add_transforms(phases, boundaries, is_fused, job);
}

/* The way of the data. The first step reads the input, the last one writes the output, and in
 * between the data rests in the output if it can, else in scratch:
 *
 *     complex, or real forward     last axis first     input -> output -> ... -> output
 *     real inverse                 last axis last      input -> WORK -> ... -> output
 *
 * A real output has no room for the complex data in between, and the input must stay as it is,
 * unless the transform is in place. Nor can data rest in half precision or behind a callback.
 * phases.c has the way of a convolution. */
#include "plan/route.h"

#include "base/numbers.h"
#include "plan/algorithms/algorithm.h"
#include "plan/phases.h"
#include "plan/views.h"

static tf_end spectrum_end(const tf_problem *problem)
{
    return problem->kind == TF_C2R ? TF_INPUT : TF_OUTPUT;
}

static int64_t stride_scalars(const tf_problem *problem, int axis, tf_end end)
{
    return problem->axes[axis].strides[end] * tf_problem_width(problem, end);
}

static bool sides_coincide(const tf_problem *problem)
{
    for (int axis = 0; axis < problem->axis_count; axis++) {
        const tf_axis *a = &problem->axes[axis];
        const bool halved = tf_kind_is_halved(problem->kind) && axis == problem->rank - 1;
        const bool same = halved ? a->strides[TF_INPUT] == 1 && a->strides[TF_OUTPUT] == 1
                                 : stride_scalars(problem, axis, TF_INPUT) ==
                                       stride_scalars(problem, axis, TF_OUTPUT);
        if (!same && a->length > 1) {
            return false;
        }
    }
    /* Only outputs are known not to overlap, and a real output may fit where its bins do not. */
    tf_problem forward = *problem;
    forward.kind = TF_R2C;
    for (int axis = 0; axis < problem->axis_count; axis++) {
        forward.axes[axis].strides[TF_OUTPUT] = problem->axes[axis].strides[TF_INPUT];
    }
    return problem->kind != TF_C2R || tf_problem_check_overlap(&forward, "") == TUNEFFT_OK;
}

/* Whether each entry of the batch keeps to a stretch of memory of its own, on both sides. */
static bool entries_are_apart(const tf_problem *problem)
{
    const int batch = problem->axis_count - 1;
    tf_problem entry = *problem;
    entry.axes[batch].length = 1;
    tf_reach both = {0, 0};
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        const tf_reach reach = tf_problem_reach(&entry, end);
        const uint64_t width = (uint64_t)tf_problem_width(problem, end);
        both.below = tf_max(both.below, reach.below * width);
        both.above = tf_max(both.above, (reach.above + 1) * width);
    }
    const int64_t distance = stride_scalars(problem, batch, TF_INPUT);
    return distance == stride_scalars(problem, batch, TF_OUTPUT) &&
           both.below + both.above <= tf_magnitude(distance);
}

tf_route tf_route_for(const tf_problem *problem)
{
    const bool has_equal_scalars = tf_problem_has_equal_scalars(problem);
    const bool goes_through_scratch =
        problem->in_place && !(has_equal_scalars && sides_coincide(problem));
    const bool convolves = problem->filtering != TF_NO_FILTER;
    return (tf_route){
        .problem = *problem,
        .rank = convolves ? tf_phase_count(problem) : problem->rank,
        .max_fused_axes = convolves || problem->kind == TF_R2R ? 1 : TF_MAX_FUSED_AXES,
        .goes_through_scratch = goes_through_scratch,
        .can_slice = !goes_through_scratch || (has_equal_scalars && entries_are_apart(problem))};
}

/* The whole problem as a shape from input to output that transforms nothing: loop i is axis i, with
 * the spectrum's length. */
static tf_shape whole_shape(const tf_problem *problem)
{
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
        for (int axis = 0; axis < problem->axis_count; axis++) {
            shape.loops[axis].axis.length = tf_problem_length(problem, axis, spectrum_end(problem));
            shape.loops[axis].axis.strides[end] = stride_scalars(problem, axis, end);
        }
    }
    shape.loops[problem->axis_count - 1].axis.length = 1;
    shape.loops[problem->axis_count - 1].per_batch = true;
    return shape;
}

/* Moves one side of a whole shape to where the data rests. Returns the scalars of WORK it takes. */
static uint64_t move_to_rest(const tf_route *route, tf_shape *shape, tf_end end)
{
    const tf_problem *problem = &route->problem;
    const tf_shape whole = whole_shape(problem);
    tf_shape_take_side(shape, end, &whole, spectrum_end(problem));
    if (route->goes_through_scratch || (problem->kind == TF_C2R && !problem->in_place) ||
        !tf_side_is_plain(&shape->sides[end])) {
        return tf_shape_move_to_scratch(shape, end, TF_BUFFER_WORK, 1);
    }
    return 0;
}

/* Makes loops `first` to `first + count - 1` of a whole shape its transformed axes. */
static void choose_axes(const tf_problem *problem, tf_shape *shape, int first, int count)
{
    for (int axis = first; axis < first + count; axis++) {
        shape->loops[axis].axis.length = problem->axes[axis].length;
    }
    tf_shape_choose_axes(shape, first, count);
    if (problem->kind == TF_R2R) {
        tf_view_real_to_real(shape, problem->axis_kinds[first], problem->is_orthogonal);
    } else if (first + count == problem->rank) {
        shape->kind = problem->kind;
    }
}

static tf_shape job_between(const tf_route *route, int first, int count, const bool *at_rest,
                            uint64_t *work_scalars)
{
    tf_shape job = whole_shape(&route->problem);
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        if (at_rest[end]) {
            *work_scalars = tf_max(*work_scalars, move_to_rest(route, &job, end));
        }
    }
    job.is_first = !at_rest[TF_INPUT];
    job.is_last = !at_rest[TF_OUTPUT];
    if (count > 0) {
        choose_axes(&route->problem, &job, first, count);
    }
    return job;
}

/* No copy, or a pass that only copies: from the input to WORK, or from there to the output. */
typedef enum copying { COPY_NOTHING, COPY_INPUT, COPY_OUTPUT } copying;

static tf_shape job_for(const tf_route *route, int first, int count, copying copies,
                        uint64_t *work_scalars)
{
    const tf_problem *problem = &route->problem;
    if (problem->filtering != TF_NO_FILTER) {
        const tf_shape whole = whole_shape(problem);
        return tf_phase_job(problem, &whole, first, work_scalars);
    }
    const tf_end spectrum = spectrum_end(problem);
    bool at_rest[2] = {copies == COPY_INPUT, copies == COPY_OUTPUT};
    at_rest[spectrum] |= first > 0;
    at_rest[tf_other_end(spectrum)] |= first + count < problem->rank;
    return job_between(route, first, count, at_rest, work_scalars);
}

tf_shape tf_route_job(const tf_route *route, int first, int count)
{
    uint64_t work_scalars = 0;
    return job_for(route, first, count, COPY_NOTHING, &work_scalars);
}

static bool add_copy(const tf_route *route, copying copies, tf_shapes *passes,
                     uint64_t *work_scalars)
{
    const bool at_rest[2] = {copies == COPY_OUTPUT, copies == COPY_INPUT};
    const tf_shape copy = job_between(route, 0, 0, at_rest, work_scalars);
    return tf_shapes_add(passes, &copy);
}

static bool add_step(const tf_route *route, int first, const tf_step *step, copying copies,
                     tf_shapes *passes, uint64_t *work_scalars)
{
    const tf_shape job = job_for(route, first, tf_step_axis_count(step), copies, work_scalars);
    return step->algorithm->convolves == job.method->convolves &&
           (copies != COPY_INPUT || add_copy(route, copies, passes, work_scalars)) &&
           step->algorithm->add_passes(&job, step, passes) &&
           (copies != COPY_OUTPUT || add_copy(route, copies, passes, work_scalars));
}

/* Which copy a step needs, judging by the first pass that it has without one. */
static copying needed_copy(const tf_route *route, int count, const tf_shape *first_pass)
{
    const tf_side *input = &first_pass->sides[TF_INPUT];
    if (tf_side_is_strict(input) && (input->fold || tf_view_repeats(&input->view))) {
        return COPY_INPUT;
    }
    /* A lone step goes through scratch only if its first pass takes all the input to scratch. */
    if (route->goes_through_scratch && count == route->rank &&
        first_pass->sides[TF_OUTPUT].buffer != TF_BUFFER_TEMP) {
        return spectrum_end(&route->problem) == TF_INPUT ? COPY_INPUT : COPY_OUTPUT;
    }
    return COPY_NOTHING;
}

bool tf_route_step(const tf_route *route, int last, const tf_step *step, tf_shapes *passes,
                   uint64_t *work_scalars)
{
    const int count = tf_step_axis_count(step);
    const int first = last + 1 - count;
    const int start = passes->count;
    if (count < 1 || count > route->max_fused_axes || first < 0 ||
        !add_step(route, first, step, COPY_NOTHING, passes, work_scalars)) {
        return false;
    }
    const copying copies = needed_copy(route, count, &passes->shapes[start]);
    if (copies != COPY_NOTHING) {
        passes->count = start;
        /* A convolution has no place of rest to copy to. */
        if (route->problem.filtering != TF_NO_FILTER ||
            !add_step(route, first, step, copies, passes, work_scalars)) {
            return false;
        }
    }
    if (route->problem.storage[TF_INPUT] == TF_STORAGE_REGISTERS && passes->count > 1) {
        return false;
    }
    for (int i = start; i < passes->count; i++) {
        passes->shapes[i].is_first = passes->shapes[i].is_first && i == start;
        passes->shapes[i].is_last = passes->shapes[i].is_last && i == passes->count - 1;
    }
    return true;
}

tunefft_status tf_route_outline(const tf_route *route, const tf_outline *outline, tf_shapes *passes,
                                uint64_t *work_scalars)
{
    int last_axes[TUNEFFT_MAX_RANK] = {0};
    int axes_left = route->rank;
    for (int i = 0; i < outline->count; i++) {
        last_axes[i] = axes_left - 1;
        axes_left -= tf_step_axis_count(&outline->steps[i]);
    }
    if (axes_left != 0) {
        return TF_REFUSE("recipe: its steps cover %d axes, not the problem's %d",
                         route->rank - axes_left, route->rank);
    }

    passes->count = 0;
    passes->temp_scalars = 0;
    *work_scalars = 0;
    for (int i = 0; i < outline->count; i++) {
        const int index = route->problem.kind == TF_C2R ? outline->count - 1 - i : i;
        const tf_step *step = &outline->steps[index];
        if (!tf_route_step(route, last_axes[index], step, passes, work_scalars)) {
            return TF_REFUSE("recipe: step %d (%s) does not fit the problem's lengths", index + 1,
                             step->algorithm->name);
        }
    }
    return TUNEFFT_OK;
}

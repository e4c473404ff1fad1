/* The way of the data. The first step reads the input, the last one writes the output, and in
 * between the data rests in the output if it can, else in scratch:
 *
 *     complex, or real forward     last axis first     input -> output -> ... -> output
 *     real inverse                 last axis last      input -> WORK -> ... -> output
 *
 * A real output has no room for the complex data in between, and the input must stay as it is,
 * unless the transform is in place. */
#include "plan/route.h"

#include "base/numbers.h"
#include "plan/algorithm.h"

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
        const bool halved = problem->kind != TF_C2C && axis == problem->rank - 1;
        const bool same = halved ? a->strides[TF_INPUT] == 1 && a->strides[TF_OUTPUT] == 1
                                 : stride_scalars(problem, axis, TF_INPUT) ==
                                       stride_scalars(problem, axis, TF_OUTPUT);
        if (!same && a->length > 1) {
            return false;
        }
    }
    /* Only outputs are known not to overlap, and a real output may fit where its spectrum does not.
     */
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
    const bool needs_detour = problem->in_place && !sides_coincide(problem);
    return (tf_route){*problem, needs_detour, !needs_detour || entries_are_apart(problem)};
}

/* The whole problem as a shape from input to output that transforms nothing: loop i is axis i, with
 * the spectrum's length. */
static tf_shape whole_shape(const tf_problem *problem)
{
    tf_shape shape = {.precision = problem->precision,
                      .rank = 1,
                      .axes = {{1, {2, 2}}},
                      .loop_count = problem->axis_count,
                      .batch = tf_problem_batch(problem),
                      .point_weight = 1};
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        tf_side *side = &shape.sides[end];
        side->buffer = end == TF_OUTPUT || problem->in_place ? TF_BUFFER_OUTPUT : TF_BUFFER_INPUT;
        side->planar = problem->planar[end];
        side->format = side->planar ? TF_SEPARATE : TF_INTERLEAVED;
        if (tf_end_is_real(problem->kind, end)) {
            side->format = TF_REAL;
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
    if (route->needs_detour || (problem->kind == TF_C2R && !problem->in_place)) {
        return tf_shape_move_to_scratch(shape, end, TF_BUFFER_WORK, 1);
    }
    return 0;
}

/* Makes loops `first` to `first + count - 1` of a whole shape its transformed axes. */
static void choose_axes(const tf_problem *problem, tf_shape *shape, int first, int count)
{
    shape->kind = first + count == problem->rank ? problem->kind : TF_C2C;
    shape->rank = count;
    for (int i = 0; i < count; i++) {
        shape->axes[i] = shape->loops[first + i].axis;
        shape->axes[i].length = problem->axes[first + i].length;
    }
    shape->loop_count -= count;
    for (int i = first; i < shape->loop_count; i++) {
        shape->loops[i] = shape->loops[i + count];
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

static void find_rests(const tf_problem *problem, int first, int count, bool *at_rest)
{
    const tf_end spectrum = spectrum_end(problem);
    at_rest[spectrum] = first > 0;
    at_rest[tf_other_end(spectrum)] = first + count < problem->rank;
}

tf_shape tf_route_job(const tf_route *route, int first, int count)
{
    bool at_rest[2];
    uint64_t work_scalars = 0;
    find_rests(&route->problem, first, count, at_rest);
    return job_between(route, first, count, at_rest, &work_scalars);
}

/* With `copies`, a pass that only copies takes the spectrum to WORK or from there. */
static bool add_step(const tf_route *route, int first, const tf_step *step, bool copies,
                     tf_shapes *passes, uint64_t *work_scalars)
{
    const int count = tf_step_axis_count(step);
    const tf_end spectrum = spectrum_end(&route->problem);
    const bool copy_at_rest[2] = {spectrum == TF_OUTPUT, spectrum == TF_INPUT};
    bool at_rest[2];
    find_rests(&route->problem, first, count, at_rest);
    at_rest[spectrum] = at_rest[spectrum] || copies;

    const tf_shape job = job_between(route, first, count, at_rest, work_scalars);
    const tf_shape copy = copies ? job_between(route, 0, 0, copy_at_rest, work_scalars) : job;
    return (!copies || spectrum == TF_OUTPUT || tf_shapes_add(passes, &copy)) &&
           tf_algorithms[step->algorithm]->add_passes(&job, step, passes) &&
           (!copies || spectrum == TF_INPUT || tf_shapes_add(passes, &copy));
}

bool tf_route_step(const tf_route *route, int last, const tf_step *step, tf_shapes *passes,
                   uint64_t *work_scalars)
{
    const int count = tf_step_axis_count(step);
    const int start = passes->count;
    if (count > TF_MAX_FUSED_AXES || count > last + 1 ||
        !add_step(route, last + 1 - count, step, false, passes, work_scalars)) {
        return false;
    }
    /* A lone step makes its detour only if its first pass takes all the input to scratch. */
    if (route->needs_detour && count == route->problem.rank &&
        passes->shapes[start].sides[TF_OUTPUT].buffer != TF_BUFFER_TEMP) {
        passes->count = start;
        if (!add_step(route, 0, step, true, passes, work_scalars)) {
            return false;
        }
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
    int axes_left = route->problem.rank;
    for (int i = 0; i < outline->count; i++) {
        last_axes[i] = axes_left - 1;
        axes_left -= tf_step_axis_count(&outline->steps[i]);
    }
    if (axes_left != 0) {
        return TF_FAIL(TUNEFFT_ERROR_ARGUMENT,
                       "recipe: its steps cover %d axes, not the problem's %d",
                       route->problem.rank - axes_left, route->problem.rank);
    }

    passes->count = 0;
    passes->temp_scalars = 0;
    *work_scalars = 0;
    for (int i = 0; i < outline->count; i++) {
        const int index = route->problem.kind == TF_C2R ? outline->count - 1 - i : i;
        const tf_step *step = &outline->steps[index];
        if (!tf_route_step(route, last_axes[index], step, passes, work_scalars)) {
            return TF_FAIL(TUNEFFT_ERROR_ARGUMENT,
                           "recipe: step %d (%s) does not fit the problem's lengths", index + 1,
                           tf_algorithms[step->algorithm]->name);
        }
    }
    return TUNEFFT_OK;
}

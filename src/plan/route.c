/* The way of the data. The first step reads the input and the last one writes the output. phases.c
 * says where the data rests in between. Where a step cannot touch a side as it is, a pass copies.
 */
#include "plan/route.h"

#include "base/numbers.h"
#include "plan/algorithms/algorithm.h"
#include "plan/views.h"

static int64_t stride_scalars(const tf_problem *problem, int axis, tf_end end)
{
    return problem->axes[axis].strides[end] * tf_problem_width(problem, end);
}

static bool is_halved(const tf_problem *problem, int axis)
{
    return tf_kind_is_halved(problem->kind) && axis == problem->rank - 1;
}

/* Whether this side is nowhere shorter than the other. */
static bool is_larger(const tf_problem *problem, tf_end end)
{
    bool larger = true;
    for (int axis = 0; axis < problem->rank; axis++) {
        uint64_t lengths[2];
        for (tf_end side = TF_INPUT; side <= TF_OUTPUT; side++) {
            const bool has_bins = is_halved(problem, axis) && !tf_end_is_real(problem->kind, side);
            lengths[side] = tf_problem_length(problem, axis, side) * (has_bins ? 2 : 1);
        }
        larger = larger && lengths[end] >= lengths[tf_other_end(end)];
    }
    return larger;
}

static bool sides_coincide(const tf_problem *problem)
{
    for (int axis = 0; axis < problem->axis_count; axis++) {
        const tf_axis *a = &problem->axes[axis];
        const bool same = is_halved(problem, axis)
                              ? a->strides[TF_INPUT] == 1 && a->strides[TF_OUTPUT] == 1
                              : stride_scalars(problem, axis, TF_INPUT) ==
                                    stride_scalars(problem, axis, TF_OUTPUT);
        if (!same && a->length > 1) {
            return false;
        }
    }
    /* Only outputs are known not to overlap, and a real output may fit where its bins do not. */
    return is_larger(problem, TF_OUTPUT) ||
           (is_larger(problem, TF_INPUT) && !tf_problem_input_overlaps(problem));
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
    const int count = problem->filtering != TF_NO_FILTER ? 2 * problem->rank + 1 : problem->rank;
    return (tf_route){.phases = {*problem, count, goes_through_scratch},
                      .can_slice = !goes_through_scratch ||
                                   (has_equal_scalars && entries_are_apart(problem))};
}

/* No copy, or a pass that only copies: from the input to its rest, or from there to the output. */
typedef enum copying { COPY_INPUT = TF_INPUT, COPY_OUTPUT = TF_OUTPUT, COPY_NOTHING } copying;

static bool job_for(const tf_phases *phases, int first, int count, copying copies, tf_shape *job,
                    uint64_t *work_scalars)
{
    const int start = phases->problem.kind == TF_C2R ? first : phases->count - first - count;
    const int boundaries[] = {start, start + count};
    const bool at_rest[] = {copies == COPY_INPUT || start > 0,
                            copies == COPY_OUTPUT || start + count < phases->count};
    return tf_phases_make_job(phases, boundaries, at_rest, job, work_scalars);
}

bool tf_route_job(const tf_route *route, int first, int count, tf_shape *job)
{
    uint64_t work_scalars = 0;
    return job_for(&route->phases, first, count, COPY_NOTHING, job, &work_scalars);
}

static bool add_copy(const tf_phases *phases, copying copies, tf_shapes *passes,
                     uint64_t *work_scalars)
{
    const int boundary = copies == COPY_INPUT ? 0 : phases->count;
    const int boundaries[] = {boundary, boundary};
    const bool at_rest[] = {copies == COPY_OUTPUT, copies == COPY_INPUT};
    tf_shape copy;
    return tf_phases_make_job(phases, boundaries, at_rest, &copy, work_scalars) &&
           tf_shapes_add(passes, &copy);
}

static bool add_step(const tf_phases *phases, int first, const tf_step *step, copying copies,
                     tf_shapes *passes, uint64_t *work_scalars)
{
    tf_shape job;
    return job_for(phases, first, tf_step_phase_count(step), copies, &job, work_scalars) &&
           step->algorithm->convolves == job.method->convolves &&
           (copies != COPY_INPUT || add_copy(phases, copies, passes, work_scalars)) &&
           step->algorithm->add_passes(&job, step, passes) &&
           (copies != COPY_OUTPUT || add_copy(phases, copies, passes, work_scalars));
}

/* Which copy a step needs, judging by the first pass that it has without one. */
static copying needed_copy(const tf_phases *phases, int count, const tf_shape *first_pass)
{
    const tf_side *input = &first_pass->sides[TF_INPUT];
    if (tf_side_is_strict(input) && (input->fold || tf_view_repeats(&input->view))) {
        return COPY_INPUT;
    }
    /* A lone step goes through scratch only if its first pass takes all the input to scratch. */
    if (phases->goes_through_scratch && count == phases->count &&
        first_pass->sides[TF_OUTPUT].buffer != TF_BUFFER_TEMP) {
        return phases->problem.kind == TF_C2R ? COPY_INPUT : COPY_OUTPUT;
    }
    return COPY_NOTHING;
}

bool tf_route_step(const tf_route *route, int last, const tf_step *step, tf_shapes *passes,
                   uint64_t *work_scalars)
{
    const tf_phases *phases = &route->phases;
    const int count = tf_step_phase_count(step);
    const int first = last + 1 - count;
    const int start = passes->count;
    if (count < 1 || first < 0 ||
        !add_step(phases, first, step, COPY_NOTHING, passes, work_scalars)) {
        return false;
    }
    const copying copies = needed_copy(phases, count, &passes->shapes[start]);
    if (copies != COPY_NOTHING) {
        passes->count = start;
        if (!tf_phases_can_copy(phases, (tf_end)copies) ||
            !add_step(phases, first, step, copies, passes, work_scalars)) {
            return false;
        }
    }
    if (phases->problem.storage[TF_INPUT] == TF_STORAGE_REGISTERS && passes->count > 1) {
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
    tf_route whole = *route;
    const tf_problem *problem = &route->phases.problem;
    int last_phases[TUNEFFT_MAX_RANK] = {0};
    int left = route->phases.count;
    for (int i = 0; i < outline->count; i++) {
        const int count = tf_step_phase_count(&outline->steps[i]);
        last_phases[i] = left - 1;
        left -= count;
        whole.phases.holds_middle |= outline->steps[i].algorithm->convolves && count == 1;
    }
    if (left != 0) {
        return TF_REFUSE("recipe: its steps cover %d %s, not the problem's %d",
                         route->phases.count - left, problem->filtering ? "phases" : "axes",
                         route->phases.count);
    }

    passes->count = 0;
    passes->temp_scalars = 0;
    *work_scalars = 0;
    for (int i = 0; i < outline->count; i++) {
        const int index = problem->kind == TF_C2R ? outline->count - 1 - i : i;
        const tf_step *step = &outline->steps[index];
        if (!tf_route_step(&whole, last_phases[index], step, passes, work_scalars)) {
            return TF_REFUSE("recipe: step %d (%s) does not fit the problem's lengths", index + 1,
                             step->algorithm->name);
        }
    }
    return TUNEFFT_OK;
}

/* Generates outlines for a problem. Each algorithm lists its steps for each run of axes, the cost
 * model prices them, and dynamic programming finds the cheapest way through all axes. Every other
 * step then yields one more recipe: the cheapest that contains it. */
#include "base/numbers.h"
#include "plan/algorithms/algorithm.h"
#include "plan/model/candidates.h"
#include "plan/model/cost.h"
#include "plan/route.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { MAX_OPTIONS = 256, MAX_STEP_KERNELS = 2 * TF_MAX_FACTORS };

static const int choices_by_breadth[] = {1, 3, TF_MAX_CHOICES};

/* A split should keep its scratch to the size of the data, but not at the staged family's speed. */
static const double oversized_scratch_penalty = 4.5;

/* A step that takes the number of axes still to do from `from` down to `to`. */
typedef struct option {
    tf_step step;
    int from;
    int to;
    double cost_us;
    int kernel_count;
    tf_kernel kernels[MAX_STEP_KERNELS];
} option;

typedef struct survey {
    const tf_request *request;
    tf_route route;
    uint64_t least_scratch_bytes; /* Of the steps that were dropped for needing too much. */
    tf_shapes shapes;
    int count;
    option options[MAX_OPTIONS];
    /* The cheapest ways from all axes down to each number, and from there down to none. */
    double cost_before[TF_MAX_AXES];
    double cost_after[TF_MAX_AXES];
    const option *before[TF_MAX_AXES];
    const option *after[TF_MAX_AXES];
} survey;

static uint64_t least_scratch_bytes(const survey *state, uint64_t entry_scalars)
{
    const tf_problem *problem = &state->request->problem;
    const uint64_t entries = state->route.can_slice ? 1 : tf_problem_batch(problem);
    return tf_multiply(entry_scalars * tf_scalar_bytes(problem->precision), entries);
}

static bool exceeds_data(const tf_problem *problem, uint64_t bytes)
{
    const uint64_t input = tf_problem_data_bytes(problem, TF_INPUT);
    const uint64_t output = tf_problem_data_bytes(problem, TF_OUTPUT);
    return bytes > (problem->in_place ? tf_max(input, output) : input + output);
}

static bool fits_scratch(survey *state, uint64_t bytes)
{
    if (bytes <= tf_scratch_limit(state->request)) {
        return true;
    }
    state->least_scratch_bytes = tf_min(state->least_scratch_bytes, bytes);
    return false;
}

/* Gives the option its kernels and its cost. False if it cannot be used. */
static bool price(survey *state, option *candidate)
{
    const tf_request *request = state->request;
    tf_shapes *shapes = &state->shapes;
    uint64_t work_scalars = 0;
    shapes->count = 0;
    shapes->temp_scalars = 0;
    if (!tf_route_step(&state->route, candidate->from - 1, &candidate->step, shapes,
                       &work_scalars)) {
        return false;
    }
    const uint64_t scratch_bytes = least_scratch_bytes(state, work_scalars + shapes->temp_scalars);
    if (!fits_scratch(state, scratch_bytes)) {
        return false;
    }
    for (int i = 0; i < shapes->count; i++) {
        tf_ranked_kernel best;
        if (tf_shape_is_staged(&shapes->shapes[i])) {
            tf_pass pass;
            tf_pass_create(&shapes->shapes[i], NULL, &request->facts, &pass);
            const tf_launch launch = tf_launch_of(&pass);
            candidate->cost_us += tf_launch_cost_us(&launch, &request->facts);
        } else if (tf_rank_kernels(request, tf_family_for(request), &shapes->shapes[i],
                                   TF_BREADTH_MODEL, &best, 1) == 1) {
            candidate->kernels[candidate->kernel_count++] = best.kernel;
            candidate->cost_us += best.cost_us;
        } else {
            return false;
        }
    }
    if (candidate->step.algorithm->keeps_scratch_small &&
        exceeds_data(&request->problem, scratch_bytes)) {
        candidate->cost_us *= oversized_scratch_penalty;
    }
    return true;
}

static void add_options(survey *state, int from, int to, tf_breadth breadth)
{
    const tf_request *request = state->request;
    tf_shape job;
    if (!tf_route_job(&state->route, to, from - to, &job)) {
        return;
    }
    const int limit =
        MAX_OPTIONS * (state->route.phases.count - from + 1) / state->route.phases.count;
    const tf_family *family =
        request->needs_twin ? tf_families[TUNEFFT_FAMILY_GENERAL] : tf_family_for(request);
    const uint64_t max_points =
        family->max_points(&request->facts, 2 * tf_scalar_bytes(job.precision));
    int left = 0;
    while (tf_algorithms[left]) {
        left++;
    }
    for (; left > 0; left--) {
        const tf_algorithm *algorithm = tf_algorithms[left - 1];
        if (algorithm->convolves != job.method->convolves ||
            !tf_algorithm_is_of(algorithm, request->family)) {
            continue;
        }
        tf_step steps[TF_MAX_LISTED_STEPS];
        const int count =
            algorithm->list_steps(&job, max_points, choices_by_breadth[breadth], steps);
        /* Each algorithm gets an equal share of the room that is left. */
        const int end = state->count + (limit - state->count) / left;
        for (int i = 0; i < count && state->count < end; i++) {
            steps[i].algorithm = algorithm;
            state->options[state->count] = (option){.step = steps[i], .from = from, .to = to};
            state->count += price(state, &state->options[state->count]);
        }
    }
}

/* The options are in falling order of `from`. */
static void find_cheapest_ways(survey *state)
{
    const int rank = state->route.phases.count;
    for (int axes = 0; axes <= rank; axes++) {
        state->cost_before[axes] = axes == rank ? 0 : INFINITY;
        state->cost_after[axes] = axes == 0 ? 0 : INFINITY;
    }
    for (int i = 0; i < state->count; i++) {
        const option *early = &state->options[i];
        if (state->cost_before[early->from] + early->cost_us < state->cost_before[early->to]) {
            state->cost_before[early->to] = state->cost_before[early->from] + early->cost_us;
            state->before[early->to] = early;
        }
        const option *late = &state->options[state->count - 1 - i];
        if (late->cost_us + state->cost_after[late->to] < state->cost_after[late->from]) {
            state->cost_after[late->from] = late->cost_us + state->cost_after[late->to];
            state->after[late->from] = late;
        }
    }
}

/* The cheapest recipe with this option in it. False if it has too many passes. */
static bool assemble(const survey *state, const option *chosen, tf_recipe *recipe)
{
    const tf_problem *problem = &state->route.phases.problem;
    const option *by_start[TF_MAX_AXES] = {0};
    for (const option *o = chosen; o; o = state->before[o->from]) {
        by_start[o->from] = o;
    }
    for (const option *o = chosen; o; o = state->after[o->to]) {
        by_start[o->from] = o;
    }
    *recipe = (tf_recipe){0};
    const int rank = state->route.phases.count;
    for (int i = 0; i < rank; i++) {
        if (by_start[rank - i]) {
            recipe->outline.steps[recipe->outline.count++] = by_start[rank - i]->step;
        }
        const option *running = by_start[problem->kind == TF_C2R ? i + 1 : rank - i];
        for (int k = 0; running && k < running->kernel_count; k++) {
            if (recipe->kernel_count == TF_MAX_PASSES) {
                return false;
            }
            recipe->kernels[recipe->kernel_count++] = running->kernels[k];
        }
    }
    return true;
}

static int collect(const survey *state, tf_ranked_recipe *ranked, int room)
{
    int count = 0;
    for (int i = 0; i < state->count; i++) {
        const option *chosen = &state->options[i];
        const double cost_us =
            state->cost_before[chosen->from] + chosen->cost_us + state->cost_after[chosen->to];
        /* An option that the cheapest way on from its start would take anyway yields nothing new,
         * except at the very start. */
        const bool repeats =
            chosen->from < state->route.phases.count && state->after[chosen->from] == chosen;
        tf_ranked_recipe entry = {.cost_us = cost_us};
        if (repeats || isinf(cost_us) || !assemble(state, chosen, &entry.recipe)) {
            continue;
        }
        count = tf_insert_ranked(&entry, sizeof entry, ranked, count, room);
    }
    return count;
}

static tunefft_status explain_failure(const survey *state)
{
    const tf_request *request = state->request;
    if (state->least_scratch_bytes != TF_TOO_LARGE) {
        const bool is_capped = tf_scratch_limit(request) == request->max_scratch_bytes;
        return TF_FAIL(is_capped ? TUNEFFT_ERROR_UNSUPPORTED : TUNEFFT_ERROR_MEMORY,
                       "the transform needs %" PRIu64 " bytes of scratch, but %s %" PRIu64,
                       state->least_scratch_bytes,
                       is_capped ? "max_scratch_bytes allows" : "the device's memory has room for",
                       tf_scratch_limit(request));
    }
    if (request->family == TUNEFFT_FAMILY_STAGED) {
        return TF_FAIL(
            TUNEFFT_ERROR_UNSUPPORTED,
            "family is staged, which has no convolution or operator, and needs each transformed "
            "length to be a power of two");
    }
    return TF_FAIL(TUNEFFT_ERROR_UNSUPPORTED,
                   "shape: no kernel of the family fits the device's %" PRIu32
                   " bytes of local memory and %" PRIu32 " work-items",
                   request->facts.local_bytes, request->facts.max_work_items);
}

tunefft_status tf_rank_recipes(const tf_request *request, tf_breadth breadth,
                               tf_ranked_recipe *ranked, int room, int *count)
{
    survey *state = calloc(1, sizeof *state);
    if (!state) {
        return TF_OUT_OF_MEMORY();
    }
    state->request = request;
    state->route = tf_route_for(&request->problem);
    state->least_scratch_bytes = TF_TOO_LARGE;
    for (int from = state->route.phases.count; from > 0; from--) {
        for (int to = from > TF_MAX_FUSED_AXES ? from - TF_MAX_FUSED_AXES : 0; to < from; to++) {
            add_options(state, from, to, breadth);
        }
    }
    find_cheapest_ways(state);
    *count = collect(state, ranked, room);
    const tunefft_status status = *count > 0 ? TUNEFFT_OK : explain_failure(state);
    free(state);
    return status;
}

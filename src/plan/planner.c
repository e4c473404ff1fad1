/* Applies a recipe to a problem, and holds the result to the device's and the caller's limits. */
#include "plan/planner.h"

#include "base/numbers.h"
#include "plan/algorithms/algorithm.h"
#include "plan/families/family.h"
#include "plan/route.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Slices this large lose nothing to their launches, so more scratch would buy nothing. */
#define AMPLE_SCRATCH_BYTES ((uint64_t)512 << 20U)
enum { SMALL_SCRATCH_BYTES = 64 << 20 };

static uint64_t buffer_bytes(const tf_problem *problem, tf_end end)
{
    return tf_problem_span_bytes(problem, end) * (problem->planar[end] ? 2 : 1);
}

static uint64_t occupied_bytes(const tf_problem *problem)
{
    const uint64_t input = buffer_bytes(problem, TF_INPUT);
    const uint64_t output = buffer_bytes(problem, TF_OUTPUT);
    return problem->in_place ? tf_max(input, output) : input + output;
}

tunefft_status tf_check_request(const tf_request *request)
{
    const tf_problem *problem = &request->problem;
    const tf_facts *facts = &request->facts;
    if (problem->precision == TUNEFFT_F64 && !facts->has_f64) {
        return TF_FAIL(TUNEFFT_ERROR_UNSUPPORTED,
                       "precision is f64, but the device has no fp64 (cl_khr_fp64)");
    }
    if (request->family == TUNEFFT_FAMILY_GENERAL && facts->lacks_general_kernels) {
        return TF_FAIL(TUNEFFT_ERROR_UNSUPPORTED,
                       "the driver cannot compile the general kernels in useful time");
    }
    if (tf_problem_convolves(problem) && problem->in_place &&
        !tf_problem_has_equal_scalars(problem)) {
        return TF_REFUSE("placement is in place, so a convolution's input and output need the same "
                         "storage, or the same element_bytes in their callbacks");
    }
    if (occupied_bytes(problem) > facts->memory_bytes) {
        return TF_FAIL(TUNEFFT_ERROR_MEMORY,
                       "shape, strides and batch need %" PRIu64
                       " bytes, but the device's memory is %" PRIu64 " bytes",
                       occupied_bytes(problem), facts->memory_bytes);
    }
    const uint64_t span =
        tf_max(tf_problem_span_bytes(problem, TF_INPUT), tf_problem_span_bytes(problem, TF_OUTPUT));
    if (span > facts->max_buffer_bytes) {
        return TF_FAIL(TUNEFFT_ERROR_MEMORY,
                       "shape, strides and batch need a buffer of %" PRIu64
                       " bytes, but the device's memory allows %" PRIu64 " bytes in one buffer",
                       span, facts->max_buffer_bytes);
    }
    return TUNEFFT_OK;
}

tf_request tf_plain_request(const tf_request *request)
{
    tf_request plain = *request;
    tf_problem *problem = &plain.problem;
    memset(plain.callbacks, 0, sizeof plain.callbacks);
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        if (problem->storage[end] > TF_STORAGE_F16) {
            problem->storage[end] = TF_STORAGE_FULL;
            problem->callback_element_bytes[end] = 0;
        }
    }
    problem->may_overwrite = false;
    if (problem->factor) {
        tf_problem_pack_factor(problem);
    }
    return plain;
}

uint64_t tf_scratch_limit(const tf_request *request)
{
    const uint64_t memory = request->facts.memory_bytes;
    const uint64_t left = memory - tf_min(memory, occupied_bytes(&request->problem));
    return tf_min(request->max_scratch_bytes, tf_min(left, request->facts.max_buffer_bytes));
}

static void choose_slice(const tf_request *request, const tf_route *route, tf_schedule *schedule)
{
    const tf_problem *problem = &request->problem;
    const uint64_t batch = tf_problem_batch(problem);
    const uint64_t entry_bytes =
        (schedule->work_scalars + schedule->temp_scalars) * tf_scalar_bytes(problem->precision);
    schedule->slice = batch;
    if (entry_bytes > 0 && route->can_slice) {
        const uint64_t input = tf_problem_data_bytes(problem, TF_INPUT);
        const uint64_t output = tf_problem_data_bytes(problem, TF_OUTPUT);
        /* A real transform's scratch is a little more than one side. In a small plan, a second
         * slice would cost more in launches than the transform does. */
        const uint64_t both = problem->in_place ? 0 : tf_min(input + output, SMALL_SCRATCH_BYTES);
        const uint64_t ample = tf_min(tf_max(both, tf_max(input, output)), AMPLE_SCRATCH_BYTES);
        const uint64_t wanted = tf_min(tf_scratch_limit(request), ample);
        const uint64_t slices = tf_divide_up(batch, tf_max(wanted / entry_bytes, 1));
        schedule->slice = tf_divide_up(batch, slices);
    }
}

/* The scalars that a region takes. Only the last one, TEMP unless that is unused, shrinks to the
 * size of its ring, since the regions' places are fixed. */
static uint64_t last_region_scalars(const tf_schedule *schedule)
{
    const bool has_temp = schedule->temp_scalars > 0;
    const uint64_t whole =
        tf_multiply(schedule->slice, has_temp ? schedule->temp_scalars : schedule->work_scalars);
    uint64_t scalars = 0;
    for (int i = 0; i < schedule->launch_count; i++) {
        const tf_launch *launch = &schedule->launches[i];
        for (const tf_pass *pass = launch->passes; pass < launch->passes + launch->pass_count;
             pass++) {
            if (pass->shape.sides[TF_OUTPUT].buffer ==
                (has_temp ? TF_BUFFER_TEMP : TF_BUFFER_WORK)) {
                const uint64_t ring = pass->link.ring_steps[TF_OUTPUT] * launch->ring_chunks;
                scalars =
                    tf_max(scalars, pass->link.ring_steps[TF_OUTPUT] ? tf_min(ring, whole) : whole);
            }
        }
    }
    return scalars;
}

static tunefft_status size_scratch(const tf_request *request, tf_schedule *schedule)
{
    const uint64_t before =
        schedule->temp_scalars > 0 ? tf_multiply(schedule->slice, schedule->work_scalars) : 0;
    schedule->counter_offset_bytes = tf_multiply(tf_add(before, last_region_scalars(schedule)),
                                                 tf_scalar_bytes(request->problem.precision));
    uint64_t counter_bytes = 0;
    for (int i = 0; i < schedule->launch_count; i++) {
        const tf_launch *launch = &schedule->launches[i];
        if (!tf_launch_is_in_sequence(launch, schedule->slice)) {
            counter_bytes = tf_max(counter_bytes, tf_launch_counter_bytes(launch, schedule->slice));
        }
    }
    schedule->scratch_bytes = tf_add(schedule->counter_offset_bytes, counter_bytes);
    if (schedule->scratch_bytes > tf_scratch_limit(request)) {
        return TF_FAIL(TUNEFFT_ERROR_UNSUPPORTED,
                       "recipe: it needs %" PRIu64 " bytes of scratch, but max_scratch_bytes and "
                       "the device's memory allow %" PRIu64,
                       schedule->scratch_bytes, tf_scratch_limit(request));
    }
    return TUNEFFT_OK;
}

static const char *form_launches(tf_schedule *schedule, const tf_facts *facts)
{
    tf_pass *passes = schedule->passes;
    const char *cause = passes->kernel.is_chained ? "the first pass cannot be chained" : NULL;
    for (int first = 0, end = 1; !cause && first < schedule->pass_count; first = end++) {
        while (end < schedule->pass_count && passes[end].kernel.is_chained) {
            end++;
        }
        tf_launch *launch = &schedule->launches[schedule->launch_count++];
        *launch = tf_launch_of(&passes[first]);
        cause =
            end > first + 1 ? tf_launch_chain(&passes[first], end - first, facts, launch) : NULL;
    }
    return cause;
}

static tunefft_status create_passes(const tf_request *request, const tf_shapes *shapes,
                                    tf_schedule *schedule)
{
    const tf_recipe *recipe = &schedule->recipe;
    int fused = 0;
    for (int i = 0; i < shapes->count; i++) {
        fused += !tf_shape_is_staged(&shapes->shapes[i]);
    }
    if (fused != recipe->kernel_count) {
        return TF_REFUSE("recipe: it has %d kernels, but its steps need %d", recipe->kernel_count,
                         fused);
    }

    const tf_kernel *next = recipe->kernels;
    const tf_kernel *general = fused > 0 && next->family->is_general ? next : NULL;
    for (int i = 0; i < shapes->count; i++) {
        tf_shape shape = shapes->shapes[i];
        shape.batch = schedule->slice;
        tf_pass *pass = &schedule->passes[i];
        const tunefft_status status = tf_pass_create(
            &shape, tf_shape_is_staged(&shape) ? general : next++, &request->facts, pass);
        if (status != TUNEFFT_OK) {
            return TF_FAIL_IN(status, "recipe: pass %d", i + 1);
        }
        const uint64_t table_bytes = 2 * pass->table_length * tf_scalar_bytes(shape.precision);
        if (table_bytes > request->facts.max_buffer_bytes) {
            return TF_FAIL(TUNEFFT_ERROR_MEMORY,
                           "shape: its tables need %" PRIu64
                           " bytes, but the device's memory allows %" PRIu64 " in one buffer",
                           table_bytes, request->facts.max_buffer_bytes);
        }
    }
    const char *cause = form_launches(schedule, &request->facts);
    return cause ? TF_FAIL(TUNEFFT_ERROR_UNSUPPORTED, "recipe: %s", cause)
                 : size_scratch(request, schedule);
}

static bool keeps_to_family(const tf_recipe *recipe, tunefft_family family)
{
    bool keeps = true;
    for (int i = 0; i < recipe->outline.count; i++) {
        keeps = keeps && tf_algorithm_is_of(recipe->outline.steps[i].algorithm, family);
    }
    for (int i = 0; i < recipe->kernel_count && family != TUNEFFT_FAMILY_STAGED; i++) {
        keeps = keeps && recipe->kernels[i].family == tf_families[family];
    }
    return keeps || family == TUNEFFT_FAMILY_ANY;
}

tunefft_status tf_plan(const tf_request *request, const tf_recipe *recipe, tf_schedule *schedule)
{
    *schedule = (tf_schedule){.recipe = *recipe};
    if (!keeps_to_family(recipe, request->family)) {
        return TF_FAIL(TUNEFFT_ERROR_UNSUPPORTED,
                       "recipe: it is not of the family that was asked for");
    }
    const tf_route route = tf_route_for(&request->problem);
    tf_shapes shapes;
    TF_TRY(tf_route_outline(&route, &recipe->outline, &shapes, &schedule->work_scalars));
    schedule->temp_scalars = shapes.temp_scalars;
    schedule->passes = calloc((size_t)shapes.count, sizeof *schedule->passes);
    schedule->pass_count = shapes.count;
    choose_slice(request, &route, schedule);
    const uint64_t slice = schedule->slice;
    const uint64_t batch = tf_problem_batch(&request->problem);
    const uint64_t slice_bytes = slice * (schedule->work_scalars + schedule->temp_scalars) *
                                 tf_scalar_bytes(request->problem.precision);
    /* Chained passes may need so little scratch that there is no reason to slice. */
    schedule->slice = tf_recipe_has_chain(recipe) ? batch : slice;
    tunefft_status status =
        schedule->passes ? create_passes(request, &shapes, schedule) : TF_OUT_OF_MEMORY();
    if (schedule->passes && schedule->slice != slice &&
        (status != TUNEFFT_OK || schedule->scratch_bytes > slice_bytes)) {
        schedule->slice = slice;
        schedule->launch_count = 0;
        status = create_passes(request, &shapes, schedule);
    }
    if (status != TUNEFFT_OK) {
        tf_schedule_free(schedule);
    }
    return status;
}

tf_filter_order tf_schedule_filter_order(const tf_problem *problem, const tf_schedule *schedule)
{
    if (problem->factor) {
        tf_filter_order natural = {.points = 1};
        for (int axis = 0; axis < problem->rank; axis++) {
            natural.points *= tf_problem_length(problem, axis, TF_MIDDLE);
        }
        return natural;
    }
    const tf_pass *pass = schedule->passes;
    while (pass->shape.filter.points == 0) {
        pass++;
    }
    const tf_shape *shape = &pass->shape;
    const bool has_pairs = shape->method->has_pairs;
    const uint64_t row_length = shape->axes[0].length + has_pairs;
    return (tf_filter_order){.is_halved =
                                 has_pairs || (problem->kind == TF_R2R && problem->rank > 1),
                             .rows = shape->filter.points / shape->filter.step / row_length,
                             .row_length = row_length,
                             .step = shape->filter.step,
                             .points = shape->filter.points,
                             .length = shape->filter.transform_points /
                                       (tf_problem_points(problem) / problem->axes[0].length)};
}

void tf_schedule_free(tf_schedule *schedule)
{
    free(schedule->passes);
    schedule->passes = NULL;
    schedule->pass_count = schedule->launch_count = 0;
}

static tunefft_status check_plan(const tf_request *request, const tf_recipe *recipe)
{
    tf_schedule schedule;
    TF_TRY(tf_plan(request, recipe, &schedule));
    tf_schedule_free(&schedule);
    return TUNEFFT_OK;
}

/* In place, the sides may get in each other's way only from some batch on. False if none does. */
static bool grow_batch_to_clash(tf_problem *problem)
{
    uint64_t *batch = &problem->axes[problem->axis_count - 1].length;
    while (problem->in_place && *batch < TF_MAX_ELEMENTS) {
        *batch *= 2;
        if (!tf_problem_is_within_limits(problem)) {
            return false;
        }
        if (tf_route_for(problem).phases.goes_through_scratch) {
            return true;
        }
    }
    return false;
}

tunefft_status tf_recipe_check(const char *problem_key, const char *recipe_text)
{
    tf_request request = {.facts = {.has_f64 = true,
                                    .max_work_items = UINT32_MAX,
                                    .local_bytes = UINT32_MAX,
                                    .max_buffer_bytes = TF_TOO_LARGE,
                                    .memory_bytes = TF_TOO_LARGE,
                                    .groups_may_wait = true,
                                    .max_cluster = UINT32_MAX},
                          .max_scratch_bytes = TF_TOO_LARGE};
    tf_recipe recipe;
    TF_TRY(tf_problem_read_key(problem_key, &request.problem));
    TF_TRY(tf_recipe_parse(recipe_text, &recipe));
    /* A key has no batch, and the way through scratch has passes of its own. */
    const tunefft_status status = check_plan(&request, &recipe);
    return status != TUNEFFT_OK && grow_batch_to_clash(&request.problem)
               ? check_plan(&request, &recipe)
               : status;
}

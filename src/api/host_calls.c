/* Chooses between the two ways of host/call.h, and takes a plan and a workspace from the cache. */
#include "api/handles.h"
#include "codegen/codegen.h"

#include <stdlib.h>
#include <string.h>

/* Large enough that starting a transfer costs little, and small enough that the first and the last,
 * which overlap with nothing, do too. */
enum { DEFAULT_SLICE_BYTES = 16 << 20 };

/* The plan has only a forward direction, which runs either way. */
typedef struct cached_plan {
    tf_cached cached;
    tf_problem problem;
    tf_taps taps;
    tunefft_effort effort;
    char *recipe; /* "" if the caller has given none. */
    tunefft_plan *plan;
} cached_plan;

static void destroy_plan(tf_cached *cached)
{
    tunefft_plan_destroy(((cached_plan *)cached)->plan);
    free(((cached_plan *)cached)->recipe);
    free(cached);
}

static bool is_same_plan(const tf_cached *cached, const void *wanted)
{
    const cached_plan *a = (const cached_plan *)cached;
    const cached_plan *b = wanted;
    return a->effort == b->effort && strcmp(a->recipe, b->recipe) == 0 &&
           tf_problem_equals(&a->problem, &b->problem) && a->taps.operation == b->taps.operation &&
           a->taps.is_circular == b->taps.is_circular &&
           memcmp(a->taps.lengths, b->taps.lengths, sizeof a->taps.lengths) == 0 &&
           memcmp(a->taps.shifts, b->taps.shifts, sizeof a->taps.shifts) == 0;
}

static uint64_t device_bytes(const tunefft_plan *plan)
{
    const tf_executable *executable = plan->forward.executable;
    uint64_t bytes = executable->schedule.scratch_bytes;
    for (int i = 0; i < executable->schedule.pass_count; i++) {
        bytes += tf_table_bytes(&executable->schedule.passes[i]);
    }
    return bytes + (plan->filter ? device_bytes(plan->filter) : 0);
}

static tunefft_status build_plan(tunefft_context *context, const tunefft_plan_options *given,
                                 bool is_eager, cached_plan *made)
{
    tunefft_plan_options options;
    tf_request request = {.problem = made->problem, .is_eager = is_eager};
    TF_TRY(tf_plan_begin(context, given, tf_problem_batch(&made->problem), &options, &made->plan));
    if (tf_problem_convolves(&made->problem)) {
        TF_TRY(tf_build_convolution(made->plan, &request, &made->taps, &options));
    } else {
        TF_TRY(tf_complete_request(context, &options, &request));
        TF_TRY(tf_plan_build(context, &request, &options, &made->plan->forward));
    }
    made->cached.bytes = device_bytes(made->plan);
    return TUNEFFT_OK;
}

static tunefft_status get_plan(tunefft_context *context, const tf_problem *problem,
                               const tf_host_call *call, const tunefft_host_options *settings,
                               cached_plan **plan)
{
    const bool has_default = settings->effort == TUNEFFT_ESTIMATE && !settings->recipe;
    const tunefft_plan_options options = {.struct_size = sizeof options,
                                          .effort =
                                              has_default ? TUNEFFT_ADAPTIVE : settings->effort,
                                          .budget_seconds = settings->budget_seconds,
                                          .recipe = settings->recipe};
    TF_TRY(tf_check_plan_options(&options));
    const cached_plan wanted = {.cached = {.destroy = destroy_plan, .is_plan = true},
                                .problem = *problem,
                                .taps = call->taps,
                                .effort = options.effort,
                                .recipe = (char *)(options.recipe ? options.recipe : "")};
    *plan = (cached_plan *)tf_cache_find_plan(&context->cache, is_same_plan, &wanted);
    if (*plan) {
        return TUNEFFT_OK;
    }
    cached_plan *made = malloc(sizeof *made);
    if (!made) {
        return TF_OUT_OF_MEMORY();
    }
    *made = wanted;
    made->recipe = strdup(wanted.recipe);
    const bool is_eager = has_default && call->array_count == 0;
    const tunefft_status status =
        made->recipe ? build_plan(context, &options, is_eager, made) : TF_OUT_OF_MEMORY();
    if (status != TUNEFFT_OK) {
        destroy_plan(&made->cached);
        return status;
    }
    tf_cache_add_plan(&context->cache, &made->cached);
    *plan = made;
    return TUNEFFT_OK;
}

/* The caller releases the call's `filter_spectrum`, also after a failure. */
static tunefft_status transform_filter(const tunefft_plan *plan, tf_queue *queue,
                                       tf_host_call *call)
{
    const tf_runtime *runtime = queue->runtime;
    if (call->problem.factor) {
        return runtime->launcher->allocate(runtime, tf_problem_factor_bytes(&call->problem),
                                           call->filter, &call->filter_spectrum);
    }
    tf_memory taps;
    TF_TRY(runtime->launcher->allocate(runtime, plan->filter_spectrum_bytes, NULL,
                                       &call->filter_spectrum));
    TF_TRY(runtime->launcher->allocate(runtime, plan->filter_taps * tf_tap_bytes(&call->problem),
                                       call->filter, &taps));
    const tunefft_status status = tf_enqueue_filter(plan, taps, call->filter_spectrum, queue);
    runtime->launcher->release(runtime, &taps);
    return tf_settle(queue, status);
}

/* Without a slicing, the call is done directly. */
static tunefft_status run(tunefft_context *context, tf_host_call call, const tf_slicing *slicing,
                          const tunefft_plan *plan)
{
    tf_workspace *workspace = NULL;
    TF_TRY(tf_workspace_take(&context->runtime, &context->cache, &workspace));
    const size_t nothing[2] = {0, 0};
    tf_queue *queue = &workspace->channels[0].queue;
    tunefft_status status = tf_workspace_equip(workspace, 0, nothing, nothing);
    if (status == TUNEFFT_OK && call.filter) {
        status = transform_filter(plan, queue, &call);
    }
    if (status == TUNEFFT_OK) {
        tf_executable *executable = plan->forward.executable;
        status = slicing ? tf_stream_run(&call, slicing, executable, &context->allocator, workspace)
                         : tf_direct_run(&call, executable, queue);
    }
    context->runtime.launcher->release(&context->runtime, &call.filter_spectrum);
    tf_cache_give_back(&context->cache, &workspace->cached);
    return status;
}

tunefft_status tf_do_host_call(tunefft_context *context, const tf_host_call *call,
                               const tunefft_host_options *settings)
{
    TF_TRY(tf_enter_driver(&context->runtime));
    const tf_facts *facts = &context->runtime.facts;
    const bool must_stay_whole = call->problem.filtering == TF_FILTER_PER_ENTRY;
    tf_problem problem;
    tf_slicing slicing = {0};
    const bool is_direct =
        facts->is_cpu && context->runtime.launcher->wrap && settings->slice_bytes == 0 &&
        tf_direct_suits_arrays(call) && tf_direct_get_problem(call, facts, &problem) &&
        (!must_stay_whole || tf_problem_batch(&problem) == tf_problem_batch(&call->problem));
    if (!is_direct) {
        const uint64_t wanted = settings->slice_bytes ? settings->slice_bytes : DEFAULT_SLICE_BYTES;
        slicing = tf_slice_call(call, must_stay_whole ? UINT64_MAX : wanted);
        problem = slicing.packed;
    }
    cached_plan *found = NULL;
    TF_TRY(get_plan(context, &problem, call, settings, &found));
    tunefft_plan_adapt(found->plan);
    const tunefft_status status =
        call->array_count > 0 ? run(context, *call, is_direct ? NULL : &slicing, found->plan)
                              : TUNEFFT_OK;
    tf_cache_give_back(&context->cache, &found->cached);
    return status;
}

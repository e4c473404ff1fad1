/* The public functions on host arrays. */
#include "api/handles.h"
#include "base/numbers.h"
#include "host/job.h"

#include <inttypes.h>
#include <stdlib.h>

#define REFUSE(...) TF_FAIL(TUNEFFT_ERROR_ARGUMENT, __VA_ARGS__)

/* Large enough that starting a transfer costs little, and small enough that the first and the last,
 * which overlap with nothing, do too. */
enum { DEFAULT_SLICE_BYTES = 16 << 20 };

typedef struct cached_plan {
    tf_cached cached;
    tf_problem problem;
    tunefft_effort effort;
    tf_plan_direction built;
} cached_plan;

static void destroy_plan(tf_cached *cached)
{
    cached_plan *plan = (cached_plan *)cached;
    tf_executable_destroy(plan->built.executable);
    free(plan->built.key);
    free(plan);
}

static bool is_same_plan(const tf_cached *cached, const void *wanted)
{
    const cached_plan *a = (const cached_plan *)cached;
    const cached_plan *b = wanted;
    return a->effort == b->effort && tf_problem_equals(&a->problem, &b->problem);
}

static tunefft_status build_plan(tunefft_context *context, const tunefft_plan_options *options,
                                 cached_plan *plan)
{
    tf_request request = {.problem = plan->problem};
    TF_TRY(tf_complete_request(context, options, &request));
    TF_TRY(tf_plan_build(context, &request, options, &plan->built));
    const tf_schedule *schedule = &plan->built.executable->schedule;
    plan->cached.bytes = schedule->scratch_bytes;
    for (int i = 0; i < schedule->pass_count; i++) {
        plan->cached.bytes +=
            2 * schedule->passes[i].table_length * tf_scalar_bytes(plan->problem.precision);
    }
    return TUNEFFT_OK;
}

static tunefft_status get_plan(tunefft_context *context, const tf_problem *problem,
                               const tunefft_host_options *settings, cached_plan **plan)
{
    const tunefft_plan_options options = {.effort = settings->effort,
                                          .budget_seconds = settings->budget_seconds};
    TF_TRY(tf_check_plan_options(&options));
    const cached_plan wanted = {.cached = {.destroy = destroy_plan, .is_plan = true},
                                .problem = *problem,
                                .effort = settings->effort};
    *plan = (cached_plan *)tf_cache_find_plan(&context->cache, is_same_plan, &wanted);
    if (*plan) {
        return TUNEFFT_OK;
    }
    cached_plan *made = malloc(sizeof *made);
    if (!made) {
        return TF_OUT_OF_MEMORY();
    }
    *made = wanted;
    const tunefft_status status = build_plan(context, &options, made);
    if (status != TUNEFFT_OK) {
        destroy_plan(&made->cached);
        return status;
    }
    tf_cache_add_plan(&context->cache, &made->cached);
    *plan = made;
    return TUNEFFT_OK;
}

/* A job without arrays is only planned. */
static tunefft_status do_job(tunefft_context *context, const tf_host_job *job,
                             const tunefft_host_options *settings)
{
    const tf_facts *facts = &context->runtime.facts;
    tf_problem problem;
    tf_slicing slicing = {0};
    const bool is_direct = facts->is_cpu && settings->slice_bytes == 0 &&
                           tf_direct_suits_arrays(job) &&
                           tf_direct_get_problem(job, facts, &problem);
    if (!is_direct) {
        slicing =
            tf_slice_job(job, settings->slice_bytes ? settings->slice_bytes : DEFAULT_SLICE_BYTES);
        problem = slicing.packed;
    }
    cached_plan *plan = NULL;
    tf_station *station = NULL;
    TF_TRY(get_plan(context, &problem, settings, &plan));
    tunefft_status status = TUNEFFT_OK;
    if (job->array_count > 0) {
        status = tf_station_take(&context->runtime, &context->cache, &station);
    }
    if (station) {
        tf_executable *executable = plan->built.executable;
        status = is_direct ? tf_direct_run(job, executable, station)
                           : tf_stream_run(job, &slicing, executable, &context->allocator, station);
        tf_cache_give_back(&context->cache, &station->cached);
    }
    tf_cache_give_back(&context->cache, &plan->cached);
    return status;
}

static tunefft_status read_job(const tunefft_context *context, const tunefft_problem *problem,
                               tunefft_direction direction, const tunefft_host_options *options,
                               tunefft_host_options *settings, tf_host_job *job)
{
    TF_REQUIRE(context);
    TF_REQUIRE(problem);
    if (direction != TUNEFFT_FORWARD && direction != TUNEFFT_INVERSE) {
        return REFUSE("direction must be TUNEFFT_FORWARD or TUNEFFT_INVERSE");
    }
    tunefft_problem user;
    TF_TRY(tf_read_struct(problem, "problem", &user, sizeof user));
    TF_TRY(tf_read_struct(options, "options", settings, sizeof *settings));
    *job = (tf_host_job){.inverse = direction == TUNEFFT_INVERSE};
    TF_TRY(tf_problem_from_user(&user, direction, &job->problem));
    job->scale = tf_scale_of(&user, &job->problem, direction);
    return TUNEFFT_OK;
}

static tunefft_status check_pointer(const tf_problem *problem, tf_end end, const char *name,
                                    const void *pointer)
{
    const uint64_t scalar_bytes =
        tf_problem_element_bytes(problem, end) / (uint64_t)tf_problem_width(problem, end);
    if (!pointer) {
        return REFUSE("%s is NULL", name);
    }
    return (uintptr_t)pointer % scalar_bytes != 0
               ? REFUSE("%s is not aligned to the %" PRIu64 " bytes of a number", name,
                        scalar_bytes)
               : TUNEFFT_OK;
}

/* In place, `*output` becomes the input. */
static tunefft_status check_pair(const tf_problem *problem, const char *const *names,
                                 const void *input, void **output)
{
    if (problem->in_place && *output && *output != input) {
        return REFUSE("%s must be %s or NULL, since the placement is in place", names[TF_OUTPUT],
                      names[TF_INPUT]);
    }
    *output = problem->in_place ? (void *)input : *output;
    TF_TRY(check_pointer(problem, TF_INPUT, names[TF_INPUT], input));
    return check_pointer(problem, TF_OUTPUT, names[TF_OUTPUT], *output);
}

static tunefft_status add_imaginary_planes(const tunefft_host_options *settings, tf_host_job *job)
{
    static const char *const names[] = {"input_imag", "output_imag"};
    const tf_problem *problem = &job->problem;
    job->imag[TF_INPUT] = (void *)settings->input_imag;
    job->imag[TF_OUTPUT] = settings->output_imag;
    if (problem->in_place && problem->planar[TF_INPUT]) {
        TF_TRY(check_pair(problem, names, job->imag[TF_INPUT], &job->imag[TF_OUTPUT]));
    }
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        if (problem->planar[end]) {
            TF_TRY(check_pointer(problem, end, names[end], job->imag[end]));
        } else if (job->imag[end]) {
            return REFUSE("%s is given, but that side's format is not planar", names[end]);
        }
    }
    if (problem->planar[TF_OUTPUT]) {
        const uintptr_t re = (uintptr_t)job->arrays[TF_OUTPUT][0];
        const uintptr_t im = (uintptr_t)job->imag[TF_OUTPUT];
        const uint64_t bytes = tf_max(re, im) - tf_min(re, im);
        if (bytes < tf_problem_span_bytes(problem, TF_OUTPUT) &&
            !tf_problem_planes_are_apart(problem,
                                         bytes / tf_problem_element_bytes(problem, TF_OUTPUT))) {
            return REFUSE("output_imag overlaps output");
        }
    }
    return TUNEFFT_OK;
}

tunefft_status tunefft_transform(tunefft_context *context, const tunefft_problem *problem,
                                 tunefft_direction direction, const void *input, void *output,
                                 const tunefft_host_options *options)
{
    static const char *const names[] = {"input", "output"};
    tunefft_host_options settings;
    tf_host_job job;
    TF_TRY(read_job(context, problem, direction, options, &settings, &job));
    TF_TRY(check_pair(&job.problem, names, input, &output));
    void *const source = (void *)input;
    job.array_count = 1;
    job.arrays[TF_INPUT] = &source;
    job.arrays[TF_OUTPUT] = &output;
    TF_TRY(add_imaginary_planes(&settings, &job));
    return do_job(context, &job, &settings);
}

tunefft_status tunefft_transform_list(tunefft_context *context, const tunefft_problem *problem,
                                      tunefft_direction direction, uint64_t count,
                                      const void *const *inputs, void *const *outputs,
                                      const tunefft_host_options *options)
{
    static const char *const names[] = {"an entry of inputs", "an entry of outputs"};
    tunefft_host_options settings;
    tf_host_job job;
    TF_TRY(read_job(context, problem, direction, options, &settings, &job));
    if (job.problem.planar[TF_INPUT] || job.problem.planar[TF_OUTPUT] || settings.input_imag ||
        settings.output_imag) {
        return REFUSE("signal_format and spectrum_format cannot be planar in a list");
    }
    if (count == 0) {
        return TUNEFFT_OK;
    }
    TF_REQUIRE(inputs);
    if (!job.problem.in_place) {
        TF_REQUIRE(outputs);
    }
    for (uint64_t i = 0; i < count; i++) {
        void *output = outputs ? outputs[i] : NULL;
        TF_TRY(check_pair(&job.problem, names, inputs[i], &output));
    }
    job.array_count = count;
    job.arrays[TF_INPUT] = (void *const *)inputs;
    job.arrays[TF_OUTPUT] = job.problem.in_place ? job.arrays[TF_INPUT] : outputs;
    return do_job(context, &job, &settings);
}

tunefft_status tunefft_transform_prepare(tunefft_context *context, const tunefft_problem *problem,
                                         tunefft_direction direction,
                                         const tunefft_host_options *options)
{
    tunefft_host_options settings;
    tf_host_job job;
    TF_TRY(read_job(context, problem, direction, options, &settings, &job));
    return do_job(context, &job, &settings);
}

tunefft_status tunefft_host_alloc(tunefft_context *context, uint64_t bytes, void **memory)
{
    TF_REQUIRE(memory);
    *memory = NULL;
    TF_REQUIRE(context);
    return tf_allocator_take(&context->allocator, bytes, memory);
}

tunefft_status tunefft_host_free(tunefft_context *context, void *memory)
{
    TF_REQUIRE(context);
    return memory ? tf_allocator_give_back(&context->allocator, memory) : TUNEFFT_OK;
}

tunefft_status tunefft_context_get_cache_info(tunefft_context *context, tunefft_cache_info *info)
{
    TF_REQUIRE(context);
    TF_REQUIRE(info);
    const tunefft_cache_info filled = tf_cache_get_info(&context->cache);
    return tf_write_struct(info, "info", &filled, sizeof filled);
}

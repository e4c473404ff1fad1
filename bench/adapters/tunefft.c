/* tunefft: tuned, by the cost model alone, with the staged or the general kernels, tuned
 * through CUDA, and in another build. */
#include "cuda/cuda_memory.h"
#include "endings.h"
#include "job/steps.h"
#include "opencl_memory.h"
#include "tunefft_api.h"
#include "tunefft_cuda.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const char *const tf_power_source_text;

enum { POWER_SOURCE_BYTES = 2048 };

static tunefft_context *context;
static tunefft_plan *plan;
static tunefft_plan *way_back; /* Of a resampling, */
static void *between;          /* and its spectrum. */
static void *filter_spectrum;
static const memory_kind *memory = &opencl_memory;
static struct CUstream_st *stream; /* NULL on OpenCL. */
static void *scratch;

static row_status translate(tunefft_status status)
{
    if (status == TUNEFFT_OK) {
        return ROW_OK;
    }
    return note(status == TUNEFFT_ERROR_UNSUPPORTED ? ROW_UNSUPPORTED : ROW_FAILED, "%s",
                tunefft.last_error());
}

static row_status open_library(adapter_state *state)
{
    snprintf(state->version, sizeof state->version, "%s", tunefft.version());
    return ROW_OK;
}

static row_status prepare(adapter_state *state)
{
    (void)state;
    const tunefft_context_options options = {
        .struct_size = sizeof options, .opencl_context = opencl.context, .device = opencl.device};
    return translate(stream
                         ? tunefft_cuda_context_create(TUNEFFT_CUDA_CURRENT_DEVICE, NULL, &context)
                         : tunefft.context_create(&options, &context));
}

static row_status plan_convolution(const adapter_state *state, const tunefft_plan_options *options)
{
    const tunefft_problem *problem = &state->work.problem;
    tunefft_convolution convolution = {.struct_size = sizeof convolution,
                                       .kind = problem->kind,
                                       .precision = problem->precision,
                                       .rank = problem->rank,
                                       .batch = problem->batch};
    memcpy(convolution.shape, problem->shape, problem->rank * sizeof *problem->shape);
    tunefft_plan_info info = {.struct_size = sizeof info};
    TRY(translate(tunefft.plan_create_convolution(context, &convolution, options, &plan)));
    TRY(translate(tunefft.plan_get_info(plan, TUNEFFT_FORWARD, &info)));
    TRY(memory->allocate(info.filter_spectrum_bytes, &filter_spectrum));
    TRY(translate(stream ? tunefft_cuda_enqueue_filter(plan, stream, state->table, filter_spectrum)
                         : tunefft.enqueue_filter(plan, opencl.queue, state->table, 0,
                                                  filter_spectrum, 0, NULL, NULL)));
    return memory->finish();
}

static row_status plan_power(const job *work, tunefft_plan_options options)
{
    const char *type = work->f64 ? "double" : "float";
    char source[POWER_SOURCE_BYTES];
    snprintf(source, sizeof source,
             "#define real_t %s\n#define complex_t %s2\n#define POINTS %zu\n%s", type, type,
             work->points, tf_power_source_text);
    const uint32_t real_bytes = (uint32_t)work->real_bytes;
    const tunefft_callback load = {
        .struct_size = sizeof load, .source = source, .element_bytes = 2 * real_bytes};
    const tunefft_callback store = {
        .struct_size = sizeof store, .source = source, .element_bytes = real_bytes};
    options.load = &load;
    options.store = &store;
    return translate(tunefft.plan_create(context, &work->problem, &options, &plan));
}

static row_status plan_resampling(const job *work, const tunefft_plan_options *options)
{
    step steps[2];
    job_steps(work, steps);
    TRY(memory->allocate(2 * steps->sides[1].elements * work->problem.batch * work->real_bytes,
                         &between));
    TRY(translate(tunefft.plan_create(context, &steps[0].pruned, options, &plan)));
    return translate(tunefft.plan_create(context, &steps[1].pruned, options, &way_back));
}

static row_status plan_transform(const job *work, const tunefft_plan_options *options)
{
    tunefft_problem problem = work->problem;
    if (work->sphere) {
        endings_make_sphere(&problem, work->sphere);
    }
    const row_status status = translate(tunefft.plan_create(context, &problem, options, &plan));
    free((void *)problem.columns);
    return status;
}

static row_status plan_job(const adapter_state *state, const tunefft_plan_options *options)
{
    switch (state->work.pipeline) {
    case PIPELINE_CONVOLUTION:
        return plan_convolution(state, options);
    case PIPELINE_POWER:
        return plan_power(&state->work, *options);
    case PIPELINE_RESAMPLE:
        return plan_resampling(&state->work, options);
    default:
        return plan_transform(&state->work, options);
    }
}

static row_status create_plan(adapter_state *state, tunefft_plan_options options,
                              tunefft_origin *origin)
{
    static const char *const origins[] = {"model", "shipped", "store", "caller"};
    options.struct_size = sizeof options;
    options.budget_seconds = state->options->budget_seconds;
    tunefft_plan_info info = {.struct_size = sizeof info};
    TRY(plan_job(state, &options));
    TRY(translate(tunefft.plan_get_info(plan, job_direction(&state->work), &info)));
    /* Like a plan of cuFFT, this one then has its work area. */
    tunefft_plan_info back = {.struct_size = sizeof back};
    TRY(way_back ? translate(tunefft.plan_get_info(way_back, TUNEFFT_INVERSE, &back)) : ROW_OK);
    if (stream && info.scratch_bytes + back.scratch_bytes > 0) {
        TRY(memory->allocate(info.scratch_bytes > back.scratch_bytes ? info.scratch_bytes
                                                                     : back.scratch_bytes,
                             &scratch));
    }
    if (origin) {
        *origin = info.origin;
    }
    snprintf(state->recipe, sizeof state->recipe, "%s", info.recipe);
    return note(ROW_OK, "%s: %s%s%s", origins[info.origin], info.recipe, way_back ? ", then " : "",
                way_back ? back.recipe : "");
}

/* Tuning is not planning, and needs the device to itself, so it is a step of its own. */
static row_status plan_tuned(adapter_state *state)
{
    tunefft_origin origin = TUNEFFT_ORIGIN_MODEL;
    TRY(create_plan(state, (tunefft_plan_options){.recipe = state->options->recipe}, &origin));
    state->wants_search = state->cold && state->options->budget_seconds > 0 &&
                          !state->options->recipe && origin != TUNEFFT_ORIGIN_STORE;
    return ROW_OK;
}

/* It leaves the search, and so the store, to the build under test. */
static row_status plan_baseline(adapter_state *state)
{
    return create_plan(state, (tunefft_plan_options){0}, NULL);
}

static row_status search(adapter_state *state)
{
    return create_plan(state, (tunefft_plan_options){.effort = TUNEFFT_MEASURE}, NULL);
}

static row_status plan_model(adapter_state *state)
{
    return create_plan(state, (tunefft_plan_options){.effort = TUNEFFT_MODEL_ONLY}, NULL);
}

static row_status plan_staged(adapter_state *state)
{
    return create_plan(state, (tunefft_plan_options){.family = TUNEFFT_FAMILY_STAGED}, NULL);
}

static row_status plan_instant(adapter_state *state)
{
    return create_plan(state, (tunefft_plan_options){.effort = TUNEFFT_INSTANT}, NULL);
}

static row_status enqueue(const adapter_state *state, const tunefft_plan *own,
                          tunefft_direction direction, void *input, void *output)
{
    void *window = state->work.pipeline == PIPELINE_POWER ? state->table : NULL;
    void *factor = state->work.problem.factor ? state->table : NULL;
    if (stream) {
        const tunefft_pointer_options options = {.struct_size = sizeof options,
                                                 .scratch = scratch,
                                                 .load_data = window,
                                                 .factor = factor};
        return translate(
            filter_spectrum
                ? tunefft_cuda_enqueue_convolution(own, stream, input, filter_spectrum, output,
                                                   &options)
                : tunefft_cuda_enqueue(own, direction, stream, input, output, &options));
    }
    const tunefft_enqueue_options options = {
        .struct_size = sizeof options, .load_data = window, .factor = factor};
    return translate(filter_spectrum
                         ? tunefft.enqueue_convolution(own, opencl.queue, input, filter_spectrum,
                                                       output, NULL, 0, NULL, NULL)
                         : tunefft.enqueue(own, direction, opencl.queue, input, output,
                                           window || factor ? &options : NULL, 0, NULL, NULL));
}

static row_status launch(adapter_state *state)
{
    TRY(enqueue(state, plan, job_direction(&state->work), state->input,
                way_back ? between : state->output));
    return way_back ? enqueue(state, way_back, TUNEFFT_INVERSE, between, state->output) : ROW_OK;
}

static void release_plan(void)
{
    if (filter_spectrum) {
        memory->release(filter_spectrum);
    }
    if (scratch) {
        memory->release(scratch);
    }
    if (between) {
        memory->release(between);
    }
    tunefft.plan_destroy(plan);
    tunefft.plan_destroy(way_back);
    filter_spectrum = scratch = between = NULL;
    plan = way_back = NULL;
}

static void release(void)
{
    release_plan();
    tunefft.context_destroy(context);
    context = NULL;
}

/* Loads the general kernels, as in a program that has met other shapes. A context keeps nothing
 * else of a plan. */
static row_status prepare_instant(adapter_state *state)
{
    TRY(prepare(state));
    const row_status status = plan_instant(state);
    release_plan();
    return status;
}

#define COMMON_FIELDS                                                                              \
    .is_ours = true, .serves_half = true, .serves_real_to_real = true, .serves_convolution = true, \
    .serves_power = true, .serves_steps = true, .launch = launch, .release = release
#define OPENCL_FIELDS .memory = &opencl_memory, .open = open_library, COMMON_FIELDS

const adapter tunefft_adapter = {
    .name = "tunefft", .prepare = prepare, .plan = plan_tuned, .search = search, OPENCL_FIELDS};
const adapter tunefft_model_adapter = {
    .name = "tunefft-model", .prepare = prepare, .plan = plan_model, OPENCL_FIELDS};
const adapter tunefft_staged_adapter = {
    .name = "tunefft-staged", .prepare = prepare, .plan = plan_staged, OPENCL_FIELDS};
const adapter tunefft_instant_adapter = {.name = "tunefft-instant",
                                         .only_by_name = true,
                                         .keeps_caches = true,
                                         .prepare = prepare_instant,
                                         .plan = plan_instant,
                                         OPENCL_FIELDS};

static row_status open_baseline(adapter_state *state)
{
    TRY(load_other_tunefft(state->options->baseline_path));
    return open_library(state);
}

const adapter tunefft_baseline_adapter = {.name = "tunefft-baseline",
                                          .memory = &opencl_memory,
                                          .only_by_name = true,
                                          .open = open_baseline,
                                          .prepare = prepare,
                                          .plan = plan_baseline,
                                          COMMON_FIELDS};

#ifdef HAVE_CUFFT
static row_status open_on_cuda(adapter_state *state)
{
    memory = &cuda_memory;
    stream = cuda_stream;
    return open_library(state);
}

const adapter tunefft_cuda_adapter = {.name = "tunefft-cuda",
                                      .memory = &cuda_memory,
                                      .needs_nvidia = true,
                                      .open = open_on_cuda,
                                      .prepare = prepare,
                                      .plan = plan_tuned,
                                      .search = search,
                                      COMMON_FIELDS};
#endif

/* tunefft in three ways: tuned, by the cost model alone, and with the staged kernels. */
#include "opencl_memory.h"

#include <stdio.h>

static tunefft_context *context;
static tunefft_plan *plan;

static row_status translate(tunefft_status status)
{
    if (status == TUNEFFT_OK) {
        return ROW_OK;
    }
    return note(status == TUNEFFT_ERROR_UNSUPPORTED ? ROW_UNSUPPORTED : ROW_FAILED, "%s",
                tunefft_last_error());
}

static row_status open_library(session *state)
{
    snprintf(state->version, sizeof state->version, "%s", tunefft_version());
    return ROW_OK;
}

static row_status prepare(session *state)
{
    (void)state;
    const tunefft_context_options options = {
        .struct_size = sizeof options, .opencl_context = opencl.context, .device = opencl.device};
    return translate(tunefft_context_create(&options, &context));
}

static row_status create_plan(const session *state, tunefft_effort effort, tunefft_family family,
                              tunefft_origin *origin)
{
    static const char *const origins[] = {"model", "shipped", "store", "caller"};
    const tunefft_plan_options options = {.struct_size = sizeof options,
                                          .effort = effort,
                                          .family = family,
                                          .budget_seconds = state->options->budget_seconds};
    tunefft_plan_info info = {.struct_size = sizeof info};
    TRY(translate(tunefft_plan_create(context, &state->work.problem, &options, &plan)));
    TRY(translate(tunefft_plan_get_info(plan, job_direction(&state->work), &info)));
    if (origin) {
        *origin = info.origin;
    }
    return note(ROW_OK, "%s: %s", origins[info.origin], info.recipe);
}

/* Tuning is not planning, and needs the device to itself, so it is a step of its own. */
static row_status plan_tuned(session *state)
{
    tunefft_origin origin = TUNEFFT_ORIGIN_MODEL;
    TRY(create_plan(state, TUNEFFT_ESTIMATE, TUNEFFT_FAMILY_ANY, &origin));
    state->wants_search =
        state->cold && state->options->budget_seconds > 0 && origin != TUNEFFT_ORIGIN_STORE;
    return ROW_OK;
}

static row_status search(session *state)
{
    return create_plan(state, TUNEFFT_MEASURE, TUNEFFT_FAMILY_ANY, NULL);
}

static row_status plan_model(session *state)
{
    return create_plan(state, TUNEFFT_MODEL_ONLY, TUNEFFT_FAMILY_ANY, NULL);
}

static row_status plan_staged(session *state)
{
    return create_plan(state, TUNEFFT_ESTIMATE, TUNEFFT_FAMILY_STAGED, NULL);
}

static row_status launch(session *state)
{
    return translate(tunefft_enqueue(plan, job_direction(&state->work), opencl.queue, state->input,
                                     state->output, NULL, 0, NULL, NULL));
}

static void release(void)
{
    tunefft_plan_destroy(plan);
    tunefft_context_destroy(context);
    plan = NULL;
    context = NULL;
}

#define COMMON_FIELDS                                                                              \
    .memory = &opencl_memory, .is_ours = true, .open = open_library, .prepare = prepare,           \
    .launch = launch, .release = release

const adapter tunefft_adapter = {
    .name = "tunefft", .plan = plan_tuned, .search = search, COMMON_FIELDS};
const adapter tunefft_model_adapter = {.name = "tunefft-model", .plan = plan_model, COMMON_FIELDS};
const adapter tunefft_staged_adapter = {
    .name = "tunefft-staged", .plan = plan_staged, COMMON_FIELDS};

/* FFTW on all cores, with FFTW_MEASURE. Its warm plan comes from the wisdom of the cold one. */
#include "adapter.h"
#include "common/real_fftw.h"
#include "job/fftw_api.h"

#include <stdio.h>
#include <string.h>

static const fftw_api *api;
static void *plan;

static row_status open_library(adapter_state *state)
{
    if (real_fftw_refusal()) {
        return note(ROW_FAILED, "%s", real_fftw_refusal());
    }
    /* Like "fftw-3.3.10-sse2-avx". The instruction sets are worth recording. */
    const char *dash = strchr(fftw_version, '-');
    snprintf(state->version, sizeof state->version, "%s", dash ? dash + 1 : fftw_version);
    return ROW_OK;
}

static row_status prepare(adapter_state *state)
{
    api = state->work.f64 ? &fftw_double_api : &fftw_float_api;
    if (state->cold) {
        api->forget_wisdom();
    }
    return ROW_OK;
}

static row_status create_plan(adapter_state *state)
{
    fftw_request request = {.work = &state->work,
                            .batch = state->work.problem.batch,
                            .input = state->input,
                            .output = state->output,
                            .flags = state->cold ? FFTW_MEASURE : FFTW_MEASURE | FFTW_WISDOM_ONLY,
                            .threads = state->host->cores,
                            .limit_seconds = state->options->fftw_limit_seconds};
    plan = api->plan(&request);
    if (!plan && !state->cold) {
        /* The cold planner ran out of time, in which case FFTW gives its estimate. */
        request.flags = FFTW_ESTIMATE;
        plan = api->plan(&request);
        note(ROW_OK, "FFTW_MEASURE needs more than --fftw-limit %g; this is FFTW_ESTIMATE",
             request.limit_seconds);
    }
    return plan ? ROW_OK : note(ROW_UNSUPPORTED, "FFTW has no plan");
}

static row_status launch(adapter_state *state)
{
    (void)state;
    api->execute(plan);
    return ROW_OK;
}

static void release(void)
{
    if (plan) {
        api->destroy(plan);
    }
    plan = NULL;
}

const adapter fftw_adapter = {.name = "fftw",
                              .memory = &host_memory,
                              .plans_alone = true,
                              .serves_real_to_real = true,
                              .open = open_library,
                              .prepare = prepare,
                              .plan = create_plan,
                              .launch = launch,
                              .release = release};

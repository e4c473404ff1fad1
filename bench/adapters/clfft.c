/* One clFFT program, which runs on the real clFFT and on our drop-in. clFFT lists axes from the
 * fastest, and keeps its own scratch in the plan. */
#include "clfft_api.h"
#include "opencl_memory.h"

#include <stdio.h>

enum { MAX_RANK = 3 };

static clfft_api clfft;
static clfftPlanHandle plan;

static row_status translate(clfftStatus status)
{
    if (status == CLFFT_NOTIMPLEMENTED) {
        return note(ROW_UNSUPPORTED, "CLFFT_NOTIMPLEMENTED");
    }
    return opencl_status(status, "clFFT");
}

static row_status open_real(adapter_state *state)
{
    cl_uint parts[3] = {0};
    TRY(clfft_load_real(&clfft));
    TRY(translate(clfft.GetVersion(&parts[0], &parts[1], &parts[2])));
    snprintf(state->version, sizeof state->version, "%u.%u.%u", parts[0], parts[1], parts[2]);
    return ROW_OK;
}

static row_status open_dropin(adapter_state *state)
{
    snprintf(state->version, sizeof state->version, "%s", tunefft_version());
    return clfft_load_dropin(&clfft);
}

static row_status prepare(adapter_state *state)
{
    (void)state;
    const clfftSetupData setup = {clfftVersionMajor, clfftVersionMinor, clfftVersionPatch, 0};
    return translate(clfft.Setup(&setup));
}

static row_status set_layout(const job *work)
{
    const clfftLayout signal = work->real ? CLFFT_REAL : CLFFT_COMPLEX_INTERLEAVED;
    const clfftLayout spectrum =
        work->real ? CLFFT_HERMITIAN_INTERLEAVED : CLFFT_COMPLEX_INTERLEAVED;
    const int rank = (int)work->problem.rank;
    size_t input_strides[MAX_RANK];
    size_t output_strides[MAX_RANK];
    for (int i = 0; i < rank; i++) {
        input_strides[i] = job_input_stride(work, rank - 1 - i);
        output_strides[i] = job_output_stride(work, rank - 1 - i);
    }
    TRY(translate(clfft.SetLayout(plan, work->inverse ? spectrum : signal,
                                  work->inverse ? signal : spectrum)));
    TRY(translate(
        clfft.SetResultLocation(plan, work->in_place ? CLFFT_INPLACE : CLFFT_OUTOFPLACE)));
    TRY(translate(clfft.SetPlanInStride(plan, (clfftDim)rank, input_strides)));
    TRY(translate(clfft.SetPlanOutStride(plan, (clfftDim)rank, output_strides)));
    return translate(
        clfft.SetPlanDistance(plan, job_input_stride(work, -1), job_output_stride(work, -1)));
}

static row_status create_plan(adapter_state *state)
{
    const job *work = &state->work;
    const uint32_t rank = work->problem.rank;
    if (rank > MAX_RANK) {
        return note(ROW_UNSUPPORTED, "more than %d axes", MAX_RANK);
    }
    size_t lengths[MAX_RANK];
    for (uint32_t i = 0; i < rank; i++) {
        lengths[i] = work->problem.shape[rank - 1 - i];
    }
    TRY(translate(clfft.CreateDefaultPlan(&plan, opencl.context, (clfftDim)rank, lengths)));
    TRY(translate(clfft.SetPlanPrecision(plan, work->f64 ? CLFFT_DOUBLE : CLFFT_SINGLE)));
    TRY(translate(clfft.SetPlanBatchSize(plan, work->problem.batch)));
    TRY(translate(clfft.SetPlanScale(plan, CLFFT_BACKWARD, 1.0f)));
    TRY(set_layout(work));
    return translate(clfft.BakePlan(plan, 1, &opencl.queue, NULL, NULL));
}

static row_status launch(adapter_state *state)
{
    cl_mem input = state->input;
    cl_mem output = state->output;
    return translate(clfft.EnqueueTransform(
        plan, state->work.inverse ? CLFFT_BACKWARD : CLFFT_FORWARD, 1, &opencl.queue, 0, NULL, NULL,
        &input, state->work.in_place ? NULL : &output, NULL));
}

static void release(void)
{
    if (plan) {
        clfft.DestroyPlan(&plan);
    }
    plan = 0;
    /* This also forgets the programs that it has built. */
    clfft.Teardown();
}

#define COMMON_FIELDS                                                                              \
    .memory = &opencl_memory, .prepare = prepare, .plan = create_plan, .launch = launch,           \
    .release = release

const adapter clfft_adapter = {.name = "clfft", .open = open_real, COMMON_FIELDS};
const adapter clfft_dropin_adapter = {.name = "clfft-dropin",
                                      .open = open_dropin,
                                      .is_ours = true,
                                      .only_by_name = true,
                                      COMMON_FIELDS};

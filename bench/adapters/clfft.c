/* clFFT. It lists axes from the fastest, and keeps its own scratch in the plan. */
#include "opencl_memory.h"

#include <clFFT.h>
#include <stdio.h>

enum { MAX_RANK = 3 };

static clfftPlanHandle plan;

static row_status translate(clfftStatus status)
{
    if (status == CLFFT_NOTIMPLEMENTED) {
        return note(ROW_UNSUPPORTED, "CLFFT_NOTIMPLEMENTED");
    }
    return opencl_status(status, "clFFT");
}

static row_status open_library(session *state)
{
    cl_uint parts[3] = {0};
    TRY(translate(clfftGetVersion(&parts[0], &parts[1], &parts[2])));
    snprintf(state->version, sizeof state->version, "%u.%u.%u", parts[0], parts[1], parts[2]);
    return ROW_OK;
}

static row_status prepare(session *state)
{
    (void)state;
    const clfftSetupData setup = {clfftVersionMajor, clfftVersionMinor, clfftVersionPatch, 0};
    return translate(clfftSetup(&setup));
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
    TRY(translate(clfftSetLayout(plan, work->inverse ? spectrum : signal,
                                 work->inverse ? signal : spectrum)));
    TRY(translate(clfftSetResultLocation(plan, work->in_place ? CLFFT_INPLACE : CLFFT_OUTOFPLACE)));
    TRY(translate(clfftSetPlanInStride(plan, (clfftDim)rank, input_strides)));
    TRY(translate(clfftSetPlanOutStride(plan, (clfftDim)rank, output_strides)));
    return translate(
        clfftSetPlanDistance(plan, job_input_stride(work, -1), job_output_stride(work, -1)));
}

static row_status create_plan(session *state)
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
    TRY(translate(clfftCreateDefaultPlan(&plan, opencl.context, (clfftDim)rank, lengths)));
    TRY(translate(clfftSetPlanPrecision(plan, work->f64 ? CLFFT_DOUBLE : CLFFT_SINGLE)));
    TRY(translate(clfftSetPlanBatchSize(plan, work->problem.batch)));
    TRY(translate(clfftSetPlanScale(plan, CLFFT_BACKWARD, 1.0f)));
    TRY(set_layout(work));
    return translate(clfftBakePlan(plan, 1, &opencl.queue, NULL, NULL));
}

static row_status launch(session *state)
{
    cl_mem input = state->input;
    cl_mem output = state->output;
    return translate(clfftEnqueueTransform(
        plan, state->work.inverse ? CLFFT_BACKWARD : CLFFT_FORWARD, 1, &opencl.queue, 0, NULL, NULL,
        &input, state->work.in_place ? NULL : &output, NULL));
}

static void release(void)
{
    if (plan) {
        clfftDestroyPlan(&plan);
    }
    plan = 0;
    /* This also forgets the programs that it has built. */
    clfftTeardown();
}

const adapter clfft_adapter = {.name = "clfft",
                               .memory = &opencl_memory,
                               .open = open_library,
                               .prepare = prepare,
                               .plan = create_plan,
                               .launch = launch,
                               .release = release};

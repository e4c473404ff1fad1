/* VkFFT with its OpenCL back end and its own choices for the device. It lists axes from the
 * fastest. */
#include "opencl_memory.h"

#define VKFFT_BACKEND 3
#include <vkFFT.h>

static VkFFTApplication application;
static bool is_initialised;

/* VkFFT computes in its main buffer. Out of place, a second one holds the input of a complex
 * transform, or the signal of a real one in either direction. It keeps pointers to all of this. */
static struct {
    cl_mem main;
    cl_mem second;
    uint64_t main_bytes;
    uint64_t second_bytes;
} buffers;

static row_status translate(VkFFTResult code)
{
    if (code == VKFFT_SUCCESS) {
        return ROW_OK;
    }
    const bool refused =
        code >= VKFFT_ERROR_UNSUPPORTED_RADIX && code <= VKFFT_ERROR_UNSUPPORTED_FFT_OMIT;
    return note(refused ? ROW_UNSUPPORTED : ROW_FAILED, "VkFFT gave error %d", (int)code);
}

static row_status open_library(session *state)
{
    const int version = VkFFTGetVersion();
    snprintf(state->version, sizeof state->version, "%d.%d.%d", version / 10000,
             version / 100 % 100, version % 100);
    return ROW_OK;
}

static void set_buffers(const session *state, VkFFTConfiguration *configuration)
{
    const job *work = &state->work;
    const bool starts_in_main = work->real && work->inverse;
    buffers.main = starts_in_main ? state->input : state->output;
    buffers.second = starts_in_main ? state->output : state->input;
    buffers.main_bytes = starts_in_main ? work->input.bytes : work->output.bytes;
    buffers.second_bytes = starts_in_main ? work->output.bytes : work->input.bytes;
    configuration->buffer = &buffers.main;
    configuration->bufferSize = &buffers.main_bytes;
    if (work->in_place) {
        return;
    }
    configuration->isInputFormatted = 1;
    configuration->inverseReturnToInputBuffer = starts_in_main;
    configuration->inputBuffer = &buffers.second;
    configuration->inputBufferSize = &buffers.second_bytes;
    uint64_t stride = 1;
    for (uint32_t i = 0; i < work->problem.rank; i++) {
        stride *= configuration->size[i];
        configuration->inputBufferStride[i] = stride;
    }
}

static row_status create_plan(session *state)
{
    const job *work = &state->work;
    VkFFTConfiguration configuration = {.FFTdim = work->problem.rank,
                                        .numberBatches = work->problem.batch,
                                        .doublePrecision = work->f64,
                                        .performR2C = work->real,
                                        .makeForwardPlanOnly = !work->inverse,
                                        .makeInversePlanOnly = work->inverse,
                                        .platform = &opencl.platform,
                                        .device = &opencl.device,
                                        .context = &opencl.context};
    const size_t max_rank = sizeof configuration.size / sizeof *configuration.size;
    if (work->problem.rank > max_rank) {
        return note(ROW_UNSUPPORTED, "more than %zu axes", max_rank);
    }
    for (uint32_t i = 0; i < work->problem.rank; i++) {
        configuration.size[i] = work->problem.shape[work->problem.rank - 1 - i];
    }
    set_buffers(state, &configuration);
    memset(&application, 0, sizeof application);
    TRY(translate(initializeVkFFT(&application, configuration)));
    is_initialised = true;
    return ROW_OK;
}

static row_status launch(session *state)
{
    VkFFTLaunchParams parameters = {.commandQueue = &opencl.queue};
    return translate(VkFFTAppend(&application, state->work.inverse ? 1 : -1, &parameters));
}

static void release(void)
{
    if (is_initialised) {
        deleteVkFFT(&application);
    }
    is_initialised = false;
}

const adapter vkfft_adapter = {.name = "vkfft",
                               .memory = &opencl_memory,
                               .open = open_library,
                               .plan = create_plan,
                               .launch = launch,
                               .release = release};

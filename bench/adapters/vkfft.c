/* VkFFT with its OpenCL back end and its own choices for the device. It lists axes from the
 * fastest. */
#include "dense.h"
#include "job/data.h"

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
    cl_mem filter; /* The spectrum of a convolution. */
    uint64_t second_bytes;
    uint64_t filter_bytes;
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

static row_status open_library(adapter_state *state)
{
    const int version = VkFFTGetVersion();
    snprintf(state->version, sizeof state->version, "%d.%d.%d", version / 10000,
             version / 100 % 100, version % 100);
    return ROW_OK;
}

static void set_buffers(const adapter_state *state, VkFFTConfiguration *configuration)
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

static row_status set_kind(const job *work, VkFFTConfiguration *configuration)
{
    const tunefft_kind kind = work->problem.kind;
    if (kind >= TUNEFFT_DCT1 && kind <= TUNEFFT_DCT4) {
        configuration->performDCT = 1U + kind - TUNEFFT_DCT1;
#ifdef VKFFT_STRUCTS_H /* Version 1.3 has this header, and sine transforms. */
    } else if (kind >= TUNEFFT_DST1 && kind <= TUNEFFT_DST4) {
        configuration->performDST = 1U + kind - TUNEFFT_DST1;
#endif
    } else if (work->real_to_real) {
        return note(ROW_UNSUPPORTED, "it has no such transform");
    }
    configuration->performR2C = work->real;
    return ROW_OK;
}

static row_status describe(const job *work, VkFFTConfiguration *configuration)
{
    *configuration = (VkFFTConfiguration){.FFTdim = work->problem.rank,
                                          .numberBatches = work->problem.batch,
                                          .doublePrecision = work->f64,
                                          .platform = &opencl.platform,
                                          .device = &opencl.device,
                                          .context = &opencl.context};
    const size_t max_rank = sizeof configuration->size / sizeof *configuration->size;
    if (work->problem.rank > max_rank) {
        return note(ROW_UNSUPPORTED, "more than %zu axes", max_rank);
    }
    for (uint32_t i = 0; i < work->problem.rank; i++) {
        if (job_forward_kind(work, i) != job_forward_kind(work, 0)) {
            return note(ROW_UNSUPPORTED, "it has one kind for all axes");
        }
        configuration->size[i] = work->problem.shape[work->problem.rank - 1 - i];
    }
    return set_kind(work, configuration);
}

static row_status initialise(const VkFFTConfiguration *configuration)
{
    memset(&application, 0, sizeof application);
    TRY(translate(initializeVkFFT(&application, *configuration)));
    is_initialised = true;
    return ROW_OK;
}

static void delete_application(void)
{
    if (is_initialised) {
        deleteVkFFT(&application);
    }
    is_initialised = false;
}

static row_status append(bool inverse)
{
    VkFFTLaunchParams parameters = {.commandQueue = &opencl.queue};
    return translate(VkFFTAppend(&application, inverse ? 1 : -1, &parameters));
}

/* The spectrum has the order in which the convolution wants it. */
static row_status transform_filter(const adapter_state *state, VkFFTConfiguration configuration)
{
    void *filter = NULL;
    buffers.filter_bytes = data_table_bytes(&state->work);
    TRY(opencl_memory.allocate(buffers.filter_bytes, &filter));
    buffers.filter = filter;
    TRY(opencl_memory.copy(filter, state->table, buffers.filter_bytes));

    configuration.kernelConvolution = 1;
    configuration.makeForwardPlanOnly = 1;
    configuration.numberBatches = 1;
    configuration.buffer = &buffers.filter;
    configuration.bufferSize = &buffers.filter_bytes;
    TRY(initialise(&configuration));
    TRY(append(false));
    TRY(opencl_memory.finish());
    delete_application();
    return ROW_OK;
}

/* It relies on vkfft_convolution.cmake. */
static row_status plan_convolution(const adapter_state *state, VkFFTConfiguration configuration)
{
    if (state->work.real) {
        return note(ROW_UNSUPPORTED, "it is not set up here for real convolution");
    }
    TRY(transform_filter(state, configuration));
    set_buffers(state, &configuration);
    configuration.performConvolution = 1;
    configuration.normalize = 1;
    configuration.kernel = &buffers.filter;
    configuration.kernelSize = &buffers.filter_bytes;
    /* Its passes after the product ignore numberBatches, and repeat for each coordinate. */
    configuration.coordinateFeatures = configuration.numberBatches;
    configuration.numberBatches = 1;
    TRY(initialise(&configuration));
    return note(ROW_OK, "performConvolution, with two lines added to its generator");
}

static bool starts_inverse;

static row_status run_step(int number, void *from, void *to)
{
    (void)from;
    (void)to;
    return append(starts_inverse != (number == 1));
}

static void skip_zeros(const job *work, const box *side, bool is_spectrum,
                       VkFFTConfiguration *configuration)
{
    configuration->frequencyZeroPadding = is_spectrum;
    for (uint32_t i = 0; i < work->problem.rank; i++) {
        const size_t axis = BOX_RANK - 1 - i;
        configuration->performZeropadding[i] = side->held[axis] < side->whole[axis];
        configuration->fft_zeropad_left[i] = side->start[axis];
        configuration->fft_zeropad_right[i] =
            side->start[axis] + side->whole[axis] - side->held[axis];
    }
}

/* It skips the zeros, but wants room for them. So the box alone is copied into a dense array. */
static row_status plan_padded(const adapter_state *state, VkFFTConfiguration configuration)
{
    const job *work = &state->work;
    step steps[2];
    const int count = job_steps(work, steps);
    const box *sides = steps->sides;
    if (sides[0].is_pruned == sides[1].is_pruned || work->pipeline != PIPELINE_NONE) {
        return note(ROW_UNSUPPORTED, "its zero padding is for one side of one transform");
    }
    const int end = sides[1].is_pruned;
    adapter_state dense = *state;
    dense.work.in_place = count == 2 || (!work->real && end == 0);
    dense.work = job_transform(&dense.work, work->inverse);
    size_t lengths[2][BOX_RANK];
    for (int i = 0; i < 2; i++) {
        memcpy(lengths[i], sides[i].whole, sizeof lengths[i]);
        lengths[i][BOX_RANK - 1] =
            (i ? dense.work.output : dense.work.input).row_pitch / sides[i].width;
    }
    dense_array array = {state->output, lengths[end]};
    TRY(dense_begin(&dense_on_opencl, state));
    if (count == 2 || !dense.work.in_place) {
        TRY(dense_allocate((end ? dense.work.output : dense.work.input).bytes, &array.buffer));
    }
    dense.input = end == 0 ? array.buffer : state->input;
    dense.output = end == 1 || dense.work.in_place ? array.buffer : state->output;
    starts_inverse = work->inverse;
    TRY(end == 0 ? dense_add_move(sides, (dense_array){state->input}, array, false) : ROW_OK);
    dense_add_transform(run_step, 0, NULL, NULL);
    if (count == 2) {
        TRY(dense_add_product(&sides[1], (dense_array){array.buffer, lengths[1]}, state->table));
        dense_add_transform(run_step, 1, NULL, NULL);
    }
    TRY(count == 2 || end == 1
            ? dense_add_move(&sides[end], array, (dense_array){state->output}, false)
            : ROW_OK);
    skip_zeros(work, &sides[end], work->inverse == (end == 0), &configuration);
    set_buffers(&dense, &configuration);
    TRY(initialise(&configuration));
    return note(ROW_OK, "performZeropadding, between plain kernels");
}

static row_status create_plan(adapter_state *state)
{
    VkFFTConfiguration configuration;
    TRY(describe(&state->work, &configuration));
    if (state->work.has_steps) {
        return plan_padded(state, configuration);
    }
    if (state->work.pipeline == PIPELINE_CONVOLUTION) {
        return plan_convolution(state, configuration);
    }
    configuration.makeForwardPlanOnly = !state->work.inverse;
    configuration.makeInversePlanOnly = state->work.inverse;
    set_buffers(state, &configuration);
    return initialise(&configuration);
}

static row_status launch(adapter_state *state)
{
    return state->work.has_steps ? dense_launch() : append(state->work.inverse);
}

static void release(void)
{
    delete_application();
    dense_release();
    if (buffers.filter) {
        opencl_memory.release(buffers.filter);
    }
    buffers.filter = NULL;
}

const adapter vkfft_adapter = {.name = "vkfft",
                               .memory = &opencl_memory,
                               .serves_real_to_real = true,
                               .serves_steps = true,
#ifdef HAVE_VKFFT_CONVOLUTION
                               .serves_convolution = true,
#endif
                               .open = open_library,
                               .plan = create_plan,
                               .launch = launch,
                               .release = release};

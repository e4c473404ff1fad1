/* cuFFT or our drop-in, with scratch of its own. It is loaded by its worker alone, so the program
 * starts on machines that lack it. */
#include "adapters/loader.h"
#include "cuda_memory.h"
#include "cuda_multiply.h"

#include <cufftXt.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_RANK = 3 };

static struct {
    __typeof__(cufftGetProperty) *get_property;
    __typeof__(cufftCreate) *create;
    __typeof__(cufftXtMakePlanMany) *make_plan;
    __typeof__(cufftSetStream) *set_stream;
    __typeof__(cufftXtExec) *execute;
    __typeof__(cufftDestroy) *destroy;
} cufft;

typedef struct transform {
    cufftHandle handle;
    bool exists;
} transform;

/* A complex convolution keeps its spectra in the output, and one plan serves both directions. A
 * real one needs a second plan, and a buffer for spectra that are longer than the output. */
static transform first;
static transform second;
static cuda_product product;
static void *half_spectra;

static row_status translate(cufftResult code)
{
    if (code == CUFFT_SUCCESS) {
        return ROW_OK;
    }
    const bool refused =
        code == CUFFT_INVALID_SIZE || code == CUFFT_NOT_SUPPORTED || code == CUFFT_NOT_IMPLEMENTED;
    return note(refused ? ROW_UNSUPPORTED : ROW_FAILED, "cuFFT gave error %d", (int)code);
}

static row_status find_all(void *library)
{
    TRY(find_function(library, "cufftGetProperty", &cufft.get_property));
    TRY(find_function(library, "cufftCreate", &cufft.create));
    TRY(find_function(library, "cufftXtMakePlanMany", &cufft.make_plan));
    TRY(find_function(library, "cufftSetStream", &cufft.set_stream));
    TRY(find_function(library, "cufftXtExec", &cufft.execute));
    return find_function(library, "cufftDestroy", &cufft.destroy);
}

static row_status open_library(adapter_state *state)
{
    char name[32];
    snprintf(name, sizeof name, "libcufft.so.%d", CUFFT_VER_MAJOR);
    void *library = dlopen(name, RTLD_NOW);
    if (!library) {
        library = dlopen(CUFFT_PATH, RTLD_NOW);
    }
    if (!library || is_dropin(library)) {
        return note(ROW_FAILED, "cannot load NVIDIA's %s: %s", name,
                    library ? "take the drop-in out of LD_LIBRARY_PATH and LD_PRELOAD" : dlerror());
    }
    int parts[3] = {0};
    TRY(find_all(library));
    TRY(translate(cufft.get_property(MAJOR_VERSION, &parts[0])));
    TRY(translate(cufft.get_property(MINOR_VERSION, &parts[1])));
    TRY(translate(cufft.get_property(PATCH_LEVEL, &parts[2])));
    snprintf(state->version, sizeof state->version, "%d.%d.%d", parts[0], parts[1], parts[2]);
    return ROW_OK;
}

/* The rounds are too few for it to compile by itself, as it would in a program that runs on. */
static row_status open_dropin(adapter_state *state)
{
    void *library = NULL;
    setenv("TUNEFFT_COMPILE", "always", 0);
    TRY(load_dropin("cufft/libcufft.so.12", &library));
    snprintf(state->version, sizeof state->version, "%s", tunefft_version());
    return find_all(library);
}

static row_status create_handle(transform *made)
{
    TRY(translate(cufft.create(&made->handle)));
    made->exists = true;
    return ROW_OK;
}

static void destroy_handle(transform *made)
{
    if (made->exists) {
        cufft.destroy(made->handle);
    }
    made->exists = false;
}

static row_status prepare(adapter_state *state)
{
    (void)state;
    return create_handle(&first);
}

static row_status make_plan(cufftHandle plan, const job *work)
{
    const int rank = (int)work->problem.rank;
    if (rank > MAX_RANK) {
        return note(ROW_UNSUPPORTED, "more than %d axes", MAX_RANK);
    }
    long long lengths[MAX_RANK];
    long long input_lengths[MAX_RANK];
    long long output_lengths[MAX_RANK];
    for (int axis = 0; axis < rank; axis++) {
        lengths[axis] = (long long)work->problem.shape[axis];
        input_lengths[axis] =
            (long long)(job_input_stride(work, axis - 1) / job_input_stride(work, axis));
        output_lengths[axis] =
            (long long)(job_output_stride(work, axis - 1) / job_output_stride(work, axis));
    }
    /* Without stored lengths cuFFT assumes packed data, its fastest case. */
    const bool padded = work->real && work->in_place;
    const cudaDataType complex_type = work->f64 ? CUDA_C_64F : CUDA_C_32F;
    const cudaDataType real_type = work->f64 ? CUDA_R_64F : CUDA_R_32F;
    const cudaDataType signal_type = work->real ? real_type : complex_type;
    size_t scratch_bytes = 0;
    TRY(translate(cufft.make_plan(
        plan, rank, lengths, padded ? input_lengths : NULL, 1,
        (long long)job_input_stride(work, -1), work->inverse ? complex_type : signal_type,
        padded ? output_lengths : NULL, 1, (long long)job_output_stride(work, -1),
        work->inverse ? signal_type : complex_type, (long long)work->problem.batch, &scratch_bytes,
        complex_type)));
    return translate(cufft.set_stream(plan, cuda_stream));
}

static row_status transform_filter(const adapter_state *state)
{
    job single = job_transform(&state->work, false);
    single.problem.batch = 1;
    TRY(cuda_memory.allocate(product.period * sizeof(cufftComplex), &product.filter));
    TRY(create_handle(&second));
    TRY(make_plan(second.handle, &single));
    TRY(translate(cufft.execute(second.handle, state->table, product.filter, CUFFT_FORWARD)));
    TRY(cuda_memory.finish());
    destroy_handle(&second);
    return ROW_OK;
}

static row_status plan_convolution(const adapter_state *state)
{
    const job *work = &state->work;
    if (work->f64) {
        return note(ROW_UNSUPPORTED, "the multiply kernel is for f32");
    }
    const job forward = job_transform(work, false);
    const size_t period = forward.output.transform_reals / 2;
    product = (cuda_product){.spectra = state->output,
                             .count = period * work->problem.batch,
                             .period = period,
                             .scale = (float)(1 / (double)work->points)};
    TRY(transform_filter(state));
    TRY(make_plan(first.handle, &forward));
    if (work->real) {
        const job inverse = job_transform(work, true);
        TRY(cuda_memory.allocate(align_bytes(forward.output.bytes), &half_spectra));
        product.spectra = half_spectra;
        TRY(create_handle(&second));
        TRY(make_plan(second.handle, &inverse));
    }
    TRY(cuda_multiply_load());
    return note(ROW_OK, "forward, a multiply kernel, inverse");
}

static row_status create_plan(adapter_state *state)
{
    return state->work.pipeline == PIPELINE_CONVOLUTION ? plan_convolution(state)
                                                        : make_plan(first.handle, &state->work);
}

static row_status launch_convolution(const adapter_state *state)
{
    const cufftHandle inverse = state->work.real ? second.handle : first.handle;
    TRY(translate(cufft.execute(first.handle, state->input, product.spectra, CUFFT_FORWARD)));
    TRY(cuda_multiply(product));
    return translate(cufft.execute(inverse, product.spectra, state->output, CUFFT_INVERSE));
}

static row_status launch(adapter_state *state)
{
    if (state->work.pipeline == PIPELINE_CONVOLUTION) {
        return launch_convolution(state);
    }
    const int direction = state->work.inverse ? CUFFT_INVERSE : CUFFT_FORWARD;
    return translate(cufft.execute(first.handle, state->input, state->output, direction));
}

static void release(void)
{
    destroy_handle(&first);
    destroy_handle(&second);
    /* CUDA accepts a null pointer. */
    cuda_memory.release(product.filter);
    cuda_memory.release(half_spectra);
    product = (cuda_product){0};
    half_spectra = NULL;
}

#define COMMON_FIELDS                                                                              \
    .memory = &cuda_memory, .needs_nvidia = true, .serves_convolution = true, .prepare = prepare,  \
    .plan = create_plan, .launch = launch, .release = release

const adapter cufft_adapter = {.name = "cufft", .open = open_library, COMMON_FIELDS};
const adapter cufft_dropin_adapter = {.name = "cufft-dropin",
                                      .is_ours = true,
                                      .only_by_name = true,
                                      .open = open_dropin,
                                      COMMON_FIELDS};

/* cuFFT, which allocates its own scratch. It is loaded by its worker alone, so the program starts
 * on machines that lack it. */
#include "cuda_memory.h"

#include <cufftXt.h>
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

enum { MAX_RANK = 3 };

static struct {
    __typeof__(cufftGetProperty) *get_property;
    __typeof__(cufftCreate) *create;
    __typeof__(cufftXtMakePlanMany) *make_plan;
    __typeof__(cufftXtExec) *execute;
    __typeof__(cufftDestroy) *destroy;
} cufft;

static cufftHandle plan;
static bool has_plan;

static row_status translate(cufftResult code)
{
    if (code == CUFFT_SUCCESS) {
        return ROW_OK;
    }
    const bool refused =
        code == CUFFT_INVALID_SIZE || code == CUFFT_NOT_SUPPORTED || code == CUFFT_NOT_IMPLEMENTED;
    return note(refused ? ROW_UNSUPPORTED : ROW_FAILED, "cuFFT gave error %d", (int)code);
}

/* ISO C has no cast from an object pointer to a function pointer. */
static row_status find(void *library, const char *name, void *function_pointer)
{
    void *address = dlsym(library, name);
    memcpy(function_pointer, &address, sizeof address);
    return address ? ROW_OK : note(ROW_FAILED, "cuFFT has no %s", name);
}

static row_status load_library(void)
{
    char name[32];
    snprintf(name, sizeof name, "libcufft.so.%d", CUFFT_VER_MAJOR);
    void *library = dlopen(name, RTLD_NOW);
    if (!library) {
        library = dlopen(CUFFT_PATH, RTLD_NOW);
    }
    if (!library) {
        return note(ROW_FAILED, "cannot load %s: %s", name, dlerror());
    }
    TRY(find(library, "cufftGetProperty", &cufft.get_property));
    TRY(find(library, "cufftCreate", &cufft.create));
    TRY(find(library, "cufftXtMakePlanMany", &cufft.make_plan));
    TRY(find(library, "cufftXtExec", &cufft.execute));
    return find(library, "cufftDestroy", &cufft.destroy);
}

static row_status open_library(session *state)
{
    int parts[3] = {0};
    TRY(load_library());
    TRY(translate(cufft.get_property(MAJOR_VERSION, &parts[0])));
    TRY(translate(cufft.get_property(MINOR_VERSION, &parts[1])));
    TRY(translate(cufft.get_property(PATCH_LEVEL, &parts[2])));
    snprintf(state->version, sizeof state->version, "%d.%d.%d", parts[0], parts[1], parts[2]);
    return ROW_OK;
}

static row_status prepare(session *state)
{
    (void)state;
    TRY(translate(cufft.create(&plan)));
    has_plan = true;
    return ROW_OK;
}

static row_status create_plan(session *state)
{
    const job *work = &state->work;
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
    return translate(cufft.make_plan(
        plan, rank, lengths, padded ? input_lengths : NULL, 1,
        (long long)job_input_stride(work, -1), work->inverse ? complex_type : signal_type,
        padded ? output_lengths : NULL, 1, (long long)job_output_stride(work, -1),
        work->inverse ? signal_type : complex_type, (long long)work->problem.batch, &scratch_bytes,
        complex_type));
}

static row_status launch(session *state)
{
    const int direction = state->work.inverse ? CUFFT_INVERSE : CUFFT_FORWARD;
    return translate(cufft.execute(plan, state->input, state->output, direction));
}

static void release(void)
{
    if (has_plan) {
        cufft.destroy(plan);
    }
    has_plan = false;
}

const adapter cufft_adapter = {.name = "cufft",
                               .memory = &cuda_memory,
                               .needs_nvidia = true,
                               .open = open_library,
                               .prepare = prepare,
                               .plan = create_plan,
                               .launch = launch,
                               .release = release};

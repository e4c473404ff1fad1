/* cuFFT or our drop-in, with scratch of its own. It is loaded by its worker alone, so the program
 * starts on machines that lack it. */
#include "adapters/dense.h"
#include "adapters/loader.h"
#include "cuda_memory.h"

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

/* By step. A plain transform has only the first. */
static transform plans[2];
static int directions[2];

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
    return create_handle(&plans[0]);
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

static row_status run_step(int number, void *from, void *to)
{
    return translate(cufft.execute(plans[number].handle, from, to, directions[number]));
}

static row_status transform_filter(const adapter_state *state, void **spectrum)
{
    job single = job_transform(&state->work, false);
    single.problem.batch = 1;
    TRY(dense_allocate(single.output.transform_reals * single.real_bytes, spectrum));
    TRY(create_handle(&plans[1]));
    TRY(make_plan(plans[1].handle, &single));
    TRY(translate(cufft.execute(plans[1].handle, state->table, *spectrum, CUFFT_FORWARD)));
    TRY(cuda_memory.finish());
    destroy_handle(&plans[1]);
    return ROW_OK;
}

/* The dense arrays, by step and side. Complex data stays in one, which is the output if that is
 * whole. An operator on real data comes back to the array that it started from. */
static row_status find_arrays(const adapter_state *state, const step *steps, int count,
                              void *arrays[2][2])
{
    const job *work = &state->work;
    void *output = steps[count - 1].sides[1].is_pruned ? NULL : state->output;
    arrays[0][0] = steps->sides[0].is_pruned ? NULL : state->input;
    if (!work->real) {
        TRY(output ? ROW_OK : dense_allocate(steps->dense.input.bytes, &output));
        arrays[0][0] = arrays[0][0] ? arrays[0][0] : output;
        arrays[0][1] = arrays[1][0] = arrays[1][1] = output;
        return ROW_OK;
    }
    arrays[0][1] = count == 1 ? output : NULL;
    TRY(arrays[0][0] ? ROW_OK : dense_allocate(steps->dense.input.bytes, &arrays[0][0]));
    TRY(arrays[0][1] ? ROW_OK : dense_allocate(steps->dense.output.bytes, &arrays[0][1]));
    arrays[1][0] = arrays[0][1];
    arrays[1][1] = output ? output : arrays[0][0];
    return work->pipeline == PIPELINE_RESAMPLE
               ? dense_allocate(steps[1].dense.input.bytes, &arrays[1][0])
               : ROW_OK;
}

static row_status plan_steps(const adapter_state *state)
{
    const job *work = &state->work;
    step steps[2];
    const int count = job_steps(work, steps);
    void *arrays[2][2];
    void *factor = state->table;
    TRY(dense_begin(&dense_on_cuda, state));
    TRY(find_arrays(state, steps, count, arrays));
    TRY(work->pipeline == PIPELINE_CONVOLUTION ? transform_filter(state, &factor) : ROW_OK);
    dense_array data = {state->input};
    for (int i = 0; i < count; i++) {
        const box *sides = steps[i].sides;
        TRY(i > 0 ? create_handle(&plans[i]) : ROW_OK);
        TRY(make_plan(plans[i].handle, &steps[i].dense));
        directions[i] = steps[i].dense.inverse ? CUFFT_INVERSE : CUFFT_FORWARD;
        if (sides[0].is_pruned) {
            TRY(dense_add_move(&sides[0], data, (dense_array){arrays[i][0], sides[0].whole}, true));
        }
        dense_add_transform(run_step, i, arrays[i][0], arrays[i][1]);
        data = (dense_array){arrays[i][1], sides[1].whole};
        if (i == 0 && (work->problem.factor || work->pipeline == PIPELINE_CONVOLUTION)) {
            TRY(dense_add_product(&sides[1], data, factor));
        }
    }
    const box *last = &steps[count - 1].sides[1];
    TRY(last->is_pruned ? dense_add_move(last, data, (dense_array){state->output}, false) : ROW_OK);
    return note(ROW_OK, "dense transforms between plain kernels");
}

static bool is_plain(const job *work)
{
    return !work->has_steps && work->pipeline == PIPELINE_NONE;
}

static row_status create_plan(adapter_state *state)
{
    directions[0] = state->work.inverse ? CUFFT_INVERSE : CUFFT_FORWARD;
    return is_plain(&state->work) ? make_plan(plans[0].handle, &state->work) : plan_steps(state);
}

static row_status launch(adapter_state *state)
{
    return is_plain(&state->work) ? run_step(0, state->input, state->output) : dense_launch();
}

static void release(void)
{
    destroy_handle(&plans[0]);
    destroy_handle(&plans[1]);
    dense_release();
}

#define COMMON_FIELDS                                                                              \
    .memory = &cuda_memory, .needs_nvidia = true, .serves_convolution = true,                      \
    .serves_steps = true, .prepare = prepare, .plan = create_plan, .launch = launch,               \
    .release = release

const adapter cufft_adapter = {.name = "cufft", .open = open_library, COMMON_FIELDS};
const adapter cufft_dropin_adapter = {.name = "cufft-dropin",
                                      .is_ours = true,
                                      .only_by_name = true,
                                      .open = open_dropin,
                                      COMMON_FIELDS};

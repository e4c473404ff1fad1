/* Intel's oneMKL on all cores, through its own interface, DFTI. It is loaded at run time, and kept
 * local to this file, since it also answers to FFTW's names. */
#include "loader.h"

#include <stdio.h>
#include <string.h>

/* The numbers that DFTI gives its parameters and their values. */
enum {
    NUMBER_OF_TRANSFORMS = 7,
    CONJUGATE_EVEN_STORAGE = 10,
    PLACEMENT = 11,
    INPUT_STRIDES = 12,
    OUTPUT_STRIDES = 13,
    INPUT_DISTANCE = 14,
    OUTPUT_DISTANCE = 15,
    COMPLEX = 32,
    REAL = 33,
    COMPLEX_COMPLEX = 39,
    IN_PLACE = 43,
    OUT_OF_PLACE = 44,
    VERSION_LENGTH = 198
};

static struct {
    /* By whether the precision is double. */
    long (*create_1d[2])(void **descriptor, int domain, long length);
    long (*create[2])(void **descriptor, int domain, long rank, const long *shape);
    long (*set)(void *descriptor, int parameter, ...);
    long (*commit)(void *descriptor);
    long (*compute[2])(void *descriptor, void *input, ...); /* By whether it is the inverse. */
    long (*destroy)(void **descriptor);
    char *(*message)(long status);
} dfti;

static void *descriptor;

static row_status translate(long status)
{
    return status == 0 ? ROW_OK : note(ROW_FAILED, "%s", dfti.message(status));
}

static void release(void)
{
    if (descriptor) {
        dfti.destroy(&descriptor);
    }
    descriptor = NULL;
}

static row_status find_functions(void *library)
{
    const struct {
        const char *name;
        void *function;
    } wanted[] = {{"DftiCreateDescriptor_s_1d", &dfti.create_1d[0]},
                  {"DftiCreateDescriptor_d_1d", &dfti.create_1d[1]},
                  {"DftiCreateDescriptor_s_md", &dfti.create[0]},
                  {"DftiCreateDescriptor_d_md", &dfti.create[1]},
                  {"DftiSetValue", &dfti.set},
                  {"DftiCommitDescriptor", &dfti.commit},
                  {"DftiComputeForward", &dfti.compute[0]},
                  {"DftiComputeBackward", &dfti.compute[1]},
                  {"DftiFreeDescriptor", &dfti.destroy},
                  {"DftiErrorMessage", &dfti.message}};
    for (size_t i = 0; i < sizeof wanted / sizeof *wanted; i++) {
        TRY(find_function(library, wanted[i].name, wanted[i].function));
    }
    return ROW_OK;
}

static void set_default(const char *variable, const char *value)
{
    if (!tf_environment(variable)) {
        environment_set(variable, value);
    }
}

static row_status open_library(adapter_state *state)
{
    /* Threads that went on spinning after a round would take cores from the next library. One
     * millisecond still bridges the launches within a round. */
    char cores[16];
    snprintf(cores, sizeof cores, "%d", state->host->cores);
    set_default("KMP_BLOCKTIME", "1");
    set_default("GOMP_SPINCOUNT", "20000"); /* About the same, for GCC's OpenMP. */
    set_default("MKL_NUM_THREADS", cores);
    void *library = library_load(state->options->mkl_path);
    if (!library) {
        return note(ROW_FAILED, "%s; --mkl names the library", library_error());
    }
    TRY(find_functions(library));
    /* Like "Intel(R) oneAPI Math Kernel Library Version 2024.2-Product Build ...". */
    char text[VERSION_LENGTH + 1] = "";
    void (*get_version)(char *text, int length) = NULL;
    /* A library that has linked oneMKL statically, as PyTorch's has, may not export it. */
    if (find_function(library, "MKL_Get_Version_String", (void *)&get_version) == ROW_OK) {
        get_version(text, VERSION_LENGTH);
    }
    const char *number = text + strcspn(text, "0123456789");
    snprintf(state->version, sizeof state->version, "%.*s", (int)strspn(number, "0123456789."),
             number);
    return ROW_OK;
}

static row_status create_plan(adapter_state *state)
{
    const job *work = &state->work;
    const int rank = (int)work->problem.rank;
    const int domain = work->real ? REAL : COMPLEX;
    long shape[TUNEFFT_MAX_RANK] = {0};
    /* Both lists start with the offset of the first element. */
    long input_strides[1 + TUNEFFT_MAX_RANK] = {0};
    long output_strides[1 + TUNEFFT_MAX_RANK] = {0};
    for (int axis = 0; axis < rank; axis++) {
        shape[axis] = (long)work->problem.shape[axis];
        input_strides[1 + axis] = (long)job_input_stride(work, axis);
        output_strides[1 + axis] = (long)job_output_stride(work, axis);
    }
    TRY(translate(rank == 1 ? dfti.create_1d[work->f64](&descriptor, domain, shape[0])
                            : dfti.create[work->f64](&descriptor, domain, rank, shape)));
    TRY(translate(dfti.set(descriptor, PLACEMENT, work->in_place ? IN_PLACE : OUT_OF_PLACE)));
    TRY(translate(dfti.set(descriptor, CONJUGATE_EVEN_STORAGE, COMPLEX_COMPLEX)));
    TRY(translate(dfti.set(descriptor, INPUT_STRIDES, input_strides)));
    TRY(translate(dfti.set(descriptor, OUTPUT_STRIDES, output_strides)));
    TRY(translate(dfti.set(descriptor, NUMBER_OF_TRANSFORMS, (long)work->problem.batch)));
    TRY(translate(dfti.set(descriptor, INPUT_DISTANCE, (long)job_input_stride(work, -1))));
    TRY(translate(dfti.set(descriptor, OUTPUT_DISTANCE, (long)job_output_stride(work, -1))));
    return translate(dfti.commit(descriptor));
}

/* In place, the last argument is ignored. */
static row_status launch(adapter_state *state)
{
    return translate(dfti.compute[state->work.inverse](descriptor, state->input, state->output));
}

const adapter mkl_adapter = {.name = "mkl",
                             .memory = &host_memory,
                             .only_by_name = true,
                             .open = open_library,
                             .plan = create_plan,
                             .launch = launch,
                             .release = release};

/* From source to a kernel: out of memory, else out of the cache on disk, else from the compiler.
 * One lock covers compiling too: drivers compile one program at a time anyway, and threads that
 * want the same program then get it compiled once. */
#include "runtime/opencl/opencl.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static cl_int build(const tf_runtime *runtime, const tf_program *wanted, cl_program program)
{
    char options[256];
    snprintf(options, sizeof options, wanted->max_registers ? "%s -cl-nv-maxrregcount=%u" : "%s",
             runtime->quirks.build_options, (unsigned)wanted->max_registers);
    return clBuildProgram(program, 1, &runtime->device.device, options, NULL, NULL);
}

/* NULL unless the disk has a binary and the driver takes it. */
static cl_program load(const tf_runtime *runtime, const tf_program *wanted)
{
    const tf_opencl *state = runtime->state;
    unsigned char *binary = NULL;
    size_t bytes = 0;
    if (runtime->quirks.caches_programs ||
        !tf_binary_cache_find(&state->disk, wanted->source, &binary, &bytes)) {
        return NULL;
    }
    const unsigned char *binaries[] = {binary};
    cl_program program = clCreateProgramWithBinary(state->context, 1, &runtime->device.device,
                                                   &bytes, binaries, NULL, NULL);
    free(binary);
    if (!program || build(runtime, wanted, program) != CL_SUCCESS) {
        TF_RELEASE(clReleaseProgram, program);
        tf_log_line(&runtime->log, "the driver refused a cached binary; compiling again");
    }
    return program;
}

/* A program has a binary for each device of its context. Only the one built is not empty. Returns
 * NULL if the driver has none to give. */
static unsigned char *get_binary(cl_program program, size_t *bytes)
{
    enum { MAX_DEVICES = 64 };
    size_t sizes[MAX_DEVICES] = {0};
    unsigned char *binaries[MAX_DEVICES] = {0};
    size_t reply_bytes = 0;
    if (clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, &reply_bytes) !=
        CL_SUCCESS) {
        return NULL;
    }
    size_t ours = 0;
    for (size_t i = 0; i < MAX_DEVICES; i++) {
        ours = sizes[i] > sizes[ours] ? i : ours;
    }
    *bytes = sizes[ours];
    binaries[ours] = *bytes ? calloc(*bytes + 1, 1) : NULL;
    if (binaries[ours] &&
        clGetProgramInfo(program, CL_PROGRAM_BINARIES, reply_bytes, binaries, NULL) != CL_SUCCESS) {
        free(binaries[ours]);
        return NULL;
    }
    return binaries[ours];
}

static tunefft_status explain_build(const tf_runtime *runtime, cl_program program, cl_int error)
{
    size_t bytes = 0;
    cl_device_id device = runtime->device.device;
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
    char *log = calloc(bytes + 1, 1);
    if (log) {
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
    }
    tf_set_message("a kernel did not compile (error %d): %s", error, log ? log : "");
    free(log);
    return TUNEFFT_ERROR_BUILD;
}

static tunefft_status compile(const tf_runtime *runtime, const tf_program *wanted,
                              cl_program *program)
{
    const tf_opencl *state = runtime->state;
    const char *source = wanted->source;
    cl_int error = CL_SUCCESS;
    *program = clCreateProgramWithSource(state->context, 1, &source, NULL, &error);
    TF_TRY(tf_opencl_status(error, "clCreateProgramWithSource"));
    error = build(runtime, wanted, *program);
    if (error != CL_SUCCESS) {
        const tunefft_status status = tf_is_shortage(error)
                                          ? tf_opencl_failure(error, "clBuildProgram")
                                          : explain_build(runtime, *program, error);
        clReleaseProgram(*program);
        return status;
    }
    return TUNEFFT_OK;
}

static tunefft_status compile_and_save(const tf_runtime *runtime, const tf_program *wanted,
                                       cl_program *program)
{
    const tf_opencl *state = runtime->state;
    TF_TRY(compile(runtime, wanted, program));
    if (runtime->quirks.caches_programs) {
        if (!tf_binary_cache_has(&state->disk, wanted->source)) {
            tf_binary_cache_save(&state->disk, wanted->source, (const unsigned char *)"", 1);
        }
        return TUNEFFT_OK;
    }
    size_t bytes = 0;
    unsigned char *binary = get_binary(*program, &bytes);
    if (binary) {
        tf_binary_cache_save(&state->disk, wanted->source, binary, bytes);
        free(binary);
        /* A binary may be portable code that the driver finishes, and caches, when it first loads
         * it. Loading it now makes the next process's plan quick. */
        cl_program reloaded = load(runtime, wanted);
        TF_RELEASE(clReleaseProgram, reloaded);
    }
    return TUNEFFT_OK;
}

tunefft_status tf_opencl_compile(const tf_runtime *runtime, const tf_program *program,
                                 unsigned char **binary, size_t *bytes)
{
    cl_program built = NULL;
    TF_TRY(compile(runtime, program, &built));
    *binary = get_binary(built, bytes);
    clReleaseProgram(built);
    return *binary ? TUNEFFT_OK
                   : TF_FAIL(TUNEFFT_ERROR_MEMORY, "the OpenCL driver gave no binary of a kernel");
}

/* Its place in the list, or the length of that. */
static int find_program(const tf_opencl *state, const char *source)
{
    int index = 0;
    while (index < state->program_count && strcmp(state->programs[index].source, source) != 0) {
        index++;
    }
    return index;
}

bool tf_opencl_has(const tf_runtime *runtime, const tf_program *program)
{
    tf_opencl *state = runtime->state;
    tf_lock(&state->compiling);
    const bool is_loaded = find_program(state, program->source) < state->program_count;
    tf_unlock(&state->compiling);
    return is_loaded || tf_binary_cache_has(&state->disk, program->source);
}

static tunefft_status bring_to_front(const tf_runtime *runtime, const tf_program *wanted)
{
    tf_opencl *state = runtime->state;
    tf_built *list = state->programs;
    int index = find_program(state, wanted->source);
    if (index == state->program_count) {
        tf_built added = {strdup(wanted->source), NULL};
        if (!added.source) {
            return TF_OUT_OF_MEMORY();
        }
        added.program = load(runtime, wanted);
        const tunefft_status status =
            added.program ? TUNEFFT_OK : compile_and_save(runtime, wanted, &added.program);
        if (status != TUNEFFT_OK) {
            free(added.source);
            return status;
        }
        if (index == TF_PROGRAM_CAPACITY) {
            clReleaseProgram(list[--index].program);
            free(list[index].source);
        }
        list[index] = added;
        state->program_count = index + 1;
    }
    const tf_built found = list[index];
    memmove(&list[1], &list[0], (size_t)index * sizeof found);
    list[0] = found;
    return TUNEFFT_OK;
}

tunefft_status tf_opencl_load(const tf_runtime *runtime, const tf_program *program, void **kernel)
{
    tf_opencl *state = runtime->state;
    tf_lock(&state->compiling);
    tunefft_status status = bring_to_front(runtime, program);
    if (status == TUNEFFT_OK) {
        cl_int error = CL_SUCCESS;
        *kernel = clCreateKernel(state->programs[0].program, program->name, &error);
        status = tf_opencl_status(error, "clCreateKernel");
    }
    tf_unlock(&state->compiling);
    return status;
}

/* The cache of programs. One lock covers compiling too: drivers compile one program at a time
 * anyway, and threads that want the same program then get it compiled once. */
#include "runtime/programs.h"

#include "base/os.h"
#include "base/text.h"
#include "runtime/binary_cache.h"
#include "runtime/opencl.h"
#include "runtime/runtime.h"

#include <stdlib.h>
#include <string.h>

enum { CAPACITY = 64 };

typedef struct entry {
    char *source;
    cl_program program;
} entry;

struct tf_programs {
    const tf_runtime *runtime;
    tf_binary_cache *disk; /* NULL if the driver has its own. */
    tf_mutex lock;
    int count;
    entry entries[CAPACITY]; /* The most recently used first. */
};

static tunefft_status open_disk(tf_programs *programs, const char *folder)
{
    const tf_runtime *runtime = programs->runtime;
    const tunefft_device_info *device = &runtime->device;
    tf_text text = {0};
    char *compiler = NULL;
    tf_text_add(&text, "%s\n%s\n%s\n%s\n%s", device->platform, device->vendor, device->name,
                device->driver, runtime->quirks.build_options);
    TF_TRY(tf_text_finish(&text, &compiler));
    const tunefft_status status =
        tf_binary_cache_create(compiler, folder, &runtime->log, &programs->disk);
    free(compiler);
    return status;
}

tunefft_status tf_programs_create(const tf_runtime *runtime, const char *cache_folder,
                                  tf_programs **programs)
{
    *programs = calloc(1, sizeof **programs);
    if (!*programs) {
        return TF_OUT_OF_MEMORY();
    }
    (*programs)->runtime = runtime;
    tf_mutex_create(&(*programs)->lock);
    return runtime->quirks.caches_programs ? TUNEFFT_OK : open_disk(*programs, cache_folder);
}

static void forget_oldest(tf_programs *programs)
{
    const entry *oldest = &programs->entries[--programs->count];
    clReleaseProgram(oldest->program);
    free(oldest->source);
}

void tf_programs_destroy(tf_programs *programs)
{
    if (!programs) {
        return;
    }
    while (programs->count > 0) {
        forget_oldest(programs);
    }
    if (programs->disk) {
        tf_binary_cache_destroy(programs->disk);
    }
    tf_mutex_destroy(&programs->lock);
    free(programs);
}

static cl_int build(const tf_runtime *runtime, cl_program program, const char *source)
{
    char options[256];
    tf_write_build_options(&runtime->quirks, source, options, sizeof options);
    return clBuildProgram(program, 1, &runtime->device.device, options, NULL, NULL);
}

/* NULL unless the disk has a binary and the driver takes it. */
static cl_program load(const tf_programs *programs, const char *source)
{
    const tf_runtime *runtime = programs->runtime;
    unsigned char *binary = NULL;
    size_t bytes = 0;
    if (!programs->disk || !tf_binary_cache_find(programs->disk, source, &binary, &bytes)) {
        return NULL;
    }
    const unsigned char *binaries[] = {binary};
    cl_program program = clCreateProgramWithBinary(runtime->context, 1, &runtime->device.device,
                                                   &bytes, binaries, NULL, NULL);
    free(binary);
    if (program && build(runtime, program, source) != CL_SUCCESS) {
        clReleaseProgram(program);
        program = NULL;
    }
    if (!program) {
        tf_log_line(&runtime->log, "the driver refused a cached binary; compiling again");
    }
    return program;
}

/* A program has a binary for each device of its context. All but the one that was built are empty.
 */
static void save(const tf_programs *programs, const char *source, cl_program program)
{
    enum { MAX_DEVICES = 64 };
    size_t sizes[MAX_DEVICES] = {0};
    unsigned char *binaries[MAX_DEVICES] = {0};
    size_t reply_bytes = 0;
    if (!programs->disk || clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes,
                                            &reply_bytes) != CL_SUCCESS) {
        return;
    }
    size_t ours = 0;
    for (size_t i = 0; i < MAX_DEVICES; i++) {
        ours = sizes[i] > sizes[ours] ? i : ours;
    }
    binaries[ours] = sizes[ours] ? malloc(sizes[ours]) : NULL;
    if (binaries[ours] &&
        clGetProgramInfo(program, CL_PROGRAM_BINARIES, reply_bytes, binaries, NULL) == CL_SUCCESS) {
        tf_binary_cache_save(programs->disk, source, binaries[ours], sizes[ours]);
    }
    free(binaries[ours]);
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

static tunefft_status compile(const tf_programs *programs, const char *source, cl_program *program)
{
    const tf_runtime *runtime = programs->runtime;
    cl_int error = CL_SUCCESS;
    *program = clCreateProgramWithSource(runtime->context, 1, &source, NULL, &error);
    TF_TRY(tf_opencl_status(error, "clCreateProgramWithSource"));
    error = build(runtime, *program, source);
    if (error != CL_SUCCESS) {
        const tunefft_status status = tf_is_shortage(error)
                                          ? tf_opencl_failure(error, "clBuildProgram")
                                          : explain_build(runtime, *program, error);
        clReleaseProgram(*program);
        return status;
    }
    save(programs, source, *program);
    /* A binary may be portable code that the driver finishes, and caches, when it first loads it.
     * Loading it now makes the next process's plan quick. */
    cl_program reloaded = load(programs, source);
    if (reloaded) {
        clReleaseProgram(reloaded);
    }
    return TUNEFFT_OK;
}

/* Makes the program of this source the first entry. */
static tunefft_status bring_to_front(tf_programs *programs, const char *source)
{
    int index = 0;
    while (index < programs->count && strcmp(programs->entries[index].source, source) != 0) {
        index++;
    }
    if (index == programs->count) {
        entry added = {strdup(source), NULL};
        if (!added.source) {
            return TF_OUT_OF_MEMORY();
        }
        added.program = load(programs, source);
        const tunefft_status status =
            added.program ? TUNEFFT_OK : compile(programs, source, &added.program);
        if (status != TUNEFFT_OK) {
            free(added.source);
            return status;
        }
        if (programs->count == CAPACITY) {
            forget_oldest(programs);
        }
        index = programs->count++;
        programs->entries[index] = added;
    }
    const entry found = programs->entries[index];
    memmove(&programs->entries[1], &programs->entries[0], (size_t)index * sizeof found);
    programs->entries[0] = found;
    return TUNEFFT_OK;
}

tunefft_status tf_programs_get_kernel(tf_programs *programs, const char *source, const char *name,
                                      cl_kernel *kernel)
{
    tf_lock(&programs->lock);
    tunefft_status status = bring_to_front(programs, source);
    if (status == TUNEFFT_OK) {
        cl_int error = CL_SUCCESS;
        *kernel = clCreateKernel(programs->entries[0].program, name, &error);
        status = tf_opencl_status(error, "clCreateKernel");
    }
    tf_unlock(&programs->lock);
    return status;
}

/* The floor: a kernel that reads and writes the data once. Its plan is the fastest of a few ways to
 * do that, for this job. */
#include "child.h"
#include "opencl_memory.h"

#include <math.h>

extern const char *const tf_copy_source_text;

enum { TRIES = 3, LAUNCHES_PER_TRY = 3 };

typedef struct variant {
    const char *kernel;
    bool for_cpu;
    size_t vector_bytes;
    cl_uint span; /* Vectors per work-item. */
    size_t group_size;
} variant;

static const variant variants[] = {
    {"copy_vector", false, 16, 1, 256},  {"copy_vector", false, 16, 1, 128},
    {"copy_vector", false, 16, 1, 512},  {"copy_span", true, 64, 1024, 1},
    {"copy_span", true, 64, 16384, 1},   {"stream_span", true, 64, 1024, 1},
    {"stream_span", true, 64, 16384, 1},
};

static cl_program program;
static size_t max_group_size;

static cl_kernel kernel;
static size_t global_size;
static size_t group_size;

static row_status open_library(adapter_state *state)
{
    (void)state;
    const char *source = tf_copy_source_text;
    cl_int code = CL_SUCCESS;
    program = clCreateProgramWithSource(opencl.context, 1, &source, NULL, &code);
    TRY(opencl_status(code, "clCreateProgramWithSource"));
    TRY(opencl_status(clBuildProgram(program, 1, &opencl.device, "-w", NULL, NULL),
                      "clBuildProgram"));
    return opencl_status(clGetDeviceInfo(opencl.device, CL_DEVICE_MAX_WORK_GROUP_SIZE,
                                         sizeof max_group_size, &max_group_size, NULL),
                         "clGetDeviceInfo");
}

static void release(void)
{
    if (kernel) {
        clReleaseKernel(kernel);
    }
    kernel = NULL;
}

static size_t divide_up(size_t count, size_t divisor)
{
    return (count + divisor - 1) / divisor;
}

static row_status choose(const adapter_state *state, const variant *way)
{
    /* The two sides of a real transform differ a little, and a floor takes the smaller. Rounding up
     * to whole vectors stays within the buffers, because of BUFFER_ALIGNMENT_BYTES. */
    const job *work = &state->work;
    const size_t bytes =
        work->input.bytes < work->output.bytes ? work->input.bytes : work->output.bytes;
    const cl_ulong count = divide_up(bytes, way->vector_bytes);
    group_size = way->group_size < max_group_size ? way->group_size : max_group_size;
    global_size = divide_up(count, way->span * group_size) * group_size;

    release();
    cl_int code = CL_SUCCESS;
    kernel = clCreateKernel(program, way->kernel, &code);
    TRY(opencl_status(code, "clCreateKernel"));
    const void *const values[] = {&state->input, &state->output, &count, &way->span};
    const size_t sizes[] = {sizeof(cl_mem), sizeof(cl_mem), sizeof count, sizeof way->span};
    for (cl_uint i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        TRY(opencl_status(clSetKernelArg(kernel, i, sizes[i], values[i]), "clSetKernelArg"));
    }
    return ROW_OK;
}

static row_status launch(adapter_state *state)
{
    (void)state;
    return opencl_status(clEnqueueNDRangeKernel(opencl.queue, kernel, 1, NULL, &global_size,
                                                &group_size, 0, NULL, NULL),
                         "clEnqueueNDRangeKernel");
}

static row_status time_variant(adapter_state *state, const variant *way, double *seconds)
{
    TRY(choose(state, way));
    *seconds = INFINITY;
    for (int attempt = 0; attempt < TRIES; attempt++) {
        const double start = tf_seconds();
        for (int i = 0; i < LAUNCHES_PER_TRY; i++) {
            TRY(launch(state));
        }
        TRY(opencl_memory.finish());
        *seconds = fmin(*seconds, tf_seconds() - start);
    }
    return ROW_OK;
}

static row_status create_plan(adapter_state *state)
{
    const variant *best = NULL;
    double best_seconds = INFINITY;
    for (size_t i = 0; i < sizeof variants / sizeof *variants; i++) {
        double seconds = 0;
        if (variants[i].for_cpu == state->host->is_cpu &&
            time_variant(state, &variants[i], &seconds) == ROW_OK && seconds < best_seconds) {
            best = &variants[i];
            best_seconds = seconds;
        }
    }
    if (!best) {
        return ROW_FAILED;
    }
    TRY(choose(state, best));
    return note(ROW_OK, "%s, %zu bytes per work-group", best->kernel,
                best->vector_bytes * best->span * group_size);
}

const adapter copy_adapter = {.name = "copy",
                              .memory = &opencl_memory,
                              .is_copy = true,
                              .plans_alone = true,
                              .open = open_library,
                              .plan = create_plan,
                              .launch = launch,
                              .release = release};

/* What the examples share: a device, buffers and a verdict. Any failure ends the program. */
#ifndef EXAMPLES_COMMON_H
#define EXAMPLES_COMMON_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <tunefft.h>

/* The text "#define NAME value\n", which hands a constant of the host to OpenCL C. */
#define DEFINITION(name) "#define " #name " " QUOTED(name) "\n"
#define QUOTED(text) #text

static tunefft_context *context;
static cl_context opencl;
static cl_device_id device;
static cl_command_queue queue;

static inline void check(tunefft_status status)
{
    if (status != TUNEFFT_OK) {
        fprintf(stderr, "%s\n", tunefft_last_error());
        exit(EXIT_FAILURE);
    }
}

static inline void check_opencl(cl_int error)
{
    if (error != CL_SUCCESS) {
        fprintf(stderr, "OpenCL error %d\n", error);
        exit(EXIT_FAILURE);
    }
}

static inline void open_device(void)
{
    check(tunefft_context_create(NULL, &context));
    check(tunefft_context_get_opencl(context, &opencl, &device, &queue));
}

/* A buffer with a copy of `array`, or an empty one if that is NULL. */
static inline cl_mem new_buffer(void *array, size_t bytes)
{
    cl_int error = CL_SUCCESS;
    const cl_mem_flags flags = array ? CL_MEM_COPY_HOST_PTR : CL_MEM_READ_WRITE;
    cl_mem buffer = clCreateBuffer(opencl, flags, bytes, array, &error);
    check_opencl(error);
    return buffer;
}

static inline void read_buffer(cl_mem buffer, void *array, size_t bytes)
{
    check_opencl(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, array, 0, NULL, NULL));
}

/* Uniform in [-1, 1), and the same on every run. */
static inline float noise(void)
{
    static uint32_t state = 1;
    state = state * 1664525U + 1013904223U;
    return (float)(state >> 8U) * 0x1p-23f - 1;
}

typedef struct comparison {
    double error_energy;
    double expected_energy;
} comparison;

static inline void compare(comparison *sums, double actual, double expected)
{
    sums->error_energy += (actual - expected) * (actual - expected);
    sums->expected_energy += expected * expected;
}

/* Prints the relative L2 error, and returns the program's exit status. A NaN fails. */
static inline int verdict(const comparison *sums)
{
    const double error = sqrt(sums->error_energy / sums->expected_energy);
    printf("relative error: %.1e\n", error);
    return error < 2e-6 ? EXIT_SUCCESS : EXIT_FAILURE;
}

#endif

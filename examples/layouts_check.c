/* The sums here are slow and plain on purpose: they are the definition. */
#include "layouts_check.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

void expect(bool condition, const char *what)
{
    if (!condition) {
        fprintf(stderr, "failed: %s\n", what);
        exit(EXIT_FAILURE);
    }
}

void check(tunefft_status status)
{
    expect(status == TUNEFFT_OK, tunefft_last_error());
}

cl_mem noise(cl_context opencl, void *array, size_t bytes)
{
    static uint32_t state = 1;
    float *values = array;
    for (size_t i = 0; i < bytes / sizeof *values; i++) {
        state = state * 1664525U + 1013904223U;
        values[i] = (float)(state >> 8U) * 0x1p-23f - 1;
    }
    cl_mem buffer = clCreateBuffer(opencl, CL_MEM_COPY_HOST_PTR, bytes, array, NULL);
    expect(buffer != NULL, "clCreateBuffer");
    return buffer;
}

void take(cl_command_queue queue, cl_mem buffer, void *array, size_t bytes)
{
    expect(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, array, 0, NULL, NULL) ==
               CL_SUCCESS,
           "clEnqueueReadBuffer");
    clReleaseMemObject(buffer);
}

static double complex root_of_unity(int length, int j, int k)
{
    return cexp(-2 * M_PI * I * j * k / length);
}

double complex complex_bin(const float complex *x, ptrdiff_t stride, int length, int k)
{
    double complex sum = 0;
    for (int j = 0; j < length; j++) {
        sum += x[j * stride] * root_of_unity(length, j, k);
    }
    return sum;
}

double complex real_bin(const float *x, int length, int k)
{
    double complex sum = 0;
    for (int j = 0; j < length; j++) {
        sum += x[j] * root_of_unity(length, j, k);
    }
    return sum;
}

void expect_near(double complex actual, double complex expected, const char *what)
{
    expect(cabs(actual - expected) < 1e-3, what);
}

/* What layouts.c needs to check itself: arrays with a copy on the device, and the definition of the
 * transform. Every function ends the program if something is wrong. */
#ifndef EXAMPLES_LAYOUTS_CHECK_H
#define EXAMPLES_LAYOUTS_CHECK_H

#include <complex.h>
#include <stdbool.h>
#include <tunefft.h>

void check(tunefft_status status);
void expect(bool condition, const char *what);

/* Fills an array of floats or complex floats with noise, and returns a buffer with a copy. */
cl_mem noise(cl_context opencl, void *array, size_t bytes);

/* Copies the buffer into the array, and releases it. */
void take(cl_command_queue queue, cl_mem buffer, void *array, size_t bytes);

/* Bin `k` of the `length` values at x[0], x[stride], x[2 stride] and so on. */
double complex complex_bin(const float complex *x, ptrdiff_t stride, int length, int k);
double complex real_bin(const float *x, int length, int k);

void expect_near(double complex actual, double complex expected, const char *what);

#endif

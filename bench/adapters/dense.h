/* A list of commands for a library that has only dense transforms: its own, and the kernels of
 * dense.cl that pad, crop and multiply. */
#ifndef TF_BENCH_DENSE_H
#define TF_BENCH_DENSE_H

#include "job/steps.h"
#include "opencl_memory.h"

enum { DENSE_GROUP = 256, DENSE_BUFFERS = 3 };

/* Where the kernels run. OpenCL compiles them in any case. */
typedef struct dense_device {
    const memory_kind *memory;
    bool is_cuda;
    row_status (*load)(cl_program program, void **kernel);
    row_status (*launch)(void *kernel, size_t groups, void **buffers);
    void (*unload)(void *kernel);
} dense_device;

extern const dense_device dense_on_opencl;
extern const dense_device dense_on_cuda;

/* Starts an empty list. */
row_status dense_begin(const dense_device *device, const adapter_state *state);

/* A buffer that lasts until the list is released. */
row_status dense_allocate(size_t bytes, void **buffer);

/* An array of a step's side: the packed box itself if `lengths` is NULL. */
typedef struct dense_array {
    void *buffer;
    const size_t *lengths;
} dense_array;

/* Copies the box. With `fills`, the rest of `to` becomes zeros. */
row_status dense_add_move(const box *side, dense_array from, dense_array to, bool fills);

/* Multiplies a whole side by an operator's factor, or by a convolution's spectrum over N. */
row_status dense_add_product(const box *side, dense_array data, void *factor);

/* The library's transform of one step. */
typedef row_status (*dense_transform)(int number, void *from, void *to);
void dense_add_transform(dense_transform transform, int number, void *from, void *to);

row_status dense_launch(void);

/* It accepts a list that was never begun. */
void dense_release(void);

#endif

/* Translates a call of numpy.fft.fftn, ifftn, rfftn or irfftn into a problem of the library. */
#ifndef TF_CLI_NUMPY_CALL_H
#define TF_CLI_NUMPY_CALL_H

#include "npy_header.h"
#include "tunefft.h"

typedef struct numpy_call {
    bool inverse;
    bool real;
    uint64_t length; /* Of the last of `axes` after an inverse real transform. 0: the default. */
    tunefft_norm norm;
    uint32_t axis_count;     /* At least 1. */
    long axes[NPY_MAX_RANK]; /* Negative ones count from the end. */
} numpy_call;

/* A packed row-major array on the device. */
typedef struct device_array {
    npy_type type;
    npy_shape shape;
    uint64_t bytes;
} device_array;

typedef struct array_transform {
    device_array input; /* The file's array, converted, and cropped or padded for `length`. */
    device_array output;
    tunefft_problem problem; /* For one direction. Not set if the output is empty. */
} array_transform;

/* Reports a call that does not suit the array, under the array's path. */
bool numpy_call_translate(const numpy_call *call, const npy_header *array, const char *path,
                          array_transform *transform);

#endif

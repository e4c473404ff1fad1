/* Reads and writes .npy files. Failures are reported with the path and the cause. */
#ifndef TF_CLI_NPY_FILE_H
#define TF_CLI_NPY_FILE_H

#include "npy_header.h"

typedef struct npy_array {
    npy_header header;
    unsigned char *file_bytes; /* The values start at header.data_offset. Release with free(). */
} npy_array;

/* Like numpy.load, ignores whatever follows the array. */
bool npy_read(const char *path, npy_array *array);

/* Replaces the file in one step with a row-major array in the host's byte order. */
bool npy_write(const char *path, npy_type type, const npy_shape *shape, const void *values,
               size_t value_bytes);

#endif

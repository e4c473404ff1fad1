/* Reads and writes .npy files. Failures are reported with the path and the cause. */
#ifndef TF_CLI_NPY_FILE_H
#define TF_CLI_NPY_FILE_H

#include "npy_header.h"

#include <stdio.h>

typedef struct npy_array {
    npy_header header;
    unsigned char *file_bytes; /* The values start at header.data_offset. */
} npy_array;

typedef struct npy_reader {
    const char *path;
    FILE *file;
    size_t read_bytes;
    npy_array array;
} npy_reader;

/* Reads the header, so that an array can be refused before it takes memory. The caller ends with
 * npy_close(), also after a failure. */
bool npy_open(const char *path, npy_reader *reader);

/* Like numpy.load, ignores whatever follows the array. */
bool npy_read_values(npy_reader *reader);

/* It may be called twice. */
void npy_close(npy_reader *reader);

/* Replaces the file in one step with a row-major array in the host's byte order. */
bool npy_write(const char *path, npy_type type, const npy_shape *shape, const void *values,
               size_t value_bytes);

#endif

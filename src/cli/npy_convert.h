/* Brings the values of any .npy array into a type and an order that the library transforms. */
#ifndef TF_CLI_NPY_CONVERT_H
#define TF_CLI_NPY_CONVERT_H

#include "npy_file.h"

/* Fills `values` with a row-major array of that shape, which has the source's rank and is not
 * empty. The source is cropped, or padded with zeros, at the end of each axis. The type has parts
 * of 4 or 8 bytes, and is complex if the source is. */
void npy_convert(const npy_array *source, npy_type type, const npy_shape *shape, void *values);

#endif

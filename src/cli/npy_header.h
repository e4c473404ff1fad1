/* The header of NumPy's .npy format, versions 1 to 3. Pure functions of bytes. */
#ifndef TF_CLI_NPY_HEADER_H
#define TF_CLI_NPY_HEADER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    NPY_MAX_RANK = 64, /* As in NumPy 2. */
    NPY_MAX_HEADER_BYTES = 1 << 20,
    NPY_WRITTEN_HEADER_BYTES = 2048 /* Holds any header that npy_format_header() writes. */
};

/* The letters are NumPy's. */
typedef enum npy_kind {
    NPY_BOOL = 'b',
    NPY_SIGNED = 'i',
    NPY_UNSIGNED = 'u',
    NPY_FLOAT = 'f',
    NPY_COMPLEX = 'c'
} npy_kind;

typedef struct npy_type {
    npy_kind kind;
    size_t bytes; /* Of both parts, if it is complex. */
    bool swapped; /* Its byte order is not the host's. */
} npy_type;

typedef struct npy_shape {
    uint32_t rank;
    uint64_t lengths[NPY_MAX_RANK];
} npy_shape;

typedef struct npy_header {
    npy_type type;
    npy_shape shape;
    bool fortran_order;
    size_t data_offset;
    uint64_t data_bytes;
} npy_header;

/* Parses the start of a file: all of it, or at least NPY_MAX_HEADER_BYTES. Returns NULL, or a
 * static sentence on why the file is refused. Whether all the data is there is not checked. */
const char *npy_parse_header(const unsigned char *bytes, size_t byte_count, npy_header *header);

/* Writes the header of a row-major array, and returns its length. */
size_t npy_format_header(npy_type type, const npy_shape *shape,
                         char text[NPY_WRITTEN_HEADER_BYTES]);

/* Gives the bytes of an array. False if its lengths other than 0 multiply to 2^63 bytes or more,
 * which NumPy refuses too. */
bool npy_array_bytes(npy_type type, const npy_shape *shape, uint64_t *bytes);

/* The bytes of a real number, or of one part of a complex one. */
static inline size_t npy_part_bytes(npy_type type)
{
    return type.kind == NPY_COMPLEX ? type.bytes / 2 : type.bytes;
}

#endif

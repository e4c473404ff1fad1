/* Reads and writes .npy files. */
#include "npy_file.h"

#include "files.h"
#include "report.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static uint64_t needed_bytes(const npy_reader *reader)
{
    return reader->array.header.data_offset + reader->array.header.data_bytes;
}

static bool check_whole(const npy_reader *reader, uint64_t present)
{
    return present >= needed_bytes(reader) ||
           FAIL("%s: the file is truncated: it has %" PRIu64 " bytes, and its shape needs %" PRIu64,
                reader->path, present, needed_bytes(reader));
}

static bool read_up_to(npy_reader *reader, size_t end)
{
    if (reader->read_bytes < end) {
        reader->array.file_bytes = resize_array(reader->array.file_bytes, end, 1);
        reader->read_bytes += fread(reader->array.file_bytes + reader->read_bytes, 1,
                                    end - reader->read_bytes, reader->file);
    }
    return !ferror(reader->file) || FAIL("cannot read %s: %s", reader->path, strerror(errno));
}

bool npy_open(const char *path, npy_reader *reader)
{
    *reader = (npy_reader){.path = path, .file = fopen(path, "rb")};
    if (!reader->file) {
        return FAIL("cannot read %s: %s", path, strerror(errno));
    }
    if (!read_up_to(reader, NPY_MAX_HEADER_BYTES)) {
        return false;
    }
    const char *refusal =
        npy_parse_header(reader->array.file_bytes, reader->read_bytes, &reader->array.header);
    if (refusal) {
        return FAIL("%s: %s", path, refusal);
    }
    const uint64_t size = feof(reader->file) ? reader->read_bytes : file_size(reader->file);
    return size == 0 || check_whole(reader, size);
}

bool npy_read_values(npy_reader *reader)
{
    return read_up_to(reader, needed_bytes(reader)) && check_whole(reader, reader->read_bytes);
}

void npy_close(npy_reader *reader)
{
    if (reader->file) {
        fclose(reader->file);
    }
    free(reader->array.file_bytes);
    *reader = (npy_reader){0};
}

bool npy_write(const char *path, npy_type type, const npy_shape *shape, const void *values,
               size_t value_bytes)
{
    replacement output;
    if (!replacement_open(path, &output)) {
        return false;
    }
    char header[NPY_WRITTEN_HEADER_BYTES];
    fwrite(header, 1, npy_format_header(type, shape, header), output.file);
    if (value_bytes > 0) {
        fwrite(values, 1, value_bytes, output.file);
    }
    return replacement_commit(&output);
}

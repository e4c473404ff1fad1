/* Reads and writes .npy files. */
#include "npy_file.h"

#include "files.h"
#include "report.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool report_truncated(const char *path, uint64_t present, uint64_t needed)
{
    return FAIL("%s: the file is truncated: it has %" PRIu64 " bytes, and its shape needs %" PRIu64,
                path, present, needed);
}

static bool read_rest(FILE *file, const char *path, size_t present, npy_array *array)
{
    const uint64_t needed = array->header.data_offset + array->header.data_bytes;
    if (present >= needed) {
        return true;
    }
    /* A header may claim any size, so look at the file before asking for that much memory. */
    struct stat facts;
    if (fstat(fileno(file), &facts) == 0 && S_ISREG(facts.st_mode) &&
        (uint64_t)facts.st_size < needed) {
        return report_truncated(path, (uint64_t)facts.st_size, needed);
    }
    array->file_bytes = resize_array(array->file_bytes, needed, 1);
    present += fread(array->file_bytes + present, 1, needed - present, file);
    if (ferror(file)) {
        return FAIL("cannot read %s: %s", path, strerror(errno));
    }
    return present == needed || report_truncated(path, present, needed);
}

static bool read_array(FILE *file, const char *path, npy_array *array)
{
    array->file_bytes = resize_array(NULL, NPY_MAX_HEADER_BYTES, 1);
    const size_t present = fread(array->file_bytes, 1, NPY_MAX_HEADER_BYTES, file);
    if (ferror(file)) {
        return FAIL("cannot read %s: %s", path, strerror(errno));
    }
    const char *refusal = npy_parse_header(array->file_bytes, present, &array->header);
    return refusal ? FAIL("%s: %s", path, refusal) : read_rest(file, path, present, array);
}

bool npy_read(const char *path, npy_array *array)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        return FAIL("cannot read %s: %s", path, strerror(errno));
    }
    const bool ok = read_array(file, path, array);
    fclose(file);
    if (!ok) {
        free(array->file_bytes);
        array->file_bytes = NULL;
    }
    return ok;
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

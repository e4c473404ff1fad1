/* A benchmark's CSV file, and the record of the run beside it. */
#include "results_file.h"

#include "files.h"
#include "report.h"

#include <errno.h>
#include <string.h>

static bool cannot_write(const char *path)
{
    return FAIL("cannot write %s: %s", path, strerror(errno));
}

static bool open_file(FILE **file, const char *path)
{
    *file = file_open_output(path, "a");
    if (*file) {
        fseek(*file, 0, SEEK_END);
    }
    return *file || cannot_write(path);
}

bool results_open(results_file *results, const char *path)
{
    *results = (results_file){0};
    if (snprintf(results->path, PATH_BYTES, "%s", path) >= PATH_BYTES) {
        return FAIL("the path after --csv is too long");
    }
    tf_create_folders_for(path, 0777);
    if (!open_file(&results->csv, path)) {
        return false;
    }
    const char *extension = strrchr(path, '.');
    if (!extension || strcmp(extension, ".csv") != 0) {
        return true;
    }
    snprintf(results->record_path, sizeof results->record_path, "%.*s.run.txt",
             (int)(extension - path), path);
    return open_file(&results->record, results->record_path);
}

/* What lies behind a descriptor is not ours. */
static bool empty_file(FILE *file, const char *path)
{
    return !file || file_is_descriptor(path) || file_empty(file) || cannot_write(path);
}

bool results_drop_old_rows(results_file *results)
{
    return empty_file(results->csv, results->path) &&
           empty_file(results->record, results->record_path);
}

static bool flush_file(FILE *file, const char *path)
{
    return !file || (fflush(file) == 0 && !ferror(file)) || cannot_write(path);
}

bool results_flush(results_file *results)
{
    return flush_file(results->csv, results->path) &&
           flush_file(results->record, results->record_path);
}

static bool close_file(FILE **file, const char *path)
{
    const bool closed = !*file || fclose(*file) == 0;
    *file = NULL;
    return closed || cannot_write(path);
}

bool results_close(results_file *results)
{
    const bool closed = close_file(&results->csv, results->path);
    return close_file(&results->record, results->record_path) && closed;
}

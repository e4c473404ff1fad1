/* The CSV file, and the record of the run beside it. */
#include "results_file.h"

#include "csv.h"
#include "run_record.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char header[] = "problem,batch,library,version,device,status,median_us,min_us,max_us,"
                             "gflops,rel_l2_error,plan_cold_ms,plan_warm_ms\n";

static bool cannot_write(const char *path)
{
    return FAIL("cannot write %s: %s", path, strerror(errno));
}

/* A failure shows when the file is opened. */
static void make_parent_folders(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
}

static bool open_record(results_file *results)
{
    const char *extension = strrchr(results->path, '.');
    if (!extension || strcmp(extension, ".csv") != 0) {
        return true;
    }
    snprintf(results->record_path, sizeof results->record_path, "%.*s.run.txt",
             (int)(extension - results->path), results->path);
    results->record = fopen(results->record_path, "a");
    return results->record || cannot_write(results->record_path);
}

bool results_open(results_file *results, const settings *options, const machine *host)
{
    *results = (results_file){0};
    if (options->csv_path) {
        if (snprintf(results->path, PATH_BYTES, "%s", options->csv_path) >= PATH_BYTES) {
            return FAIL("the path after --csv is too long");
        }
    } else if (*options->problems.name) {
        char device[NAME_BYTES];
        machine_folder_name(&host->device, device);
        snprintf(results->path, PATH_BYTES, "results/%s/%s%s%s.csv", device, options->problems.name,
                 options->inverse ? "-inverse" : "", options->in_place ? "-inplace" : "");
    } else {
        return true;
    }
    make_parent_folders(results->path);
    results->file = fopen(results->path, "a");
    return results->file ? open_record(results) : cannot_write(results->path);
}

static void write_figure(FILE *file, double value, int decimals)
{
    fputc(',', file);
    if (isfinite(value)) {
        fprintf(file, "%.*f", decimals, value);
    }
}

static void write_row(FILE *file, const machine *host, const job *work, const row *line)
{
    const adapter *library = line->library;
    csv_write_text(file, work->name);
    fprintf(file, ",%" PRIu64 ",%s,", work->problem.batch, library->name);
    csv_write_text(file, line->version);
    fputc(',', file);
    csv_write_text(file, library->memory == &host_memory ? host->host_name : host->device.name);
    fprintf(file, ",%s", row_status_name(line->status));
    write_figure(file, 1e6 * line->median_seconds, 3);
    write_figure(file, 1e6 * line->min_seconds, 3);
    write_figure(file, 1e6 * line->max_seconds, 3);
    write_figure(file, library->is_copy ? NAN : 1e-9 * job_flops(work) / line->median_seconds, 3);
    fputc(',', file);
    if (isfinite(line->error)) {
        fprintf(file, "%.2e", line->error);
    }
    write_figure(file, 1e3 * line->plan_cold_seconds, 3);
    write_figure(file, 1e3 * line->plan_warm_seconds, 3);
    fputc('\n', file);
}

/* A pipe or a terminal has nothing to drop. */
static bool drop_old_rows(FILE *file)
{
    struct stat facts;
    return fstat(fileno(file), &facts) == 0 &&
           (!S_ISREG(facts.st_mode) || ftruncate(fileno(file), 0) == 0);
}

static bool flush(FILE *file, const char *path)
{
    return (fflush(file) == 0 && !ferror(file)) || cannot_write(path);
}

static bool write_headers(results_file *results, const settings *options, const machine *host)
{
    if (!drop_old_rows(results->file)) {
        return cannot_write(results->path);
    }
    fputs(header, results->file);
    results->has_header = true;
    if (results->record) {
        if (!drop_old_rows(results->record)) {
            return cannot_write(results->record_path);
        }
        record_write_header(results->record, options, host);
    }
    return true;
}

bool results_append(results_file *results, const settings *options, const machine *host,
                    const result *outcome)
{
    if (!results->file) {
        return true;
    }
    if (!results->has_header && !write_headers(results, options, host)) {
        return false;
    }
    for (size_t i = 0; i < options->library_count; i++) {
        write_row(results->file, host, &outcome->work, &outcome->rows[i]);
    }
    if (results->record) {
        record_write_notes(results->record, options, outcome);
    }
    return flush(results->file, results->path) &&
           (!results->record || flush(results->record, results->record_path));
}

static bool close_file(FILE **file, const char *path)
{
    const bool closed = !*file || fclose(*file) == 0;
    *file = NULL;
    return closed || cannot_write(path);
}

bool results_close(results_file *results)
{
    const bool closed = close_file(&results->file, results->path);
    return close_file(&results->record, results->record_path) && closed;
}

/* The CSV file, the record beside it, and the screen. */
#include "output.h"

#include "csv.h"
#include "report.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

enum { PATH_BYTES = 4096 };

static bool create(char *path, FILE **file)
{
    for (char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0777); /* A failure shows below. */
        *slash = '/';
    }
    *file = fopen(path, "w");
    return *file || FAIL("cannot write %s: %s", path, strerror(errno));
}

static void write_record(const host_bench *bench)
{
    const machine *host = &bench->host;
    const time_t now = time(NULL);
    struct tm parts;
    char date[32] = "";
    if (gmtime_r(&now, &parts)) {
        strftime(date, sizeof date, "%Y-%m-%d %H:%M UTC", &parts);
    }
    fprintf(bench->record,
            "date: %s\n"
            "command: tunefft-host-bench --max-points %" PRIu64 " --stream-mib %" PRIu64
            " --fftw-limit %g\n"
            "device: %s\ntype: %s\nplatform: %s\ndriver: %s\nhost: %s\n\n",
            date, bench->max_points, bench->stream_mib, bench->fftw_limit_seconds,
            host->device.name, host->is_cpu ? "cpu" : "gpu", host->device.platform,
            host->device.driver, host->host_name);
}

bool output_open(host_bench *bench, const char *path)
{
    char name[PATH_BYTES + sizeof ".run.txt"];
    char folder[NAME_BYTES];
    machine_folder_name(&bench->host.device, folder);
    const int length = path ? snprintf(name, PATH_BYTES, "%s", path)
                            : snprintf(name, PATH_BYTES, "results/%s/host.csv", folder);
    if (length >= PATH_BYTES) {
        return FAIL("the path after --csv is too long");
    }
    if (!create(name, &bench->csv)) {
        return false;
    }
    fputs("problem,batch,library,version,device,status,median_us,min_us,max_us,gflops,"
          "rel_l2_error,plan_cold_ms,plan_warm_ms\n",
          bench->csv);
    char *extension = strrchr(name, '.');
    if (extension && strcmp(extension, ".csv") == 0) {
        memcpy(extension, ".run.txt", sizeof ".run.txt");
        if (!create(name, &bench->record)) {
            return false;
        }
        write_record(bench);
    }
    return true;
}

static bool close_file(FILE *file)
{
    const bool failed = file && ferror(file);
    return ((!file || fclose(file) == 0) && !failed) || FAIL("cannot write the results");
}

bool output_close(host_bench *bench)
{
    const bool closed = close_file(bench->csv);
    return close_file(bench->record) && closed;
}

static void write_figure(FILE *file, double value)
{
    fputc(',', file);
    if (isfinite(value) && value > 0) {
        fprintf(file, "%.3f", value);
    }
}

static const char *status_of(const host_row *row)
{
    if (row->time.median == 0) {
        return "failed";
    }
    return isnan(row->tolerance) || row->error <= row->tolerance ? "ok" : "wrong";
}

void output_row(host_bench *bench, const host_row *row)
{
    FILE *file = bench->csv;
    const char *status = status_of(row);
    bench->failed |= strcmp(status, "ok") != 0;
    fprintf(file, "%s,%" PRIu64 ",%s,", row->problem, row->batch, row->library);
    csv_write_text(file, row->version);
    fputc(',', file);
    csv_write_text(file, row->device);
    fprintf(file, ",%s", status);
    write_figure(file, 1e6 * row->time.median);
    write_figure(file, 1e6 * row->time.min);
    write_figure(file, 1e6 * row->time.max);
    write_figure(file, 1e-9 * row->flops / row->time.median);
    fputc(',', file);
    if (isfinite(row->error)) {
        fprintf(file, "%.2e", row->error);
    }
    write_figure(file, 1e3 * row->plan_seconds);
    fputs(",\n", file);
    fflush(file);
    printf("%-20s b%-7" PRIu64 " %-15s %-6s %12.1f us\n", row->problem, row->batch, row->library,
           status, 1e6 * row->time.median);
    fflush(stdout);
}

void output_note(host_bench *bench, const char *key, double value)
{
    printf("%s: %.3f\n", key, value);
    if (bench->record) {
        fprintf(bench->record, "%s: %.3f\n", key, value);
    }
}

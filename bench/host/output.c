/* The CSV file, the record beside it, and the screen. */
#include "output.h"

#include "results/csv_row.h"
#include "results/run_record.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

bool output_open(host_bench *bench, const char *path)
{
    char folder[NAME_BYTES];
    char usual[PATH_BYTES];
    machine_folder_name(&bench->host.device, folder);
    snprintf(usual, sizeof usual, "results/%s/host.csv", folder);
    return results_open(&bench->files, path ? path : usual);
}

/* Replaces what the files held, once there is something to write. */
static void begin_files(host_bench *bench)
{
    if (bench->has_rows) {
        return;
    }
    bench->has_rows = true;
    bench->failed |= !results_drop_old_rows(&bench->files);
    csv_write_header(bench->files.csv);
    FILE *record = bench->files.record;
    if (record) {
        record_write_command(record, "tunefft-host-bench", bench->arguments);
        record_write_device(record, &bench->host.device);
        record_write_line(record, "host", bench->host.host_name);
        fprintf(record, "fftw_limit_seconds: %g\n\n", bench->fftw_limit_seconds);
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
    const char *status = status_of(row);
    const bool is_ok = strcmp(status, "ok") == 0;
    const timing time = is_ok ? row->time : (timing){NAN, NAN, NAN};
    const csv_row columns = {.problem = row->problem,
                             .batch = row->batch,
                             .library = row->library,
                             .version = row->version,
                             .device = row->device,
                             .status = status,
                             .median_seconds = time.median,
                             .min_seconds = time.min,
                             .max_seconds = time.max,
                             .flops = row->flops,
                             .error = row->error,
                             .plan_cold_seconds = row->plan_seconds,
                             .plan_warm_seconds = NAN};
    begin_files(bench);
    csv_write_row(bench->files.csv, &columns);
    bench->failed |= !results_flush(&bench->files) || !is_ok;
    printf("%-20s b%-7" PRIu64 " %-15s %-6s %12.1f us\n", row->problem, row->batch, row->library,
           status, 1e6 * row->time.median);
    fflush(stdout);
}

void output_note(host_bench *bench, const char *key, double value)
{
    printf("%s: %.3f\n", key, value);
    begin_files(bench);
    if (bench->files.record) {
        fprintf(bench->files.record, "%s: %.3f\n", key, value);
    }
}

/* What tunefft-bench writes to its files. */
#include "output.h"

#include "results/csv_row.h"
#include "results/run_record.h"

#include <inttypes.h>
#include <math.h>

bool output_open(results_file *results, const settings *options, const machine *host)
{
    if (options->csv_path || !*options->problems.name) {
        return !options->csv_path || results_open(results, options->csv_path);
    }
    char device[NAME_BYTES];
    char path[PATH_BYTES];
    machine_folder_name(&host->device, device);
    snprintf(path, sizeof path, "results/%s/%s%s%s%s.csv", device, options->problems.name,
             options->inverse ? "-inverse" : "", options->in_place ? "-inplace" : "",
             options->graph ? "-graph" : "");
    return results_open(results, path);
}

static void write_headers(const results_file *results, const settings *options, const machine *host)
{
    csv_write_header(results->csv);
    if (results->record) {
        record_write_command(results->record, "tunefft-bench", options->arguments);
        record_write_device(results->record, &host->device);
        record_write_line(results->record, "host", host->host_name);
        fprintf(results->record,
                "rounds: %" PRIu64 "\nbudget_seconds: %g\nfftw_limit_seconds: %g\n\n",
                options->rounds, options->budget_seconds, options->fftw_limit_seconds);
    }
}

static void write_row(const results_file *results, const settings *options, const machine *host,
                      const job *work, const row *line)
{
    const adapter *library = line->library;
    const csv_row columns = {.problem = work->name,
                             .batch = work->problem.batch,
                             .library = library->name,
                             .version = line->version,
                             .device = library->memory == &host_memory ? host->host_name
                                                                       : host->device.name,
                             .status = row_status_name(line->status),
                             .median_seconds = line->median_seconds,
                             .min_seconds = line->min_seconds,
                             .max_seconds = line->max_seconds,
                             .flops = library->is_copy ? NAN : job_flops(work),
                             .error = line->error,
                             .plan_cold_seconds = line->plan_cold_seconds,
                             .plan_warm_seconds = line->plan_warm_seconds,
                             .round_seconds = line->round_seconds,
                             .round_count = line->status == ROW_OK ? options->rounds : 0,
                             .recipe = line->recipe};
    csv_write_row(results->csv, &columns);
    if (results->record && line->status == ROW_OK && *line->note && !library->is_copy) {
        fprintf(results->record, "%s ", work->name);
        record_write_line(results->record, library->name, line->note);
    }
}

bool output_add(results_file *results, const settings *options, const machine *host,
                const result *outcome, bool is_first)
{
    if (!results->csv) {
        return true;
    }
    if (is_first) {
        if (!results_drop_old_rows(results)) {
            return false;
        }
        write_headers(results, options, host);
    }
    for (size_t i = 0; i < options->library_count; i++) {
        write_row(results, options, host, &outcome->work, &outcome->rows[i]);
    }
    return results_flush(results);
}

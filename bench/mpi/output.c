/* Writes the results, row by row, so that an interrupted run keeps what it measured. */
#include "output.h"

#include "csv.h"
#include "results/run_record.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

static const char *const status_names[] = {"ok", "unsupported", "wrong", "failed"};

static void write_record(const output *results)
{
    FILE *record = results->files.record;
    if (ftell(record) <= 0) {
        char version[MPI_MAX_LIBRARY_VERSION_STRING];
        int length = 0;
        MPI_Get_library_version(version, &length);
        version[strcspn(version, ",\n")] = '\0';
        record_write_device(record, results->device);
        record_write_line(record, "mpi", version);
        fprintf(record, "cores: %ld\n", sysconf(_SC_NPROCESSORS_ONLN));
    }
    char program[64];
    snprintf(program, sizeof program, "mpirun -n %d tunefft-mpi-bench", results->ranks);
    record_write_command(record, program, results->options->arguments);
}

static bool begin_files(output *results)
{
    results->has_rows = true;
    if (!results->options->append && !results_drop_old_rows(&results->files)) {
        return false;
    }
    if (!results->options->append || ftell(results->files.csv) <= 0) {
        fputs("problem,direction,spectrum,ranks,nodes,grid,library,version,device,status,"
              "median_us,min_us,max_us,gflops,rel_l2_error,transform_us,staging_us,exchange_us,"
              "pack_us,chunks,sent_bytes\n",
              results->files.csv);
    }
    if (results->files.record) {
        write_record(results);
    }
    return true;
}

bool output_open(output *results)
{
    if (results->options->csv && !results_open(&results->files, results->options->csv)) {
        return false;
    }
    printf(
        "Ranks: %d. Nodes: %d. Device: %s.\n"
        "Times are in ms. The three phases overlap in the median, and are timed without that.\n\n"
        "%-28s %-8s %5s %9s %6s %8s %9s %9s %9s %8s\n",
        results->ranks, results->nodes, results->device->name, "problem", "library", "grid",
        "median", "ratio", "GFLOPS", "transform", "staging", "exchange", "error");
    return true;
}

static double staging_seconds(const row *line)
{
    return line->phases.pack_seconds + line->phases.copy_seconds;
}

static void print_row(const row *line, const char *grid, const row *ours)
{
    printf("%-28s %-8s %5s ", line->problem, line->library, grid);
    if (line->status == ROW_WRONG) {
        printf("wrong: the relative error is %.1e\n", line->error);
        return;
    }
    if (line->status != ROW_OK) {
        puts(status_names[line->status]);
        return;
    }
    printf("%9.3f ", line->median_seconds * 1e3);
    if (ours->status == ROW_OK) {
        printf("%6.2f ", line->median_seconds / ours->median_seconds);
    } else {
        printf("%6s ", "");
    }
    printf("%8.1f ", line->gflops);
    if (line->has_phases) {
        printf("%9.3f %9.3f %9.3f ", line->phases.transform_seconds * 1e3,
               staging_seconds(line) * 1e3, line->phases.exchange_seconds * 1e3);
    } else {
        printf("%30s", "");
    }
    printf("%8.1e\n", line->error);
}

static void write_row(const output *results, const row *line, const char *grid)
{
    FILE *file = results->files.csv;
    fprintf(file, "%s,%s,%s,%d,%d,%s,%s,", line->problem, line->inverse ? "inverse" : "forward",
            results->options->plan.transposed ? "transposed" : "natural", results->ranks,
            results->nodes, grid, line->library);
    csv_write_text(file, line->version);
    fputc(',', file);
    csv_write_text(file, line->device);
    fprintf(file, ",%s,", status_names[line->status]);
    if (line->status == ROW_OK) {
        fprintf(file, "%.1f,%.1f,%.1f,%.3f,", line->median_seconds * 1e6, line->min_seconds * 1e6,
                line->max_seconds * 1e6, line->gflops);
    } else {
        fputs(",,,,", file);
    }
    if (line->status == ROW_OK || line->status == ROW_WRONG) {
        fprintf(file, "%.2e", line->error);
    }
    if (line->status == ROW_OK && line->has_phases) {
        fprintf(file, ",%.1f,%.1f,%.1f,%.1f,%" PRIu64 ",%" PRIu64 "\n",
                line->phases.transform_seconds * 1e6, staging_seconds(line) * 1e6,
                line->phases.exchange_seconds * 1e6, line->phases.pack_seconds * 1e6, line->chunks,
                line->sent_bytes);
    } else {
        fputs(",,,,,,\n", file);
    }
}

bool output_add(output *results, const row *line, const row *ours)
{
    char grid[32] = "";
    if (line->grid[0] > 0) {
        snprintf(grid, sizeof grid, "%" PRIu32 "x%" PRIu32, line->grid[0], line->grid[1]);
    }
    print_row(line, grid, ours);
    fflush(stdout);
    if (!results->files.csv) {
        return true;
    }
    if (!results->has_rows && !begin_files(results)) {
        return false;
    }
    write_row(results, line, grid);
    return results_flush(&results->files);
}

/* Writes the results, row by row, so that an interrupted run keeps what it measured. */
#include "output.h"

#include "csv.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static const char *const status_names[] = {"ok", "unsupported", "wrong", "failed"};

static FILE *open_file(const char *path, bool append)
{
    FILE *file = fopen(path, append ? "a" : "w");
    if (!file) {
        report_error("cannot write %s: %s", path, strerror(errno));
    } else if (append) {
        fseek(file, 0, SEEK_END);
    }
    return file;
}

static bool close_file(FILE *file, const char *path)
{
    const bool has_failed = ferror(file);
    return (fclose(file) == 0 && !has_failed) || FAIL("cannot write all of %s", path);
}

static void write_machine(FILE *file, const tunefft_device_info *device)
{
    char version[MPI_MAX_LIBRARY_VERSION_STRING];
    int length = 0;
    MPI_Get_library_version(version, &length);
    fprintf(file, "device: %s\nplatform: %s\ndriver: %s\nmpi: %.*s\ncores: %ld\n", device->name,
            device->platform, device->driver, (int)strcspn(version, ",\n"), version,
            sysconf(_SC_NPROCESSORS_ONLN));
}

/* Where the file was says nothing about the figures, and results get published. */
static void write_command(FILE *file, const output *results)
{
    const time_t now = time(NULL);
    struct tm parts;
    char date[32] = "";
    if (gmtime_r(&now, &parts)) {
        strftime(date, sizeof date, "%Y-%m-%d %H:%M UTC", &parts);
    }
    fprintf(file, "%s: mpirun -n %d tunefft-mpi-bench", date, results->ranks);
    for (char **word = results->options->arguments; *word; word++) {
        if (strcmp(*word, "--csv") == 0 && word[1]) {
            word++;
        } else if (strncmp(*word, "--csv=", strlen("--csv=")) != 0 &&
                   strcmp(*word, "--append") != 0) {
            fprintf(file, strchr(*word, ' ') ? " '%s'" : " %s", *word);
        }
    }
    fputc('\n', file);
}

static bool write_record(const output *results, const tunefft_device_info *device)
{
    const char *csv = results->options->csv;
    const char *dot = strrchr(csv, '.');
    if (!dot || strcmp(dot, ".csv") != 0) {
        return true;
    }
    const size_t bytes = strlen(csv) + sizeof ".run.txt";
    char *path = resize_array(NULL, bytes, 1);
    snprintf(path, bytes, "%.*s.run.txt", (int)(dot - csv), csv);
    FILE *file = open_file(path, results->options->append);
    if (file) {
        if (ftell(file) == 0) {
            write_machine(file, device);
        }
        write_command(file, results);
    }
    const bool is_written = file && close_file(file, path);
    free(path);
    return is_written;
}

bool output_open(output *results, const tunefft_device_info *device)
{
    if (results->options->csv) {
        results->csv = open_file(results->options->csv, results->options->append);
        if (!results->csv || !write_record(results, device)) {
            return false;
        }
        if (ftell(results->csv) <= 0) {
            fputs("problem,direction,spectrum,ranks,nodes,grid,library,version,device,status,"
                  "median_us,min_us,max_us,gflops,rel_l2_error,transform_us,staging_us,exchange_us,"
                  "pack_us,chunks,sent_bytes\n",
                  results->csv);
        }
    }
    printf(
        "Ranks: %d. Nodes: %d. Device: %s.\n"
        "Times are in ms. The three phases overlap in the median, and are timed without that.\n\n"
        "%-28s %-8s %5s %9s %6s %8s %9s %9s %9s %8s\n",
        results->ranks, results->nodes, device->name, "problem", "library", "grid", "median",
        "ratio", "GFLOPS", "transform", "staging", "exchange", "error");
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
    FILE *file = results->csv;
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
    fflush(file);
}

void output_add(const output *results, const row *line, const row *ours)
{
    char grid[32] = "";
    if (line->grid[0] > 0) {
        snprintf(grid, sizeof grid, "%" PRIu32 "x%" PRIu32, line->grid[0], line->grid[1]);
    }
    print_row(line, grid, ours);
    fflush(stdout);
    if (results->csv) {
        write_row(results, line, grid);
    }
}

bool output_close(output *results)
{
    return !results->csv || close_file(results->csv, results->options->csv);
}

/* Results for a person to read. */
#include "table.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { BATCH_WIDTH = 9 };

/* A driver's message can be a build log of many lines. */
static int first_line_length(const char *text)
{
    return (int)strcspn(text, "\r\n");
}

void table_print_progress(const settings *options, const result *outcome)
{
    for (size_t i = 0; i < options->library_count; i++) {
        const row *line = &outcome->rows[i];
        fprintf(stderr, "    %-16s", line->library->name);
        if (line->status == ROW_OK) {
            fprintf(stderr, "%11.1f us", 1e6 * line->median_seconds);
        } else {
            fprintf(stderr, "%14s", row_status_name(line->status));
        }
        const int length = line->status == ROW_FAILED ? NOTE_BYTES : first_line_length(line->note);
        fprintf(stderr, "%s%.*s\n", *line->note ? "  " : "", length, line->note);
    }
}

static int wider(int width, const char *text)
{
    return (int)strlen(text) > width ? (int)strlen(text) : width;
}

static int column_width(const adapter *library)
{
    return 1 + wider(wider(0, row_status_name(ROW_UNSUPPORTED)), library->name);
}

static void print_times(const settings *options, const result *outcome, int name_width)
{
    printf("%-*s%*" PRIu64, name_width, outcome->work.name, BATCH_WIDTH,
           outcome->work.problem.batch);
    for (size_t i = 0; i < options->library_count; i++) {
        const row *line = &outcome->rows[i];
        if (line->status == ROW_OK) {
            printf("%*.1f", column_width(line->library), 1e6 * line->median_seconds);
        } else {
            printf("%*s", column_width(line->library), row_status_name(line->status));
        }
    }
    putchar('\n');
}

/* A library's time over the first library's, on the problems that both ran. */
typedef struct ratios {
    size_t count;
    double geometric_mean;
    double lowest;
} ratios;

static ratios compare_with_first(const result *results, size_t count, size_t library)
{
    ratios found = {.lowest = NAN};
    double sum_of_logs = 0;
    for (size_t i = 0; i < count; i++) {
        const row *rows = results[i].rows;
        if (rows[0].status == ROW_OK && rows[library].status == ROW_OK) {
            const double ratio = rows[library].median_seconds / rows[0].median_seconds;
            sum_of_logs += log(ratio);
            found.lowest = fmin(found.lowest, ratio);
            found.count++;
        }
    }
    found.geometric_mean = found.count > 0 ? exp(sum_of_logs / (double)found.count) : NAN;
    return found;
}

static void print_ratios(const settings *options, const result *results, size_t count, int width)
{
    static const char *const labels[] = {"geometric mean", "lowest", "problems"};
    printf("\nTime over that of %s\n", options->libraries[0]->name);
    for (size_t line = 0; line < sizeof labels / sizeof *labels; line++) {
        printf("%-*s", width, labels[line]);
        for (size_t i = 0; i < options->library_count; i++) {
            const ratios found = compare_with_first(results, count, i);
            const double figures[] = {found.geometric_mean, found.lowest, (double)found.count};
            if (isnan(figures[line])) {
                printf("%*s", column_width(options->libraries[i]), "-");
            } else {
                printf("%*.*f", column_width(options->libraries[i]), line < 2 ? 2 : 0,
                       figures[line]);
            }
        }
        putchar('\n');
    }
}

void table_print(const settings *options, const machine *host, const result *results, size_t count)
{
    int name_width = wider(0, "problem");
    for (size_t i = 0; i < count; i++) {
        name_width = wider(name_width, results[i].work.name);
    }
    name_width++;
    printf("Microseconds per %sbatch on %s\n\n", options->inverse ? "inverse " : "",
           host->device.name);
    printf("%-*s%*s", name_width, "problem", BATCH_WIDTH, "batch");
    for (size_t i = 0; i < options->library_count; i++) {
        printf("%*s", column_width(options->libraries[i]), options->libraries[i]->name);
    }
    putchar('\n');
    for (size_t i = 0; i < count; i++) {
        print_times(options, &results[i], name_width);
    }
    if (options->library_count > 1) {
        print_ratios(options, results, count, name_width + BATCH_WIDTH);
    }
}

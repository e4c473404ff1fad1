/* The CSV file, and the record of the run beside it. Rows reach them problem by problem, so an
 * interrupted run keeps what it measured. */
#ifndef TF_BENCH_RESULTS_FILE_H
#define TF_BENCH_RESULTS_FILE_H

#include "caches.h"
#include "row.h"

#include <stdio.h>

typedef struct results_file {
    FILE *file; /* NULL if the run writes none. */
    char path[PATH_BYTES];
    FILE *record; /* NAME.run.txt beside NAME.csv. NULL for a file that is named otherwise. */
    char record_path[PATH_BYTES + sizeof ".run.txt"];
    bool has_header;
} results_file;

/* Makes missing folders, and fails now if the file cannot be written. What it holds is replaced
 * only once there is a row to put there. Each of these reports a failure. */
bool results_open(results_file *results, const settings *options, const machine *host);
bool results_append(results_file *results, const settings *options, const machine *host,
                    const result *outcome);
bool results_close(results_file *results);

#endif

/* A benchmark's CSV file, and the record of the run beside it. Rows reach them one problem at a
 * time, so an interrupted run keeps what it measured. Functions that return false have reported
 * why. */
#ifndef TF_BENCH_RESULTS_FILE_H
#define TF_BENCH_RESULTS_FILE_H

#include "system.h"

#include <stdbool.h>
#include <stdio.h>

typedef struct results_file {
    FILE *csv;    /* NULL if the run writes none. */
    FILE *record; /* NAME.run.txt beside NAME.csv. NULL for a file that is named otherwise. */
    char path[PATH_BYTES];
    char record_path[PATH_BYTES + sizeof ".run.txt"];
} results_file;

/* Makes missing folders, and opens the files at their ends. So a run fails early if they cannot be
 * written, and need not drop what they hold before it has a row to put there. */
bool results_open(results_file *results, const char *path);
bool results_drop_old_rows(results_file *results);

bool results_flush(results_file *results);
bool results_close(results_file *results);

#endif

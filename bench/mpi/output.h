/* The table, the CSV file and the record of the run. Only the first rank calls these. */
#ifndef TF_BENCH_MPI_OUTPUT_H
#define TF_BENCH_MPI_OUTPUT_H

#include "entrant.h"

#include <stdio.h>

typedef struct output {
    const settings *options;
    int ranks;
    int nodes;
    FILE *csv; /* NULL if the run writes none. */
} output;

/* Starts the table and the files. Like output_close(), it reports a failure. */
bool output_open(output *results, const tunefft_device_info *device);

/* `ours` is tunefft's row of the same problem. */
void output_add(const output *results, const row *line, const row *ours);

bool output_close(output *results);

#endif

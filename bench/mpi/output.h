/* The table, the CSV file and the record of the run. Only the first rank calls these. */
#ifndef TF_BENCH_MPI_OUTPUT_H
#define TF_BENCH_MPI_OUTPUT_H

#include "adapter.h"
#include "results/results_file.h"

typedef struct output {
    const settings *options;
    int ranks;
    int nodes;
    const tunefft_device_info *device;
    results_file files;
    bool has_rows;
} output;

/* Starts the table and opens the files, which results_close() ends. Both report a failure. */
bool output_open(output *results);

/* `ours` is tunefft's row of the same problem. */
bool output_add(output *results, const row *line, const row *ours);

#endif

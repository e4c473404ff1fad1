/* Results for a person to read. */
#ifndef TF_BENCH_TABLE_H
#define TF_BENCH_TABLE_H

#include "row.h"

/* On standard error: a line for each library, with its time or its status, and its note. */
void table_print_progress(const settings *options, const result *outcome);

/* On standard output: problems down, libraries across, and the mean ratios below. */
void table_print(const settings *options, const machine *host, const result *results, size_t count);

#endif

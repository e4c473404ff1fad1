/* What tunefft-bench writes to its files. Both functions report a failure. */
#ifndef TF_BENCH_OUTPUT_H
#define TF_BENCH_OUTPUT_H

#include "results/results_file.h"
#include "row.h"

/* Opens no file if the run has neither --csv nor a name. End with results_close(). */
bool output_open(results_file *results, const settings *options, const machine *host);

/* The first result replaces what the files held. */
bool output_add(results_file *results, const settings *options, const machine *host,
                const result *outcome, bool is_first);

#endif

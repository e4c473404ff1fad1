/* Takes all libraries through one job, and decides what may run at the same time. */
#ifndef TF_BENCH_MEASURE_H
#define TF_BENCH_MEASURE_H

#include "pool.h"
#include "row.h"

typedef struct bench {
    const settings *options;
    const machine *host;
    shared_data *data;
    worker workers[MAX_LIBRARIES]; /* In the order of the settings' libraries. */
} bench;

/* Whether the device and the host have room for the job. If not, its rows are `unsupported`. */
bool measure_fits(const machine *host, const job *work);

/* Fills the rows for `outcome->work`. They mean nothing if the run was interrupted meanwhile. */
void measure(bench *run, result *outcome);

/* The child in which measure() has the reference computed. */
extern const child_role reference_role;

#endif

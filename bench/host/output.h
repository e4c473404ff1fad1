/* The CSV file in the columns of tunefft-bench, the record beside it, and a line on the screen. */
#ifndef TF_HOST_BENCH_OUTPUT_H
#define TF_HOST_BENCH_OUTPUT_H

#include "host_bench.h"
#include "timing.h"

/* A figure that was not measured is NaN. */
typedef struct host_row {
    const char *problem;
    uint64_t batch;
    const char *library;
    const char *version;
    const char *device;
    timing time;
    double flops;
    double error;
    double tolerance; /* NaN if there is nothing to verify. */
    double plan_seconds;
} host_row;

/* Without a path, it is results/DEVICE/host.csv. Reports a failure. */
bool output_open(host_bench *bench, const char *path);

void output_row(host_bench *bench, const host_row *row);

/* A line for the record and the screen. */
void output_note(host_bench *bench, const char *key, double value);

#endif

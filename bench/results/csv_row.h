/* The columns that tunefft-bench and tunefft-host-bench share. Errors stay in the stream. */
#ifndef TF_BENCH_CSV_ROW_H
#define TF_BENCH_CSV_ROW_H

#include <stdint.h>
#include <stdio.h>

/* A figure that was not measured is NaN. */
typedef struct csv_row {
    const char *problem;
    uint64_t batch;
    const char *library;
    const char *version;
    const char *device;
    const char *status;
    double median_seconds;
    double min_seconds;
    double max_seconds;
    double flops;
    double error;
    double plan_cold_seconds;
    double plan_warm_seconds;
    const double *round_seconds;
    size_t round_count;
    const char *recipe; /* May be NULL. */
} csv_row;

void csv_write_header(FILE *file);
void csv_write_row(FILE *file, const csv_row *row);

#endif

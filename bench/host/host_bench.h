/* What the two parts of the benchmark of host arrays share. */
#ifndef TF_HOST_BENCH_H
#define TF_HOST_BENCH_H

#include "machine.h"

#include <stdio.h>

typedef struct host_bench {
    machine host;
    uint64_t max_points;
    uint64_t stream_mib;
    double fftw_limit_seconds;
    FILE *csv;
    FILE *record; /* NULL if the CSV file's name does not end in ".csv". */
    bool failed;
} host_bench;

/* Both add rows, and set `failed` unless all are ok. */
void measure_crossover(host_bench *bench);
void measure_streaming(host_bench *bench);

#endif

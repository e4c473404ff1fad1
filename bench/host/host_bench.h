/* What the two parts of the benchmark of host arrays share. */
#ifndef TF_HOST_BENCH_H
#define TF_HOST_BENCH_H

#include "common/machine.h"
#include "results/results_file.h"

typedef struct host_bench {
    machine host;
    uint64_t max_points;
    uint64_t stream_mib;
    double fftw_limit_seconds;
    char *const *arguments;
    results_file files;
    bool has_rows;
    bool failed;
} host_bench;

/* Both add rows, and set `failed` unless all are ok. */
void measure_crossover(host_bench *bench);
void measure_streaming(host_bench *bench);

#endif

/* The whole program but for its table of libraries, so that tests can bring their own. */
#ifndef TF_BENCH_BENCHMARK_H
#define TF_BENCH_BENCHMARK_H

#include "adapters/adapter.h"

/* `known` has at most MAX_LIBRARIES entries, and ends with NULL. */
exit_status benchmark_main(int argc, char **argv, const adapter *const *known);

#endif

/* Checks and times one library on one problem. */
#ifndef TF_BENCH_MPI_MEASURE_H
#define TF_BENCH_MPI_MEASURE_H

#include "adapter.h"

/* Collective. All ranks get the same status. */
row measure(const adapter *library, const char *problem, const settings *options,
            tunefft_context *context, const tunefft_device_info *device);

#endif

/* Times a call by the host's clock. */
#ifndef TF_HOST_BENCH_TIMING_H
#define TF_HOST_BENCH_TIMING_H

#include <stdbool.h>

/* In seconds. All are 0 if a call failed. */
typedef struct timing {
    double median;
    double min;
    double max;
} timing;

/* After one call that does not count, times at least three, and more for 0.15 seconds. */
timing time_calls(bool (*call)(void *), void *argument);

#endif

/* One library's buffers, and what is done with them: launches, timed rounds and the check. */
#ifndef TF_BENCH_TRIAL_H
#define TF_BENCH_TRIAL_H

#include "adapters/adapter.h"
#include "job/data.h"

/* It only grows, because new memory is slow on its first use. */
typedef struct buffer {
    void *handle;
    size_t bytes;
} buffer;

typedef struct trial {
    const adapter *library;
    const shared_data *data;
    adapter_state state;
    buffer source; /* The shared input, which the library never sees. */
    buffer input;
    buffer output;
    buffer table;
    size_t source_bytes;
    uint64_t source_generation;
    size_t launches_per_round; /* 0 until the first round. */
    size_t warm_up_launches;
} trial;

/* Gets the buffers ready for a job. `generation` is that of the shared data. */
row_status trial_load(trial *test, const job *work, uint64_t generation);

/* The time for that many launches back to back, by the host's clock. */
row_status trial_time(trial *test, size_t launches, double *seconds);

/* The mean time of a launch in one round. */
row_status trial_round(trial *test, double *seconds);

/* Launches once on fresh input and poisoned output, and gives the relative L2 error. */
row_status trial_check(trial *test, double *error);

#endif

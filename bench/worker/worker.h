/* The process in which one library runs. It takes one step per request, and answers each. */
#ifndef TF_BENCH_WORKER_H
#define TF_BENCH_WORKER_H

#include "adapters/adapter.h"
#include "job/data.h"

/* In the order of a job, with the value that the reply carries. */
typedef enum step {
    STEP_LOAD,
    STEP_PLAN_COLD, /* Seconds, or NaN where there is no plan to time. */
    STEP_SEARCH,    /* Only if the cold plan asked for it. */
    STEP_PLAN_WARM, /* Seconds, or NaN. */
    STEP_CHECK,     /* The relative L2 error, or NaN. */
    STEP_ROUND,     /* Seconds per launch. */
    STEP_RELEASE
} step;

typedef struct request {
    step what;
    job work;
    uint64_t data_generation;
} request;

typedef struct reply {
    row_status status;
    double value;
    bool wants_search;
    char version[VERSION_BYTES];
    char recipe[RECIPE_BYTES];
    char note[NOTE_BYTES];
} reply;

typedef struct worker_setup {
    const adapter *library;
    const settings *options;
    const machine *host;
    const shared_data *data;
    const char *cache_root;
} worker_setup;

/* A worker finds its library by name in this list, which ends with NULL. */
void worker_set_libraries(const adapter *const *known);

extern const child_role worker_role;

bool worker_start(child *process, const worker_setup *setup);

#endif

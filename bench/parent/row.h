/* The result of one library on one problem. */
#ifndef TF_BENCH_ROW_H
#define TF_BENCH_ROW_H

#include "adapters/adapter.h"

/* A figure that was not measured is NaN. */
typedef struct row {
    const adapter *library;
    row_status status;
    double median_seconds;
    double min_seconds;
    double max_seconds;
    double round_seconds[MAX_ROUNDS]; /* In their order, if the row is ok. */
    double error;
    double plan_cold_seconds;
    double plan_warm_seconds;
    char version[VERSION_BYTES];
    char recipe[RECIPE_BYTES];
    char note[NOTE_BYTES];
} row;

/* A job and its rows, in the order of the settings' libraries. */
typedef struct result {
    job work;
    row rows[MAX_LIBRARIES];
} result;

static inline const char *row_status_name(row_status status)
{
    static const char *const names[] = {"ok", "unsupported", "wrong", "failed"};
    return names[status];
}

#endif

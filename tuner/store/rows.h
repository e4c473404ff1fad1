/* One device's winners, limits and trials in memory. Callers keep threads apart. */
#ifndef TF_TUNER_ROWS_H
#define TF_TUNER_ROWS_H

#include <stdbool.h>
#include <stdint.h>

/* The kind of a winner is its batch class. */
enum { TF_ROW_LIMIT = -1, TF_ROW_TRIAL = -2 };

typedef struct tf_row {
    int kind;
    const char *subject;
    const char
        *text;      /* A winner's recipe, "" in a limit, or a trial's candidate: part of its key. */
    int64_t number; /* A time in nanoseconds, or a limit. */
    int64_t state;  /* A winner's depth, or a trial's outcome. */
    uint32_t fingerprint; /* Of a trial. Of a winner, whether it is borrowed. */
} tf_row;

/* Start from {0}. */
typedef struct tf_rows {
    struct tf_row_link *buckets[1024];
} tf_rows;

/* Copies the row, which then hides any other with its key. Fails only for lack of memory. */
bool tf_rows_add(tf_rows *rows, const tf_row *row);

/* The row with the same key as `key`, or NULL. */
const tf_row *tf_rows_find(const tf_rows *rows, const tf_row *key);

void tf_rows_clear(tf_rows *rows);

#endif

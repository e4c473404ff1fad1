/* A ragged batch: rows of many lengths, each at its own offset. */
#ifndef TF_PROBLEM_RAGGED_H
#define TF_PROBLEM_RAGGED_H

#include "problem/problem.h"

typedef struct tf_row {
    uint64_t length;
    uint64_t offsets[2]; /* By tf_end, in elements. */
    uint64_t number;     /* In the user's list. */
} tf_row;

/* One direction of it. */
typedef struct tf_ragged {
    tunefft_problem user; /* With its strides and distances filled in. It lacks only a length. */
    tunefft_direction direction;
    tf_problem whole; /* What the caller's memory is checked against. */
    uint64_t count;
    tf_row *rows; /* The longest first. Free them even after a failure. */
} tf_ragged;

/* `offsets` are those of the signal and of the spectrum. Either may be NULL. */
tunefft_status tf_ragged_from_user(const tunefft_problem *user, tunefft_direction direction,
                                   uint64_t count, const uint64_t *lengths,
                                   const uint64_t *const *offsets, tf_ragged *ragged);

/* The problem of one row, and the factor on its output. */
tunefft_status tf_ragged_get_row(const tf_ragged *ragged, const tf_row *row, tf_problem *problem,
                                 double *scale);

#endif

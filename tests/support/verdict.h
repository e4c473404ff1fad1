/* The outcome of a check, for callers that assert and for callers that count. */
#ifndef TESTS_SUPPORT_VERDICT_H
#define TESTS_SUPPORT_VERDICT_H

#include <stdbool.h>

#include "tunefft.h"

/* A test that cannot run here ends with a message that starts like this. It has not passed. */
#define SKIPPED "SKIPPED: "

typedef struct verdict {
    bool ok;
    bool is_skipped;
    tunefft_status status;   /* Not TUNEFFT_OK if the library refused or failed. */
    double error_over_bound; /* Of the worst transform. */
    uint64_t digest;         /* Of the bits of the outputs. */
    char message[2048];      /* Empty if all is well. */
} verdict;

/* Marks the verdict as failed, keeping the first of several messages. Returns false. */
bool verdict_fail(verdict *result, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Returns whether the status is TUNEFFT_OK, and fails with the library's message if not. */
bool verdict_take_status(verdict *result, tunefft_status status);

/* Records one transform's error, and fails if it is above its bound or not a number. */
bool verdict_take_error(verdict *result, double error, double bound, uint64_t transform);

#endif

/* Convolutions as rows of a table. */
#ifndef TESTS_FUSION_CONVOLUTION_CASE_H
#define TESTS_FUSION_CONVOLUTION_CASE_H

#include "cases.h"

/* In addition to those of cases.h. */
enum convolution_trait {
    CORRELATE = 1U << 16U,
    PER_ENTRY = 1U << 17U,
    ONE_PASS = 1U << 18U, /* The plan must have a single pass. */
};

typedef struct convolution_row {
    /* The input, where "r2c" stands for real data. */
    const char *problem;
    tunefft_convolution_mode mode;
    uint64_t filter_shape[TUNEFFT_MAX_CONVOLUTION_RANK];
    unsigned traits;
    uint64_t max_scratch_bytes;
} convolution_row;

transform_case convolution_from_row(const convolution_row *row);

#endif

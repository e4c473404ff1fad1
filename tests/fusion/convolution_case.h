/* Runs a convolution on seeded random data, and judges it as tests/support judges a transform. The
 * input and the filter lie between NaNs, so padding that is read shows in the output. */
#ifndef TESTS_FUSION_CONVOLUTION_CASE_H
#define TESTS_FUSION_CONVOLUTION_CASE_H

#include "convolution_reference.h"
#include "counting.h"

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

typedef struct convolution_case {
    tunefft_convolution convolution;
    transform_case launch; /* The options of the plan, the seed, the offsets and the rest. */
    unsigned traits;
} convolution_case;

convolution_case convolution_from_row(const convolution_row *row);
convolution_case convolution_from_seed(uint64_t seed);

tunefft_status plan_convolution(const convolution_case *test, tunefft_plan **plan);

/* Plans the case, and checks it as it is and in an awkward launch. `counted` is 0, or the sides
 * that get the callbacks of counting.h. */
void assert_convolution(const convolution_case *test, counted_sides counted);

#endif

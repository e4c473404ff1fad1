/* Cases of the suites in this folder: each is a row of a table. */
#ifndef TESTS_FUSION_CASES_H
#define TESTS_FUSION_CASES_H

#include "transforms/harness.h"

/* What a row changes of the defaults. The input is the signal. */
enum trait {
    GPU = 1U << 0U,
    CPU = 1U << 1U,
    STAGED = 1U << 2U,
    GAPS = 1U << 3U,     /* Between the elements, the rows and the entries of the batch. */
    REVERSED = 1U << 4U, /* Negative strides. */
    COLUMNS = 1U << 5U,  /* The batch is the fastest axis. */
    PLANAR = 1U << 6U,   /* Each side that is complex. */
    HALF_INPUT = 1U << 7U,
    HALF_OUTPUT = 1U << 8U,
    FORWARD_ONLY = 1U << 9U,
    ORTHO = 1U << 10U,
    /* The callbacks do not state `element_bytes`. */
    UNSIZED = 1U << 11U,
    /* The recipe may be refused, and the planner must then find one of its own. */
    DOUBTFUL = 1U << 12U,
    GENERAL = 1U << 13U,
};

typedef struct case_row {
    const char *problem;
    unsigned traits;
    const char *recipe;
    uint64_t max_scratch_bytes;
} case_row;

transform_case case_from_row(const case_row *row);
tunefft_family family_from_traits(unsigned traits);

/* Sets the strides and the distance that the traits ask for, if any. Out of place, the two sides
 * get different gaps. */
void lay_out(tunefft_problem *problem, unsigned traits);

/* Another launch for the same plan: with offsets, a smaller batch, buffers that fit exactly and the
 * caller's scratch. */
transform_case awkward_launch(const transform_case *test);

/* Plans the case, and checks it as it is and in an awkward launch. */
void assert_both_launches(const transform_case *test);

void assert_plan_refused(const transform_case *test, tunefft_status status, const char *argument);

/* OpenCL C that gives other meanings to names which an FFT's kernels are likely to use. It defines
 * `float one_from_own_names(void)`. */
extern const char colliding_source[];

#endif

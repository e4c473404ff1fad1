/* A test case: a problem, how it is planned, and how it is launched. Zero means "default"
 * throughout, and the `struct_size` fields need not be set. */
#ifndef TESTS_SUPPORT_CASE_H
#define TESTS_SUPPORT_CASE_H

#include <stdbool.h>

#include "tunefft.h"

typedef struct transform_case {
    tunefft_problem problem;
    tunefft_plan_options options;
    tunefft_direction direction; /* Default: each direction that the problem has, in turn. */
    uint64_t seed;               /* Of the data. */
    uint64_t batch;              /* A smaller batch at launch. */

    /* Unused elements before a side's lowest one. In place, the spectrum's holds for both. */
    uint64_t signal_offset;
    uint64_t spectrum_offset;
    uint64_t imag_offset; /* The same for imaginary planes. */

    bool planes_share_buffer; /* An imaginary plane follows its real plane in one buffer. */
    bool sub_buffers;         /* Passes sub-buffers that fit exactly, with the guards outside. */
    bool omit_output;         /* In place, leaves out what the header allows to be left out. */
    bool own_scratch;         /* Passes poisoned scratch of exactly the size that was asked for. */
} transform_case;

typedef struct case_text {
    char text[1024];
} case_text;

/* A case with all defaults for a problem in the form of tunefft_problem_parse(). If the text is
 * wrong its rank is 0, which no plan accepts. */
transform_case case_from_text(const char *problem);

/* One line with everything that is not a default. */
case_text case_describe(const transform_case *test);

/* A valid case of at most about 2^18 elements that depends on the seed alone. */
transform_case case_from_seed(uint64_t seed);

#endif

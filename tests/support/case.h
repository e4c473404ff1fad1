/* A test case: a problem, how it is planned, and how it is launched. Zero means "default"
 * throughout, and the `struct_size` fields need not be set. */
#ifndef TESTS_SUPPORT_CASE_H
#define TESTS_SUPPORT_CASE_H

#include <stdbool.h>

#include "support/arena.h"
#include "support/layout.h"
#include "tunefft_convolution.h"

/* The callbacks of counting.h. They read and write the side's storage, halves too. */
typedef enum counted {
    NOT_COUNTED,
    COUNTED,
    COUNTED_UNSIZED /* It does not state `element_bytes`. */
} counted;

/* What lies in the memory of the output, which only host arrays allow. */
typedef enum overlap { NO_OVERLAP, INPUT_IN_OUTPUT, FILTER_IN_OUTPUT } overlap;

/* Makes the case a convolution. The problem's signal is then its input, and the spectrum's strides
 * and storage are those of its output. */
typedef struct case_filter {
    bool exists;
    tunefft_convolution_operation operation;
    tunefft_convolution_mode mode;
    bool per_entry;
    uint64_t shape[TUNEFFT_MAX_CONVOLUTION_RANK];
    uint64_t offset;
} case_filter;

typedef struct transform_case {
    tunefft_problem problem;
    case_filter filter;
    tunefft_plan_options options;
    counted load;
    counted store;
    bool takes_element;          /* These two go by coordinates, and not by index. */
    bool may_lift_scratch_limit; /* If no plan keeps to it. */
    tunefft_direction direction; /* Default: each direction that the problem has, in turn. */
    uint64_t seed;               /* Of the data. */
    uint64_t batch;              /* A smaller batch at launch. */
    double input_magnitude;      /* Default: 1. */
    double filter_magnitude;

    memory_kind memory;
    /* Unused elements before a side's lowest one, or scalars on the host. In place, the spectrum's
     * holds for both. */
    uint64_t signal_offset;
    uint64_t spectrum_offset;
    uint64_t imag_offset; /* The same for imaginary planes. */

    bool planes_share_buffer; /* An imaginary plane follows its real plane in one buffer. */
    bool sub_buffers;         /* Passes sub-buffers that fit exactly, with the guards outside. */
    bool omit_output;         /* In place, leaves out what the header allows to be left out. */
    bool own_scratch;         /* Passes poisoned scratch of exactly the size that was asked for. */

    /* For host arrays. */
    overlap overlap;
    uint64_t slice_bytes;
    uint64_t list; /* The batch goes to tunefft_transform_list() as this many equal arrays. */
} transform_case;

typedef struct case_text {
    char text[1024];
} case_text;

/* A case with all defaults for a problem in the form of tunefft_problem_parse(). If the text is
 * wrong its rank is 0, which no plan accepts. */
transform_case case_from_text(const char *problem);

/* One line with everything that is not a default. */
case_text case_describe(const transform_case *test);

/* The convolution of a case with a filter. */
tunefft_convolution case_convolution(const transform_case *test);

/* A transform that has this side of the case as its own. */
tunefft_problem case_side_problem(const transform_case *test, side which);

/* One side of the arrays that a launch touches, and the filters of the whole batch or an
 * operator's factor. */
layout case_layout(const transform_case *test, side which);
layout case_filter_layout(const transform_case *test);

/* Of a scalar in the memory of one side. */
size_t case_scalar_bytes(const transform_case *test, side which);

/* What a random case may have beyond a complex or real transform in buffers. */
enum feature {
    REAL_TO_REAL = 1U << 0U,
    HALF_STORAGE = 1U << 1U,
    CONVOLUTIONS = 1U << 2U,
    CALLBACKS = 1U << 3U,
    HOST_ARRAYS = 1U << 4U,
    OVERLAPS = 1U << 5U,
    SCRATCH_LIMITS = 1U << 6U,
    POINTERS = 1U << 7U,      /* Shared virtual memory. */
    SPECTRAL = 1U << 8U,      /* Pruning, columns, operators, and what comes with them. */
    ONLY_SPECTRAL = 1U << 9U, /* Every transform draws those. */
    ALL_FEATURES = (1U << 9U) - 1,
    SPECTRAL_FEATURES = ALL_FEATURES - CONVOLUTIONS + ONLY_SPECTRAL
};

/* A valid case of at most about 2^18 elements that depends on the arguments alone. */
transform_case case_from_seed(uint64_t seed, unsigned features);

/* Gives a case to the general kernels. */
void make_instant(transform_case *test);

#endif

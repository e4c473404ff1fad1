/* Runs a problem on host arrays, and judges the result and every byte around it. */
#ifndef TESTS_HOST_HOST_CASE_H
#define TESTS_HOST_HOST_CASE_H

#include "transforms/harness.h"
#include "tunefft_host.h"

typedef struct host_case {
    tunefft_problem problem; /* In full storage. */
    tunefft_direction direction;
    uint64_t slice_bytes;
    uint64_t list;   /* If not 0, this many arrays go through tunefft_transform_list(). */
    bool pinned;     /* In memory from tunefft_host_alloc(). */
    bool misaligned; /* Complex numbers start at an odd scalar. */
    uint64_t seed;
} host_case;

void assert_host_case(tunefft_context *context, const host_case *test);

/* A problem from its text, forward. */
host_case host_case_from_text(const char *text);

#endif

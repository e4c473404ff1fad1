/* A few random transforms and their right results, worked out on the host. */
#ifndef TF_TUNER_REFERENCE_H
#define TF_TUNER_REFERENCE_H

#include "problem/problem.h"

typedef struct tf_reference {
    uint64_t period; /* How many transforms. */
    /* By tf_end: pairs of the problem's precision in row-major order, unscaled. A real element is a
     * pair too. */
    void *patterns[2];
    size_t pattern_bytes[2];
} tf_reference;

/* Call tf_reference_free() whether or not this succeeds. */
tunefft_status tf_reference_create(const tf_problem *problem, tf_reference *reference);
void tf_reference_free(tf_reference *reference);

/* The relative L2 error that tunefft promises not to exceed. */
double tf_error_bound(const tf_problem *problem);

#endif

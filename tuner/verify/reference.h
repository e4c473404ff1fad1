/* A few random transforms or operators and their right results, worked out on the host. */
#ifndef TF_TUNER_REFERENCE_H
#define TF_TUNER_REFERENCE_H

#include "base/host_fft.h"
#include "plan/planner.h"

/* Pairs of the problem's precision. A real element is a pair too. */
typedef struct tf_pattern {
    void *pairs;
    size_t bytes;
} tf_pattern;

typedef struct tf_reference {
    uint64_t period;        /* How many transforms. */
    tf_pattern patterns[2]; /* By tf_end, in row-major order. */
    double scale;           /* The output's: 1, or what keeps it within the range of half. */
    tf_complex *filter; /* A convolution's taps, or an operator's factor, at the full lengths. */
} tf_reference;

/* Call tf_reference_free() whether or not this succeeds. */
tunefft_status tf_reference_create(const tf_problem *problem, tf_reference *reference);
void tf_reference_free(tf_reference *reference);

/* Frees the patterns alone, once they are on the device. */
void tf_reference_free_patterns(tf_reference *reference);

/* The factor, or the filter's spectrum as one candidate wants it. The caller frees
 * `pattern->pairs`, after a failure too. */
tunefft_status tf_reference_arrange_filter(const tf_problem *problem, const tf_reference *reference,
                                           const tf_filter_order *order, tf_pattern *pattern);

/* The relative L2 error that tunefft promises not to exceed, before any rounding to half. */
double tf_error_bound(const tf_problem *problem);

#endif

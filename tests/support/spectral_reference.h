/* What pruned transforms, columns and spectral operators must give: the dense reference, between
 * zeros that are put in and elements that are left out. */
#ifndef TESTS_SUPPORT_SPECTRAL_REFERENCE_H
#define TESTS_SUPPORT_SPECTRAL_REFERENCE_H

#include "support/reference.h"

/* Whether the problem has any of these. */
bool is_spectral(const tunefft_problem *problem);

/* An operator's factor. It is repeated if the batch has more elements. */
typedef struct reference_factor {
    const wide_complex *values;
    uint64_t count;
} reference_factor;

/* As reference_transform(). Errors go with the size of a whole result, so `*bound` is wider by as
 * much as the elements that are kept of one happen to be smaller than the others. */
wide_complex *reference_spectral(const tunefft_problem *problem, tunefft_direction direction,
                                 uint64_t batch, const wide_complex *input, reference_factor factor,
                                 double *bound);

#endif

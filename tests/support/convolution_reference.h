/* What a convolution must give, from the words of tunefft_convolution.h. */
#ifndef TESTS_SUPPORT_CONVOLUTION_REFERENCE_H
#define TESTS_SUPPORT_CONVOLUTION_REFERENCE_H

#include "support/reference.h"
#include "tunefft_convolution.h"

/* A few outputs can all be small by chance, beside errors that are not. So where an entry has fewer
 * than this, the error is taken over the whole batch. */
enum { FEWEST_OUTPUTS = 16 };

uint64_t filter_length(const tunefft_convolution *convolution, uint32_t axis);
uint64_t output_length(const tunefft_convolution *convolution, uint32_t axis);

/* The first `batch` outputs. All arrays are packed. Free the result. */
wide_complex *reference_convolution(const tunefft_convolution *convolution, uint64_t batch,
                                    const wide_complex *inputs, const wide_complex *filters);

/* Three times the bound of a transform that holds the whole result. */
double convolution_bound(const tunefft_convolution *convolution);

#endif

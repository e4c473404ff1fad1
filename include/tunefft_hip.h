/* tunefft on HIP's pointers and streams. This is experimental: it has never run on an AMD device.
 *
 * Each function does what its namesake in tunefft_cuda.h does. Kernels are compiled by ROCm's
 * OpenCL driver, which must be installed. */
#ifndef TUNEFFT_HIP_H
#define TUNEFFT_HIP_H

#include "tunefft_convolution.h"

#ifdef __cplusplus
extern "C" {
#endif

struct ihipStream_t; /* A hipStream_t points to this. */

#define TUNEFFT_HIP_CURRENT_DEVICE (-1)

/* It first runs a small transform, and fails with TUNEFFT_ERROR_UNSUPPORTED if that is wrong. */
TUNEFFT_API tunefft_status tunefft_hip_context_create(int device,
                                                      const tunefft_context_options *options,
                                                      tunefft_context **context);

TUNEFFT_API tunefft_status tunefft_hip_enqueue(const tunefft_plan *plan,
                                               tunefft_direction direction,
                                               struct ihipStream_t *stream, const void *input,
                                               void *output,
                                               const tunefft_pointer_options *options);
TUNEFFT_API tunefft_status tunefft_hip_enqueue_filter(const tunefft_plan *plan,
                                                      struct ihipStream_t *stream,
                                                      const void *filter, void *filter_spectrum);
TUNEFFT_API tunefft_status tunefft_hip_enqueue_convolution(
    const tunefft_plan *plan, struct ihipStream_t *stream, const void *input,
    const void *filter_spectrum, void *output, const tunefft_pointer_options *options);

#ifdef __cplusplus
}
#endif

#endif

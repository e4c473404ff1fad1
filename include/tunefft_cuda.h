/* tunefft on CUDA's pointers and streams. The rules at the top of tunefft.h hold here too.
 *
 * Neither this header nor the library needs CUDA's toolkit: the driver is opened at run time.
 * Kernels are compiled by NVIDIA's OpenCL driver, which must be installed, and then cached. */
#ifndef TUNEFFT_CUDA_H
#define TUNEFFT_CUDA_H

#include "tunefft_convolution.h"

#ifdef __cplusplus
extern "C" {
#endif

struct CUstream_st; /* A cudaStream_t or a CUstream points to this. */

/* For `device`: that of the calling thread's CUDA context, or device 0 if it has none. */
#define TUNEFFT_CUDA_CURRENT_DEVICE (-1)

/* Creates a context whose plans run through CUDA. It works in the calling thread's CUDA context if
 * that is on `device`, and otherwise in the device's primary one, which the runtime API uses. That
 * CUDA context must outlive this one and its plans, and no call changes which one is current.
 * `options` may be NULL, and its fields that choose an OpenCL device must be zero.
 *
 * Make, tune and destroy plans as on any context, also while a stream is being captured. */
TUNEFFT_API tunefft_status tunefft_cuda_context_create(int device,
                                                       const tunefft_context_options *options,
                                                       tunefft_context **context);

/* As tunefft_enqueue(), from any thread. `stream` may be NULL, and may be capturing a graph.
 *
 * The memory may be the device's, a pool's, managed or pinned. Each pointer must be aligned to an
 * element of its side. One that the device cannot reach, or whose allocation is too small, is
 * refused. Without `scratch`, the call allocates and frees it in the order of the stream. */
TUNEFFT_API tunefft_status tunefft_cuda_enqueue(const tunefft_plan *plan,
                                                tunefft_direction direction,
                                                struct CUstream_st *stream, const void *input,
                                                void *output,
                                                const tunefft_pointer_options *options);

/* As tunefft_enqueue_filter() and tunefft_enqueue_convolution(). */
TUNEFFT_API tunefft_status tunefft_cuda_enqueue_filter(const tunefft_plan *plan,
                                                       struct CUstream_st *stream,
                                                       const void *filter, void *filter_spectrum);
TUNEFFT_API tunefft_status tunefft_cuda_enqueue_convolution(
    const tunefft_plan *plan, struct CUstream_st *stream, const void *input,
    const void *filter_spectrum, void *output, const tunefft_pointer_options *options);

#ifdef __cplusplus
}
#endif

#endif

/* tunefft: transforms of ordinary C arrays. The rules at the top of tunefft.h hold here too.
 *
 * These calls plan, move the data, and return when the result is in place. The context keeps the
 * plans and buffers that were used last, so calling them in a loop is cheap. A CPU works on your
 * memory. Other devices get the batch in slices, so it may be larger than their memory. */
#ifndef TUNEFFT_HOST_H
#define TUNEFFT_HOST_H

#include "tunefft_convolution.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tunefft_host_options {
    size_t struct_size;
    /* As in tunefft_plan_options, but TUNEFFT_ESTIMATE works like TUNEFFT_ADAPTIVE, and the calls
     * adapt by themselves. A search never touches your arrays. */
    tunefft_effort effort;
    double budget_seconds;
    /* If not 0, the batch is copied in slices of about this size, even on a CPU. */
    uint64_t slice_bytes;
    /* The imaginary plane of a planar side. In place, the output's may be left out. */
    const void *input_imag;
    void *output_imag;
    /* As in tunefft_plan_options. Where the data is copied, it must suit packed arrays. */
    const char *recipe;
    const void *factor; /* The array of a spectral operator. */
} tunefft_host_options;

/* Transforms `input` into `output`. Each points to the element whose indices are all zero, and
 * needs only the alignment of one real number. Nothing but the output's elements is written. In
 * place, `output` is `input` or NULL. The problem's `directions` are not looked at. Columns, and a
 * factor that is a function, need a plan.
 *
 * Out of place the arrays may still overlap, but then the whole batch must fit the device. */
TUNEFFT_API tunefft_status tunefft_transform(tunefft_context *context,
                                             const tunefft_problem *problem,
                                             tunefft_direction direction, const void *input,
                                             void *output, const tunefft_host_options *options);

/* The same for `count` separate arrays, each of which the problem describes. They travel together,
 * which is much faster than a call for each. No output may overlap another entry's arrays, and no
 * side may be planar. In place, `outputs` may be NULL. */
TUNEFFT_API tunefft_status tunefft_transform_list(tunefft_context *context,
                                                  const tunefft_problem *problem,
                                                  tunefft_direction direction, uint64_t count,
                                                  const void *const *inputs, void *const *outputs,
                                                  const tunefft_host_options *options);

/* Convolves `input` with `filter` into `output`, under the rules of tunefft_transform(). The
 * filter's spectrum is computed in each call. */
TUNEFFT_API tunefft_status tunefft_convolve(tunefft_context *context,
                                            const tunefft_convolution *convolution,
                                            const void *input, const void *filter, void *output,
                                            const tunefft_host_options *options);

/* Does the planning of tunefft_transform() ahead of time, and fails where that would. With
 * TUNEFFT_ESTIMATE it compiles at once, unless the process has already run the same transform. */
TUNEFFT_API tunefft_status tunefft_transform_prepare(tunefft_context *context,
                                                     const tunefft_problem *problem,
                                                     tunefft_direction direction,
                                                     const tunefft_host_options *options);

/* Allocates memory that the device can reach without a copy on the host, aligned to at least 128
 * bytes. It is pinned, so take it for large arrays that last. Destroying the context frees it. */
TUNEFFT_API tunefft_status tunefft_host_alloc(tunefft_context *context, uint64_t bytes,
                                              void **memory);

/* NULL is accepted. Memory from anywhere else is refused. */
TUNEFFT_API tunefft_status tunefft_host_free(tunefft_context *context, void *memory);

typedef struct tunefft_host_cache_info {
    size_t struct_size;
    uint64_t hits; /* Of the calls above, those that found their plan. */
    uint64_t misses;
    uint64_t plan_count;
    uint64_t bytes; /* Of the buffers and the plans' tables that are kept. */
} tunefft_host_cache_info;

/* Describes the cache, whose limits are in tunefft_context_options. */
TUNEFFT_API tunefft_status tunefft_host_get_cache_info(tunefft_context *context,
                                                       tunefft_host_cache_info *info);

#ifdef __cplusplus
}
#endif

#endif

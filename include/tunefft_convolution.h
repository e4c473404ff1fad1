/* tunefft: convolution and correlation. The rules at the top of tunefft.h hold here too.
 *
 * Make a plan, turn a filter into its spectrum once, and use that for any number of inputs. */
#ifndef TUNEFFT_CONVOLUTION_H
#define TUNEFFT_CONVOLUTION_H

#include "tunefft.h"

#ifdef __cplusplus
extern "C" {
#endif

#define TUNEFFT_MAX_CONVOLUTION_RANK 3

/* Along each axis, for an input x of length n and a filter h of length m. */
typedef enum tunefft_convolution_operation {
    TUNEFFT_CONVOLVE = 0, /* y[j] = SUM x[j + s - k] h[k] */
    /* The same with the filter reversed and conjugated. Circular: y[j] = SUM x[j + k] conj h[k]. */
    TUNEFFT_CORRELATE = 1
} tunefft_convolution_operation;

/* The linear modes take x as zero outside its bounds, and are those of scipy.signal. */
typedef enum tunefft_convolution_mode {
    TUNEFFT_MODE_CIRCULAR =
        0,                 /* n outputs, s = 0, and the index of x wraps around. Needs m <= n. */
    TUNEFFT_MODE_FULL = 1, /* n + m - 1 outputs, s = 0. */
    TUNEFFT_MODE_SAME = 2, /* n outputs, s = (m - 1) / 2. */
    TUNEFFT_MODE_VALID = 3 /* n - m + 1 outputs, s = m - 1. Needs m <= n. */
} tunefft_convolution_mode;

typedef struct tunefft_convolution {
    size_t struct_size;
    tunefft_kind kind; /* TUNEFFT_COMPLEX or TUNEFFT_REAL, for input, filter and output alike. */
    tunefft_precision precision;
    tunefft_convolution_operation operation;
    tunefft_convolution_mode mode;
    uint32_t rank;             /* 1 to TUNEFFT_MAX_CONVOLUTION_RANK. */
    uint32_t filter_per_entry; /* If not 0, each entry of the batch has a filter of its own. */
    uint64_t shape[TUNEFFT_MAX_CONVOLUTION_RANK];        /* The input's lengths. */
    uint64_t filter_shape[TUNEFFT_MAX_CONVOLUTION_RANK]; /* Default: the input's. */
    uint64_t batch;                                      /* Default: 1. */
    /* In place, the output must have the input's shape, strides and storage, and a callback must
     * state its `element_bytes`. */
    tunefft_placement placement;
    /* As in tunefft_problem. Complex numbers are interleaved, and filters are packed. */
    int64_t input_strides[TUNEFFT_MAX_CONVOLUTION_RANK];
    int64_t input_distance;
    int64_t output_strides[TUNEFFT_MAX_CONVOLUTION_RANK];
    int64_t output_distance;
    /* The filter is always in full precision. */
    tunefft_storage input_storage;
    tunefft_storage output_storage;
} tunefft_convolution;

/* Checks the convolution, and writes the `rank` lengths of its output. */
TUNEFFT_API tunefft_status
tunefft_convolution_get_output_shape(const tunefft_convolution *convolution, uint64_t *shape);

/* As tunefft_plan_create(). The plan's one direction is TUNEFFT_FORWARD. Its callbacks load the
 * input and store the output. */
TUNEFFT_API tunefft_status tunefft_plan_create_convolution(tunefft_context *context,
                                                           const tunefft_convolution *convolution,
                                                           const tunefft_plan_options *options,
                                                           tunefft_plan **plan);

/* Computes the spectrum of the filter, or of one filter after the other for the plan's whole batch.
 * `filter_offset` counts elements. `filter_spectrum` needs the `filter_spectrum_bytes` of
 * tunefft_plan_info, and has a layout that only this plan knows. The rest is as in
 * tunefft_enqueue(). */
TUNEFFT_API tunefft_status tunefft_enqueue_filter(const tunefft_plan *plan, cl_command_queue queue,
                                                  cl_mem filter, uint64_t filter_offset,
                                                  cl_mem filter_spectrum, cl_uint wait_count,
                                                  const cl_event *wait_list, cl_event *event);

/* As tunefft_enqueue(). `filter_spectrum` comes from tunefft_enqueue_filter(), and is only read. */
TUNEFFT_API tunefft_status tunefft_enqueue_convolution(const tunefft_plan *plan,
                                                       cl_command_queue queue, cl_mem input,
                                                       cl_mem filter_spectrum, cl_mem output,
                                                       const tunefft_enqueue_options *options,
                                                       cl_uint wait_count,
                                                       const cl_event *wait_list, cl_event *event);

#ifdef __cplusplus
}
#endif

#endif

/* tunefft: convolution and correlation. The rules at the top of tunefft.h hold here too.
 *
 * tunefft_problem.h describes them. Make a plan, turn a filter into its spectrum once, and use that
 * for any number of inputs. */
#ifndef TUNEFFT_CONVOLUTION_H
#define TUNEFFT_CONVOLUTION_H

#include "tunefft.h"

#ifdef __cplusplus
extern "C" {
#endif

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

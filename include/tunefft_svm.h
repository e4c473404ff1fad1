/* tunefft on pointers and an OpenCL queue: shared virtual memory, from clSVMAlloc(), and Intel's
 * unified shared memory, which is what SYCL and OpenMP programs hold on Intel's devices. The rules
 * at the top of tunefft.h hold here too. */
#ifndef TUNEFFT_SVM_H
#define TUNEFFT_SVM_H

#include "tunefft_convolution.h"

#ifdef __cplusplus
extern "C" {
#endif

/* As tunefft_enqueue(), for any plan of an OpenCL context. The memory must be of that context, and
 * each pointer aligned to an element of its side. A driver knows the size of unified shared memory,
 * which is then checked. It cannot tell anything about other pointers. */
TUNEFFT_API tunefft_status tunefft_svm_enqueue(const tunefft_plan *plan,
                                               tunefft_direction direction, cl_command_queue queue,
                                               const void *input, void *output,
                                               const tunefft_pointer_options *options,
                                               cl_uint wait_count, const cl_event *wait_list,
                                               cl_event *event);

/* As tunefft_enqueue_filter() and tunefft_enqueue_convolution(). */
TUNEFFT_API tunefft_status tunefft_svm_enqueue_filter(const tunefft_plan *plan,
                                                      cl_command_queue queue, const void *filter,
                                                      void *filter_spectrum, cl_uint wait_count,
                                                      const cl_event *wait_list, cl_event *event);
TUNEFFT_API tunefft_status tunefft_svm_enqueue_convolution(
    const tunefft_plan *plan, cl_command_queue queue, const void *input,
    const void *filter_spectrum, void *output, const tunefft_pointer_options *options,
    cl_uint wait_count, const cl_event *wait_list, cl_event *event);

#ifdef __cplusplus
}
#endif

#endif

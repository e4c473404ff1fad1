/* The public functions on pointers: CUDA's, HIP's, and those of an OpenCL context. */
#include "tunefft_cuda.h"
#include "tunefft_hip.h"
#include "tunefft_svm.h"

#include "api/handles.h"
#include "runtime/native/native.h"
#include "runtime/opencl/opencl.h"

#include <string.h>

static tf_memory at(const void *pointer, uint64_t offset)
{
    return (tf_memory){(void *)pointer, offset, pointer ? TF_POINTER : TF_HANDLE};
}

/* `filter_spectrum` is NULL unless the call is a convolution. */
static tunefft_status enqueue(const tunefft_plan *plan, const char *interface,
                              tunefft_direction direction, tf_queue *queue, const void *input,
                              const void *const *filter_spectrum, void *output,
                              const tunefft_pointer_options *options)
{
    tunefft_pointer_options given;
    TF_TRY(tf_begin_enqueue(plan, interface, filter_spectrum, queue));
    TF_TRY(tf_read_struct(options, "options", &given, sizeof given));
    tf_call call = {
        .sides = {{at(input, given.input_offset), at(given.input_imag, given.input_imag_offset)},
                  {at(output, given.output_offset),
                   at(given.output_imag, given.output_imag_offset)}},
        .scratch = at(given.scratch, 0),
        .filter = at(filter_spectrum ? *filter_spectrum : given.factor, 0),
        .callback_data = {at(given.load_data, 0), at(given.store_data, 0)},
        .batch = given.batch};
    memcpy(call.scalars, given.scalars, sizeof call.scalars);
    return tf_enqueue(plan, direction, &call, queue);
}

static tunefft_status enqueue_filter(const tunefft_plan *plan, const char *interface,
                                     tf_queue *queue, const void *filter, void *filter_spectrum)
{
    TF_TRY(tf_begin_enqueue(plan, interface, true, queue));
    return tf_enqueue_filter(plan, at(filter, 0), at(filter_spectrum, 0), queue);
}

static tunefft_status create_context(const tf_driver *driver, int device,
                                     const tunefft_context_options *options,
                                     tunefft_context **context)
{
    tunefft_context_options settings;
    TF_TRY(tf_context_begin(options, &settings, context));
    tf_runtime *runtime = &(*context)->runtime;
    tunefft_status status = tf_native_open(driver, device, &settings, runtime);
    if (status == TUNEFFT_OK && driver->is_unproven) {
        status = tf_prove_runtime(runtime);
    }
    return tf_context_complete(status, context);
}

tunefft_status tunefft_cuda_context_create(int device, const tunefft_context_options *options,
                                           tunefft_context **context)
{
    return create_context(&tf_cuda, device, options, context);
}

tunefft_status tunefft_cuda_enqueue(const tunefft_plan *plan, tunefft_direction direction,
                                    struct CUstream_st *stream, const void *input, void *output,
                                    const tunefft_pointer_options *options)
{
    return enqueue(plan, tf_cuda.name, direction, &(tf_queue){NULL, stream}, input, NULL, output,
                   options);
}

tunefft_status tunefft_cuda_enqueue_filter(const tunefft_plan *plan, struct CUstream_st *stream,
                                           const void *filter, void *filter_spectrum)
{
    return enqueue_filter(plan, tf_cuda.name, &(tf_queue){NULL, stream}, filter, filter_spectrum);
}

tunefft_status tunefft_cuda_enqueue_convolution(const tunefft_plan *plan,
                                                struct CUstream_st *stream, const void *input,
                                                const void *filter_spectrum, void *output,
                                                const tunefft_pointer_options *options)
{
    return enqueue(plan, tf_cuda.name, TUNEFFT_FORWARD, &(tf_queue){NULL, stream}, input,
                   &filter_spectrum, output, options);
}

tunefft_status tunefft_hip_context_create(int device, const tunefft_context_options *options,
                                          tunefft_context **context)
{
    return create_context(&tf_hip, device, options, context);
}

tunefft_status tunefft_hip_enqueue(const tunefft_plan *plan, tunefft_direction direction,
                                   struct ihipStream_t *stream, const void *input, void *output,
                                   const tunefft_pointer_options *options)
{
    return enqueue(plan, tf_hip.name, direction, &(tf_queue){NULL, stream}, input, NULL, output,
                   options);
}

tunefft_status tunefft_hip_enqueue_filter(const tunefft_plan *plan, struct ihipStream_t *stream,
                                          const void *filter, void *filter_spectrum)
{
    return enqueue_filter(plan, tf_hip.name, &(tf_queue){NULL, stream}, filter, filter_spectrum);
}

tunefft_status tunefft_hip_enqueue_convolution(const tunefft_plan *plan,
                                               struct ihipStream_t *stream, const void *input,
                                               const void *filter_spectrum, void *output,
                                               const tunefft_pointer_options *options)
{
    return enqueue(plan, tf_hip.name, TUNEFFT_FORWARD, &(tf_queue){NULL, stream}, input,
                   &filter_spectrum, output, options);
}

tunefft_status tunefft_svm_enqueue(const tunefft_plan *plan, tunefft_direction direction,
                                   cl_command_queue queue, const void *input, void *output,
                                   const tunefft_pointer_options *options, cl_uint wait_count,
                                   const cl_event *wait_list, cl_event *event)
{
    tf_queue order = {NULL, queue, false, wait_count, wait_list, event != NULL};
    return tf_opencl_hand_over(
        &order, enqueue(plan, NULL, direction, &order, input, NULL, output, options), event);
}

tunefft_status tunefft_svm_enqueue_filter(const tunefft_plan *plan, cl_command_queue queue,
                                          const void *filter, void *filter_spectrum,
                                          cl_uint wait_count, const cl_event *wait_list,
                                          cl_event *event)
{
    tf_queue order = {NULL, queue, false, wait_count, wait_list, event != NULL};
    return tf_opencl_hand_over(&order, enqueue_filter(plan, NULL, &order, filter, filter_spectrum),
                               event);
}

tunefft_status tunefft_svm_enqueue_convolution(const tunefft_plan *plan, cl_command_queue queue,
                                               const void *input, const void *filter_spectrum,
                                               void *output, const tunefft_pointer_options *options,
                                               cl_uint wait_count, const cl_event *wait_list,
                                               cl_event *event)
{
    tf_queue order = {NULL, queue, false, wait_count, wait_list, event != NULL};
    return tf_opencl_hand_over(
        &order,
        enqueue(plan, NULL, TUNEFFT_FORWARD, &order, input, &filter_spectrum, output, options),
        event);
}

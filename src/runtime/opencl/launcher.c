/* The OpenCL launcher's table, and those of its functions that only call the driver. */
#include "runtime/opencl/opencl.h"

static void unload(const tf_runtime *runtime, void **kernel)
{
    (void)runtime;
    TF_RELEASE(clReleaseKernel, *kernel);
}

static tunefft_status create_buffer(const tf_runtime *runtime, cl_mem_flags flags, size_t bytes,
                                    void *host, tf_memory *memory)
{
    cl_int error = CL_SUCCESS;
    cl_mem buffer = clCreateBuffer(tf_opencl_of(runtime)->context, flags, bytes, host, &error);
    *memory = (tf_memory){.base = buffer, .bytes = buffer ? bytes : 0};
    return tf_opencl_status(error, "clCreateBuffer");
}

static tunefft_status allocate(const tf_runtime *runtime, size_t bytes, const void *contents,
                               tf_memory *memory)
{
    return create_buffer(runtime, CL_MEM_READ_WRITE | (contents ? CL_MEM_COPY_HOST_PTR : 0), bytes,
                         (void *)contents, memory);
}

static void release(const tf_runtime *runtime, tf_memory *memory)
{
    (void)runtime;
    *memory = (tf_memory){TF_RELEASE(clReleaseMemObject, memory->base)};
}

static tunefft_status wrap(const tf_runtime *runtime, void *start, size_t bytes, bool is_written,
                           tf_memory *memory)
{
    const cl_mem_flags access = is_written ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY;
    return create_buffer(runtime, access | CL_MEM_USE_HOST_PTR, bytes, start, memory);
}

/* OpenCL only promises that the host sees the result once the buffer has been mapped. */
static tunefft_status publish(tf_queue *queue, const tf_memory *memory)
{
    cl_int error = CL_SUCCESS;
    void *mapped = clEnqueueMapBuffer(queue->handle, memory->base, CL_FALSE, CL_MAP_READ, 0,
                                      memory->bytes, 0, NULL, NULL, &error);
    TF_TRY(tf_opencl_status(error, "clEnqueueMapBuffer"));
    return TF_CL(clEnqueueUnmapMemObject, queue->handle, memory->base, mapped, 0, NULL, NULL);
}

static tunefft_status open_queue(const tf_runtime *runtime, tf_queue *queue)
{
    cl_int error = CL_SUCCESS;
    cl_context context = tf_opencl_of(runtime)->context;
    *queue = (tf_queue){runtime, clCreateCommandQueue(context, runtime->device.device, 0, &error),
                        .keeps_event = true};
    return tf_opencl_status(error, "clCreateCommandQueue");
}

static void close_queue(tf_queue *queue)
{
    TF_RELEASE(clReleaseEvent, queue->last);
    TF_RELEASE(clReleaseCommandQueue, queue->handle);
}

static uint64_t name_queue(const tf_queue *queue)
{
    return queue->is_unordered ? 0 : (uintptr_t)queue->handle;
}

static bool hold_queue(void *handle, bool holds)
{
    return (holds ? clRetainCommandQueue(handle) : clReleaseCommandQueue(handle)) == CL_SUCCESS;
}

/* Pinned memory is a buffer that the driver has allocated on the host, and that stays mapped on a
 * queue of its own. These are its two handles. */
static void unpin(const tf_runtime *runtime, tf_pinned *pinned)
{
    (void)runtime;
    if (pinned->data) {
        clEnqueueUnmapMemObject(pinned->handles[1], pinned->handles[0], pinned->data, 0, NULL,
                                NULL);
        clFinish(pinned->handles[1]);
    }
    TF_RELEASE(clReleaseMemObject, pinned->handles[0]);
    TF_RELEASE(clReleaseCommandQueue, pinned->handles[1]);
    *pinned = (tf_pinned){0};
}

static tunefft_status pin(const tf_runtime *runtime, size_t bytes, tf_pinned *pinned)
{
    const cl_mem_flags flags = CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR;
    const cl_mem_flags extra = runtime->quirks.pinning_flags;
    tf_queue queue;
    tf_memory buffer;
    TF_TRY(open_queue(runtime, &queue));
    tunefft_status status = create_buffer(runtime, flags | extra, bytes, NULL, &buffer);
    if (status != TUNEFFT_OK && extra && tf_last_failure.opencl_error == CL_INVALID_VALUE) {
        status = create_buffer(runtime, flags, bytes, NULL, &buffer); /* It is an older driver. */
    }
    *pinned = (tf_pinned){NULL, bytes, {buffer.base, queue.handle}};
    if (status == TUNEFFT_OK) {
        cl_int error = CL_SUCCESS;
        pinned->data =
            clEnqueueMapBuffer(queue.handle, buffer.base, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION,
                               0, bytes, 0, NULL, NULL, &error);
        status = tf_opencl_status(error, "clEnqueueMapBuffer");
    }
    if (status != TUNEFFT_OK) {
        unpin(runtime, pinned);
    }
    return status;
}

#define ASK_QUEUE(what, type, value)                                                               \
    TF_TRY(tf_query_status(clGetCommandQueueInfo(queue->handle, what, sizeof(type), value, NULL),  \
                           "clGetCommandQueueInfo", "queue", "command queue"))

static tunefft_status check_queue(tf_queue *queue)
{
    cl_context context = NULL;
    cl_device_id device = NULL;
    cl_command_queue_properties properties = 0;
    if (!queue->handle || (queue->wait_count > 0 && !queue->wait_list)) {
        return TF_REFUSE("%s is NULL", queue->handle ? "wait_list" : "queue");
    }
    ASK_QUEUE(CL_QUEUE_CONTEXT, cl_context, &context);
    ASK_QUEUE(CL_QUEUE_DEVICE, cl_device_id, &device);
    ASK_QUEUE(CL_QUEUE_PROPERTIES, cl_command_queue_properties, &properties);
    queue->is_unordered = properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    queue->keeps_event = queue->keeps_event || queue->is_unordered;
    return context == tf_opencl_of(queue->runtime)->context &&
                   device == queue->runtime->device.device
               ? TUNEFFT_OK
               : TF_REFUSE("queue belongs to another context or device than the plan");
}

#define ASK_BUFFER(what, type, value)                                                              \
    TF_TRY(tf_query_status(clGetMemObjectInfo(memory->base, what, sizeof(type), value, NULL),      \
                           "clGetMemObjectInfo", name, "buffer"))

static tunefft_status locate(const tf_queue *queue, tf_memory *memory, const char *name,
                             tf_extent *extent)
{
    const tf_runtime *runtime = queue->runtime;
    if (memory->kind != TF_HANDLE) {
        return tf_locate_pointer(runtime, memory, name, extent);
    }
    cl_mem_object_type type = 0;
    cl_context context = NULL;
    cl_mem_flags flags = 0;
    cl_mem root = NULL;
    size_t bytes = 0;
    size_t origin = 0;
    ASK_BUFFER(CL_MEM_TYPE, cl_mem_object_type, &type);
    ASK_BUFFER(CL_MEM_CONTEXT, cl_context, &context);
    ASK_BUFFER(CL_MEM_FLAGS, cl_mem_flags, &flags);
    ASK_BUFFER(CL_MEM_SIZE, size_t, &bytes);
    ASK_BUFFER(CL_MEM_OFFSET, size_t, &origin);
    ASK_BUFFER(CL_MEM_ASSOCIATED_MEMOBJECT, cl_mem, &root);
    if (type != CL_MEM_OBJECT_BUFFER) {
        return TF_REFUSE("%s is an image or a pipe, not a buffer", name);
    }
    *extent = (tf_extent){root ? root : memory->base, origin, bytes, 0, flags & CL_MEM_READ_ONLY,
                          flags & CL_MEM_WRITE_ONLY};
    return context == tf_opencl_of(runtime)->context
               ? TUNEFFT_OK
               : TF_REFUSE("%s belongs to another context than the plan", name);
}

/* After a command that has waited for the queue's list. */
static tunefft_status advance(tf_queue *queue, cl_event done)
{
    TF_RELEASE(clReleaseEvent, queue->last);
    queue->last = done;
    queue->wait_count = queue->is_unordered;
    queue->wait_list = &queue->last;
    return TUNEFFT_OK;
}

/* The last three arguments of such a command. */
#define ORDER(queue, done)                                                                         \
    (queue)->wait_count, (queue)->wait_count ? (queue)->wait_list : NULL,                          \
        (queue)->keeps_event ? (done) : NULL

static tunefft_status launch_as_it_is(tf_queue *queue, cl_kernel kernel, size_t groups,
                                      size_t work_items, const tf_argument *arguments, int count)
{
    const tf_pointer_calls *pointers = &tf_opencl_of(queue->runtime)->pointers;
    for (cl_uint i = 0; i < (cl_uint)count; i++) {
        const size_t bytes = arguments[i].bytes;
        const tf_memory *memory = bytes ? NULL : arguments[i].value; /* It starts with a cl_mem. */
        TF_TRY(memory && memory->kind != TF_HANDLE
                   ? tf_opencl_status(pointers->set[memory->kind](kernel, i, memory->base),
                                      "passing a pointer to a kernel")
                   : TF_CL(clSetKernelArg, kernel, i, bytes ? bytes : sizeof(cl_mem),
                           arguments[i].value));
    }
    const size_t size = groups * work_items;
    cl_event done = NULL;
    TF_TRY(TF_CL(clEnqueueNDRangeKernel, queue->handle, kernel, 1, NULL, &size, &work_items,
                 ORDER(queue, &done)));
    return advance(queue, done);
}

/* On NVIDIA's driver an argument that has once been a pointer can never be a buffer again. */
static tunefft_status launch(tf_queue *queue, void *kernel, size_t groups, size_t work_items,
                             const tf_argument *arguments, int count)
{
    tunefft_status status = launch_as_it_is(queue, kernel, groups, work_items, arguments, count);
    if (status == TUNEFFT_OK || tf_last_failure.opencl_error != CL_INVALID_KERNEL_ARGS) {
        return status;
    }
    char name[64];
    cl_program program = NULL;
    cl_int error = CL_SUCCESS;
    TF_TRY(TF_CL(clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL));
    TF_TRY(TF_CL(clGetKernelInfo, kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, NULL));
    cl_kernel fresh = clCreateKernel(program, name, &error);
    TF_TRY(tf_opencl_status(error, "clCreateKernel"));
    status = launch_as_it_is(queue, fresh, groups, work_items, arguments, count);
    clReleaseKernel(fresh);
    return status;
}

static tunefft_status fill(tf_queue *queue, const tf_memory *memory, size_t offset, size_t bytes,
                           uint32_t word)
{
    cl_event done = NULL;
    const tf_pointer_calls *pointers = &tf_opencl_of(queue->runtime)->pointers;
    TF_TRY(memory->kind == TF_HANDLE
               ? TF_CL(clEnqueueFillBuffer, queue->handle, memory->base, &word, sizeof word, offset,
                       bytes, ORDER(queue, &done))
               : tf_opencl_status(
                     pointers->fill[memory->kind](queue->handle, (char *)memory->base + offset,
                                                  &word, sizeof word, bytes, ORDER(queue, &done)),
                     "filling the memory of a pointer"));
    return advance(queue, done);
}

static cl_int finish_all(const tf_runtime *runtime, cl_command_queue handle)
{
    const cl_int marked = runtime->quirks.forgets_flushed
                              ? clEnqueueMarkerWithWaitList(handle, 0, NULL, NULL)
                              : CL_SUCCESS;
    const cl_int finished = clFinish(handle);
    return marked == CL_SUCCESS ? finished : marked;
}

/* Only the library's own queues copy, and those keep their order. */
static tunefft_status copy(tf_queue *queue, const tf_memory *memory, size_t offset, size_t bytes,
                           void *host, bool to_host)
{
    cl_event done = NULL;
    cl_event *kept = queue->keeps_copy_event ? &done : NULL;
    TF_TRY(to_host ? TF_CL(clEnqueueReadBuffer, queue->handle, memory->base, CL_FALSE, offset,
                           bytes, host, 0, NULL, kept)
                   : TF_CL(clEnqueueWriteBuffer, queue->handle, memory->base, CL_FALSE, offset,
                           bytes, host, 0, NULL, kept));
    return kept ? advance(queue, done) : TUNEFFT_OK;
}

static tunefft_status follow(tf_queue *queue, void *other, bool blocks)
{
    cl_context context = NULL;
    TF_TRY(tf_query_status(
        clGetCommandQueueInfo(other, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL),
        "clGetCommandQueueInfo", "queue", "command queue"));
    if (context != tf_opencl_of(queue->runtime)->context) {
        return TF_REFUSE("queue belongs to another context");
    }
    if (blocks) {
        return tf_opencl_status(finish_all(queue->runtime, other), "clFinish");
    }
    cl_event marker = NULL;
    cl_event done = NULL;
    TF_TRY(TF_CL(clEnqueueMarkerWithWaitList, other, 0, NULL, &marker));
    tunefft_status status = TF_CL(clFlush, other);
    if (status == TUNEFFT_OK) {
        status = TF_CL(clEnqueueBarrierWithWaitList, queue->handle, 1, &marker, &done);
    }
    clReleaseEvent(marker);
    return status == TUNEFFT_OK ? advance(queue, done) : status;
}

static tunefft_status flush(tf_queue *queue, bool *is_done)
{
    cl_int state = CL_COMPLETE;
    TF_TRY(TF_CL(clFlush, queue->handle));
    if (is_done && queue->last) {
        TF_TRY(TF_CL(clGetEventInfo, queue->last, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state,
                     &state, NULL));
    }
    if (is_done) {
        *is_done = state <= CL_COMPLETE;
    }
    return state < CL_COMPLETE ? tf_opencl_failure(state, "a kernel") : TUNEFFT_OK;
}

/* Fails also if the last launch has, which clFinish() need not report. */
static tunefft_status finish(tf_queue *queue)
{
    const cl_int finished = finish_all(queue->runtime, queue->handle);
    const cl_int outcome = queue->last ? clWaitForEvents(1, &(cl_event){queue->last}) : CL_SUCCESS;
    TF_RELEASE(clReleaseEvent, queue->last);
    TF_TRY(tf_opencl_status(finished, "clFinish"));
    return tf_opencl_status(outcome, "a kernel");
}

tunefft_status tf_opencl_hand_over(tf_queue *queue, tunefft_status status, cl_event *event)
{
    /* An empty batch has enqueued nothing, but keeps its place in the caller's order. */
    if (status == TUNEFFT_OK && queue->wait_list != &queue->last && (event || queue->wait_count)) {
        cl_event done = NULL;
        status = TF_CL(clEnqueueMarkerWithWaitList, queue->handle, ORDER(queue, &done));
        queue->last = done;
    }
    if (!event || status != TUNEFFT_OK) {
        TF_RELEASE(clReleaseEvent, queue->last);
    }
    if (event) {
        *event = queue->last;
    }
    return status;
}

const tf_launcher tf_opencl_launcher = {tf_opencl_close,
                                        tf_opencl_load,
                                        unload,
                                        tf_opencl_has,
                                        allocate,
                                        release,
                                        pin,
                                        unpin,
                                        wrap,
                                        publish,
                                        tf_opencl_lend,
                                        tf_opencl_forget,
                                        open_queue,
                                        close_queue,
                                        name_queue,
                                        hold_queue,
                                        check_queue,
                                        locate,
                                        launch,
                                        fill,
                                        copy,
                                        flush,
                                        finish,
                                        follow};

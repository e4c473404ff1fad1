/* The native launcher's table, and those of its functions that only call the driver. All of its
 * memory is pointers, and its queues are streams. */
#include "runtime/native/native.h"

#define CALL(runtime, ...) TF_NATIVE((const tf_native *)(runtime)->state, __VA_ARGS__)
#define ENQUEUE(runtime, ...) TF_NATIVE_ENQUEUE((const tf_native *)(runtime)->state, __VA_ARGS__)
#define CALL_QUIETLY(runtime, ...)                                                                 \
    TF_NATIVE_QUIETLY((const tf_native *)(runtime)->state, __VA_ARGS__)

/* It waits for nothing in the caller's default stream. */
static tunefft_status open_queue(const tf_runtime *runtime, tf_queue *queue)
{
    enum { NON_BLOCKING = 1 };
    *queue = (tf_queue){runtime};
    return CALL(runtime, create_stream, &queue->handle, NON_BLOCKING);
}

static void close_queue(tf_queue *queue)
{
    if (queue->handle) {
        CALL_QUIETLY(queue->runtime, destroy_stream, queue->handle);
        queue->handle = NULL;
    }
}

static uint64_t name_queue(const tf_queue *queue)
{
    const tf_native *state = queue->runtime->state;
    int is_capturing = 0;
    uint64_t number = 0;
    const bool is_known =
        state->call.get_stream_number &&
        TF_NATIVE_ENQUEUE(state, is_capturing, queue->handle, &is_capturing) == TUNEFFT_OK &&
        !is_capturing &&
        TF_NATIVE_ENQUEUE(state, get_stream_number, queue->handle, &number) == TUNEFFT_OK;
    return is_known ? number + 1 : 0;
}

static tunefft_status finish(tf_queue *queue)
{
    return CALL(queue->runtime, finish_stream, queue->handle);
}

static tunefft_status flush(tf_queue *queue, bool *is_done)
{
    const tf_native *state = queue->runtime->state;
    if (!is_done) {
        return TUNEFFT_OK;
    }
    const int error = tf_native_enter(state, true) ? TF_NATIVE_NO_CONTEXT
                                                   : state->call.query_stream(queue->handle);
    *is_done = error == 0;
    return tf_native_leave(state, error == TF_NATIVE_NOT_READY ? 0 : error, "a kernel");
}

static tunefft_status copy(tf_queue *queue, const tf_memory *memory, size_t offset, size_t bytes,
                           void *host, bool to_host)
{
    char *start = (char *)memory->base + offset;
    return to_host ? CALL(queue->runtime, download, host, start, bytes, queue->handle)
                   : CALL(queue->runtime, upload, start, host, bytes, queue->handle);
}

static tunefft_status fill(tf_queue *queue, const tf_memory *memory, size_t offset, size_t bytes,
                           uint32_t word)
{
    return ENQUEUE(queue->runtime, fill, (char *)memory->base + offset, word, bytes / sizeof word,
                   queue->handle);
}

static tunefft_status launch(tf_queue *queue, void *kernel, size_t groups, size_t work_items,
                             const tf_argument *arguments, int count)
{
    const tf_native_kernel *loaded = kernel;
    void *values[TF_MAX_CHAIN * TF_PARAMETER_COUNT];
    for (int i = 0; i < count; i++) {
        values[i] = (void *)arguments[i].value; /* A tf_memory starts with its pointer. */
    }
    if (loaded->cluster > 1 || loaded->starts_early) {
        enum { CLUSTER_SIZE = 4, EARLY_START = 6 };
        const tf_launch_attribute attributes[] = {{EARLY_START, {loaded->starts_early}},
                                                  {CLUSTER_SIZE, {loaded->cluster, 1, 1}}};
        const tf_launch_settings settings = {{(unsigned)groups, 1, 1},
                                             {(unsigned)work_items, 1, 1},
                                             loaded->dynamic_bytes,
                                             queue->handle,
                                             attributes,
                                             loaded->cluster > 1 ? 2 : 1};
        return ENQUEUE(queue->runtime, launch_with, &settings, loaded->function, values, NULL);
    }
    return ENQUEUE(queue->runtime, launch, loaded->function, (unsigned)groups, 1, 1,
                   (unsigned)work_items, 1, 1, loaded->dynamic_bytes, queue->handle, values, NULL);
}

/* Both drivers first wait for the device. A plan's tables go before its kernels, so those have
 * finished too when they are unloaded. */
static void release(const tf_runtime *runtime, tf_memory *memory)
{
    if (memory->base) {
        CALL_QUIETLY(runtime, release, memory->base);
    }
    *memory = (tf_memory){0};
}

static tunefft_status allocate(const tf_runtime *runtime, size_t bytes, const void *contents,
                               tf_memory *memory)
{
    void *base = NULL;
    *memory = (tf_memory){0};
    TF_TRY(CALL(runtime, allocate, &base, bytes));
    *memory = (tf_memory){base, 0, TF_POINTER, bytes};
    tf_queue queue = {0};
    tunefft_status status = contents ? open_queue(runtime, &queue) : TUNEFFT_OK;
    if (contents && status == TUNEFFT_OK) {
        status = tf_settle(&queue, copy(&queue, memory, 0, bytes, (void *)contents, false));
        close_queue(&queue);
    }
    if (status != TUNEFFT_OK) {
        release(runtime, memory);
    }
    return status;
}

static tunefft_status pin(const tf_runtime *runtime, size_t bytes, tf_pinned *pinned)
{
    void *data = NULL;
    TF_TRY(CALL(runtime, pin, &data, bytes, 0));
    *pinned = (tf_pinned){data, bytes};
    return TUNEFFT_OK;
}

static void unpin(const tf_runtime *runtime, tf_pinned *pinned)
{
    if (pinned->data) {
        CALL_QUIETLY(runtime, unpin, pinned->data);
    }
    *pinned = (tf_pinned){0};
}

/* The driver keeps the order of the stream. In a graph, the two calls become nodes. */
static tunefft_status lend(tf_queue *queue, size_t bytes, tf_borrower borrower, const void *job)
{
    const tf_native *state = queue->runtime->state;
    tf_memory scratch = {NULL, 0, TF_POINTER, bytes};
    if (!state->pool) {
        return TF_FAIL(TUNEFFT_ERROR_UNSUPPORTED,
                       "scratch is NULL, but the device has no pools of memory to take it from");
    }
    TF_TRY(TF_NATIVE_ENQUEUE(state, borrow, &scratch.base, bytes, state->pool, queue->handle));
    const tunefft_status status = borrower(queue, scratch, job);
    if (status != TUNEFFT_OK) {
        TF_NATIVE_QUIETLY(state, give_back, scratch.base, queue->handle);
        return status;
    }
    return TF_NATIVE_ENQUEUE(state, give_back, scratch.base, queue->handle);
}

static void forget(const tf_runtime *runtime, size_t bytes)
{
    const tf_native *state = runtime->state;
    (void)bytes;
    if (state->pool) {
        TF_NATIVE_QUIETLY(state, trim_pool, state->pool, 0);
    }
}

static tunefft_status check_queue(tf_queue *queue)
{
    const tf_native *state = queue->runtime->state;
    void *context = state->context;
    if (state->call.get_stream_context) {
        TF_TRY(TF_NATIVE_ENQUEUE(state, get_stream_context, queue->handle, &context));
    }
    return context == state->context
               ? TUNEFFT_OK
               : TF_REFUSE("stream belongs to another context or device than the plan");
}

/* An event may be destroyed while a stream still waits for it. */
static tunefft_status follow(tf_queue *queue, void *other, bool blocks)
{
    enum { WITHOUT_TIMING = 2 };
    int is_capturing = 0;
    void *event = NULL;
    TF_TRY(check_queue(&(tf_queue){queue->runtime, other}));
    TF_TRY(ENQUEUE(queue->runtime, is_capturing, other, &is_capturing));
    if (is_capturing) {
        return TF_REFUSE("stream is capturing a graph, so nothing outside that can wait for it");
    }
    if (blocks) {
        return CALL(queue->runtime, finish_stream, other);
    }
    TF_TRY(CALL(queue->runtime, create_event, &event, WITHOUT_TIMING));
    tunefft_status status = CALL(queue->runtime, record_event, event, other);
    if (status == TUNEFFT_OK) {
        status = CALL(queue->runtime, await_event, queue->handle, event, 0);
    }
    CALL_QUIETLY(queue->runtime, destroy_event, event);
    return status;
}

static tunefft_status locate(const tf_queue *queue, tf_memory *memory, const char *name,
                             tf_extent *extent)
{
    enum { DEVICE_POINTER = 3, RANGE_START = 11, RANGE_BYTES = 12 };
    const tf_native *state = queue->runtime->state;
    void *reachable_as = NULL;
    uintptr_t start = 0;
    size_t bytes = 0;
    if (state->call.describe_pointer) {
        int attributes[] = {DEVICE_POINTER, RANGE_START, RANGE_BYTES};
        void *answers[] = {&reachable_as, &start, &bytes};
        TF_TRY(TF_NATIVE_ENQUEUE(state, describe_pointer, 3, attributes, answers, memory->base));
    } else {
        TF_NATIVE_QUIETLY(state, get_range, &start, &bytes, memory->base);
        reachable_as = memory->base;
    }
    if (bytes > 0) {
        *extent = tf_extent_in(memory->base, start, bytes);
        return reachable_as == memory->base
                   ? TUNEFFT_OK
                   : TF_REFUSE("%s is memory that the plan's device cannot reach", name);
    }
    /* What a graph allocates does not exist until the graph runs. */
    int is_capturing = 0;
    TF_TRY(TF_NATIVE_ENQUEUE(state, is_capturing, queue->handle, &is_capturing));
    *extent = tf_extent_in(memory->base, 0, SIZE_MAX);
    return state->reaches_host || is_capturing
               ? TUNEFFT_OK
               : TF_REFUSE("%s is not memory that %s knows, so the device cannot reach it. For "
                           "arrays on the host there is tunefft_transform()",
                           name, state->driver->name);
}

const tf_launcher tf_native_launcher = {tf_native_close,
                                        tf_native_load,
                                        tf_native_unload,
                                        tf_native_has,
                                        allocate,
                                        release,
                                        pin,
                                        unpin,
                                        NULL,
                                        NULL,
                                        lend,
                                        forget,
                                        open_queue,
                                        close_queue,
                                        name_queue,
                                        NULL,
                                        check_queue,
                                        locate,
                                        launch,
                                        fill,
                                        copy,
                                        flush,
                                        finish,
                                        follow};

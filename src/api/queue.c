/* The public functions of tunefft_queue.h, which check their arguments and call the launcher. */
#include "tunefft_queue.h"

#include "api/handles.h"
#include "runtime/counters.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MAX_ARGUMENTS = 32 };
_Static_assert(MAX_ARGUMENTS <= TF_MAX_CHAIN * TF_PARAMETER_COUNT, "a launcher has no more room");

struct tunefft_kernel {
    const tf_runtime *runtime;
    void *loaded;
};

/* Holds one of the three, or none if making that has failed. */
typedef struct possession {
    struct possession *next;
    tf_memory memory;
    tf_pinned pinned;
    tunefft_kernel kernel;
} possession;

struct tunefft_queue {
    tunefft_context *context;
    const tf_launcher *launcher;
    tf_queue order;
    possession *possessions;
};

static tunefft_status enter(const tunefft_queue *queue)
{
    TF_REQUIRE(queue);
    return tf_enter_driver(&queue->context->runtime);
}

tunefft_status tunefft_queue_create(tunefft_context *context, tunefft_queue **queue, void **handle)
{
    TF_REQUIRE(queue);
    *queue = NULL;
    TF_REQUIRE(context);
    TF_TRY(tf_enter_driver(&context->runtime));
    tunefft_queue *made = calloc(1, sizeof *made);
    if (!made) {
        return TF_OUT_OF_MEMORY();
    }
    *made = (tunefft_queue){context, context->runtime.launcher};
    const tunefft_status status = made->launcher->open_queue(&context->runtime, &made->order);
    if (status != TUNEFFT_OK) {
        free(made);
        return status;
    }
    made->order.keeps_copy_event = true;
    atomic_fetch_add(&context->references, 1);
    *queue = made;
    if (handle) {
        *handle = made->order.handle;
    }
    return TUNEFFT_OK;
}

tunefft_status tunefft_queue_destroy(tunefft_queue *queue)
{
    if (!queue || tf_is_forked()) {
        return TUNEFFT_OK;
    }
    const tf_runtime *runtime = queue->order.runtime;
    const tunefft_status status = queue->launcher->finish(&queue->order);
    while (queue->possessions) {
        possession *first = queue->possessions;
        queue->possessions = first->next;
        queue->launcher->release(runtime, &first->memory);
        queue->launcher->unpin(runtime, &first->pinned);
        queue->launcher->unload(runtime, &first->kernel.loaded);
        free(first);
    }
    tf_close_queue(&queue->order);
    tf_context_release(queue->context);
    free(queue);
    return status;
}

/* The new one is the first in the queue's list. */
static tunefft_status add_possession(tunefft_queue *queue)
{
    TF_TRY(enter(queue));
    possession *added = calloc(1, sizeof *added);
    if (!added) {
        return TF_OUT_OF_MEMORY();
    }
    added->next = queue->possessions;
    queue->possessions = added;
    return TUNEFFT_OK;
}

tunefft_status tunefft_queue_allocate(tunefft_queue *queue, uint64_t bytes, const void *contents,
                                      tunefft_place *place)
{
    TF_REQUIRE(place);
    *place = (tunefft_place){0};
    TF_TRY(add_possession(queue));
    const tf_runtime *runtime = queue->order.runtime;
    tf_memory *memory = &queue->possessions->memory;
    TF_TRY(bytes > 0 ? queue->launcher->allocate(runtime, bytes, contents, memory) : TUNEFFT_OK);
    *place = (tunefft_place){memory->base, runtime->interface != NULL};
    return TUNEFFT_OK;
}

tunefft_status tunefft_queue_pin(tunefft_queue *queue, uint64_t bytes, void **memory)
{
    TF_REQUIRE(memory);
    *memory = NULL;
    TF_TRY(add_possession(queue));
    tf_pinned *pinned = &queue->possessions->pinned;
    TF_TRY(queue->launcher->pin(queue->order.runtime, bytes > 0 ? bytes : 1, pinned));
    *memory = pinned->data;
    return TUNEFFT_OK;
}

tunefft_status tunefft_queue_load(tunefft_queue *queue, const char *source, const char *name,
                                  tunefft_kernel **kernel)
{
    TF_REQUIRE(kernel);
    *kernel = NULL;
    TF_REQUIRE(source);
    TF_REQUIRE(name);
    TF_TRY(add_possession(queue));
    tf_text text = {0};
    tf_program program = {NULL, name};
    tf_text_add(&text, "%s\n/* Edition %" PRIx64 " */\n", source, tf_edition_of(source));
    TF_TRY(tf_text_finish(&text, &program.source));
    tunefft_kernel *made = &queue->possessions->kernel;
    made->runtime = queue->order.runtime;
    const tunefft_status status = queue->launcher->load(made->runtime, &program, &made->loaded);
    free(program.source);
    *kernel = status == TUNEFFT_OK ? made : NULL;
    return status;
}

static tf_memory memory_at(const tunefft_queue *queue, const tunefft_place *place)
{
    const bool is_pointer = place->base && (place->is_pointer || queue->order.runtime->interface);
    return (tf_memory){place->base, place->offset, is_pointer ? TF_POINTER : TF_HANDLE};
}

/* Asking the driver also settles which kind of pointer it is. */
static tunefft_status locate(const tunefft_queue *queue, const tunefft_place *place,
                             tf_memory *memory, uint64_t *bytes)
{
    tf_extent extent;
    TF_REQUIRE(place);
    TF_REQUIRE(place->base);
    *memory = memory_at(queue, place);
    TF_TRY(queue->launcher->locate(&queue->order, memory, "the array", &extent));
    *bytes = extent.bytes;
    return TUNEFFT_OK;
}

tunefft_status tunefft_queue_measure(tunefft_queue *queue, const tunefft_place *place,
                                     uint64_t *bytes)
{
    tf_memory memory;
    TF_TRY(enter(queue));
    TF_REQUIRE(bytes);
    return locate(queue, place, &memory, bytes);
}

tunefft_status tunefft_queue_transform(tunefft_queue *queue, const tunefft_plan *plan,
                                       tunefft_direction direction, uint64_t batch,
                                       const tunefft_place *input, const tunefft_place *output,
                                       void *load_data, void *store_data)
{
    TF_REQUIRE(queue);
    TF_REQUIRE(plan);
    TF_REQUIRE(input);
    TF_REQUIRE(output);
    if (plan->context != queue->context) {
        return TF_REFUSE("plan is of another context than the queue");
    }
    TF_TRY(tf_begin_enqueue(plan, queue->order.runtime->interface, false, &queue->order));
    tf_call call = {
        .sides = {{memory_at(queue, input)}, {memory_at(queue, output)}},
        .callback_data = {memory_at(queue, &(tunefft_place){load_data, input->is_pointer}),
                          memory_at(queue, &(tunefft_place){store_data, output->is_pointer})},
        .batch = batch};
    return tf_enqueue(plan, direction, &call, &queue->order);
}

tunefft_status tunefft_queue_launch(tunefft_queue *queue, tunefft_kernel *kernel, uint64_t groups,
                                    uint32_t work_items, const tunefft_place *places,
                                    uint32_t place_count, const uint64_t *numbers,
                                    uint32_t number_count)
{
    TF_TRY(enter(queue));
    if (!kernel || kernel->runtime != queue->order.runtime) {
        return TF_REFUSE("kernel is not one of the queue's context");
    }
    if (groups == 0 || groups > INT32_MAX || work_items == 0) {
        return TF_REFUSE("groups must be from 1 to 2^31 - 1, and work_items at least 1");
    }
    if ((uint64_t)place_count + number_count > MAX_ARGUMENTS || (place_count > 0 && !places) ||
        (number_count > 0 && !numbers)) {
        return TF_REFUSE("places or numbers is NULL, or they are more than %d", MAX_ARGUMENTS);
    }
    tf_memory memories[MAX_ARGUMENTS];
    tf_argument arguments[MAX_ARGUMENTS];
    for (uint32_t i = 0; i < place_count; i++) {
        TF_TRY(locate(queue, &places[i], &memories[i], &(uint64_t){0}));
        arguments[i] = (tf_argument){&memories[i]};
    }
    for (uint32_t i = 0; i < number_count; i++) {
        arguments[place_count + i] = (tf_argument){&numbers[i], sizeof *numbers};
    }
    return queue->launcher->launch(&queue->order, kernel->loaded, groups, work_items, arguments,
                                   (int)(place_count + number_count));
}

tunefft_status tunefft_queue_copy(tunefft_queue *queue, const tunefft_place *place, void *host,
                                  uint64_t bytes, int to_host)
{
    tf_memory memory;
    uint64_t room = 0;
    TF_TRY(enter(queue));
    if (bytes == 0) {
        return TUNEFFT_OK;
    }
    TF_REQUIRE(host);
    TF_TRY(locate(queue, place, &memory, &room));
    if (place->is_pointer && !queue->order.runtime->interface) {
        return TF_FAIL(TUNEFFT_ERROR_UNSUPPORTED, "place is a pointer, but OpenCL copies buffers");
    }
    if (bytes > room || place->offset > room - bytes) {
        return TF_REFUSE("place has %" PRIu64 " bytes, too few for %" PRIu64
                         " after an offset of %" PRIu64,
                         room, bytes, place->offset);
    }
    return queue->launcher->copy(&queue->order, &memory, place->offset, bytes, host, to_host);
}

tunefft_status tunefft_queue_follow(tunefft_queue *queue, void *handle, int blocks)
{
    TF_TRY(enter(queue));
    return queue->launcher->follow(&queue->order, handle, blocks);
}

tunefft_status tunefft_queue_flush(tunefft_queue *queue, int *is_done)
{
    bool has_ended = false;
    TF_TRY(enter(queue));
    TF_TRY(queue->launcher->flush(&queue->order, is_done ? &has_ended : NULL));
    if (is_done) {
        *is_done = has_ended;
    }
    return TUNEFFT_OK;
}

tunefft_status tunefft_queue_wait(tunefft_queue *queue)
{
    TF_TRY(enter(queue));
    return queue->launcher->finish(&queue->order);
}

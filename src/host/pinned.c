/* Keeps the list of the user's blocks. */
#include "host/pinned.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct tf_block {
    tf_pinned pinned;
    struct tf_block *next;
} tf_block;

void tf_allocator_open(const tf_runtime *runtime, tf_allocator *allocator)
{
    *allocator = (tf_allocator){.runtime = runtime};
    tf_mutex_create(&allocator->lock);
}

void tf_allocator_close(tf_allocator *allocator)
{
    while (allocator->blocks) {
        tf_allocator_give_back(allocator, allocator->blocks->pinned.data);
    }
    tf_mutex_destroy(&allocator->lock);
}

tunefft_status tf_allocator_take(tf_allocator *allocator, uint64_t bytes, void **memory)
{
    const uint64_t limit = allocator->runtime->facts.max_buffer_bytes;
    if (bytes == 0 || bytes > limit) {
        return TF_FAIL(bytes ? TUNEFFT_ERROR_MEMORY : TUNEFFT_ERROR_ARGUMENT,
                       "bytes is %" PRIu64 ", but the driver pins 1 to %" PRIu64 " in one block",
                       bytes, limit);
    }
    tf_block *block = malloc(sizeof *block);
    const tunefft_status status =
        block ? allocator->runtime->launcher->pin(allocator->runtime, bytes, &block->pinned)
              : TF_OUT_OF_MEMORY();
    if (status != TUNEFFT_OK) {
        free(block);
        return status;
    }
    *memory = block->pinned.data;
    tf_lock(&allocator->lock);
    block->next = allocator->blocks;
    allocator->blocks = block;
    tf_unlock(&allocator->lock);
    return TUNEFFT_OK;
}

tunefft_status tf_allocator_give_back(tf_allocator *allocator, const void *memory)
{
    tf_lock(&allocator->lock);
    tf_block **link = &allocator->blocks;
    while (*link && (*link)->pinned.data != memory) {
        link = &(*link)->next;
    }
    tf_block *block = *link;
    if (block) {
        *link = block->next;
    }
    tf_unlock(&allocator->lock);
    if (!block) {
        return TF_REFUSE(
            "memory is not from tunefft_host_alloc() on this context, or is freed already");
    }
    allocator->runtime->launcher->unpin(allocator->runtime, &block->pinned);
    free(block);
    return TUNEFFT_OK;
}

bool tf_allocator_holds(tf_allocator *allocator, const void *start, size_t bytes)
{
    bool holds = false;
    tf_lock(&allocator->lock);
    for (const tf_block *block = allocator->blocks; block && !holds; block = block->next) {
        const uintptr_t offset = (uintptr_t)start - (uintptr_t)block->pinned.data;
        holds = offset <= block->pinned.bytes && bytes <= block->pinned.bytes - offset;
    }
    tf_unlock(&allocator->lock);
    return holds;
}

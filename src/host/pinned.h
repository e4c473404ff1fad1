/* The blocks of pinned memory that the user has allocated. */
#ifndef TF_HOST_PINNED_H
#define TF_HOST_PINNED_H

#include "base/os.h"
#include "runtime/runtime.h"

typedef struct tf_allocator {
    const tf_runtime *runtime;
    tf_mutex lock;
    struct tf_block *blocks;
} tf_allocator;

void tf_allocator_open(const tf_runtime *runtime, tf_allocator *allocator);
void tf_allocator_close(tf_allocator *allocator);

tunefft_status tf_allocator_take(tf_allocator *allocator, uint64_t bytes, void **memory);
tunefft_status tf_allocator_give_back(tf_allocator *allocator, const void *memory);

/* Whether these bytes lie inside one block. */
bool tf_allocator_holds(tf_allocator *allocator, const void *start, size_t bytes);

#endif

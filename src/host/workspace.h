/* The queues and buffers with which one thread does host transforms. Each slice takes a channel, on
 * which it goes up, is transformed and comes down in order. Different channels overlap. */
#ifndef TF_HOST_WORKSPACE_H
#define TF_HOST_WORKSPACE_H

#include "host/cache.h"
#include "host/pinned.h"

/* One each for going up and coming down, one for the transform, and one for the host to fill. */
enum { TF_CHANNEL_COUNT = 4 };

/* The arrays go by tf_end. */
typedef struct tf_channel {
    tf_queue queue;
    tf_memory buffers[2];
    tf_pinned staging[2];
} tf_channel;

typedef struct tf_workspace {
    tf_cached cached;
    const tf_runtime *runtime;
    tf_channel channels[TF_CHANNEL_COUNT];
} tf_workspace;

/* From the cache, or a new one. Hand it to tf_cache_give_back(). */
tunefft_status tf_workspace_take(const tf_runtime *runtime, tf_cache *cache,
                                 tf_workspace **workspace);

/* Gives a channel its queue, and buffers of at least these sizes. */
tunefft_status tf_workspace_equip(tf_workspace *workspace, int index, const size_t *buffer_bytes,
                                  const size_t *staging_bytes);

#endif

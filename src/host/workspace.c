/* A workspace's parts are made when they are first needed, and only ever grow. */
#include "host/workspace.h"

#include "runtime/counters.h"

#include <stdlib.h>

static void destroy(tf_cached *cached)
{
    tf_workspace *workspace = (tf_workspace *)cached;
    const tf_runtime *runtime = workspace->runtime;
    for (tf_channel *channel = workspace->channels;
         channel < workspace->channels + TF_CHANNEL_COUNT; channel++) {
        for (int end = 0; end < 2; end++) {
            runtime->launcher->release(runtime, &channel->buffers[end]);
            runtime->launcher->unpin(runtime, &channel->staging[end]);
        }
        tf_close_queue(&channel->queue);
    }
    free(workspace);
}

tunefft_status tf_workspace_take(const tf_runtime *runtime, tf_cache *cache,
                                 tf_workspace **workspace)
{
    *workspace = (tf_workspace *)tf_cache_take_buffers(cache);
    if (!*workspace) {
        *workspace = malloc(sizeof **workspace);
        if (!*workspace) {
            return TF_OUT_OF_MEMORY();
        }
        **workspace = (tf_workspace){.cached.destroy = destroy, .runtime = runtime};
    }
    return TUNEFFT_OK;
}

static tunefft_status grow(const tf_runtime *runtime, tf_channel *channel, int end,
                           size_t buffer_bytes, size_t staging_bytes)
{
    if (channel->buffers[end].bytes < buffer_bytes) {
        runtime->launcher->release(runtime, &channel->buffers[end]);
        TF_TRY(runtime->launcher->allocate(runtime, buffer_bytes, NULL, &channel->buffers[end]));
    }
    if (channel->staging[end].bytes < staging_bytes) {
        runtime->launcher->unpin(runtime, &channel->staging[end]);
        TF_TRY(runtime->launcher->pin(runtime, staging_bytes, &channel->staging[end]));
    }
    return TUNEFFT_OK;
}

tunefft_status tf_workspace_equip(tf_workspace *workspace, int index, const size_t *buffer_bytes,
                                  const size_t *staging_bytes)
{
    tf_channel *channel = &workspace->channels[index];
    tunefft_status status =
        channel->queue.handle
            ? TUNEFFT_OK
            : workspace->runtime->launcher->open_queue(workspace->runtime, &channel->queue);
    for (int end = 0; status == TUNEFFT_OK && end < 2; end++) {
        workspace->cached.bytes -= channel->buffers[end].bytes + channel->staging[end].bytes;
        status = grow(workspace->runtime, channel, end, buffer_bytes[end], staging_bytes[end]);
        workspace->cached.bytes += channel->buffers[end].bytes + channel->staging[end].bytes;
    }
    return status;
}

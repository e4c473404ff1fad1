/* A station's parts are made when they are first needed, and only ever grow. */
#include "host/station.h"

#include "runtime/opencl.h"

#include <stdlib.h>

static void destroy(tf_cached *cached)
{
    tf_station *station = (tf_station *)cached;
    for (tf_track *track = station->tracks; track < station->tracks + TF_TRACK_COUNT; track++) {
        for (int end = 0; end < 2; end++) {
            tf_release_buffer(&track->buffers[end]);
            tf_pinned_destroy(&track->staging[end]);
        }
        tf_release_queue(&track->queue);
    }
    free(station);
}

tunefft_status tf_station_take(const tf_runtime *runtime, tf_cache *cache, tf_station **station)
{
    *station = (tf_station *)tf_cache_take_buffers(cache);
    if (!*station) {
        *station = malloc(sizeof **station);
        if (!*station) {
            return TF_OUT_OF_MEMORY();
        }
        **station = (tf_station){.cached.destroy = destroy, .runtime = runtime};
    }
    return TUNEFFT_OK;
}

static tunefft_status grow(const tf_runtime *runtime, tf_track *track, int end, size_t buffer_bytes,
                           size_t staging_bytes)
{
    if (track->buffer_bytes[end] < buffer_bytes) {
        tf_release_buffer(&track->buffers[end]);
        track->buffer_bytes[end] = 0;
        TF_TRY(tf_create_buffer(runtime->context, buffer_bytes, NULL, &track->buffers[end]));
        track->buffer_bytes[end] = buffer_bytes;
    }
    if (track->staging[end].bytes < staging_bytes) {
        tf_pinned_destroy(&track->staging[end]);
        TF_TRY(tf_pinned_create(runtime, staging_bytes, &track->staging[end]));
    }
    return TUNEFFT_OK;
}

tunefft_status tf_station_equip(tf_station *station, int index, const size_t *buffer_bytes,
                                const size_t *staging_bytes)
{
    tf_track *track = &station->tracks[index];
    tunefft_status status =
        track->queue ? TUNEFFT_OK : tf_runtime_create_queue(station->runtime, &track->queue);
    for (int end = 0; status == TUNEFFT_OK && end < 2; end++) {
        station->cached.bytes -= track->buffer_bytes[end] + track->staging[end].bytes;
        status = grow(station->runtime, track, end, buffer_bytes[end], staging_bytes[end]);
        station->cached.bytes += track->buffer_bytes[end] + track->staging[end].bytes;
    }
    return status;
}

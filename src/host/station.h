/* The queues and buffers with which one thread does host transforms. Each slice takes a track, on
 * which it goes up, is transformed and comes down in order. Different tracks overlap. */
#ifndef TF_HOST_STATION_H
#define TF_HOST_STATION_H

#include "host/cache.h"
#include "host/pinned.h"

/* One each for going up and coming down, one for the transform, and one for the host to fill. */
enum { TF_TRACK_COUNT = 4 };

/* The arrays go by tf_end. */
typedef struct tf_track {
    cl_command_queue queue;
    cl_mem buffers[2];
    size_t buffer_bytes[2];
    tf_pinned staging[2];
    cl_event transformed; /* Of the slice that is under way, if there is one. */
} tf_track;

typedef struct tf_station {
    tf_cached cached;
    const tf_runtime *runtime;
    tf_track tracks[TF_TRACK_COUNT];
} tf_station;

/* From the cache, or a new one. Hand it to tf_cache_give_back(). */
tunefft_status tf_station_take(const tf_runtime *runtime, tf_cache *cache, tf_station **station);

/* Gives a track its queue, and buffers of at least these sizes. */
tunefft_status tf_station_equip(tf_station *station, int index, const size_t *buffer_bytes,
                                const size_t *staging_bytes);

#endif

/* Keeps the counters of chains. */
#include "runtime/counters.h"

#include "runtime/runtime.h"

#include <stdlib.h>

enum { SET_WORDS = TF_SET_BYTES / sizeof(uint32_t), SETS = 2 * TF_COUNTED_QUEUES };

tunefft_status tf_counters_open(tf_runtime *runtime)
{
    if (!runtime->launcher || !runtime->facts.groups_may_wait) {
        return TUNEFFT_OK;
    }
    tf_counters *counters = runtime->counters = calloc(1, sizeof *counters);
    if (!counters) {
        return TF_OUT_OF_MEMORY();
    }
    tf_mutex_create(&counters->lock);
    void *zeros = calloc(SETS, TF_SET_BYTES);
    const tunefft_status status =
        zeros ? runtime->launcher->allocate(runtime, (size_t)SETS * TF_SET_BYTES, zeros,
                                            &counters->memory)
              : TF_OUT_OF_MEMORY();
    free(zeros);
    return status;
}

static void vacate(const tf_runtime *runtime, tf_counted_queue *entry)
{
    if (entry->name && runtime->launcher->hold_queue) {
        runtime->launcher->hold_queue(entry->handle, false);
    }
    entry->name = 0;
}

void tf_counters_close(tf_runtime *runtime)
{
    tf_counters *counters = runtime->counters;
    if (counters) {
        for (int i = 0; i < TF_COUNTED_QUEUES; i++) {
            vacate(runtime, &counters->queues[i]);
        }
        runtime->launcher->release(runtime, &counters->memory);
        tf_mutex_destroy(&counters->lock);
        free(counters);
    }
}

tf_counted_queue *tf_counters_find(tf_queue *queue)
{
    const tf_launcher *launcher = queue->runtime->launcher;
    tf_counters *counters = queue->runtime->counters;
    const uint64_t name = counters ? launcher->name_queue(queue) : 0;
    if (name == 0) {
        return NULL;
    }
    tf_counted_queue *own = NULL;
    tf_lock(&counters->lock);
    for (tf_counted_queue *entry = counters->queues; entry < counters->queues + TF_COUNTED_QUEUES;
         entry++) {
        own = entry->name == name || (!own && entry->name == 0) ? entry : own;
    }
    if (own && own->name == 0 && launcher->hold_queue &&
        !launcher->hold_queue(queue->handle, true)) {
        own = NULL;
    } else if (own) {
        own->name = name;
        own->handle = queue->handle;
    }
    tf_unlock(&counters->lock);
    return own;
}

void tf_counters_place(const tf_counters *counters, const tf_counted_queue *own,
                       tf_numbers *numbers)
{
    const tf_long first_set = 2 * (own - counters->queues);
    numbers->counter_offset = (first_set + own->next_set) * SET_WORDS;
    numbers->stale_counters[0] = (first_set + 1 - own->next_set) * SET_WORDS;
    numbers->stale_counters[1] = numbers->stale_counters[0] + own->stale_words;
}

void tf_close_queue(tf_queue *queue)
{
    if (!queue->handle) {
        return;
    }
    tf_counted_queue *own = tf_counters_find(queue);
    if (own) {
        tf_lock(&queue->runtime->counters->lock);
        vacate(queue->runtime, own);
        tf_unlock(&queue->runtime->counters->lock);
    }
    queue->runtime->launcher->close_queue(queue);
}

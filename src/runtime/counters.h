/* A chain's work-groups count in memory that must start as zeros, and a command that clears it
 * would take as long as a small transform. So each queue that keeps its order gets two sets of
 * counters. Launches take turns at them, and each clears what the one before has used. */
#ifndef TF_RUNTIME_COUNTERS_H
#define TF_RUNTIME_COUNTERS_H

#include "base/os.h"
#include "runtime/launcher.h"

enum { TF_COUNTED_QUEUES = 64, TF_SET_BYTES = 16 << 10 };

typedef struct tf_counted_queue {
    uint64_t name; /* The launcher's, or 0 while the place is free. */
    void *handle;
    uint32_t next_set;
    uint32_t stale_words; /* Of the other set. */
} tf_counted_queue;

typedef struct tf_counters {
    tf_mutex lock; /* Held from tf_counters_place() until the launch is enqueued. */
    tf_memory memory;
    tf_counted_queue queues[TF_COUNTED_QUEUES];
} tf_counters;

/* These two do nothing on a device whose work-groups cannot wait. */
tunefft_status tf_counters_open(tf_runtime *runtime);
void tf_counters_close(tf_runtime *runtime);

/* The queue's own entry, or NULL if it has no order or there is no room. */
tf_counted_queue *tf_counters_find(tf_queue *queue);

/* Says where the next launch counts, and what it clears. */
void tf_counters_place(const tf_counters *counters, const tf_counted_queue *own,
                       tf_numbers *numbers);

/* Closes a queue that has finished, and frees its entry. Use it for any that has run a plan. */
void tf_close_queue(tf_queue *queue);

#endif

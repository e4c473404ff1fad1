/* Keeps the plans and the buffers of host transforms. When there are too many, those that were used
 * longest ago go first. */
#ifndef TF_HOST_CACHE_H
#define TF_HOST_CACHE_H

#include "base/os.h"
#include "tunefft_host.h"

#include <stdbool.h>

/* The first member of whatever is kept. */
typedef struct tf_cached {
    void (*destroy)(struct tf_cached *self);
    bool is_plan; /* Plans are shared. Anything else has one user at a time. */
    uint64_t bytes;
    /* The cache's own. */
    int users;
    struct tf_cached *older;
} tf_cached;

typedef struct tf_cache {
    tf_mutex lock;
    uint64_t max_plans;
    uint64_t max_bytes;
    tunefft_host_cache_info info;
    tf_cached *newest;
} tf_cache;

void tf_cache_open(uint64_t max_plans, uint64_t max_bytes, tf_cache *cache);
void tf_cache_close(tf_cache *cache);

/* These two make the caller a user of what they return, or return NULL. */
typedef bool (*tf_plan_matcher)(const tf_cached *plan, const void *wanted);
tf_cached *tf_cache_find_plan(tf_cache *cache, tf_plan_matcher matches, const void *wanted);
tf_cached *tf_cache_take_buffers(tf_cache *cache);

/* Adds a new plan, and makes the caller its user. */
void tf_cache_add_plan(tf_cache *cache, tf_cached *plan);

/* Ends the use of a plan, or hands in buffers, which may be new. NULL is accepted. */
void tf_cache_give_back(tf_cache *cache, tf_cached *item);

tunefft_host_cache_info tf_cache_get_info(tf_cache *cache);

#endif

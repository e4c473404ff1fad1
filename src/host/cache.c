/* One list, newest first. Buffers leave it while they are in use; plans stay, but are not evicted.
 * Nor is the newest plan, however large, or a loop over it would plan every time. */
#include "host/cache.h"

enum { DEFAULT_MAX_PLANS = 64, DEFAULT_MAX_BYTES = 1 << 30 };

void tf_cache_open(uint64_t max_plans, uint64_t max_bytes, tf_cache *cache)
{
    *cache = (tf_cache){.max_plans = max_plans ? max_plans : DEFAULT_MAX_PLANS,
                        .max_bytes = max_bytes ? max_bytes : DEFAULT_MAX_BYTES};
    tf_mutex_create(&cache->lock);
}

static void destroy_all(tf_cached *item)
{
    while (item) {
        tf_cached *older = item->older;
        item->destroy(item);
        item = older;
    }
}

void tf_cache_close(tf_cache *cache)
{
    destroy_all(cache->newest);
    tf_mutex_destroy(&cache->lock);
}

static void push(tf_cache *cache, tf_cached *item)
{
    item->older = cache->newest;
    cache->newest = item;
    cache->info.plan_count += item->is_plan;
    cache->info.bytes += item->bytes;
}

static tf_cached *unlink_at(tf_cache *cache, tf_cached **link)
{
    tf_cached *item = *link;
    *link = item->older;
    cache->info.plan_count -= item->is_plan;
    cache->info.bytes -= item->bytes;
    return item;
}

tf_cached *tf_cache_find_plan(tf_cache *cache, tf_plan_matcher matches, const void *wanted)
{
    tf_lock(&cache->lock);
    tf_cached **link = &cache->newest;
    while (*link && !((*link)->is_plan && matches(*link, wanted))) {
        link = &(*link)->older;
    }
    tf_cached *plan = *link ? unlink_at(cache, link) : NULL;
    if (plan) {
        plan->users++;
        push(cache, plan);
    }
    ++*(plan ? &cache->info.hits : &cache->info.misses);
    tf_unlock(&cache->lock);
    return plan;
}

tf_cached *tf_cache_take_buffers(tf_cache *cache)
{
    tf_lock(&cache->lock);
    tf_cached **link = &cache->newest;
    while (*link && (*link)->is_plan) {
        link = &(*link)->older;
    }
    tf_cached *buffers = *link ? unlink_at(cache, link) : NULL;
    tf_unlock(&cache->lock);
    return buffers;
}

void tf_cache_add_plan(tf_cache *cache, tf_cached *plan)
{
    tf_lock(&cache->lock);
    plan->users = 1;
    push(cache, plan);
    tf_unlock(&cache->lock);
}

/* The link to the oldest item whose going would help, or NULL if none has to go or can. */
static tf_cached **find_victim(tf_cache *cache)
{
    const bool has_too_many_bytes = cache->info.bytes > cache->max_bytes;
    if (!has_too_many_bytes && cache->info.plan_count <= cache->max_plans) {
        return NULL;
    }
    tf_cached **victim = NULL;
    bool has_newer_plan = false;
    for (tf_cached **link = &cache->newest; *link; link = &(*link)->older) {
        const tf_cached *item = *link;
        if (item->is_plan ? has_newer_plan && item->users == 0 : has_too_many_bytes) {
            victim = link;
        }
        has_newer_plan = has_newer_plan || item->is_plan;
    }
    return victim;
}

void tf_cache_give_back(tf_cache *cache, tf_cached *item)
{
    if (!item) {
        return;
    }
    tf_cached *evicted = NULL;
    tf_lock(&cache->lock);
    if (item->is_plan) {
        item->users--;
    } else if (item->bytes <= cache->max_bytes) {
        push(cache, item);
    } else { /* It would push out everything else first, and then go too. */
        item->older = NULL;
        evicted = item;
    }
    for (tf_cached **link = find_victim(cache); link; link = find_victim(cache)) {
        tf_cached *victim = unlink_at(cache, link);
        victim->older = evicted;
        evicted = victim;
    }
    tf_unlock(&cache->lock);
    destroy_all(evicted);
}

tunefft_host_cache_info tf_cache_get_info(tf_cache *cache)
{
    tf_lock(&cache->lock);
    const tunefft_host_cache_info info = cache->info;
    tf_unlock(&cache->lock);
    return info;
}

/* Spreads work over threads. The rest of os.h is in src/os/. */
#include "base/os.h"

#include "base/numbers.h"

typedef struct worker {
    void (*work)(const void *job, tf_share share);
    const void *job;
    tf_share share;
    tf_thread thread;
    bool has_thread;
} worker;

static void do_share(void *argument)
{
    const worker *self = argument;
    self->work(self->job, self->share);
}

void tf_work_in_shares(void (*work)(const void *job, tf_share share), const void *job,
                       uint64_t most)
{
    const int count = most > 1 ? (int)tf_min(tf_min(most, TF_MAX_SHARES), tf_core_count()) : 1;
    worker workers[TF_MAX_SHARES];
    for (int i = 0; i < count; i++) {
        worker *next = &workers[i];
        *next = (worker){.work = work, .job = job, .share = {i, count}};
        next->has_thread = i > 0 && tf_start_thread(&next->thread, do_share, next);
    }
    for (int i = 0; i < count; i++) {
        if (workers[i].has_thread) {
            tf_join_thread(&workers[i].thread);
        } else {
            do_share(&workers[i]);
        }
    }
}

typedef struct worklist {
    tunefft_status (*work)(void *job, uint64_t index);
    void *job;
    tf_mutex lock;
    uint64_t next, end; /* The end moves to an item that fails. */
    tunefft_status status;
    tf_failure failure;
} worklist;

static void take_items(const void *job, tf_share share)
{
    (void)share;
    worklist *list = *(worklist *const *)job;
    tf_lock(&list->lock);
    while (list->next < list->end) {
        const uint64_t index = list->next++;
        tf_unlock(&list->lock);
        const tunefft_status status = list->work(list->job, index);
        tf_lock(&list->lock);
        if (status != TUNEFFT_OK && index < list->end) {
            list->end = index;
            list->status = status;
            list->failure = tf_last_failure;
        }
    }
    tf_unlock(&list->lock);
}

tunefft_status tf_try_each(tunefft_status (*work)(void *job, uint64_t index), void *job,
                           uint64_t count)
{
    worklist list = {work, job, .end = count};
    tf_mutex_create(&list.lock);
    tf_work_in_shares(take_items, &(worklist *){&list}, count);
    tf_mutex_destroy(&list.lock);
    if (list.status != TUNEFFT_OK) {
        tf_last_failure = list.failure;
    }
    return list.status;
}

/* The library's only calls into the operating system. */
#ifndef TF_BASE_OS_H
#define TF_BASE_OS_H

#include "base/status.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

/* The variable's value, or NULL if it is unset or empty. */
const char *tf_environment(const char *name);

/* Seconds on a clock that never goes back. */
double tf_seconds(void);

/* Not 0, and as good as never the same twice, in any process. */
uint64_t tf_unique_number(void);

/* A driver's threads do not survive fork(), so a child that calls the driver waits for ever. The
 * first of these says that a driver has started, and the second whether that was before a fork. */
void tf_watch_for_forks(void);
bool tf_is_forked(void);

/* Opens one version of a shared library for good: the one that the program has loaded, or else the
 * first that there is. The names end with NULL. Returns NULL if there is none. */
void *tf_open_library(const char *const *names);

/* Sets the function pointer at `function`, to NULL if there is none. `library` is NULL for those
 * that tunefft is linked with. */
bool tf_find_function(void *library, const char *name, void *function);

void tf_sleep(double seconds);

/* Creates the missing folders on the way to a file. Failure shows when the file is opened. */
void tf_create_folders_for(const char *path);

void tf_remove_file(const char *path);

/* What can be told of a file without opening it. All is zero if there is none. */
typedef struct tf_file_state {
    uint64_t stamp; /* Changes when the file is written or replaced. */
    uint64_t bytes;
    bool is_protected; /* Against writing. */
} tf_file_state;

tf_file_state tf_look_at_file(const char *path);

enum { TF_MAX_SHARES = 8 };

/* One of `count` equal parts of a job. */
typedef struct tf_share {
    int index;
    int count;
} tf_share;

/* Where a share of `total` items starts. With `step` 1, where the next one does. */
static inline uint64_t tf_share_start(tf_share share, uint64_t total, int step)
{
    return total * (uint64_t)(share.index + step) / (uint64_t)share.count;
}

/* Does a job in one share per core, but in no more than `most` or TF_MAX_SHARES, and waits for all.
 * The calling thread does the first share, and any that gets no thread. */
void tf_work_in_shares(void (*work)(const void *job, tf_share share), const void *job,
                       uint64_t most);

/* Does `count` separate items of a job on those threads. After a failure it starts no more, and
 * gives the calling thread the status and the message of the first item that failed. */
tunefft_status tf_try_each(tunefft_status (*work)(void *job, uint64_t index), void *job,
                           uint64_t count);

typedef pthread_mutex_t tf_mutex;

void tf_mutex_create(tf_mutex *mutex);
void tf_mutex_destroy(tf_mutex *mutex);
void tf_lock(tf_mutex *mutex);
void tf_unlock(tf_mutex *mutex);

#endif

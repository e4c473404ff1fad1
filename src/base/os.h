/* All that the libraries ask of the operating system, which src/os/SYSTEM/library.c answers. Paths
 * and the environment are in UTF-8 on every system. */
#ifndef TF_BASE_OS_H
#define TF_BASE_OS_H

#include "base/status.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#ifdef _WIN32
/* Each is a pointer to Windows too. Its header would take common words, such as `interface`. */
typedef void *tf_mutex;
typedef void *tf_once;
typedef void *tf_thread_handle;
#define TF_MUTEX_INIT NULL
#define TF_ONCE_INIT NULL
#else
#include <pthread.h>
typedef pthread_mutex_t tf_mutex;
typedef pthread_once_t tf_once;
typedef pthread_t tf_thread_handle;
#define TF_MUTEX_INIT PTHREAD_MUTEX_INITIALIZER
#define TF_ONCE_INIT PTHREAD_ONCE_INIT
#endif

/* The variable's value, or NULL if it is unset or empty. */
const char *tf_environment(const char *name);

/* Where the system wants a user's files of some kind. */
typedef struct tf_user_folder {
    const char *variable;   /* Names the folder, if it holds an absolute path. */
    const char *under_home; /* Otherwise it is this one under HOME. NULL if there is none. */
} tf_user_folder;

extern const tf_user_folder tf_data_folder;
extern const tf_user_folder tf_cache_folder;

bool tf_is_absolute(const char *path);

/* Seconds on a clock that never goes back and is the same in all processes. */
double tf_seconds(void);

/* Not 0, and as good as never the same twice, in any process. */
uint64_t tf_unique_number(void);

/* A driver's threads do not survive fork(), so a child that calls the driver waits for ever. The
 * first of these says that a driver has started, and the second whether that was before a fork. */
void tf_watch_for_forks(void);
bool tf_is_forked(void);

/* From now on fork() holds this lock, so that no child inherits it from a thread that it lacks. */
void tf_hold_across_forks(void (*lock)(void), void (*unlock)(void));

/* Opens one version of a shared library for good: the one that the program has loaded, or else the
 * first that there is. The names end with NULL. Returns NULL if there is none. */
void *tf_open_library(const char *const *names);

/* Sets the function pointer at `function`, to NULL if there is none. `library` is NULL for the
 * OpenCL loader that tunefft is linked with. */
bool tf_find_function(void *library, const char *name, void *function);

/* The symbol that the program would use if this library did not stand in for it, or else that of
 * one of these libraries, which end with NULL. Nothing is loaded. NULL if there is none. */
void *tf_find_displaced(const char *name, const char *const *libraries);

void tf_sleep(double seconds);

/* Creates the missing folders on the way to a file, with these permissions where the system has
 * such. Failure shows when the file is opened. */
void tf_create_folders_for(const char *path, unsigned mode);

void tf_remove_file(const char *path);

/* What can be told of a file without opening it. All else is zero if it is missing. */
typedef struct tf_file_state {
    uint64_t stamp; /* Changes when the file is written or replaced. */
    uint64_t bytes;
    bool is_protected; /* Against writing. */
    bool is_missing;
    bool is_regular;
} tf_file_state;

tf_file_state tf_look_at_file(const char *path);

static inline uint64_t tf_file_stamp(uint64_t identity, uint64_t bytes, uint64_t time_of_change)
{
    const uint64_t mixer = 0x9e3779b97f4a7c15U;
    return (identity * mixer + bytes) * mixer + time_of_change;
}

/* ftell() and fseek() for any size of file. */
int64_t tf_tell(FILE *file);
void tf_seek(FILE *file, int64_t position);

/* NULL if there is no memory. On POSIX, free() releases it too. */
void *tf_allocate_aligned(size_t alignment, size_t bytes);
void tf_free_aligned(void *memory);

uint32_t tf_core_count(void);

typedef struct tf_thread {
    tf_thread_handle handle;
    void (*run)(void *argument);
    void *argument;
} tf_thread;

/* The struct stays where it is until the thread has been joined. */
bool tf_start_thread(tf_thread *thread, void (*run)(void *argument), void *argument);
void tf_join_thread(tf_thread *thread);

void tf_run_once(tf_once *once, void (*function)(void));

enum { TF_MAX_SHARES = 8 };

/* One of `count` equal parts of a job. */
typedef struct tf_share {
    int index;
    int count;
} tf_share;

/* Where a share of `total` items starts. With `ahead` 1, where the next one does. */
static inline uint64_t tf_share_start(tf_share share, uint64_t total, int ahead)
{
    return total * (uint64_t)(share.index + ahead) / (uint64_t)share.count;
}

/* Does a job in one share per core, but in no more than `most` or TF_MAX_SHARES, and waits for all.
 * The calling thread does the first share, and any that gets no thread. */
void tf_work_in_shares(void (*work)(const void *job, tf_share share), const void *job,
                       uint64_t most);

/* Does `count` separate items of a job on those threads. After a failure it starts no more, and
 * gives the calling thread the status and the message of the first item that failed. */
tunefft_status tf_try_each(tunefft_status (*work)(void *job, uint64_t index), void *job,
                           uint64_t count);

void tf_mutex_create(tf_mutex *mutex);
void tf_mutex_destroy(tf_mutex *mutex);
void tf_lock(tf_mutex *mutex);
void tf_unlock(tf_mutex *mutex);

#endif

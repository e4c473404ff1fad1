/* The environment, the clock, folders, threads and locks, on POSIX. */
#define _GNU_SOURCE /* For RTLD_DEFAULT. */
#include "base/os.h"

#include "base/numbers.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

const char *tf_environment(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

double tf_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

uint64_t tf_unique_number(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    const uint64_t nanoseconds = (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
    return nanoseconds ^ (uint64_t)getpid() << 40U;
}

static bool is_forked;

static void note_fork(void)
{
    is_forked = true;
}

static void start_watching(void)
{
    pthread_atfork(NULL, NULL, note_fork);
}

void tf_watch_for_forks(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_watching);
}

bool tf_is_forked(void)
{
    return is_forked;
}

void *tf_open_library(const char *const *names)
{
    void *library = NULL;
    for (int may_load = 0; may_load < 2; may_load++) {
        for (const char *const *name = names; !library && *name; name++) {
            library = dlopen(*name, may_load ? RTLD_NOW : RTLD_NOW | RTLD_NOLOAD);
        }
    }
    return library;
}

/* ISO C has no cast from an object pointer to a function pointer. */
bool tf_find_function(void *library, const char *name, void *function)
{
    void *address = dlsym(library ? library : RTLD_DEFAULT, name);
    memcpy(function, &address, sizeof address);
    return address != NULL;
}

void tf_sleep(double seconds)
{
    const time_t whole = (time_t)seconds;
    const struct timespec span = {whole, (long)(1e9 * (seconds - (double)whole))};
    nanosleep(&span, NULL);
}

void tf_create_folders_for(const char *path)
{
    char *folder = strdup(path);
    for (char *slash = folder ? strchr(folder, '/') : NULL; slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(folder, 0755);
        *slash = '/';
    }
    free(folder);
}

void tf_remove_file(const char *path)
{
    unlink(path);
}

tf_file_state tf_look_at_file(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        return (tf_file_state){0};
    }
#ifdef __APPLE__
    const struct timespec changed = status.st_ctimespec;
#else
    const struct timespec changed = status.st_ctim;
#endif
    const uint64_t bytes = (uint64_t)status.st_size;
    const uint64_t changed_ns = (uint64_t)changed.tv_sec * 1000000000U + (uint64_t)changed.tv_nsec;
    const uint64_t mixer = 0x9e3779b97f4a7c15U;
    return (tf_file_state){.stamp = (status.st_ino * mixer + bytes) * mixer + changed_ns,
                           .bytes = bytes,
                           .is_protected = !(status.st_mode & 0222U) || access(path, W_OK) != 0};
}

typedef struct worker {
    void (*work)(const void *job, tf_share share);
    const void *job;
    tf_share share;
    pthread_t thread;
    bool has_thread;
} worker;

static void *do_share(void *argument)
{
    const worker *self = argument;
    self->work(self->job, self->share);
    return NULL;
}

void tf_work_in_shares(void (*work)(const void *job, tf_share share), const void *job,
                       uint64_t most)
{
    const long cores = most > 1 ? sysconf(_SC_NPROCESSORS_ONLN) : 1;
    const int count = cores > 1 ? (int)tf_min(tf_min(most, TF_MAX_SHARES), (uint64_t)cores) : 1;
    worker workers[TF_MAX_SHARES];
    for (int i = 0; i < count; i++) {
        worker *next = &workers[i];
        *next = (worker){.work = work, .job = job, .share = {i, count}};
        next->has_thread = i > 0 && pthread_create(&next->thread, NULL, do_share, next) == 0;
    }
    for (int i = 0; i < count; i++) {
        if (workers[i].has_thread) {
            pthread_join(workers[i].thread, NULL);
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

void tf_mutex_create(tf_mutex *mutex)
{
    pthread_mutex_init(mutex, NULL);
}

void tf_mutex_destroy(tf_mutex *mutex)
{
    pthread_mutex_destroy(mutex);
}

void tf_lock(tf_mutex *mutex)
{
    pthread_mutex_lock(mutex);
}

void tf_unlock(tf_mutex *mutex)
{
    pthread_mutex_unlock(mutex);
}

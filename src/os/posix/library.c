/* What the libraries need of a POSIX system. */
#define _GNU_SOURCE /* For RTLD_DEFAULT, RTLD_NEXT and RTLD_NOLOAD. */
#define _DARWIN_C_SOURCE
#include "base/os.h"

#include <dlfcn.h>
#include <errno.h>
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

const tf_user_folder tf_data_folder = {"XDG_DATA_HOME", ".local/share"};
const tf_user_folder tf_cache_folder = {"XDG_CACHE_HOME", ".cache"};

bool tf_is_absolute(const char *path)
{
    return path[0] == '/';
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

void tf_hold_across_forks(void (*lock)(void), void (*unlock)(void))
{
    pthread_atfork(lock, unlock, unlock);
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

/* RTLD_NEXT does not see what came with a plug-in, such as a module of Python. */
void *tf_find_displaced(const char *name, const char *const *libraries)
{
    void *found = dlsym(RTLD_NEXT, name);
    for (; !found && *libraries; libraries++) {
        void *library = dlopen(*libraries, RTLD_LAZY | RTLD_NOLOAD);
        if (library) {
            found = dlsym(library, name);
            dlclose(library);
        }
        dlerror(); /* The program must not take our misses for its own. */
    }
    return found;
}

void tf_sleep(double seconds)
{
    const time_t whole = (time_t)seconds;
    const struct timespec span = {whole, (long)(1e9 * (seconds - (double)whole))};
    nanosleep(&span, NULL);
}

void tf_create_folders_for(const char *path, unsigned mode)
{
    char *folder = strdup(path);
    for (char *slash = folder ? strchr(folder, '/') : NULL; slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(folder, (mode_t)mode);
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
        return (tf_file_state){.is_missing = errno == ENOENT};
    }
#ifdef __APPLE__
    const struct timespec changed = status.st_ctimespec;
#else
    const struct timespec changed = status.st_ctim;
#endif
    const uint64_t bytes = (uint64_t)status.st_size;
    const uint64_t changed_ns = (uint64_t)changed.tv_sec * 1000000000U + (uint64_t)changed.tv_nsec;
    return (tf_file_state){.stamp = tf_file_stamp(status.st_ino, bytes, changed_ns),
                           .bytes = bytes,
                           .is_regular = S_ISREG(status.st_mode),
                           .is_protected = !(status.st_mode & 0222U) || access(path, W_OK) != 0};
}

int64_t tf_tell(FILE *file)
{
    return ftello(file);
}

void tf_seek(FILE *file, int64_t position)
{
    fseeko(file, (off_t)position, SEEK_SET);
}

void *tf_allocate_aligned(size_t alignment, size_t bytes)
{
    void *memory = NULL;
    return posix_memalign(&memory, alignment, bytes) == 0 ? memory : NULL;
}

void tf_free_aligned(void *memory)
{
    free(memory);
}

uint32_t tf_core_count(void)
{
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (uint32_t)online : 1;
}

static void *run_thread(void *argument)
{
    const tf_thread *thread = argument;
    thread->run(thread->argument);
    return NULL;
}

bool tf_start_thread(tf_thread *thread, void (*run)(void *argument), void *argument)
{
    *thread = (tf_thread){.run = run, .argument = argument};
    return pthread_create(&thread->handle, NULL, run_thread, thread) == 0;
}

void tf_join_thread(tf_thread *thread)
{
    pthread_join(thread->handle, NULL);
}

void tf_run_once(tf_once *once, void (*function)(void))
{
    pthread_once(once, function);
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

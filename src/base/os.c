/* The environment, the clock, folders and locks, on POSIX. */
#include "base/os.h"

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

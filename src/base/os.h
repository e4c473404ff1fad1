/* The library's only calls into the operating system. */
#ifndef TF_BASE_OS_H
#define TF_BASE_OS_H

#include <pthread.h>

/* The variable's value, or NULL if it is unset or empty. */
const char *tf_environment(const char *name);

/* Seconds on a clock that never goes back. */
double tf_seconds(void);

void tf_sleep(double seconds);

/* Creates the missing folders on the way to a file. Failure shows when the file is opened. */
void tf_create_folders_for(const char *path);

void tf_remove_file(const char *path);

typedef pthread_mutex_t tf_mutex;

void tf_mutex_create(tf_mutex *mutex);
void tf_mutex_destroy(tf_mutex *mutex);
void tf_lock(tf_mutex *mutex);
void tf_unlock(tf_mutex *mutex);

#endif

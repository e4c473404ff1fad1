/* The library's only calls into the operating system. */
#ifndef TF_BASE_OS_H
#define TF_BASE_OS_H

#include <pthread.h>

/* The variable's value, or NULL if it is unset or empty. */
const char *tf_environment(const char *name);

/* Seconds on a clock that never goes back. */
double tf_seconds(void);

void tf_sleep(double seconds);

typedef pthread_mutex_t tf_mutex;

void tf_mutex_create(tf_mutex *mutex);
void tf_mutex_destroy(tf_mutex *mutex);
void tf_lock(tf_mutex *mutex);
void tf_unlock(tf_mutex *mutex);

#endif

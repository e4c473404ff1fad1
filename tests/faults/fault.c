/* A countdown. */
#include "faults/fault.h"

#include <pthread.h>
#include <string.h>

static fault armed;
static bool is_suspended;
static const char *first_victim;

void fault_arm(fault chosen)
{
    armed = chosen;
    is_suspended = false;
    first_victim = NULL;
}

void fault_suspend(bool suspends)
{
    is_suspended = suspends;
}

const char *fault_disarm(void)
{
    const char *victim = first_victim;
    fault_arm((fault){0});
    return victim;
}

/* The library prepares a plan's launches on several threads. */
int fault_of_call(const char *name)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    const bool strikes = armed.calls && !is_suspended &&
                         strncmp(name, armed.calls, strlen(armed.calls)) == 0 &&
                         armed.spared-- <= 0 && (!first_victim || armed.lasts);
    first_victim = strikes && !first_victim ? name : first_victim;
    pthread_mutex_unlock(&lock);
    return strikes ? armed.error : 0;
}

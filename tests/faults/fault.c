/* A countdown. */
#include "faults/fault.h"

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

int fault_of_call(const char *name)
{
    if (!armed.calls || is_suspended || strncmp(name, armed.calls, strlen(armed.calls)) != 0 ||
        armed.spared-- > 0 || (first_victim && !armed.lasts)) {
        return 0;
    }
    first_victim = first_victim ? first_victim : name;
    return armed.error;
}

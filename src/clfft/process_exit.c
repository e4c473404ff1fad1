/* Exit handlers run in the reverse order of their registration, so ours precedes the driver's. */
#include "process_exit.h"

#include <stdatomic.h>
#include <stdlib.h>

static atomic_bool is_watching;
static atomic_bool is_exiting;

static void note_exit(void)
{
    is_exiting = true;
}

void process_watch_exit(void)
{
    if (!atomic_exchange(&is_watching, true)) {
        atexit(note_exit);
    }
}

bool process_is_exiting(void)
{
    return is_exiting;
}

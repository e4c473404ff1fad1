/* Turns signals into a request. */
#include "interrupt.h"

#include "system.h"

#include <stdatomic.h>

static atomic_int caught_signal;

static void remember(int number)
{
    caught_signal = number;
}

void interrupt_catch(bool only_stops)
{
    (only_stops ? signals_catch_stop : signals_catch)(remember);
}

bool interrupted(void)
{
    return caught_signal != 0;
}

void interrupt_obey(void)
{
    if (caught_signal) {
        signals_obey(caught_signal);
    }
}

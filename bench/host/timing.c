/* Times a call by the host's clock. */
#include "timing.h"

#include "child.h"
#include "common/median.h"

enum { MIN_CALLS = 3, MAX_CALLS = 1001 };

static const double enough_seconds = 0.15;

timing time_calls(bool (*call)(void *), void *argument)
{
    double seconds[MAX_CALLS];
    size_t count = 0;
    double total = 0;
    bool ok = call(argument);
    while (ok && count < MAX_CALLS && (count < MIN_CALLS || total < enough_seconds)) {
        const double start = tf_seconds();
        ok = call(argument);
        seconds[count] = tf_seconds() - start;
        total += seconds[count++];
    }
    if (!ok) {
        return (timing){0};
    }
    qsort(seconds, count, sizeof *seconds, compare_seconds);
    return (timing){seconds[count / 2], seconds[0], seconds[count - 1]};
}

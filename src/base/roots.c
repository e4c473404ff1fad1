/* A root is the nearest of a few known ones, turned by a small angle. That angle is found in
 * integers, and its share of the result is so small that only the last addition rounds. */
#include "base/roots.h"

#include <math.h>
#include <pthread.h>

enum { MARKS = 1024, QUARTER = MARKS / 4 };

static const long double mark_angle = 6.283185307179586476925286766559005768L / MARKS;

/* The cosine at each mark, as the sum of two doubles. */
static struct {
    double high, low;
} cosines[MARKS];

static void find_cosines(void)
{
    for (int mark = 0; mark < MARKS; mark++) {
        const int away = mark <= MARKS / 2 ? mark : MARKS - mark;
        const long double cosine = sinl(mark_angle * (QUARTER - away));
        cosines[mark].high = (double)cosine;
        cosines[mark].low = (double)(cosine - cosines[mark].high);
    }
}

tf_complex tf_root_of_unity(uint64_t k, uint64_t n)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_cosines);
    k = k < n ? k : k % n;
    const double inverse = 1 / (double)(int64_t)n;
    const uint64_t mark = (uint64_t)(int64_t)((double)(int64_t)k * inverse * MARKS + 0.5);
    /* Both products may wrap around, but their difference is less than n. */
    const double angle = (double)(int64_t)(k * MARKS - mark * n) * inverse * (double)mark_angle;
    const double square = angle * angle;
    const double sine = angle - angle * square * (1.0 / 6 - square * (1.0 / 120));
    const double versine = square * (0.5 - square * (1.0 / 24 - square * (1.0 / 720)));

    const uint64_t re = mark % MARKS;
    const uint64_t im = (mark + QUARTER) % MARKS;
    const double x = cosines[re].high;
    const double y = cosines[im].high;
    return (tf_complex){x + (cosines[re].low - x * versine + y * sine),
                        y + (cosines[im].low - y * versine - x * sine)};
}

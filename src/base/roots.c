/* A root is the nearest of a few known ones, turned by a small angle. That angle is found in
 * integers, and its share of the result is so small that only the last addition rounds. */
#include "base/roots.h"

#include "base/os.h"
#include "base/wide.h"

#include <math.h>

enum { MARKS = 1024, QUARTER = MARKS / 4 };

static const double mark_angle = 6.28318530717958647692528676655900577 / MARKS;
static const tf_wide mark_sine = {0x1.921f0fe670071p-8, 0x1.ab967fe6b7a9bp-64};
static const tf_wide twice_mark_cosine = {0x1.fffd8858e8a92p+0, 0x1.359c71883bcf7p-54};

/* The cosine at each mark. */
static tf_wide cosines[MARKS];

/* By sin((k + 1) t) = 2 cos t sin(k t) - sin((k - 1) t), which loses about 4 of the 32 digits. */
static void find_cosines(void)
{
    tf_wide before = {0, 0};
    tf_wide sine = mark_sine;
    for (int k = 1; k <= QUARTER; k++) {
        cosines[QUARTER - k] = cosines[(3 * QUARTER + k) % MARKS] = sine;
        cosines[QUARTER + k] = cosines[3 * QUARTER - k] = (tf_wide){-sine.high, -sine.low};
        const tf_wide next = tf_wide_subtract(tf_wide_multiply(twice_mark_cosine, sine), before);
        before = sine;
        sine = next;
    }
}

tf_complex tf_root_of_unity(uint64_t k, uint64_t n)
{
    static tf_once once = TF_ONCE_INIT;
    tf_run_once(&once, find_cosines);
    k = k < n ? k : k % n;
    const double inverse = 1 / (double)(int64_t)n;
    const uint64_t mark = (uint64_t)(int64_t)((double)(int64_t)k * inverse * MARKS + 0.5);
    /* Both products may wrap around, but their difference is less than n. */
    const double angle = (double)(int64_t)(k * MARKS - mark * n) * inverse * mark_angle;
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

/* One step of Newton's method mends the two roundings of the first guess. */
double tf_inverse_square_root(double x)
{
    const double guess = 1 / sqrt(x);
    const tf_wide near_one = tf_wide_multiply(tf_wide_product(guess, guess), (tf_wide){x, 0});
    return guess + guess * (1 - near_one.high - near_one.low) / 2;
}

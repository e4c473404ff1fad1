/* Factors of lengths and of butterflies. */
#include "plan/factors.h"

#include "base/numbers.h"

#include <math.h>

uint64_t tf_smallest_factor(uint64_t n)
{
    for (uint64_t p = 2; p * p <= n; p++) {
        if (n % p == 0) {
            return p;
        }
    }
    return n;
}

uint32_t tf_radix_rows(uint32_t radix)
{
    const uint32_t prime = (uint32_t)tf_smallest_factor(radix);
    uint32_t power = prime;
    while (power < radix && radix / power % prime == 0) {
        power *= prime;
    }
    if (power < radix) {
        return power; /* Coprime factors need no twiddles. */
    }
    uint32_t rows = 1;
    while (prime > 1 && rows * prime * rows * prime <= radix) {
        rows *= prime;
    }
    return rows;
}

uint32_t tf_radix_operations(uint32_t radix)
{
    const uint32_t rows = tf_radix_rows(radix);
    if (rows == 1) {
        const uint32_t half = radix / 2;
        return radix == 2 ? 4 : 4 * half * half + 8 * half;
    }
    const uint32_t columns = radix / rows;
    const uint32_t twiddles =
        tf_gcd(rows, columns) == 1 ? 0 : (rows - 1) * (columns - 1) - (radix % 4 == 0);
    return columns * tf_radix_operations(rows) + rows * tf_radix_operations(columns) + 4 * twiddles;
}

/* How far a factor is from the ideal one. Powers of two count in its favour, as rows of such a
 * length start on a cache line and divide into whole tiles. */
static double distance(uint64_t factor, uint64_t n, double ideal)
{
    const int alignment = tf_log2(tf_even_part(factor | 16U) * tf_even_part(n / factor | 16U));
    return fabs(log2((double)factor / ideal)) - 0.1 * alignment + ((double)factor > ideal) * 0.01;
}

/* The one of `parts` factors of n that is nearest to `ideal`, of those further than `beyond`; or 0.
 */
static uint64_t nearest_divisor(uint64_t n, double ideal, int parts, uint64_t limit, double *beyond)
{
    const uint64_t last = tf_min(tf_min(limit, n / 2), (uint64_t)(ideal * 8));
    uint64_t nearest = 0;
    double least = INFINITY;
    for (uint64_t factor = tf_max(2, (uint64_t)(ideal / 8)); factor <= last; factor++) {
        if (n % factor != 0 || (double)n / (double)factor > pow((double)limit, parts - 1)) {
            continue;
        }
        const double away = distance(factor, n, ideal);
        if (away > *beyond && away < least) {
            nearest = factor;
            least = away;
        }
    }
    *beyond = least;
    return nearest;
}

static bool complete_split(uint64_t rest, uint64_t limit, tf_step *split)
{
    for (int i = 1; i < split->count - 1; i++) {
        const int parts = split->count - i;
        double beyond = -INFINITY;
        split->lengths[i] =
            nearest_divisor(rest, pow((double)rest, 1.0 / parts), parts, limit, &beyond);
        if (split->lengths[i] == 0) {
            return false;
        }
        rest /= split->lengths[i];
    }
    split->lengths[split->count - 1] = rest;
    return rest <= limit;
}

bool tf_lopsided_split(uint64_t n, uint64_t limit, tf_step *split)
{
    double beyond = -INFINITY;
    const uint64_t last = nearest_divisor(n, 2.5 * cbrt((double)n), 3, limit, &beyond);
    *split = (tf_step){.count = 3, .lengths = {[2] = last}};
    beyond = -INFINITY;
    const uint64_t rest = last ? n / last : 0;
    split->lengths[0] = last ? nearest_divisor(rest, sqrt((double)rest), 2, limit, &beyond) : 0;
    split->lengths[1] = split->lengths[0] ? rest / split->lengths[0] : 0;
    return split->lengths[0] > 0;
}

int tf_balanced_splits(uint64_t n, uint64_t limit, int choices, tf_step *splits)
{
    int count = 0;
    int part_counts_left = 2;
    for (int parts = 2; parts <= TF_MAX_FACTORS && part_counts_left > 0; parts++) {
        const int before = count;
        double beyond = -INFINITY;
        while (count - before < choices && (double)n <= pow((double)limit, parts)) {
            const uint64_t first =
                nearest_divisor(n, pow((double)n, 1.0 / parts), parts, limit, &beyond);
            if (first == 0) {
                break;
            }
            splits[count] = (tf_step){.count = parts, .lengths = {first}};
            count += complete_split(n / first, limit, &splits[count]);
        }
        part_counts_left -= count > before;
    }
    return count;
}

/* Finds lengths without large prime factors. */
#include "base/smooth.h"

#include "base/numbers.h"

#include <math.h>

bool tf_is_smooth(uint64_t n, uint32_t limit)
{
    n /= tf_even_part(n);
    for (uint32_t p = 3; p <= limit && n > 1; p += 2) {
        while (n % p == 0) {
            n /= p;
        }
    }
    return n == 1;
}

/* Odd factors cost more per bit of length than factors of two, and divide tiles less evenly. */
static double rough_cost(uint64_t padded)
{
    const double odd_bits = log2((double)padded / (double)tf_even_part(padded));
    return (double)padded * (log2((double)padded) + 0.3 * odd_bits);
}

static uint64_t find_cheapest(uint64_t least, uint64_t most, double (*cost_of)(uint64_t),
                              double *beyond)
{
    uint64_t best = 0;
    double best_cost = INFINITY;
    for (uint64_t sevens = 1; sevens <= most && sevens < 2 * least; sevens *= 7) {
        for (uint64_t fives = sevens; fives < 2 * least; fives *= 5) {
            for (uint64_t odd = fives; odd < 2 * least; odd *= 3) {
                uint64_t padded = odd;
                while (padded < least) {
                    padded *= 2;
                }
                const double cost = padded <= most ? cost_of(padded) : INFINITY;
                if (cost > *beyond && cost < best_cost) {
                    best = padded;
                    best_cost = cost;
                }
            }
        }
    }
    *beyond = best_cost;
    return best;
}

uint64_t tf_next_padded_length(uint64_t least, uint64_t most, double *beyond)
{
    return find_cheapest(least, most, rough_cost, beyond);
}

static double size_as_cost(uint64_t length)
{
    return (double)length;
}

uint64_t tf_next_smooth_length(uint64_t least)
{
    double beyond = 0;
    return find_cheapest(least, UINT64_MAX, size_as_cost, &beyond);
}

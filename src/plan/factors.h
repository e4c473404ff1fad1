/* The number theory that the algorithms share. */
#ifndef TF_PLAN_FACTORS_H
#define TF_PLAN_FACTORS_H

#include "base/smooth.h"
#include "plan/recipe.h"

/* The largest prime that has a butterfly of its own. */
enum { TF_MAX_PRIME_RADIX = 61 };

/* The smallest prime factor of n > 1. */
uint64_t tf_smallest_factor(uint64_t n);

/* The rows of a composite butterfly (see kernels/math/dft_composite.cl), or 1 for a prime. */
uint32_t tf_radix_rows(uint32_t radix);

/* The arithmetic instructions of one butterfly, a fused multiply-add counting as one. */
uint32_t tf_radix_operations(uint32_t radix);

/* Ways to write a smooth n as a product of about equal factors of at most `limit`: up to `choices`
 * with the fewest factors possible (at least two), and as many with one more. Returns how many. */
int tf_balanced_splits(uint64_t n, uint64_t limit, int choices, tf_step *splits);

/* Three factors of which the last is larger, so that the first two passes can meet in the cache. */
bool tf_lopsided_split(uint64_t n, uint64_t limit, tf_step *split);

#endif

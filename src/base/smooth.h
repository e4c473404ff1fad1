/* Smooth lengths: those without large prime factors, which are quick to transform. */
#ifndef TF_BASE_SMOOTH_H
#define TF_BASE_SMOOTH_H

#include <stdbool.h>
#include <stdint.h>

/* Up to this prime, butterflies always beat padding. */
enum { TF_MAX_CHEAP_PRIME = 13 };

/* Whether no prime factor is above `limit`. */
bool tf_is_smooth(uint64_t n, uint32_t limit);

/* The cheapest length 2^a 3^b 5^c 7^d from `least` to `most` that costs more than `*beyond`, or 0.
 * `*beyond` starts as 0 and becomes its cost, so each call gives the next. `least` is >= 2. */
uint64_t tf_next_padded_length(uint64_t least, uint64_t most, double *beyond);

/* The shortest such length from `least` on, which is 1 to 2^52. */
uint64_t tf_next_smooth_length(uint64_t least);

#endif

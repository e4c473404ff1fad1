/* Integer arithmetic on sizes. Sums and products saturate, so one check at the end of a calculation
 * catches an overflow anywhere in it. */
#ifndef TF_BASE_NUMBERS_H
#define TF_BASE_NUMBERS_H

#include <stdbool.h>
#include <stdint.h>

#define TF_TOO_LARGE UINT64_MAX

#define TF_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

static inline uint64_t tf_add(uint64_t a, uint64_t b)
{
    return a > TF_TOO_LARGE - b ? TF_TOO_LARGE : a + b;
}

static inline uint64_t tf_multiply(uint64_t a, uint64_t b)
{
    return (a | b) > UINT32_MAX && b != 0 && a > TF_TOO_LARGE / b ? TF_TOO_LARGE : a * b;
}

static inline uint64_t tf_min(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t tf_max(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static inline uint64_t tf_magnitude(int64_t a)
{
    return a < 0 ? 0 - (uint64_t)a : (uint64_t)a;
}

static inline uint64_t tf_divide_up(uint64_t a, uint64_t b)
{
    return a / b + (a % b != 0);
}

static inline bool tf_is_power_of_two(uint64_t a)
{
    return a != 0 && (a & (a - 1)) == 0;
}

/* Rounded down. `a` is not 0. */
static inline int tf_log2(uint64_t a)
{
    unsigned bits = 0;
    for (unsigned step = 32; step > 0; step /= 2) {
        bits += a >> (bits + step) ? step : 0;
    }
    return (int)bits;
}

/* The largest power of two that divides `a`, which is not 0. */
static inline uint64_t tf_even_part(uint64_t a)
{
    return a & (0 - a);
}

/* A number that equals a b modulo `modulus`, which is at most 2^63. */
static inline uint64_t tf_product_modulo(uint64_t a, uint64_t b, uint64_t modulus)
{
    if ((a | b) <= UINT32_MAX) {
        return a * b;
    }
    uint64_t sum = 0;
    for (a %= modulus; b != 0; b /= 2) {
        sum = b % 2 ? (sum + a) % modulus : sum;
        a = 2 * a % modulus;
    }
    return sum;
}

static inline uint64_t tf_gcd(uint64_t a, uint64_t b)
{
    while (b != 0) {
        const uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* The 64-bit FNV-1a hash of a string. */
static inline uint64_t tf_hash(const char *text)
{
    uint64_t hash = 0xcbf29ce484222325U;
    for (; *text; text++) {
        hash = (hash ^ (unsigned char)*text) * 0x100000001b3U;
    }
    return hash;
}

#endif

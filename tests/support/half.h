/* IEEE half precision on the host, by arithmetic alone. */
#ifndef TESTS_SUPPORT_HALF_H
#define TESTS_SUPPORT_HALF_H

#include <math.h>
#include <stdint.h>

/* The exponent of the last bit of a half as large as this finite value. */
static inline int half_ulp_exponent(double value)
{
    return fabs(value) < 0x1p-14 ? -24 : ilogb(value) - 10;
}

/* Rounds to nearest. The value must be within the range. */
static inline uint16_t half_from_double(double value)
{
    const int exponent = half_ulp_exponent(value);
    /* The leading bit of the significand carries into the exponent. */
    const int bits = (exponent + 24) * 1024 + (int)nearbyint(ldexp(fabs(value), -exponent));
    return (uint16_t)(value < 0 ? bits + 0x8000 : bits);
}

static inline double half_to_double(uint16_t bits)
{
    const int exponent = bits / 1024 % 32;
    const int fraction = bits % 1024;
    const double sign = bits >= 0x8000 ? -1 : 1;
    if (exponent == 31) {
        return fraction == 0 ? sign * INFINITY : NAN;
    }
    return sign * (exponent == 0 ? ldexp(fraction, -24) : ldexp(1024 + fraction, exponent - 25));
}

#endif

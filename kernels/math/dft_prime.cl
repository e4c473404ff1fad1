/* Template: the butterfly of an odd prime length.
 *
 * With sum[j] = x[j] + x[RADIX - j] and difference[j] = x[j] - x[RADIX - j] for j = 1 .. RADIX / 2,
 * outputs k and RADIX - k share all their products:
 *
 *     X[k], X[RADIX - k] = x[0] + SUM cos(2 pi j k / RADIX) sum[j]
 *                          -/+ i SUM sin(2 pi j k / RADIX) difference[j]
 *
 * The cosines of one k add up to -1/2, so any value b may be taken off every sum[j] if b/2 is taken
 * off x[0]. Small primes take off sum[1]: it costs nothing, and a constant input then cancels
 * exactly. Larger ones do not, since the rounding errors of the shifted sums would add up. */
INLINE void DFT(RADIX)(complex_t *values)
{
    enum { HALF = RADIX / 2, SHIFTED = RADIX <= 7 };
    const pair_t roots[RADIX] = {ROOTS};

    complex_t sums[HALF + 1];
    complex_t differences[HALF + 1];
    complex_t start = values[0];
    UNROLL
    for (uint j = 1; j <= HALF; j++) {
        sums[j] = add(values[j], values[RADIX - j]);
        differences[j] = subtract(values[j], values[RADIX - j]);
        values[0] = add(values[0], sums[j]);
    }
    if (SHIFTED) {
        start = add_scaled(start, sums[1], (scalar_t)-0.5F);
        UNROLL
        for (uint j = 2; j <= HALF; j++) {
            sums[j] = subtract(sums[j], sums[1]);
        }
    }

    UNROLL
    for (uint k = 1; k <= HALF; k++) {
        complex_t even = SHIFTED ? start : add_scaled(start, sums[1], roots[k].x);
        complex_t odd = scale(differences[1], -roots[k].y);
        UNROLL
        for (uint j = 2; j <= HALF; j++) {
            even = add_scaled(even, sums[j], roots[j * k % RADIX].x);
            odd = add_scaled(odd, differences[j], -roots[j * k % RADIX].y);
        }
        values[k] = add(even, times_minus_i(odd));
        values[RADIX - k] = subtract(even, times_minus_i(odd));
    }
}

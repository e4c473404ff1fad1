/* The roots of unity that a butterfly's values are multiplied by. */

/* exp(-2 pi i k / N), as coarse[k >> FINE_BITS] * (1 + fine[k mod 2^FINE_BITS]). The fine table
 * holds its roots minus one: these are small, so that their product adds almost no error. */
INLINE complex_t long_root(const location_t here, const index_t k)
{
    const index_t low = k & (((index_t)1 << FINE_BITS) - 1);
    const complex_t coarse = broadcast_entry(here.tables + COARSE_ROOTS_TABLE, (k >> FINE_BITS));
    return add(coarse, multiply(coarse, broadcast_entry(here.tables + FINE_ROOTS_TABLE, low)));
}

/* The twiddles between two stages. Loads cost more than products on a GPU, so with TWIDDLE_POWERS
 * the table has rows only for q = 1, 2, 4, ..., and the other twiddles are products of those. */
INLINE void twiddle(TABLE const pair_t *table, const uint row_step, const uint radix,
                    complex_t *values)
{
    complex_t twiddles[LARGEST_RADIX];
    UNROLL
    for (uint q = 1; q < LARGEST_RADIX; q++) {
        if (q >= radix) {
            continue;
        }
        if (!TWIDDLE_POWERS) {
            twiddles[q] = broadcast_entry(table, (q - 1) * row_step);
        } else if (q == TOP_BIT(q)) {
            twiddles[q] = broadcast_entry(table, TOP_BIT_NUMBER(q) * row_step);
        } else {
            twiddles[q] = multiply(twiddles[TOP_BIT(q)], twiddles[q - TOP_BIT(q)]);
        }
        values[q] = multiply(values[q], twiddles[q]);
    }
}

/* The twiddles between two passes of a long transform: exp(-2 pi i point * position / N). The
 * points are first + q * step, so again a few look-ups give all. Unless there are too many
 * positions, those for q = 1, 2, 4, ... have a table in which neighbours read neighbours. */
INLINE void twist(const location_t here, const uint first, const uint step, const uint radix,
                  complex_t *values)
{
    complex_t twiddles[LARGEST_RADIX];
    complex_t power = zero();
    twiddles[0] = long_root(here, here.position * first);
    UNROLL
    for (uint q = 0; q < LARGEST_RADIX; q++) {
        if (q >= radix) {
            continue;
        }
        if (q > 0 && q == TOP_BIT(q)) {
            TABLE const pair_t *table = here.tables + STEP_ROOTS_TABLE + here.position;
            power = TABLED_POSITIONS > 0
                        ? broadcast_entry(table, TOP_BIT_NUMBER(q) * TABLED_POSITIONS)
                        : long_root(here, here.position * (q * step));
        }
        if (q > 0) {
            twiddles[q] = multiply(power, twiddles[q - TOP_BIT(q)]);
        }
        values[q] = multiply(values[q], twiddles[q]);
        if (LANE_WEIGHT != 0) {
            values[q] = twist_lanes(here, first + q * step, values[q]);
        }
    }
}

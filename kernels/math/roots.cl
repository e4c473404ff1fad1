/* Roots of unity of a long transform. */

/* exp(-2 pi i k / N), as coarse[k >> FINE_BITS] * (1 + fine[k mod 2^FINE_BITS]). The fine table
 * holds its roots minus one: these are small, so that their product adds almost no error. */
INLINE complex_t long_root(const location_t here, const index_t k)
{
    const index_t low = k & (((index_t)1 << FINE_BITS) - 1);
    const complex_t coarse = broadcast_entry(here.tables + COARSE_ROOTS_TABLE, (k >> FINE_BITS));
    return add(coarse, multiply(coarse, broadcast_entry(here.tables + FINE_ROOTS_TABLE, low)));
}

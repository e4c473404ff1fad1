/* Roots of unity of a long transform, and the step that both directions of a real one share.
 *
 * Expects: FINE_ROOTS_TABLE and COARSE_ROOTS_TABLE, of about sqrt(N) entries each, and FINE_BITS.
 */

/* exp(-2 pi i k / N), as coarse[k >> FINE_BITS] * (1 + fine[k mod 2^FINE_BITS]). The fine table
 * holds its roots minus one: these are small, so that their product adds almost no error. */
INLINE complex_t long_root(const site_t site, const index_t k)
{
    const index_t low = k & (((index_t)1 << FINE_BITS) - 1);
    const complex_t coarse = broadcast(site.tables[COARSE_ROOTS_TABLE + (k >> FINE_BITS)]);
    return add(coarse, multiply(coarse, broadcast(site.tables[FINE_ROOTS_TABLE + low])));
}

/* A real signal of length 2M is transformed as the M complex numbers x[2n] + i x[2n + 1]. If Z is
 * their spectrum, X the signal's, and w = exp(-2 pi i k / 2M), then bins k and M - k mix:
 *
 *     X[k] = ((a + b) - i w (a - b)) / 2      with a = Z[k], b = conj Z[M - k]     "untangle"
 *     Z[k] =  (a + b) + i w (a - b)           with a = X[k], b = conj X[M - k]     "tangle"
 */
INLINE complex_t untangle(const complex_t bin, const complex_t mirror, const complex_t w)
{
    const complex_t b = conjugate(mirror);
    const complex_t turned = times_minus_i(multiply(w, subtract(bin, b)));
    return scale(add(add(bin, b), turned), (scalar_t)0.5F);
}

INLINE complex_t tangle(const complex_t bin, const complex_t mirror, const complex_t w)
{
    const complex_t b = conjugate(mirror);
    return subtract(add(bin, b), times_minus_i(multiply(w, subtract(bin, b))));
}

INLINE complex_t real_part(const complex_t z)
{
    return make(z.re, (real_t)0);
}

/* The step that turns a complex transform into a real one of twice the length, and back.
 *
 * A real signal of length 2M is transformed as the M complex numbers x[2n] + i x[2n + 1]. If Z is
 * their spectrum, X the signal's, and w = exp(-2 pi i k / 2M), then bins k and M - k mix:
 *
 *     untangle   X[k], conj X[M - k] = ((a + b) -/+ i w (a - b)) / 2   a = Z[k], b = conj Z[M - k]
 *     tangle     Z[k], conj Z[M - k] =  (a + b) +/- i w (a - b)        a = X[k], b = conj X[M - k]
 *
 * Both replace `bins`, which are bin k and bin M - k. */

INLINE void untangle(complex_t *bins, const complex_t w)
{
    const scalar_t one_half = (scalar_t)0.5F;
    const complex_t b = conjugate(bins[1]);
    const complex_t mean = scale(add(bins[0], b), one_half);
    const complex_t turned = times_minus_i(multiply(w, subtract(bins[0], b)));
    bins[0] = add_scaled(mean, turned, one_half);
    bins[1] = conjugate(add_scaled(mean, turned, -one_half));
}

INLINE void tangle(complex_t *bins, const complex_t w)
{
    const complex_t b = conjugate(bins[1]);
    const complex_t sum = add(bins[0], b);
    const complex_t turned = times_minus_i(multiply(w, subtract(bins[0], b)));
    bins[0] = subtract(sum, turned);
    bins[1] = conjugate(add(sum, turned));
}

INLINE complex_t real_part(const complex_t z)
{
    return make(z.re, (real_t)0);
}

/* The part of a bin that agrees with the bin at its mirror image. */
INLINE complex_t symmetric_part(const complex_t z, const complex_t image)
{
    return scale(add(z, conjugate(image)), (scalar_t)0.5F);
}

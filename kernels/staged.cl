/* The staged family: the textbook radix-2 algorithm, with one launch for each step.
 *
 *     bit_reversal   x[n] moves to the place whose bits are those of n, reversed
 *     butterfly      once for each round r, with span = 2^r:  for k < span,
 *                    x[b + k], x[b + k + span] = x[b + k] +/- exp(-pi i k / span) x[b + k + span]
 *     scale          the normalisation, and the conjugation that ends an inverse transform
 *
 * Real data adds `untangle` or `tangle`: see real.cl. Each work-item reads and writes a pair of
 * points that no other touches, so all steps work in place and need no scratch or local memory.
 *
 * Expects: STEP, the name of one of these; LENGTH = 2^LENGTH_BITS; TASKS per transform; WORK_ITEMS;
 * and roots of unity of order ROOT_ORDER.
 */

INLINE point_t reversed(point_t n)
{
    point_t result = 0;
    for (uint bit = 0; bit < LENGTH_BITS; bit++) {
        result = result << 1U | (n & 1U);
        n >>= 1U;
    }
    return result;
}

INLINE void bit_reversal_step(const call_t call, const site_t site, const point_t n)
{
    (void)call;
    const point_t partner = reversed(n);
    if (n <= partner) {
        const complex_t a = load(site, n, 0);
        const complex_t b = n == partner ? a : load(site, partner, 0);
        store(site, n, 0, b);
        store(site, partner, 0, a);
    }
}

INLINE void butterfly_step(const call_t call, const site_t site, const point_t j)
{
    const point_t span = (point_t)1 << call.round;
    const point_t k = j & (span - 1);
    const point_t first = 2 * j - k;
    const complex_t twiddle =
        long_root(site, (index_t)k * ((index_t)(ROOT_ORDER / 2) >> call.round));
    complex_t values[2] = {load(site, first, 0), multiply(load(site, first + span, 0), twiddle)};
    DFT(2)(values);
    store(site, first, 0, values[0]);
    store(site, first + span, 0, values[1]);
}

INLINE void scale_step(const call_t call, const site_t site, const point_t n)
{
    (void)call;
    store(site, n, 0, load(site, n, 0));
}

INLINE void untangle_step(const call_t call, const site_t site, const point_t k)
{
    (void)call;
    complex_t bins[2] = {load(site, k, 0), load(site, (LENGTH - k) % LENGTH, 0)};
    untangle(bins, long_root(site, k));
    store(site, k, 0, bins[0]);
    store(site, LENGTH - k, 0, bins[1]);
}

INLINE void tangle_step(const call_t call, const site_t site, const point_t k)
{
    (void)call;
    complex_t bins[2] = {load(site, k, 0)};
    bins[1] = 2 * k == LENGTH ? bins[0] : load(site, LENGTH - k, 0);
    if (k == 0) {
        bins[0] = real_part(bins[0]);
        bins[1] = real_part(bins[1]);
    }
    tangle(bins, long_root(site, k));
    store(site, k, 0, bins[0]);
    if (k != 0) {
        store(site, LENGTH - k, 0, bins[1]);
    }
}

INLINE void OF_STAGE(run)(const call_t call, local const cell_t *cells, const index_t tile)
{
    (void)cells;
    const index_t task = tile * WORK_ITEMS + (index_t)get_local_id(0);
    const index_t transform = task / TASKS;
    if (is_occupied(call, transform, 0)) {
        JOIN(STEP, _step)(call, locate(call, transform, 0), (point_t)(task % TASKS));
    }
}

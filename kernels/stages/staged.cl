/* The staged family: the textbook radix-2 algorithm, with one launch for each step.
 *
 *     bit_reversal   x[n] moves to the place whose bits are those of n, reversed
 *     butterfly      once for each repeat r, with span = 2^r:  for k < span,
 *                    x[b + k], x[b + k + span] = x[b + k] +/- exp(-pi i k / span) x[b + k + span]
 *     scale          the normalisation, and the conjugation that ends an inverse transform
 *
 * Real data adds `untangle` or `tangle`: see math/real.cl. Each work-item reads and writes a pair
 * of points that no other touches, so all steps work in place without scratch or local memory. */

INLINE point_t reversed(const location_t here, point_t n)
{
    (void)here;
    point_t result = 0;
    for (uint bit = 0; ((ulong)1 << bit) < STAGED_LENGTH; bit++) {
        result = result << 1U | (n & 1U);
        n >>= 1U;
    }
    return result;
}

INLINE void bit_reversal_step(const call_t call, const location_t here, const point_t n)
{
    (void)call;
    const point_t partner = reversed(here, n);
    if (n <= partner) {
        const complex_t a = load(here, n, 0);
        const complex_t b = n == partner ? a : load(here, partner, 0);
        store(here, n, 0, b);
        store(here, partner, 0, a);
    }
}

INLINE void butterfly_step(const call_t call, const location_t here, const point_t j)
{
    const point_t span = (point_t)1 << call.repeat;
    const point_t k = j & (span - 1);
    const point_t first = 2 * j - k;
    const complex_t twiddle =
        long_root(here, (index_t)k * ((index_t)(ROOT_ORDER / 2) >> call.repeat));
    complex_t values[2] = {load(here, first, 0), multiply(load(here, first + span, 0), twiddle)};
    DFT(2)(values);
    store(here, first, 0, values[0]);
    store(here, first + span, 0, values[1]);
}

INLINE void scale_step(const call_t call, const location_t here, const point_t n)
{
    (void)call;
    store(here, n, 0, load(here, n, 0));
}

INLINE void untangle_step(const call_t call, const location_t here, const point_t k)
{
    (void)call;
    complex_t bins[2] = {load(here, k, 0), load(here, (STAGED_LENGTH - k) % STAGED_LENGTH, 0)};
    untangle(bins, long_root(here, k));
    store(here, k, 0, bins[0]);
    store(here, STAGED_LENGTH - k, 0, bins[1]);
}

INLINE void tangle_step(const call_t call, const location_t here, const point_t k)
{
    (void)call;
    complex_t bins[2] = {load(here, k, 0)};
    bins[1] = 2 * k == STAGED_LENGTH ? bins[0] : load(here, STAGED_LENGTH - k, 0);
    if (k == 0) {
        bins[0] = real_part(bins[0]);
        bins[1] = real_part(bins[1]);
    }
    tangle(bins, long_root(here, k));
    store(here, k, 0, bins[0]);
    if (k != 0) {
        store(here, STAGED_LENGTH - k, 0, bins[1]);
    }
}

INLINE void OF_STAGE(run)(const call_t call, local const cell_t *cells, const index_t tile)
{
    const location_t here = call.origin;
    (void)here;
    (void)cells;
    const index_t task = tile * WORK_ITEMS + (index_t)get_local_id(0);
    const index_t transform = task / TASKS;
    if (is_occupied(call, transform, 0)) {
        JOIN(METHOD, _step)(call, locate(call, transform, 0), (point_t)(task % TASKS));
    }
}

/* Template: the last stage of a transform that is spread over the lanes, on a CPU.
 *
 * Plain vector loads put elements l, l + LANES, l + 2 LANES, ... of a transform of N = POINTS *
 * LANES into lane l, and the stages before have transformed each lane, giving Y[l][k]. Then
 *
 *     X[k + q * POINTS] = SUM over l of exp(-2 pi i l q / LANES) exp(-2 pi i l k / N) Y[l][k].
 *
 * This sum runs across the lanes. A transpose turns it into an ordinary butterfly, and leaves
 * neighbouring k in the lanes, ready to be stored. POINTS is at least LANES, and SLOTS is 1.
 *
 * For cpu/spread_pairs.cl it leaves the N real parts in the tile, and then the imaginary parts. */
INLINE void OF_STAGE(run)(const call_t call, local cell_t *cells, const index_t first_slot)
{
    const location_t here = locate(call, first_slot, 0);
    local scalar_t *planes = (local scalar_t *)cell_of(cells, WRITE_LAYOUT, 0, 0, 0);
    for (uint next = 0; next < POINTS; next += LANES) {
        /* A last square that does not fit overlaps the one before, and stores the same values. */
        const uint first = min(next, (uint)(POINTS - LANES));
        OF_STAGE(look_ahead)(here, next / LANES, (POINTS + LANES - 1) / LANES);
        real_t re[LANES];
        real_t im[LANES];
        UNROLL
        for (uint i = 0; i < LANES; i++) {
            const complex_t z =
                twist_lanes(here, first + i, OF_STAGE(fetch)(here, cells, first, i));
            re[i] = z.re;
            im[i] = z.im;
        }
        transpose(re);
        transpose(im);

        complex_t values[LANES];
        UNROLL
        for (uint lane = 0; lane < LANES; lane++) {
            values[lane] = make(re[lane], im[lane]);
        }
        DFT(LANES)(values);
        UNROLL
        for (uint q = 0; q < LANES; q++) {
            if (WRITES_MEMORY) {
                store(here, first, q * POINTS, values[q]);
            } else {
                STORE_TO(local, planes + first + q * POINTS, values[q].re);
                STORE_TO(local, planes + first + (q + LANES) * POINTS, values[q].im);
            }
        }
    }
}

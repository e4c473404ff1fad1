/* Template: tangles or untangles a real transform that is spread over the lanes, on a CPU, in place
 * of stages/real_pairs.cl. Its M = POINTS * LANES complex numbers lie in order across the lanes.
 *
 * A step takes the bins k .. k + LANES - 1, for k = 1, 1 + LANES, ..., and their mirror images in a
 * vector that is reversed. Bins 0 and M go alone. */

INLINE complex_t OF_STAGE(roots)(const location_t here, const uint k)
{
    return load_pairs((global const scalar_t *)(here.tables + REAL_ROOTS_TABLE + k));
}

INLINE complex_t OF_STAGE(reversed)(const complex_t z)
{
    return conjugate(mirrored(z));
}

INLINE void OF_STAGE(untangle_row)(const location_t here, local cell_t *cells)
{
    enum { M = POINTS * LANES };
    local const scalar_t *re = (local const scalar_t *)cell_of(cells, READ_LAYOUT, 0, 0, 0);
    local const scalar_t *im = re + M;
    for (uint next = 1; next <= M / 2; next += LANES) {
        /* A last vector that does not fit overlaps the one before, and stores the same values. */
        const uint k = min(next, (uint)(M / 2 - LANES + 1));
        const uint far = M - k - (LANES - 1);
        complex_t bins[2] = {
            make(LOAD_FROM(local, re + k), LOAD_FROM(local, im + k)),
            OF_STAGE(reversed)(make(LOAD_FROM(local, re + far), LOAD_FROM(local, im + far)))};
        OF_STAGE(look_ahead)(here, next / LANES, BUTTERFLIES);
        untangle(bins, OF_STAGE(roots)(here, k));
        store(here, far, 0, OF_STAGE(reversed)(bins[1]));
        store(here, k, 0, bins[0]);
    }
    const complex_t first = broadcast((pair_t)(*re, *im));
    complex_t edges[2] = {first, first};
    untangle(edges, broadcast_entry(here.tables + REAL_ROOTS_TABLE, 0));
    UNROLL
    for (uint i = 0; i < 2; i++) {
        const complex_t z = on_exit(here, edges[i]);
        write_element(here, i * M, 0, (pair_t)(z.re.x, z.im.x));
    }
}

/* A mirror image fills a cell, but the lower bins are one lane late for theirs. POINTS is even. */
INLINE void OF_STAGE(tangle_row)(const location_t here, local cell_t *cells)
{
    enum { M = POINTS * LANES };
    complex_t bins[2] = {real_part(broadcast(read_element(here, 0, 0))),
                         real_part(broadcast(read_element(lane_of(here, M), 0, 0)))};
    tangle(bins, broadcast_entry(here.tables + REAL_ROOTS_TABLE, 0));
    for (uint cell = 0; cell < POINTS / 2; cell++) {
        const uint k = cell * LANES + 1;
        const complex_t before = bins[0];
        OF_STAGE(look_ahead)(here, cell, BUTTERFLIES);
        bins[0] = load(lane_of(here, k), 0, 0);
        bins[1] = OF_STAGE(reversed)(load(lane_of(here, M - k - (LANES - 1)), 0, 0));
        tangle(bins, OF_STAGE(roots)(here, k));
        OF_STAGE(put)(here, cells, POINTS - 1 - cell, 0, OF_STAGE(reversed)(bins[1]));
        OF_STAGE(put)
        (here, cells, cell, 0,
         make(SHUFFLE(before.re, bins[0].re, SHIFT_IN, 0),
              SHUFFLE(before.im, bins[0].im, SHIFT_IN, 0)));
    }
}

INLINE void OF_STAGE(run)(const call_t call, local cell_t *cells, const index_t first_slot)
{
    if (UNTANGLES) {
        OF_STAGE(untangle_row)(locate(call, first_slot, 0), cells);
    } else {
        OF_STAGE(tangle_row)(locate(call, first_slot, 0), cells);
    }
}

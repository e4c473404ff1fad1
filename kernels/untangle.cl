/* Template: the stage that ends the forward transform of an even real length, in place of stage.cl.
 *
 * It turns rows of M complex bins into rows of M + 1: see real.cl. Task (row, k), for k <= M / 2,
 * reads bin k of its row and bin M - k of the row's mirror image, and writes both.
 *
 * Expects: REAL_LENGTH, REAL_ROOTS_TABLE, and the constants of maps.cl.
 */

enum { OF_STAGE(M) = REAL_LENGTH / 2 };

/* The row in x, and k in y. */
INLINE uint2 OF_STAGE(place)(const uint number)
{
    enum { PAIRS = OF_STAGE(M) / 2 + 1 };
    const uint row = BUTTERFLIES > PAIRS ? number / PAIRS : 0;
    return (uint2)(row, number - row * PAIRS);
}

INLINE void OF_STAGE(gather)(const site_t site, local cell_t *cells, const uint number,
                             complex_t *values)
{
    enum { M = OF_STAGE(M) };
    const uint2 at = OF_STAGE(place)(number);
    values[0] = OF_STAGE(fetch)(site, cells, at.x * M + at.y, 0);
    values[1] = OF_STAGE(fetch)(site, cells, mirror_row(at.x) * M + (at.y == 0 ? 0 : M - at.y), 0);
}

INLINE void OF_STAGE(transform)(const site_t site, local const cell_t *cells, const uint number,
                                complex_t *values)
{
    (void)cells;
    untangle(values, broadcast(site.tables[REAL_ROOTS_TABLE + OF_STAGE(place)(number).y]));
}

INLINE void OF_STAGE(scatter)(const site_t site, local cell_t *cells, const uint number,
                              const complex_t *values)
{
    enum { M = OF_STAGE(M) };
    const uint2 at = OF_STAGE(place)(number);
    OF_STAGE(put)(site, cells, at.x * (M + 1) + at.y, 0, values[0]);
    /* The middle bin of the mirror image has a task of its own. */
    if (2 * at.y != M) {
        OF_STAGE(put)(site, cells, mirror_row(at.x) * (M + 1) + M - at.y, 0, values[1]);
    }
}

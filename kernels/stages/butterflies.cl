/* Template: one butterfly of one Stockham stage, in three steps: gather, transform, scatter.
 *
 * Before the stage, an axis of LENGTH points holds finished transforms of length SPAN side by side.
 * The stage joins RADIX of them at a time. Butterfly j = block * SPAN + k
 *
 *     reads point       j + q * LENGTH / RADIX                 for q = 0 .. RADIX - 1,
 *     multiplies it by  exp(-2 pi i q k / (SPAN * RADIX)),
 *     takes the DFT over q, and
 *     writes point      block * SPAN * RADIX + k + q * SPAN.
 *
 * The output comes out in order, with no bit reversal. A stage of radix 1 only moves its points.
 * A tile may have other axes: the points are [POINTS / (LENGTH * INNER)][LENGTH][INNER]. */

INLINE tf_butterfly OF_STAGE(place)(const uint number)
{
    return tf_place_butterfly(number, POINTS, LENGTH, INNER, RADIX, SPAN, HALVED, CONVOLVES);
}

INLINE void OF_STAGE(gather)(const location_t here, local cell_t *cells, const uint number,
                             complex_t *values)
{
    const uint first = OF_STAGE(place)(number).first_read;
    UNROLL
    for (uint q = 0; q < RADIX; q++) {
        const complex_t z = OF_STAGE(read)(here, cells, first, q * (LENGTH / RADIX * INNER));
        values[q] = HALVED && SPAN == 1 ? real_part(z) : z;
    }
}

/* The last butterfly of a transform holds just the points that the first butterfly of another one
 * needs. So the product with a filter's spectrum and that butterfly follow at once. The second
 * transform is the inverse: it runs on conjugates, which a later map turns back. */
INLINE void OF_STAGE(convolve)(const location_t here, local cell_t *cells, const uint first,
                               complex_t *values)
{
    const complex_t sum = values[0];
    UNROLL
    for (uint q = 0; q < RADIX; q++) {
        values[q] = conjugate(filtered(here, first + q * (LENGTH / RADIX), values[q]));
    }
    if (HOLDS_BACK_ZERO && first == 0) {
        values[0] = add_held_zero(cells + SPARE_CELLS + here.slot, sum, values[0]);
    }
    DFT(RADIX)(values);
}

INLINE void OF_STAGE(transform)(const location_t here, local cell_t *cells, const uint number,
                                complex_t *values)
{
    const tf_butterfly butterfly = OF_STAGE(place)(number);
    if (TWISTS_BEFORE) {
        twist(here, butterfly.first_read / INNER, LENGTH / RADIX, RADIX, values);
    }
    if (SPAN > 1) {
        twiddle(here.tables + TWIDDLES_TABLE + (size_t)butterfly.k * TWIDDLE_K_STEP,
                TWIDDLE_ROW_STEP, RADIX, values);
    }
    DFT(RADIX)(values);
    if (CONVOLVES) {
        OF_STAGE(convolve)(here, cells, butterfly.first_read, values);
    }
    if (TWISTS_AFTER) {
        twist(here, butterfly.first_write / INNER, LENGTH / RADIX, RADIX, values);
    }
}

/* With real input every finished transform is its own conjugate mirror image. So a HALVED stage has
 * butterflies only for the lower k, and puts their upper outputs under the mirror image. */
INLINE void OF_STAGE(scatter)(const location_t here, local cell_t *cells, const uint number,
                              const complex_t *values)
{
    enum { STEP = CONVOLVES ? 1 : SPAN * INNER, DIRECT = HALVED ? (RADIX + 1) / 2 : RADIX };
    const tf_butterfly butterfly = OF_STAGE(place)(number);
    UNROLL
    for (uint q = 0; q < DIRECT; q++) {
        OF_STAGE(write)(here, cells, butterfly.first_write, q * STEP, values[q]);
    }
    if (HALVED && butterfly.k != 0) {
        const uint first = butterfly.first_write + SPAN - 2 * butterfly.k;
        UNROLL
        for (uint q = DIRECT; q < RADIX; q++) {
            OF_STAGE(write)(here, cells, first, (RADIX - 1 - q) * STEP, conjugate(values[q]));
        }
    }
}

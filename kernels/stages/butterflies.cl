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

/* Loads cost more than products on a GPU. With TWIDDLE_POWERS the table has rows only for
 * q = 1, 2, 4, ..., and the other twiddles are products of those. */
INLINE void OF_STAGE(twiddle)(const location_t here, const uint k, complex_t *values)
{
    TABLE const pair_t *table = here.tables + TWIDDLES_TABLE + (size_t)k * TWIDDLE_K_STEP;
    complex_t twiddles[RADIX];
    UNROLL
    for (uint q = 1; q < RADIX; q++) {
        if (!TWIDDLE_POWERS) {
            twiddles[q] = broadcast_entry(table, (q - 1) * TWIDDLE_ROW_STEP);
        } else if (q == TOP_BIT(q)) {
            twiddles[q] = broadcast_entry(table, TOP_BIT_NUMBER(q) * TWIDDLE_ROW_STEP);
        } else {
            twiddles[q] = multiply(twiddles[TOP_BIT(q)], twiddles[q - TOP_BIT(q)]);
        }
        values[q] = multiply(values[q], twiddles[q]);
    }
}

/* The twiddles between two passes of a long transform: exp(-2 pi i point * position / N). The
 * points are first + q * LENGTH / RADIX, so again a few look-ups give all. Unless there are too
 * many positions, those for q = 1, 2, 4, ... have a table in which neighbours read neighbours. */
INLINE void OF_STAGE(twist)(const location_t here, const uint first, complex_t *values)
{
    complex_t twiddles[RADIX];
    complex_t power = zero();
    twiddles[0] = long_root(here, here.position * first);
    UNROLL
    for (uint q = 0; q < RADIX; q++) {
        if (q > 0 && q == TOP_BIT(q)) {
            TABLE const pair_t *table = here.tables + STEP_ROOTS_TABLE + here.position;
            power = TABLED_POSITIONS > 0
                        ? broadcast_entry(table, TOP_BIT_NUMBER(q) * TABLED_POSITIONS)
                        : long_root(here, here.position * (q * (LENGTH / RADIX)));
        }
        if (q > 0) {
            twiddles[q] = multiply(power, twiddles[q - TOP_BIT(q)]);
        }
        values[q] = multiply(values[q], twiddles[q]);
        if (LANE_WEIGHT != 0) {
            values[q] = twist_lanes(here, first + q * (LENGTH / RADIX), values[q]);
        }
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
        /* Rader's element 0 belongs in every output, and output 0 is the sum of all inputs. */
        const complex_t held = from_cell(cells[SPARE_CELLS + here.slot]);
        cells[SPARE_CELLS + here.slot] = to_cell(add(held, sum));
        values[0] = add(values[0], conjugate(held));
    }
    DFT(RADIX)(values);
}

INLINE void OF_STAGE(transform)(const location_t here, local cell_t *cells, const uint number,
                                complex_t *values)
{
    const tf_butterfly butterfly = OF_STAGE(place)(number);
    if (TWISTS_BEFORE) {
        OF_STAGE(twist)(here, butterfly.first_read, values);
    }
    if (SPAN > 1) {
        OF_STAGE(twiddle)(here, butterfly.k, values);
    }
    DFT(RADIX)(values);
    if (CONVOLVES) {
        OF_STAGE(convolve)(here, cells, butterfly.first_read, values);
    }
    if (TWISTS_AFTER) {
        OF_STAGE(twist)(here, butterfly.first_write, values);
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

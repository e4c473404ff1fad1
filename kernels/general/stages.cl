/* The stages of a general kernel, whose radices and spans are in its description.
 *
 * A butterfly takes the cells `first + q * span` and puts its results back there, so no values are
 * held across a barrier. Going from the widest span to the narrowest, with the twiddles after each
 * butterfly, takes points in order to bins with their digits reversed. The other way round, with
 * the twiddles before, it takes reversed points to bins in order. A convolution does both. */

#define EACH_RADIX(DO)                                                                             \
    DO(2) DO(3) DO(4) DO(5) DO(6) DO(7) DO(8) DO(9) DO(10) DO(11) DO(12) DO(13) DO(15) DO(16)

INLINE void twiddle_values(complex_t *values, const uint radix, global const pair_t *table,
                           const uint span)
{
    UNROLL
    for (uint q = 1; q < 16; q++) {
        if (q < radix) {
            values[q] = multiply(values[q], broadcast_entry(table, (q - 1) * span));
        }
    }
}

/* `radix` is a constant wherever this is inlined. */
INLINE void run_butterflies(const tile_t tile, const uint radix, const uint span,
                            global const pair_t *table, const bool widens)
{
    const uint reciprocal = 0xFFFFFFFFU / span + 1;
    const uint count = tile.slots * tile.points / radix;
    for (uint number = WORK_ITEMS > 1 ? (uint)get_local_id(0) : 0; number < count;
         number += WORK_ITEMS) {
        const uint block = span > 1 ? (uint)((ulong)number * reciprocal >> 32U) : number;
        const uint k = number - block * span;
        const uint first = block * span * radix + k;
        complex_t values[16];
        UNROLL
        for (uint q = 0; q < 16; q++) {
            values[q] = q < radix ? from_cell(*cell_at(tile, first + q * span)) : zero();
        }
        if (span > 1 && widens) {
            twiddle_values(values, radix, table + k, span);
        }
#define TRANSFORM(length)                                                                          \
    if (radix == (length)) {                                                                       \
        DFT(length)(values);                                                                       \
    }
        EACH_RADIX(TRANSFORM)
        if (span > 1 && !widens) {
            twiddle_values(values, radix, table + k, span);
        }
        UNROLL
        for (uint q = 0; q < 16; q++) {
            if (q < radix) {
                *cell_at(tile, first + q * span) = to_cell(values[q]);
            }
        }
    }
}

INLINE void run_stages(const location_t here, const tile_t tile, const bool widens)
{
    const uint count = (uint)STAGE_COUNT;
    for (uint i = 0; i < count; i++) {
        global const tf_described_stage *stage = DESCRIPTION->stages + (widens ? i : count - 1 - i);
        const uint span = (uint)stage->span;
        global const pair_t *table = here.tables + stage->twiddles_table;
#define RUN_RADIX(radix)                                                                           \
    case radix:                                                                                    \
        run_butterflies(tile, radix, span, table, widens);                                         \
        break;
        switch (stage->radix) {
            EACH_RADIX(RUN_RADIX)
        default:
            break;
        }
        wait_for_tile();
    }
}

/* Template: moves transforms that are rows of device memory into the lanes of the tile or out of
 * them, on a CPU. It is a faster form of a stage of radix 1.
 *
 * One vector from each of LANES rows makes a square. Its transpose holds, one after the other, the
 * real and the imaginary parts of a few points, each with one row in each lane.
 *
 * Expects: RUN, the number of points that lie side by side in memory, and the constants of maps.cl.
 */

INLINE void OF_STAGE(load_square)(const site_t site, local cell_t *cells, const uint first)
{
    enum { WIDTH = INPUT_FORMAT == FORMAT_REAL ? 1 : 2 };
    real_t square[LANES];
    UNROLL
    for (uint lane = 0; lane < LANES; lane++) {
        square[lane] = LOAD_VECTOR(lane_of(site, lane).input_re + input_offset(first));
    }
    transpose(square);
    UNROLL
    for (uint i = 0; i < LANES / WIDTH; i++) {
        const complex_t z = make(square[WIDTH * i], WIDTH == 2 ? square[WIDTH * i + 1] : (real_t)0);
        OF_STAGE(put)(site, cells, first, i, on_entry(site, z));
    }
}

INLINE void OF_STAGE(store_square)(const site_t site, local cell_t *cells, const uint first)
{
    enum { WIDTH = OUTPUT_FORMAT == FORMAT_REAL ? 1 : 2 };
    real_t square[LANES];
    UNROLL
    for (uint i = 0; i < LANES; i++) {
        const complex_t z = on_exit(site, OF_STAGE(fetch)(site, cells, first, i / WIDTH));
        square[i] = i % WIDTH == 0 ? z.re : z.im;
    }
    transpose(square);
    UNROLL
    for (uint lane = 0; lane < LANES; lane++) {
        STORE_VECTOR(lane_of(site, lane).output_re + output_offset(first), square[lane]);
    }
}

INLINE void OF_STAGE(move_run)(const site_t site, local cell_t *cells, const uint start)
{
    enum {
        STEP = (READS_MEMORY ? INPUT_FORMAT : OUTPUT_FORMAT) == FORMAT_REAL ? LANES : LANES / 2
    };
    const uint in_squares = site.lanes == LANES ? RUN / STEP * STEP : 0;
    for (uint i = 0; i < in_squares; i += STEP) {
        OF_STAGE(look_ahead)(site, (start + i) / STEP, (POINTS + STEP - 1) / STEP);
        if (READS_MEMORY) {
            OF_STAGE(load_square)(site, cells, start + i);
        } else {
            OF_STAGE(store_square)(site, cells, start + i);
        }
    }
    for (uint i = in_squares; i < RUN; i++) {
        OF_STAGE(put)(site, cells, start + i, 0, OF_STAGE(fetch)(site, cells, start + i, 0));
    }
}

INLINE void OF_STAGE(run)(const call_t call, local cell_t *cells, const index_t first_slot)
{
    for (uint slot = 0; slot < SLOTS && is_occupied(call, first_slot, slot); slot++) {
        const site_t site = locate(call, first_slot, slot);
        for (uint start = 0; start < POINTS; start += RUN) {
            OF_STAGE(move_run)(site, cells, start);
        }
    }
}

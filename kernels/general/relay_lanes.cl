/* Moves a tile between device memory and local memory, on a CPU. Columns move as whole vectors.
 * Rows go in blocks: a vector from each lane's row, and a transpose, where the last block overlaps
 * the one before. What is left goes through load() and store(), which ask the description at every
 * point. */

/* Of a side's points, those that no lane has beyond the side's bound. */
INLINE uint points_within(const location_t here, const index_t bound, const uint points)
{
    const index_t last = lane_of(here, here.lanes - 1).position;
    if (!bound) {
        return points;
    }
    return last < bound ? (uint)min((bound - last - 1) / (index_t)POINT_WEIGHT + 1, (index_t)points)
                        : 0;
}

/* These two return how many points they have moved. An empty lane repeats the last row. */
INLINE uint read_quickly(const location_t here, local cell_t *cells, global const ushort *places,
                         const uint points)
{
    const uint width = (uint)element_width(INPUT_FORMAT);
    const uint block = LANES / width;
    const offset_t stride = INPUT_STRIDE;
    const offset_t lane_stride = INPUT_LANE_STRIDE;
    const scalar_t sign = CONJUGATES_INPUT ? here.input_sign : 1;
    if (lane_stride == (offset_t)width && here.lanes == LANES) {
        for (uint point = 0; point < points; point++) {
            const complex_t z = load_together(here, (offset_t)point * stride);
            cells[places[point]] = make(z.re, z.im * sign);
        }
        return points;
    }
    if (stride != (offset_t)width || INPUT_FORMAT == TF_FORMAT_SEPARATE || points < block) {
        return 0;
    }
    for (uint next = 0; next < points; next += block) {
        const uint first = min(next, points - block);
        real_t vectors[LANES];
        UNROLL
        for (uint lane = 0; lane < LANES; lane++) {
            vectors[lane] = LOAD_VECTOR(
                here.input_re + (offset_t)min(lane, here.lanes - 1) * lane_stride + first * width);
        }
        transpose(vectors);
        UNROLL
        for (uint i = 0; i < LANES / 2; i++) {
            if (width == 2) {
                cells[places[first + i]] = make(vectors[2 * i], vectors[2 * i + 1] * sign);
            } else {
                cells[places[first + 2 * i]] = make(vectors[2 * i], (real_t)0);
                cells[places[first + 2 * i + 1]] = make(vectors[2 * i + 1], (real_t)0);
            }
        }
    }
    return points;
}

INLINE uint write_quickly(const location_t here, local const cell_t *cells,
                          global const ushort *places, const uint points)
{
    const uint width = (uint)element_width(OUTPUT_FORMAT);
    const uint block = LANES / width;
    const offset_t stride = OUTPUT_STRIDE;
    const offset_t lane_stride = OUTPUT_LANE_STRIDE;
    const pair_t factor = SCALES_OUTPUT ? here.output_scale : (pair_t)1;
    if (lane_stride == (offset_t)width && here.lanes == LANES) {
        for (uint point = 0; point < points; point++) {
            const complex_t z = cells[places[point]];
            store_together(here, (offset_t)point * stride, make(z.re * factor.x, z.im * factor.y));
        }
        return points;
    }
    if (stride != (offset_t)width || OUTPUT_FORMAT == TF_FORMAT_SEPARATE || points < block) {
        return 0;
    }
    for (uint next = 0; next < points; next += block) {
        const uint first = min(next, points - block);
        real_t vectors[LANES];
        UNROLL
        for (uint i = 0; i < LANES / 2; i++) {
            const complex_t z = cells[places[first + (width == 2 ? i : 2 * i)]];
            vectors[2 * i] = z.re * factor.x;
            vectors[2 * i + 1] =
                width == 2 ? z.im * factor.y : cells[places[first + 2 * i + 1]].re * factor.x;
        }
        transpose(vectors);
        UNROLL
        for (uint lane = 0; lane < LANES; lane++) {
            if (lane < here.lanes) {
                STORE_VECTOR(here.output_re + (offset_t)lane * lane_stride + first * width,
                             vectors[lane]);
            }
        }
    }
    return points;
}

INLINE void read_tile(const call_t call, const tile_t tile, global const tf_sweep *sweep)
{
    const location_t here = location_of(call, tile, 0);
    const uint whole = points_within(here, (index_t)INPUT_BOUND, sweep->tasks);
    const uint done =
        INPUT_IS_PLAIN && !INPUT_FOLD ? read_quickly(here, tile.cells, ENTRIES(ushort), whole) : 0;
    for (uint point = done; point < sweep->tasks; point++) {
        tile.cells[ENTRIES(ushort)[point]] = load(here, point, 0);
    }
}

INLINE void write_tile(const call_t call, const tile_t tile, global const tf_sweep *sweep)
{
    const location_t here = location_of(call, tile, 0);
    const uint whole = points_within(here, (index_t)OUTPUT_BOUND, sweep->tasks);
    const uint done = OUTPUT_IS_PLAIN && !OUTPUT_FOLD
                          ? write_quickly(here, tile.cells, ENTRIES(ushort), whole)
                          : 0;
    for (uint point = done; point < sweep->tasks; point++) {
        store(here, point, 0, tile.cells[ENTRIES(ushort)[point]]);
    }
}

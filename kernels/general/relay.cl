/* Moves a tile between device memory and local memory. The commonest sides have a quick way, and
 * all others go through load() and store(), which ask the description at every point. Each of the
 * quick ways returns how many points of the slot it has moved. */

#if LANES == 1

INLINE uint read_quickly(const location_t here, const tile_t tile, const crew_t crew,
                         const uint points)
{
    const offset_t stride = INPUT_STRIDE;
    const uint first = here.slot * tile.points;
    const scalar_t sign = CONJUGATES_INPUT ? here.input_sign : 1;
    if (INPUT_FORMAT == TF_FORMAT_INTERLEAVED ||
        (INPUT_FORMAT == TF_FORMAT_ADJACENT && here.is_aligned)) {
        UNROLL_BY_4
        FOR_EACH_POINT(0, points)
        {
            const pair_t z = *(global const pair_t *)(here.input_re + (offset_t)point * stride);
            *cell_at(tile, first + point) = (pair_t)(z.x, z.y * sign);
        }
        return points;
    }
    global const scalar_t *im =
        INPUT_FORMAT == TF_FORMAT_ADJACENT ? here.input_re + 1 : here.input_im;
    const bool is_real = INPUT_FORMAT == TF_FORMAT_REAL;
    UNROLL_BY_4
    FOR_EACH_POINT(0, points)
    {
        const offset_t offset = (offset_t)point * stride;
        *cell_at(tile, first + point) =
            (pair_t)(here.input_re[offset], is_real ? 0 : im[offset] * sign);
    }
    return points;
}

INLINE uint write_quickly(const location_t here, const tile_t tile, const crew_t crew,
                          const uint points)
{
    const offset_t stride = OUTPUT_STRIDE;
    const pair_t factor = SCALES_OUTPUT ? here.output_scale : (pair_t)1;
    const bool moves_pairs = OUTPUT_FORMAT == TF_FORMAT_INTERLEAVED ||
                             (OUTPUT_FORMAT == TF_FORMAT_ADJACENT && here.is_aligned);
    const bool is_real = OUTPUT_FORMAT == TF_FORMAT_REAL;
    global scalar_t *im = OUTPUT_FORMAT == TF_FORMAT_ADJACENT ? here.output_re + 1 : here.output_im;
    UNROLL_BY_4
    FOR_EACH_POINT(0, points)
    {
        const offset_t offset = (offset_t)point * stride;
        const pair_t z = *point_at(tile, here.slot, point) * factor;
        if (moves_pairs) {
            *(global pair_t *)(here.output_re + offset) = z;
        } else {
            here.output_re[offset] = z.x;
            if (!is_real) {
                im[offset] = z.y;
            }
        }
    }
    return points;
}

#else

/* Rows go in blocks: a vector from each lane's row, and a transpose. The last block overlaps the
 * one before. An empty lane repeats the last row. */
INLINE uint read_quickly(const location_t here, const tile_t tile, const crew_t crew,
                         const uint points)
{
    (void)crew;
    const uint width = (uint)element_width(INPUT_FORMAT);
    const uint block = LANES / width;
    const offset_t stride = INPUT_STRIDE;
    const offset_t lane_stride = INPUT_LANE_STRIDE;
    const scalar_t sign = CONJUGATES_INPUT ? here.input_sign : 1;
    if (lane_stride == (offset_t)width && here.lanes == LANES) {
        for (uint point = 0; point < points; point++) {
            const complex_t z = load_together(here, (offset_t)point * stride);
            *cell_at(tile, point) = make(z.re, z.im * sign);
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
                *cell_at(tile, first + i) = make(vectors[2 * i], vectors[2 * i + 1] * sign);
            } else {
                *cell_at(tile, first + 2 * i) = make(vectors[2 * i], (real_t)0);
                *cell_at(tile, first + 2 * i + 1) = make(vectors[2 * i + 1], (real_t)0);
            }
        }
    }
    return points;
}

INLINE uint write_quickly(const location_t here, const tile_t tile, const crew_t crew,
                          const uint points)
{
    (void)crew;
    const uint width = (uint)element_width(OUTPUT_FORMAT);
    const uint block = LANES / width;
    const offset_t stride = OUTPUT_STRIDE;
    const offset_t lane_stride = OUTPUT_LANE_STRIDE;
    const pair_t factor = SCALES_OUTPUT ? here.output_scale : (pair_t)1;
    if (lane_stride == (offset_t)width && here.lanes == LANES) {
        for (uint point = 0; point < points; point++) {
            const complex_t z = *point_at(tile, 0, point);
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
            const complex_t z = *point_at(tile, 0, first + (width == 2 ? i : 2 * i));
            vectors[2 * i] = z.re * factor.x;
            vectors[2 * i + 1] =
                width == 2 ? z.im * factor.y : point_at(tile, 0, first + 2 * i + 1)->re * factor.x;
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

#endif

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

/* What lies beyond the side's points, up to the length of the butterflies, is zero. */
INLINE void read_tile(const call_t call, const tile_t tile)
{
    location_t here = call.origin;
    const uint points = (uint)INPUT_CELLS;
    const crew_t crew = crew_for(here, INPUT_IS_BLOCK, points);
    FOR_EACH_SLOT
    {
        here = locate(call, tile.first_slot, slot);
        const uint whole = points_within(here, (index_t)INPUT_BOUND, min(points, tile.points));
        const uint done = INPUT_IS_PLAIN && !INPUT_FOLD ? read_quickly(here, tile, crew, whole) : 0;
        FOR_EACH_POINT(done, max(points, tile.points))
        {
            const bool exists = point < points && (!INPUT_BOUND || element_number(here, point) <
                                                                       (index_t)INPUT_BOUND);
            *point_at(tile, slot, point) = to_cell(exists ? load(here, point, 0) : zero());
        }
    }
    /* In place, the tile's output overwrites what other work-items have read. */
#if WORK_ITEMS > 1
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#endif
}

INLINE void write_tile(const call_t call, const tile_t tile)
{
    location_t here = call.origin;
    const uint points = (uint)OUTPUT_CELLS;
    const crew_t crew = crew_for(here, OUTPUT_IS_BLOCK, points);
    FOR_EACH_SLOT
    {
        here = locate(call, tile.first_slot, slot);
        const uint whole = points_within(here, (index_t)OUTPUT_BOUND, points);
        const uint done =
            OUTPUT_IS_PLAIN && !OUTPUT_FOLD ? write_quickly(here, tile, crew, whole) : 0;
        FOR_EACH_POINT(done, points)
        {
            store(here, point, 0, from_cell(*point_at(tile, slot, point)));
        }
    }
}

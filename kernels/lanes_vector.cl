/* Moves a complex_t of LANES numbers between registers and memory, for CPUs. Where the lanes are
 * neighbours in memory they move as vectors, and otherwise one by one.
 *
 * Expects: LANE_ROOTS_TABLE, which holds for each point the real parts and then the imaginary parts
 * of its lanes' twiddles.
 */

INLINE bool is_whole(const site_t site, const point_t point, const index_t bound)
{
    return site.lanes == LANES &&
           (!bound || element_number(lane_of(site, LANES - 1), point) < bound);
}

INLINE complex_t load_together(const site_t site, const offset_t offset)
{
    const real_t a = LOAD_VECTOR(site.input_re + offset);
    if (element_width(INPUT_FORMAT) == 2) {
        const real_t b = LOAD_VECTOR(site.input_re + offset + LANES);
        return make((real_t)(a.even, b.even), (real_t)(a.odd, b.odd));
    }
    return make(a, INPUT_FORMAT == FORMAT_REAL ? (real_t)0 : LOAD_VECTOR(site.input_im + offset));
}

INLINE void store_together(const site_t site, const offset_t offset, const complex_t z)
{
    if (element_width(OUTPUT_FORMAT) == 2) {
        const mask_t zip = LANE_NUMBERS / (mask_t)2 + LANE_NUMBERS % (mask_t)2 * (mask_t)LANES;
        STORE_VECTOR(site.output_re + offset, shuffle2(z.re, z.im, zip));
        STORE_VECTOR(site.output_re + offset + LANES,
                     shuffle2(z.re, z.im, zip + (mask_t)(LANES / 2)));
        return;
    }
    STORE_VECTOR(site.output_re + offset, z.re);
    if (OUTPUT_FORMAT == FORMAT_SEPARATE) {
        STORE_VECTOR(site.output_im + offset, z.im);
    }
}

INLINE complex_t load_apart(const site_t site, const point_t point)
{
    scalar_t re[LANES] = {0};
    scalar_t im[LANES] = {0};
    for (uint lane = 0; lane < site.lanes; lane++) {
        const site_t own = lane_of(site, lane);
        const bool is_padding = INPUT_BOUND && element_number(own, point) >= INPUT_BOUND;
        const pair_t z = is_padding ? (pair_t)0 : read_element(own, point, 0);
        re[lane] = z.x;
        im[lane] = z.y;
    }
    return make(LOAD_VECTOR(re), LOAD_VECTOR(im));
}

INLINE void store_apart(const site_t site, const point_t point, const complex_t z)
{
    scalar_t re[LANES];
    scalar_t im[LANES];
    STORE_VECTOR(re, z.re);
    STORE_VECTOR(im, z.im);
    for (uint lane = 0; lane < site.lanes; lane++) {
        write_element(lane_of(site, lane), point, 0, (pair_t)(re[lane], im[lane]));
    }
}

INLINE complex_t load(const site_t site, const point_t first, const point_t delta)
{
    if (INPUT_LANE_STRIDE == element_width(INPUT_FORMAT) && !INPUT_FOLD &&
        is_whole(site, first + delta, INPUT_BOUND)) {
        return on_entry(site, load_together(site, input_offset(first) + input_offset(delta)));
    }
    return on_entry(site, load_apart(site, first + delta));
}

INLINE void store(const site_t site, const point_t first, const point_t delta, const complex_t z)
{
    if (OUTPUT_LANE_STRIDE == element_width(OUTPUT_FORMAT) && !OUTPUT_FOLD &&
        is_whole(site, first + delta, OUTPUT_BOUND)) {
        store_together(site, output_offset(first) + output_offset(delta), on_exit(site, z));
    } else {
        store_apart(site, first + delta, on_exit(site, z));
    }
}

/* table[index] for lane 0; each further lane reads `step` entries on, but never past `last`. */
INLINE complex_t look_up(global const pair_t *table, const index_t index, const index_t step,
                         const index_t last)
{
    if (step == 0) {
        return broadcast(table[index]);
    }
    scalar_t re[LANES];
    scalar_t im[LANES];
    for (uint lane = 0; lane < LANES; lane++) {
        const pair_t z = table[min(index + lane * step, last)];
        re[lane] = z.x;
        im[lane] = z.y;
    }
    return make(LOAD_VECTOR(re), LOAD_VECTOR(im));
}

/* z times the factor by which each lane's twiddle for this point differs from lane 0's. */
INLINE complex_t twist_lanes(const site_t site, const point_t point, const complex_t z)
{
    global const scalar_t *roots =
        (global const scalar_t *)(site.tables + LANE_ROOTS_TABLE + (size_t)point * LANES);
    return multiply(z, make(LOAD_VECTOR(roots), LOAD_VECTOR(roots + LANES)));
}

/* Moves a complex_t of LANES numbers between registers and memory, for CPUs. Where the lanes are
 * neighbours in memory they move as vectors, and otherwise one by one. */

INLINE bool is_whole(const location_t here, const point_t point, const index_t bound)
{
    return here.lanes == LANES &&
           (!bound || element_number(lane_of(here, LANES - 1), point) < bound);
}

INLINE complex_t load_together(const location_t here, const offset_t offset)
{
    if (element_width(INPUT_FORMAT) == 2) {
        return load_pairs(here.input_re + offset);
    }
    return make(LOAD_VECTOR(here.input_re + offset),
                INPUT_FORMAT == TF_FORMAT_REAL ? (real_t)0 : LOAD_VECTOR(here.input_im + offset));
}

INLINE void store_together(const location_t here, const offset_t offset, const complex_t z)
{
    if (element_width(OUTPUT_FORMAT) == 2) {
        STORE_VECTOR(here.output_re + offset, SHUFFLE(z.re, z.im, ZIP, 0));
        STORE_VECTOR(here.output_re + offset + LANES, SHUFFLE(z.re, z.im, ZIP, 1));
        return;
    }
    STORE_VECTOR(here.output_re + offset, z.re);
    if (OUTPUT_FORMAT == TF_FORMAT_SEPARATE) {
        STORE_VECTOR(here.output_im + offset, z.im);
    }
}

INLINE complex_t load_apart(const location_t here, const point_t point)
{
    scalar_t re[LANES] = {0};
    scalar_t im[LANES] = {0};
    for (uint lane = 0; lane < here.lanes; lane++) {
        const location_t own = lane_of(here, lane);
        const bool is_padding = INPUT_BOUND && element_number(own, point) >= INPUT_BOUND;
        const pair_t z = is_padding ? (pair_t)0 : read_element(own, point, 0);
        re[lane] = z.x;
        im[lane] = z.y;
    }
    return make(JOIN(vload, LANES)(0, re), JOIN(vload, LANES)(0, im));
}

INLINE void store_apart(const location_t here, const point_t point, const complex_t z)
{
    scalar_t re[LANES];
    scalar_t im[LANES];
    JOIN(vstore, LANES)(z.re, 0, re);
    JOIN(vstore, LANES)(z.im, 0, im);
    for (uint lane = 0; lane < here.lanes; lane++) {
        write_element(lane_of(here, lane), point, 0, (pair_t)(re[lane], im[lane]));
    }
}

/* Columns whose padding starts in the same row move together too. */
#define HAS_PADDED_COLUMNS(SIDE, here)                                                             \
    (SIDE##_VIEW == TF_VIEW_PADDED && SIDE##_STORAGE == TF_STORAGE_FULL && !SIDE##_JOINS &&        \
     !SIDE##_FOLD && !SIDE##_BOUND && !LANES_ARE_DIGITS &&                                         \
     SIDE##_LANE_STRIDE == element_width(SIDE##_FORMAT) && (here).lanes == LANES)

/* On a folded side, lanes move together if all lie strictly inside one half. */
INLINE complex_t load(const location_t here, const point_t first, const point_t delta)
{
    const offset_t width = element_width(INPUT_FORMAT);
    const index_t n = element_number(here, first + delta);
    const bool is_full = INPUT_IS_PLAIN && is_whole(here, first + delta, INPUT_BOUND);
    if (!INPUT_FOLD && INPUT_LANE_STRIDE == width && is_full) {
        return on_entry(here,
                        load_together(here, input_offset(here, first) + input_offset(here, delta)));
    }
    if (HAS_PADDED_COLUMNS(INPUT, here)) {
        const offset_t row =
            ROW_INDEX(INPUT, here.input.number + input_offset(here, first + delta), false);
        return IS_HELD(INPUT, row) ? on_entry(here, load_together(here, HELD_OFFSET(INPUT, row)))
                                   : zero();
    }
    if (INPUT_FOLD && INPUT_FOLD_STRIDE == width && LANE_WEIGHT == 1 && is_full && n > 0) {
        const index_t last = n + LANES - 1;
        if (last < INPUT_FOLD - last) {
            return on_entry(here, load_together(here, (offset_t)n * width));
        }
        if (n > INPUT_FOLD - n) {
            return on_entry(here,
                            mirrored(load_together(here, (offset_t)(INPUT_FOLD - last) * width)));
        }
    }
    return on_entry(here, load_apart(here, first + delta));
}

INLINE void store(const location_t here, const point_t first, const point_t delta,
                  const complex_t z)
{
    const offset_t width = element_width(OUTPUT_FORMAT);
    const index_t n = element_number(here, first + delta);
    const index_t last = n + LANES - 1;
    const bool is_full = OUTPUT_IS_PLAIN && is_whole(here, first + delta, OUTPUT_BOUND);
    /* See write_element() for the positions that have twins. */
    const index_t phase = here.position % OUTPUT_FOLD_PERIOD;
    const bool folds_whole =
        OUTPUT_FOLD && OUTPUT_FOLD_STRIDE == width && LANE_WEIGHT == 1 && is_full;
    const bool has_twins = phase == 0 || 2 * (phase + LANES - 1) >= OUTPUT_FOLD_PERIOD;
    if (!OUTPUT_FOLD && OUTPUT_LANE_STRIDE == width && is_full) {
        store_together(here, output_offset(here, first) + output_offset(here, delta),
                       on_exit(here, z));
    } else if (HAS_PADDED_COLUMNS(OUTPUT, here)) {
        const offset_t row =
            ROW_INDEX(OUTPUT, here.output.number + output_offset(here, first + delta), true);
        if (IS_HELD(OUTPUT, row)) {
            store_together(here, HELD_OFFSET(OUTPUT, row), on_exit(here, z));
        }
    } else if (folds_whole && last < OUTPUT_FOLD - last) {
        store_together(here, (offset_t)n * width, on_exit(here, z));
    } else if (folds_whole && n > OUTPUT_FOLD - n && !has_twins) {
        store_together(here, (offset_t)(OUTPUT_FOLD - last) * width, mirrored(on_exit(here, z)));
    } else {
        store_apart(here, first + delta, on_exit(here, z));
    }
}

/* table[index] for lane 0; each further lane reads `step` entries on, but never past `last`. */
INLINE complex_t look_up(global const pair_t *table, const index_t index, const index_t step,
                         const index_t last)
{
    if (step == 0) {
        return broadcast_entry(table, index);
    }
    if (step == 1 && index + LANES - 1 <= last) {
        return load_pairs((global const scalar_t *)(table + index));
    }
    scalar_t re[LANES];
    scalar_t im[LANES];
    for (uint lane = 0; lane < LANES; lane++) {
        const pair_t z = table[min(index + lane * step, last)];
        re[lane] = z.x;
        im[lane] = z.y;
    }
    return make(JOIN(vload, LANES)(0, re), JOIN(vload, LANES)(0, im));
}

/* z times the factor by which each lane's twiddle for this point differs from lane 0's. */
INLINE complex_t twist_lanes(const location_t here, const point_t point, const complex_t z)
{
    global const scalar_t *roots =
        (global const scalar_t *)(here.tables + LANE_ROOTS_TABLE + (size_t)point * LANES);
    return multiply(z, make(LOAD_VECTOR(roots), LOAD_VECTOR(roots + LANES)));
}

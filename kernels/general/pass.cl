/* A general pass runs a list of sweeps. In full:
 *
 *     read, tangle, chirp, twist, butterflies ..., filter, butterflies ...,
 *     twist, turn back, untangle, write
 *
 * A real pass twists its bins instead: before it tangles, or after it untangles.
 *
 * Each does to the tile what a compiled kernel does in one of its stages or maps, with the same
 * operations in the same order. So both give the same bits. */

/* See stages/real_pairs.cl. Bins 0 and M of a row lie side by side in spare cells. */
INLINE void work_on_pair(const location_t here, local cell_t *cells, const tf_pair_entry pair,
                         const uint kind)
{
    const uint length = (uint)REAL_LENGTH / 2;
    const complex_t w = broadcast_entry(here.tables + REAL_ROOTS_TABLE, pair.k);
    complex_t bins[2] = {from_cell(cells[pair.low]), from_cell(cells[pair.high])};
    if (kind != TF_SWEEP_TANGLE) {
        untangle(bins, w);
    } else if (pair.k == 0 && pair.high == pair.low + 1) {
        bins[0] = real_part(bins[0]);
        bins[1] = real_part(bins[1]);
    } else if (pair.k == 0) {
        bins[0] = symmetric_part(bins[0], from_cell(cells[pair.high - 1]));
        bins[1] = symmetric_part(bins[1], from_cell(cells[pair.low + 1]));
    }
    if (kind == TF_SWEEP_FILTER_PAIRS) {
        filter_pair(here, pair.k, length, bins);
    }
    if (kind != TF_SWEEP_UNTANGLE) {
        tangle(bins, w);
    }
    cells[pair.target] = to_cell(bins[0]);
    if (pair.k > 0 ? 2 * pair.k != length : kind == TF_SWEEP_UNTANGLE) {
        cells[pair.k > 0 ? pair.high : pair.target + 1] = to_cell(bins[1]);
    }
}

/* See stages/maps.cl. */
INLINE void make_hartley(local cell_t *cells, const tf_pair_entry pair)
{
    const complex_t z = from_cell(cells[pair.low]);
    const real_t im = pair.k > 0 ? z.im : (real_t)0;
    cells[pair.target] = to_cell(make(z.re + im, (real_t)0));
    cells[pair.high] = to_cell(make(z.re - im, (real_t)0));
}

INLINE void work_on_pairs(const call_t call, const tile_t tile, global const tf_sweep *sweep,
                          const uint kind)
{
    FOR_EACH_TASK
    {
        const task_t task = task_at(tile, sweep, turn);
        const tf_pair_entry pair = ENTRIES(tf_pair_entry)[task.number];
        if (kind == TF_SWEEP_HARTLEY) {
            make_hartley(task.cells, pair);
        } else {
            work_on_pair(location_of(call, tile, task.slot), task.cells, pair, kind);
        }
    }
}

/* The second transform of a convolution runs on conjugates, which are turned back after it. */
INLINE complex_t map_point(const location_t here, const task_t task, const complex_t z,
                           const uint kind)
{
    if (kind == TF_SWEEP_FILTER) {
        const complex_t product = conjugate(filtered(here, task.number, z));
        return HOLDS_BACK_ZERO && task.number == 0
                   ? add_held_zero(task.cells + SPARE_CELLS, z, product)
                   : product;
    }
    if (HOLDS_BACK_ZERO) {
        return conjugate(z);
    }
    return element_number(here, task.number) < chirp_length(here, kind != TF_SWEEP_CHIRP)
               ? multiply(kind == TF_SWEEP_CHIRP ? z : conjugate(z),
                          chirp(here, task.number, kind != TF_SWEEP_CHIRP))
               : zero();
}

INLINE void map_points(const call_t call, const tile_t tile, global const tf_sweep *sweep,
                       const uint kind)
{
    FOR_EACH_TASK
    {
        const task_t task = task_at(tile, sweep, turn);
        local cell_t *cell = task.cells + ENTRIES(ushort)[task.number];
        *cell =
            to_cell(map_point(location_of(call, tile, task.slot), task, from_cell(*cell), kind));
    }
}

INLINE void run_sweep(const call_t call, const tile_t tile, global const tf_sweep *sweep)
{
#define CASE(kind, RUN)                                                                            \
    case kind:                                                                                     \
        RUN(call, tile, sweep, kind);                                                              \
        break;
    switch (sweep->kind) {
        CASE(TF_SWEEP_CHIRP, map_points)
        CASE(TF_SWEEP_FILTER, map_points)
        CASE(TF_SWEEP_TURN_BACK, map_points)
        CASE(TF_SWEEP_HARTLEY, work_on_pairs)
        CASE(TF_SWEEP_TANGLE, work_on_pairs)
        CASE(TF_SWEEP_UNTANGLE, work_on_pairs)
        CASE(TF_SWEEP_FILTER_PAIRS, work_on_pairs)
    case TF_SWEEP_TWIST:
        twist_points(call, tile, sweep);
        break;
    default:
        run_butterflies(call.origin, tile, sweep);
    }
}

INLINE void JOIN(run_tile_, 0)(const call_t call, local cell_t *cells, const index_t first_slot)
{
    const location_t here = call.origin;
    global const tf_sweep *sweep = (global const tf_sweep *)(here.tables + SWEEPS_TABLE);
    if (first_slot >= call.slot_end) {
        return;
    }
    const tile_t tile = open_tile(call, cells, first_slot);
    read_tile(call, tile, sweep);
    wait_for_tile();
    for (sweep++; sweep->kind != TF_SWEEP_WRITE; sweep++) {
        run_sweep(call, tile, sweep);
        wait_for_tile();
    }
    write_tile(call, tile, sweep);
}

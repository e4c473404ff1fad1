/* The arithmetic of stages/butterflies.cl, with the radix as a number in a sweep. A butterfly puts
 * its results into the cells that it has read, so no values are held across a barrier. */

#define EACH_RADIX(DO)                                                                             \
    DO(2) DO(3) DO(4) DO(5) DO(6) DO(7) DO(8) DO(9) DO(10) DO(11) DO(12) DO(13) DO(14) DO(15) DO(16)

#define FOR_EACH_VALUE                                                                             \
    UNROLL                                                                                         \
    for (uint q = 0; q < LARGEST_RADIX; q++)

INLINE void gather_values(local const cell_t *cell, const uint step, const uint radix,
                          complex_t *values)
{
    FOR_EACH_VALUE
    {
        values[q] = q < radix ? from_cell(*cell) : zero();
        cell += step;
    }
}

/* It goes backwards, so that the compiler does not keep each address in a register meanwhile. */
INLINE void scatter_values(local cell_t *last, const uint step, const uint radix,
                           const complex_t *values)
{
    FOR_EACH_VALUE
    {
        if (LARGEST_RADIX - 1 - q < radix) {
            *last = to_cell(values[LARGEST_RADIX - 1 - q]);
            last -= step;
        }
    }
}

/* `radix` is a constant wherever this is inlined. */
INLINE void run_butterfly(const location_t here, global const tf_sweep *sweep, local cell_t *cells,
                          const tf_butterfly_entry entry, const uint radix)
{
    complex_t values[LARGEST_RADIX];
    gather_values(cells + entry.first, sweep->cell_step, radix, values);
    if (sweep->twiddles_table > 0) {
        twiddle(here.tables + (sweep->twiddles_table + entry.twiddle), sweep->twiddle_row_step,
                radix, values);
    }
#define TRANSFORM(length)                                                                          \
    if (radix == (length)) {                                                                       \
        DFT(length)(values);                                                                       \
    }
    EACH_RADIX(TRANSFORM)
    /* The upper outputs of a halved stage stand for their mirror images. */
    if (radix % 2 == 1 && sweep->is_halved && entry.twiddle != 0) {
        FOR_EACH_VALUE
        {
            values[q] = 2 * q > radix ? conjugate(values[q]) : values[q];
        }
    }
    scatter_values(cells + entry.last, sweep->cell_step, radix, values);
}

INLINE void run_butterflies(const location_t here, const tile_t tile, global const tf_sweep *sweep)
{
    FOR_EACH_TASK
    {
        const task_t task = task_at(tile, sweep, turn);
        const tf_butterfly_entry entry = ENTRIES(tf_butterfly_entry)[task.number];
#define RUN_RADIX(radix)                                                                           \
    case radix:                                                                                    \
        run_butterfly(here, sweep, task.cells, entry, radix);                                      \
        break;
        switch (sweep->radix) {
            EACH_RADIX(RUN_RADIX)
        default:
            break;
        }
    }
}

/* A task takes the points of one butterfly of the first or the last stage. */
INLINE void twist_points(const call_t call, const tile_t tile, global const tf_sweep *sweep)
{
    FOR_EACH_TASK
    {
        const task_t task = task_at(tile, sweep, turn);
        const tf_butterfly_entry entry = ENTRIES(tf_butterfly_entry)[task.number];
        complex_t values[LARGEST_RADIX];
        gather_values(task.cells + entry.first, sweep->cell_step, sweep->radix, values);
        twist(location_of(call, tile, task.slot), task.number, sweep->tasks, sweep->radix, values);
        scatter_values(task.cells + entry.last, sweep->cell_step, sweep->radix, values);
    }
}

/* Moves a tile between device memory and local memory, on a GPU. An ordinary array of complex
 * numbers has a quick way. All other sides ask the description at every point. */

#define IS_SIMPLE(SIDE)                                                                            \
    (SIDE##_IS_PLAIN && !SIDE##_FOLD && !SIDE##_BOUND &&                                           \
     (SIDE##_FORMAT == TF_FORMAT_INTERLEAVED ||                                                    \
      (SIDE##_FORMAT == TF_FORMAT_ADJACENT && has_aligned_pairs(call))))

INLINE pair_t read_point(const call_t call, const tile_t tile, const task_t task,
                         const bool is_simple)
{
    const location_t here = location_of(call, tile, task.slot);
    if (is_simple) {
        return *(global const pair_t *)(here.input_re + input_offset(here, task.number));
    }
    const bool is_padding = INPUT_BOUND && element_number(here, task.number) >= INPUT_BOUND;
    return task.slot < tile.occupied && !is_padding ? read_element(here, task.number, 0)
                                                    : (pair_t)0;
}

/* A work-item asks for several points before it waits for the first. */
INLINE void read_points(const call_t call, const tile_t tile, global const tf_sweep *sweep,
                        const bool is_simple)
{
    enum { MOST = IS_F64 ? 6 : 12 };
    const uint at_once = is_simple ? MOST : HAS_PLAIN_SIDES ? 6 : 1;
    const uint turns = tile.slots * sweep->tasks;
    for (uint first = ITEM; first < turns; first += at_once * WORK_ITEMS) {
        pair_t values[MOST];
        local cell_t *targets[MOST];
        UNROLL
        for (uint i = 0; i < MOST; i++) {
            if (i < at_once) {
                const task_t task = task_at(tile, sweep, min(first + i * WORK_ITEMS, turns - 1));
                values[i] = read_point(call, tile, task, is_simple);
                targets[i] = task.cells + ENTRIES(ushort)[task.number];
            }
        }
        UNROLL
        for (uint i = 0; i < MOST; i++) {
            if (i < at_once && first + i * WORK_ITEMS < turns) {
                *targets[i] = to_cell(on_entry(call.origin, broadcast(values[i])));
            }
        }
    }
}

INLINE void read_tile(const call_t call, const tile_t tile, global const tf_sweep *sweep)
{
    const location_t here = call.origin;
    if (IS_SIMPLE(INPUT)) {
        read_points(call, tile, sweep, true);
    } else {
        read_points(call, tile, sweep, false);
    }
}

INLINE void write_point(const call_t call, const tile_t tile, global const tf_sweep *sweep,
                        const uint turn, const bool is_simple)
{
    const task_t task = task_at(tile, sweep, turn);
    const location_t here = location_of(call, tile, task.slot);
    const pair_t z = to_cell(on_exit(here, from_cell(task.cells[ENTRIES(ushort)[task.number]])));
    if (task.slot < tile.occupied && is_simple) {
        *(global pair_t *)(here.output_re + output_offset(here, task.number)) = z;
    } else if (task.slot < tile.occupied) {
        write_element(here, task.number, 0, z);
    }
}

/* With some callbacks this loop cannot be unrolled, which is no cause for a warning. */
#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed"
#endif

INLINE void write_tile(const call_t call, const tile_t tile, global const tf_sweep *sweep)
{
    const location_t here = call.origin;
    if (IS_SIMPLE(OUTPUT)) {
        UNROLL_BY_4
        FOR_EACH_TASK
        {
            write_point(call, tile, sweep, turn, true);
        }
    } else {
        FOR_EACH_TASK
        {
            write_point(call, tile, sweep, turn, false);
        }
    }
}

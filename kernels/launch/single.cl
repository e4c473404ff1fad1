/* The kernel of a pass that has a launch to itself. */
KERNEL void tunefft_pass(PARAMETERS)
{
    local cell_t cells[TILE_CELLS];
    CALLBACK_MEMORY
    if (is_second_of_one()) {
        return;
    }
    call_t call = CALL(0);
    ulong group = (ulong)numbers_0.first_tile + get_group_id(0);
    ulong groups = get_num_groups(0);
#if IS_GENERAL
    if (numbers_0.is_ragged) {
        const tf_part part = ((global const tf_part *)tables_0)[group];
        call = call_for_part(call, part);
        group = (ulong)part.group;
        groups = (ulong)part.groups;
    }
#endif
    const location_t here = call.origin;
    (void)here;
    if (LOOPS_OVER_TILES) {
        const ulong tiles = ((ulong)call.slot_end + SLOTS - 1) / SLOTS;
        const index_t end = (index_t)(tiles * (group + 1) / groups);
        for (index_t tile = (index_t)(tiles * group / groups); tile < end; tile++) {
            JOIN(run_tile_, 0)(call, cells, tile * SLOTS);
        }
    } else if (!SKIPS_EMPTY_TILES || call.slot_end > 0) {
        JOIN(run_tile_, 0)(call, cells, (index_t)group * SLOTS);
    }
}

/* The kernel of a pass that has a launch to itself. */
KERNEL void tunefft_pass(PARAMETERS)
{
    local cell_t cells[TILE_CELLS];
    CALLBACK_MEMORY
    const call_t call = CALL(0);
    const location_t here = call.origin;
    (void)here;
    const ulong first_tile = (ulong)numbers_0.first_tile;
    const size_t group = get_group_id(0);
    if (LOOPS_OVER_TILES) {
        const ulong tiles = ((ulong)call.slot_end + SLOTS - 1) / SLOTS;
        const index_t end = (index_t)(tiles * (group + 1) / get_num_groups(0));
        for (index_t tile = (index_t)(tiles * group / get_num_groups(0)); tile < end; tile++) {
            JOIN(run_tile_, 0)(call, cells, tile * SLOTS);
        }
    } else if (!SKIPS_EMPTY_TILES || call.slot_end > 0) {
        JOIN(run_tile_, 0)(call, cells, (index_t)(first_tile + group) * SLOTS);
    }
}

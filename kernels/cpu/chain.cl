/* The kernel of a chain on a CPU. Each work-group takes a range of chunks, and does all passes on
 * one chunk before it starts the next. Its place in the ring is its own number. */
KERNEL void tunefft_pass(PARAMETERS)
{
    const ulong chunk_count = (ulong)numbers_0.chunk_count;
    local cell_t cells[TILE_CELLS];
    CALLBACK_MEMORY
    if (is_second_of_one()) {
        return;
    }
    const size_t group = get_group_id(0);
    const index_t end = (index_t)(chunk_count * (group + 1) / get_num_groups(0));
    for (index_t chunk = (index_t)(chunk_count * group / get_num_groups(0)); chunk < end; chunk++) {
#define RUN_CHUNK(number, slots, tiles, tile_slots, input_step, output_step, slot_bytes)           \
    {                                                                                              \
        const call_t call =                                                                        \
            for_chunk(CALL(number), chunk, slots, (index_t)group, input_step, output_step);        \
        for (index_t first = chunk * (slots); first < call.slot_end; first += (tile_slots)) {      \
            JOIN(run_tile_, number)(call, cells, first);                                           \
        }                                                                                          \
    }
        LINKS(RUN_CHUNK)
    }
}

/* The kernel of joined passes. A cluster of CLUSTER work-groups takes one chunk through all passes,
 * each group with one tile of each. The data between them never leaves local memory: see
 * io/exchange.cl. A cluster of 1 is an ordinary work-group, which every device has. */

INLINE call_t in_local_memory(call_t call, local cell_t *cells, const uint pass)
{
    if (pass > 0) {
        call.origin.input.offset -= call.origin.input.start;
        call.origin.input.memory = cells;
    }
    if (pass < PASS_COUNT - 1) {
        call.origin.output.offset -= call.origin.output.start;
        call.origin.output.memory = cells;
    }
    return call;
}

KERNEL void tunefft_pass(PARAMETERS)
{
    local cell_t cells[TILE_CELLS];
    CALLBACK_MEMORY
    const index_t group = (index_t)numbers_0.first_tile + (index_t)get_group_id(0);
    const index_t chunk = group / CLUSTER;
    const uint tile = (uint)(group % CLUSTER);
    open_exchange(cells);
#define RUN_TILE(number, slots, tiles, tile_slots, input_step, output_step, slot_bytes)            \
    {                                                                                              \
        const call_t call = for_chunk(CALL(number), chunk, slots, 0, input_step, output_step);     \
        if ((number) > 0) {                                                                        \
            receive(cells, (number)-1,                                                             \
                    (slot_bytes) *                                                                 \
                        (uint)clamp((slots) - (int)tile * (tile_slots), 0, tile_slots));           \
        }                                                                                          \
        JOIN(run_tile_, number)                                                                    \
        (in_local_memory(call, cells, number), cells, chunk * (slots) + tile * (tile_slots));      \
    }
    if (!SKIPS_EMPTY_TILES || numbers_0.chunk_count > 0) {
        LINKS(RUN_TILE)
    }
}

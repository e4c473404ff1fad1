/* Template: a work-group runs one stage on its tile, on a GPU.
 *
 * Work-item i takes tasks i, i + WORK_ITEMS, ... of the tile's SLOTS * BUTTERFLIES butterflies. It
 * holds all their values in registers, so the stage can write over the cells that it has read.
 *
 * Expects: WORK_ITEMS, and the constants of stage.cl.
 */

INLINE bool OF_STAGE(has_task)(const call_t call, const index_t tile, const uint round)
{
    const uint task = round * WORK_ITEMS + (uint)get_local_id(0);
    const bool exists =
        (round + 1) * WORK_ITEMS <= SLOTS * BUTTERFLIES || task < SLOTS * BUTTERFLIES;
    return exists && is_occupied(call, tile, OF_STAGE(slot_of)(task));
}

INLINE void OF_STAGE(run)(const call_t call, local cell_t *cells, const index_t tile)
{
    enum { ROUNDS = (SLOTS * BUTTERFLIES + WORK_ITEMS - 1) / WORK_ITEMS };
    complex_t values[ROUNDS][RADIX];

#define FOR_EACH_TASK(step)                                                                        \
    UNROLL                                                                                         \
    for (uint round = 0; round < ROUNDS; round++) {                                                \
        const uint task = round * WORK_ITEMS + (uint)get_local_id(0);                              \
        if (OF_STAGE(has_task)(call, tile, round)) {                                               \
            step(locate(call, tile, OF_STAGE(slot_of)(task)), cells, OF_STAGE(butterfly_of)(task), \
                 values[round]);                                                                   \
        }                                                                                          \
    }

    /* All loads are under way before the first value is needed. */
    FOR_EACH_TASK(OF_STAGE(gather))
    FOR_EACH_TASK(OF_STAGE(transform))
    if (!READS_MEMORY && !WRITES_MEMORY) {
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    FOR_EACH_TASK(OF_STAGE(scatter))
    if (!WRITES_MEMORY) {
        /* In place, the last stage overwrites what other work-items have loaded in the first. */
        barrier(CLK_LOCAL_MEM_FENCE |
                (READS_MEMORY && OVERWRITES_INPUT ? CLK_GLOBAL_MEM_FENCE : 0));
    }
#undef FOR_EACH_TASK
}

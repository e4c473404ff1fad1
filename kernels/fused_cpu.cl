/* Template: a single work-item runs one stage on its tile, on a CPU.
 *
 * Each butterfly works on whole vectors. Stages alternate between two halves of the tile, so none
 * overwrites what it has yet to read, and there are no barriers.
 *
 * Expects the constants of stage.cl.
 */
INLINE void OF_STAGE(run)(const call_t call, local cell_t *cells, const index_t tile)
{
    site_t sites[SLOTS];
    uint slots = 0;
    for (; slots < SLOTS && is_occupied(call, tile, slots); slots++) {
        sites[slots] = locate(call, tile, slots);
    }
    for (uint task = 0; task < SLOTS * BUTTERFLIES; task++) {
        const uint slot = OF_STAGE(slot_of)(task);
        if (slot < slots) {
            const uint number = OF_STAGE(butterfly_of)(task);
            complex_t values[RADIX];
            OF_STAGE(gather)(sites[slot], cells, number, values);
            OF_STAGE(transform)(sites[slot], cells, number, values);
            OF_STAGE(scatter)(sites[slot], cells, number, values);
        }
    }
}

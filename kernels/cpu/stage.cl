/* Template: a single work-item runs one stage on its tile, on a CPU.
 *
 * Each butterfly works on whole vectors. Stages alternate between two halves of the tile, so none
 * overwrites what it has yet to read, and there are no barriers. */

INLINE void OF_STAGE(run_butterfly)(const location_t here, local cell_t *cells, const uint number)
{
    complex_t values[HELD];
    OF_STAGE(look_ahead)(here, number, BUTTERFLIES);
    OF_STAGE(gather)(here, cells, number, values);
    OF_STAGE(transform)(here, cells, number, values);
    OF_STAGE(scatter)(here, cells, number, values);
}

INLINE void OF_STAGE(run)(const call_t call, local cell_t *cells, const index_t first_slot)
{
    enum { ACROSS = SLOTS_FIRST && SLOTS > 1 };
    const uint slots = SLOTS > 1 ? (uint)min(call.slot_end - first_slot, (index_t)SLOTS) : 1;
    for (uint outer = 0; outer < (ACROSS ? BUTTERFLIES : slots); outer++) {
        for (uint inner = 0; inner < (ACROSS ? slots : BUTTERFLIES); inner++) {
            const location_t here = locate(call, first_slot, ACROSS ? inner : outer);
            OF_STAGE(run_butterfly)(here, cells, ACROSS ? outer : inner);
        }
    }
}

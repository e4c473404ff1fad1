/* A chain runs several passes in one launch, so that each finds the output of the one before still
 * in the cache. The data is cut into chunks, such as whole transforms or planes, that the passes
 * can work on independently. gpu/chain.cl and cpu/chain.cl decide who does what when.
 *
 * Scratch between two passes is a ring, in which later chunks take the places of finished ones.
 * Its cache lines are then overwritten before they have to go out to memory.
 *
 * The step of a side is a chunk's scalars in the ring, or 0 outside it. */

INLINE call_t for_chunk(call_t call, const index_t chunk, const index_t chunk_slots,
                        const index_t place, const long input_step, const long output_step)
{
    const long moved = (long)place - (long)chunk;
    call.origin = shifted(call.origin, moved * input_step, moved * output_step, 0);
    call.slot_end = min(call.slot_end, (chunk + 1) * chunk_slots);
    return call;
}

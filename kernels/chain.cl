/* A chain runs several passes in one launch, so that each finds the output of the one before still
 * in the cache. The data is cut into chunks, such as whole transforms or planes, that the passes
 * can work on independently. chain_gpu.cl and chain_cpu.cl decide who does what when.
 *
 * Scratch between two passes is a ring, in which later chunks take the places of finished ones.
 * Its cache lines are then overwritten before they have to go out to memory.
 *
 * Expects: ALL_PARAMETERS, those of each pass; and LINKS(LINK), a list of LINK(number, slots per
 * chunk, tiles per chunk, slots per tile, input ring step, output ring step), where a step is a
 * chunk's scalars, or 0 outside a ring.
 */

INLINE call_t for_chunk(call_t call, const index_t chunk, const index_t chunk_slots,
                        const index_t place, const long input_step, const long output_step)
{
    const long moved = (long)place - (long)chunk;
    call.origin = shifted(call.origin, moved * input_step, moved * output_step, 0);
    call.slot_end = min(call.slot_end, (chunk + 1) * chunk_slots);
    return call;
}

/* The files that depend on a pass's constants appear once for each pass, so each copy of these
 * names gets the pass's number. */
#define OF_PASS(name) JOIN(name##_of_, PASS)
#define cursor_t OF_PASS(cursor_t)
#define descend OF_PASS(descend)
#define has_aligned_pairs OF_PASS(has_aligned_pairs)
#define locate OF_PASS(locate)
#define lane_of OF_PASS(lane_of)
#define read_full OF_PASS(read_full)
#define write_full OF_PASS(write_full)
#define index_in OF_PASS(index_in)
#define read_f16 OF_PASS(read_f16)
#define write_f16 OF_PASS(write_f16)
#define register_of OF_PASS(register_of)
#define read_stored OF_PASS(read_stored)
#define write_stored OF_PASS(write_stored)
#define read_real OF_PASS(read_real)
#define write_real OF_PASS(write_real)
#define there_and_back OF_PASS(there_and_back)
#define turned OF_PASS(turned)
#define edge_weight OF_PASS(edge_weight)
#define inverse_edge_weight OF_PASS(inverse_edge_weight)
#define read_extended OF_PASS(read_extended)
#define read_mirrored OF_PASS(read_mirrored)
#define write_mirrored OF_PASS(write_mirrored)
#define read_view OF_PASS(read_view)
#define write_view OF_PASS(write_view)
#define read_one OF_PASS(read_one)
#define write_one OF_PASS(write_one)
#define input_offset OF_PASS(input_offset)
#define output_offset OF_PASS(output_offset)
#define element_number OF_PASS(element_number)
#define read_at OF_PASS(read_at)
#define write_at OF_PASS(write_at)
#define read_folded OF_PASS(read_folded)
#define write_folded OF_PASS(write_folded)
#define read_element OF_PASS(read_element)
#define write_element OF_PASS(write_element)
#define on_entry OF_PASS(on_entry)
#define on_exit OF_PASS(on_exit)
#define is_whole OF_PASS(is_whole)
#define load_together OF_PASS(load_together)
#define store_together OF_PASS(store_together)
#define load_apart OF_PASS(load_apart)
#define store_apart OF_PASS(store_apart)
#define load OF_PASS(load)
#define store OF_PASS(store)
#define look_up OF_PASS(look_up)
#define twist_lanes OF_PASS(twist_lanes)
#define long_root OF_PASS(long_root)
#define mirror_row OF_PASS(mirror_row)

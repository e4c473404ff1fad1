/* In a ragged batch, a work-group first finds out which row it works on. */
INLINE call_t call_for_part(call_t call, const tf_part part)
{
    location_t here = shifted(call.origin, part.input, part.output, 0);
    here.tables += part.tables;
    here.output_scale *= here.tables[TF_DESCRIPTION_LENGTH - 1];
    const index_t batch = (index_t)clamp((long)call.batch - part.first_entry, 0L, part.entries);
    call.origin = here;
    call.batch = batch;
    call.slot_end = call.slot_end > 0;
#define COUNT_SLOTS(depth, length, input, output, weight, is_digit)                                \
    call.slot_end *= (depth) == 0 ? ((length) + SLOT_WIDTH - 1) / SLOT_WIDTH : (length);
    LOOPS(COUNT_SLOTS)
    return call;
}

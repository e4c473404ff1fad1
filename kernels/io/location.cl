/* Finds a transform in device memory.
 *
 * A pass does many transforms, counted through its loops, innermost first. A work-group takes a
 * tile of SLOTS slots. A slot holds SLOT_WIDTH neighbours of the innermost loop, one in each lane:
 *
 *     slot number = first_slot + slot = (... i2 * count1 + i1) * count0 + i0 / SLOT_WIDTH
 *     address     = SUM i * stride        (on each side, in scalars)
 *     position    = SUM i * weight
 *
 * Where a pass is one step of a longer transform, `position` says which part of it this is. Some
 * loops are then digits of the index along that transform. On a side with a view, their strides add
 * up to the element's number, and not to the address. */

/* Takes one loop's index off the slot number. */
INLINE void descend(const location_t here, cursor_t *cursor, const uint depth, const index_t length,
                    const offset_t input_stride, const offset_t output_stride, const index_t weight,
                    const bool is_digit)
{
    (void)here;
    const index_t width = depth == 0 ? SLOT_WIDTH : 1;
    const index_t count = (length + width - 1) / width;
    index_t i = cursor->rest * width;
    if (depth != (uint)LOOP_COUNT - 1) {
        i = cursor->rest % count * width;
        cursor->rest /= count;
    }
    const offset_t input_digit = INPUT_VIEW && is_digit ? (offset_t)i : 0;
    const offset_t output_digit = OUTPUT_VIEW && is_digit ? (offset_t)i : 0;
    cursor->input_number += input_digit * input_stride;
    cursor->output_number += output_digit * output_stride;
    cursor->input += ((offset_t)i - input_digit) * input_stride;
    cursor->output += ((offset_t)i - output_digit) * output_stride;
    cursor->position += i * weight;
    if (width > 1 && length % width != 0) {
        cursor->lanes = (uint)min(length - i, width);
    }
}

INLINE bool has_aligned_pairs(const call_t call)
{
    const location_t here = call.origin;
    const size_t input = INPUT_FORMAT == TF_FORMAT_ADJACENT ? (size_t)here.input_re : 0;
    const size_t output = OUTPUT_FORMAT == TF_FORMAT_ADJACENT ? (size_t)here.output_re : 0;
    return EVEN_STRIDES && (input | output) % sizeof(pair_t) == 0;
}

/* An empty slot gets the last transform once more. It may then load without a branch, which would
 * make every load wait for the one before. */
INLINE cursor_t find_slot(const call_t call, const index_t first_slot, const uint slot)
{
    const location_t here = call.origin;
    const index_t batch = call.batch;
    const index_t number = SLOTS > 1 ? min(first_slot + slot, call.slot_end - 1) : first_slot;
    cursor_t cursor = {.rest = number, .lanes = LANES};
#define DESCEND(depth, length, input, output, weight, is_digit)                                    \
    descend(here, &cursor, depth, length, input, output, weight, is_digit);
    LOOPS(DESCEND)
    if (HAS_FACTOR_FUNCTION && !is_occupied(call, first_slot, slot)) {
        cursor.lanes = 0;
    }
    return cursor;
}

INLINE location_t location_at(const call_t call, const cursor_t cursor, const uint slot)
{
    location_t here = shifted(call.origin, cursor.input, cursor.output, cursor.position);
    here.input.number = cursor.input_number;
    here.output.number = cursor.output_number;
    here.lanes = cursor.lanes;
    here.slot = slot;
    here.is_aligned = has_aligned_pairs(call);
    return here;
}

INLINE location_t locate(const call_t call, const index_t first_slot, const uint slot)
{
    return location_at(call, find_slot(call, first_slot, slot), slot);
}

/* The location of the transform in one lane of a slot. */
INLINE location_t lane_of(location_t here, const uint lane)
{
    const bool input_counts = INPUT_VIEW && LANES_ARE_DIGITS;
    const bool output_counts = OUTPUT_VIEW && LANES_ARE_DIGITS;
    const long input = (long)lane * INPUT_LANE_STRIDE;
    const long output = (long)lane * OUTPUT_LANE_STRIDE;
    here.input.number += input_counts ? (offset_t)input : 0;
    here.output.number += output_counts ? (offset_t)output : 0;
    return shifted(here, input_counts ? 0 : input, output_counts ? 0 : output,
                   (index_t)lane * LANE_WEIGHT);
}

/* The row whose indices are the negatives of this one's, along all axes but the fastest. */
INLINE uint mirror_row(const uint row)
{
    uint mirror = 0;
    uint inside = 1;
#define MIRROR_AXIS(length)                                                                        \
    mirror += ((length)-row / inside % (length)) % (length)*inside;                                \
    inside *= (length);
    MIRROR_AXES(MIRROR_AXIS)
    return mirror;
}

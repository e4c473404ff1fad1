/* Finds a transform in device memory.
 *
 * A pass does many transforms, counted through its loops, innermost first. A work-group takes a
 * tile of SLOTS slots. A slot holds SLOT_WIDTH neighbours of the innermost loop, one in each lane:
 *
 *     slot number = tile * SLOTS + slot = (... i2 * count1 + i1) * count0 + i0 / SLOT_WIDTH
 *     address     = SUM i * stride        (on each side, in scalars)
 *     position    = SUM i * weight
 *
 * Where a pass is one step of a longer transform, `position` says which part of it this is.
 *
 * Expects: LOOPS(LOOP), a list of LOOP(depth, length, input stride, output stride, weight) where a
 * length may use `batch`; LOOP_COUNT, SLOTS, SLOT_WIDTH, LANES; INPUT_LANE_STRIDE,
 * OUTPUT_LANE_STRIDE and LANE_WEIGHT, the steps from one lane to the next; index_t and offset_t.
 */

/* What all the work on one slot needs. Whatever a pass does not use is optimised away. */
typedef struct {
    global const scalar_t *input_re;
    global const scalar_t *input_im;
    global scalar_t *output_re;
    global scalar_t *output_im;
    global const pair_t *tables;
    scalar_t input_sign; /* Of the imaginary parts: -1 conjugates. */
    pair_t output_scale; /* Of the real and of the imaginary parts. */
    index_t position;
    uint lanes; /* How many lanes hold a transform. */
    uint slot;
} site_t;

/* What one launch is to do. */
typedef struct {
    site_t origin; /* The site of transform 0. */
    index_t batch;
    index_t slot_count;
    uint round; /* Counts the launches of a pass that is repeated. */
} call_t;

typedef struct {
    index_t rest;
    offset_t input;
    offset_t output;
    index_t position;
    uint lanes;
} cursor_t;

/* Takes one loop's index off the slot number. */
INLINE void descend(cursor_t *cursor, const uint depth, const index_t length,
                    const offset_t input_stride, const offset_t output_stride, const index_t weight)
{
    const index_t width = depth == 0 ? SLOT_WIDTH : 1;
    const index_t count = (length + width - 1) / width;
    const index_t i = (depth == LOOP_COUNT - 1 ? cursor->rest : cursor->rest % count) * width;
    cursor->rest /= count;
    cursor->input += (offset_t)i * input_stride;
    cursor->output += (offset_t)i * output_stride;
    cursor->position += i * weight;
    if (width > 1 && length % width != 0) {
        cursor->lanes = (uint)min(length - i, width);
    }
}

INLINE site_t shifted(site_t site, const offset_t input, const offset_t output,
                      const index_t position)
{
    site.input_re += input;
    site.input_im += input;
    site.output_re += output;
    site.output_im += output;
    site.position += position;
    return site;
}

INLINE site_t locate(const call_t call, const index_t tile, const uint slot)
{
    const index_t batch = call.batch;
    cursor_t cursor = {tile * SLOTS + slot, 0, 0, 0, LANES};
#define DESCEND(depth, length, input, output, weight)                                              \
    descend(&cursor, depth, length, input, output, weight);
    LOOPS(DESCEND)

    site_t site = shifted(call.origin, cursor.input, cursor.output, cursor.position);
    site.lanes = cursor.lanes;
    site.slot = slot;
    return site;
}

/* The site of the transform in one lane of a slot. */
INLINE site_t lane_of(const site_t site, const uint lane)
{
    return shifted(site, (offset_t)lane * INPUT_LANE_STRIDE, (offset_t)lane * OUTPUT_LANE_STRIDE,
                   (index_t)lane * LANE_WEIGHT);
}

/* The last tile may be partly empty. */
INLINE bool is_occupied(const call_t call, const index_t tile, const uint slot)
{
    return tile * SLOTS + slot < call.slot_count;
}

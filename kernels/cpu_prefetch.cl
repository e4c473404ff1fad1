/* Template: while a CPU works on one tile, it asks for the next one's input and output.
 *
 * The first stage does all the loads and the last all the stores, so without this the memory would
 * idle in between. Each stage asks for its share, a few cells' worth at each step of its loop.
 *
 * Expects: PREFETCHES; STAGE_INDEX of STAGE_COUNT; and for INPUT and likewise for OUTPUT,
 * INPUT_CELLS, a slot's points, INPUT_TILE_STRIDE, and INPUT_IS_BLOCK, if its transforms are rows,
 * which are taken to follow each other. A wrong guess costs only time.
 */
INLINE void OF_STAGE(look_ahead)(const site_t site, const uint step, const uint steps)
{
#if LANES > 1 && PREFETCHES
    enum {
        CELLS = INPUT_CELLS > OUTPUT_CELLS ? INPUT_CELLS : OUTPUT_CELLS,
        SHARE = (CELLS + STAGE_COUNT - 1) / STAGE_COUNT
    };
    const uint each = (SHARE + steps - 1) / steps;
    const offset_t input_size = element_width(INPUT_FORMAT) * LANES;
    const offset_t output_size = element_width(OUTPUT_FORMAT) * LANES;
    const site_t next = shifted(site, INPUT_TILE_STRIDE, OUTPUT_TILE_STRIDE, 0);
    UNROLL
    for (uint i = 0; i < each; i++) {
        const uint cell = min(STAGE_INDEX * SHARE + step * each + i, (uint)CELLS - 1);
        const offset_t input = INPUT_IS_BLOCK ? (offset_t)cell * input_size : input_offset(cell);
        const offset_t output =
            OUTPUT_IS_BLOCK ? (offset_t)cell * output_size : output_offset(cell);
        prefetch_bytes(next.input_re + input, (uint)input_size * sizeof(scalar_t));
        if (!OVERWRITES_INPUT) {
            prefetch_bytes(next.output_re + output, (uint)output_size * sizeof(scalar_t));
        }
    }
#else
    (void)site;
    (void)step;
    (void)steps;
#endif
}

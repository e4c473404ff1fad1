/* Template: while a CPU works on one tile, it asks for the next one's input and output.
 *
 * The first stage does all the loads and the last all the stores, so without this the memory would
 * idle in between. Each stage asks for its share, a few cells' worth at each step of its loop.
 * Rows are taken to follow each other: a wrong guess costs only time. */
INLINE void OF_STAGE(look_ahead)(const location_t here, const uint step, const uint steps)
{
#if LANES > 1 && PREFETCHES
    enum {
        CELLS = INPUT_CELLS > OUTPUT_CELLS ? INPUT_CELLS : OUTPUT_CELLS,
        SHARE = (CELLS + STAGE_COUNT - 1) / STAGE_COUNT
    };
    const uint each = (SHARE + steps - 1) / steps;
    const offset_t input_size = element_width(INPUT_FORMAT) * LANES;
    const offset_t output_size = element_width(OUTPUT_FORMAT) * LANES;
    const location_t next = shifted(here, INPUT_TILE_STRIDE, OUTPUT_TILE_STRIDE, 0);
    UNROLL
    for (uint i = 0; i < each; i++) {
        const uint cell = min(STAGE_INDEX * SHARE + step * each + i, (uint)CELLS - 1);
        const offset_t input =
            INPUT_IS_BLOCK ? (offset_t)cell * input_size : input_offset(here, cell);
        const offset_t output =
            OUTPUT_IS_BLOCK ? (offset_t)cell * output_size : output_offset(here, cell);
        prefetch_bytes(next.input_re + input, (uint)input_size * sizeof(scalar_t));
        if (!OVERWRITES_INPUT) {
            prefetch_bytes(next.output_re + output, (uint)output_size * sizeof(scalar_t));
        }
    }
#else
    (void)here;
    (void)step;
    (void)steps;
#endif
}

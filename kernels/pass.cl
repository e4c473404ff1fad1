/* The kernel: one trip through device memory, which runs the pass's stages on each tile.
 *
 * Every pass has these same arguments. src/runtime/launch.c sets them.
 *
 * Expects: STAGES(STAGE), a list of STAGE(number); WORK_ITEMS, SLOTS and TILE_CELLS; and
 * LOOPS_OVER_TILES, which gives each work-group a range of tiles instead of one.
 */
INLINE void run_stages(const call_t call, local cell_t *cells, const index_t tile)
{
#define RUN_STAGE(number) JOIN(run_, number)(call, cells, tile);
    STAGES(RUN_STAGE)
}

kernel __attribute__((reqd_work_group_size(WORK_ITEMS, 1, 1))) void
tunefft_pass(global const scalar_t *input_re, global const scalar_t *input_im,
             global scalar_t *output_re, global scalar_t *output_im,
             global const pair_t *restrict tables, const long4 offsets, const scalar_t input_sign,
             const pair_t output_scale, const ulong batch, const ulong slot_count,
             const ulong first_tile, const uint round)
{
    local cell_t cells[TILE_CELLS];
    const call_t call = {.origin = {.input_re = input_re + offsets.s0,
                                    .input_im = input_im + offsets.s1,
                                    .output_re = output_re + offsets.s2,
                                    .output_im = output_im + offsets.s3,
                                    .tables = tables,
                                    .input_sign = input_sign,
                                    .output_scale = output_scale},
                         .batch = (index_t)batch,
                         .slot_count = (index_t)slot_count,
                         .round = round};

    if (LOOPS_OVER_TILES) {
        const ulong tiles = (slot_count + SLOTS - 1) / SLOTS;
        const index_t end = (index_t)(tiles * (get_group_id(0) + 1) / get_num_groups(0));
        for (index_t tile = (index_t)(tiles * get_group_id(0) / get_num_groups(0)); tile < end;
             tile++) {
            run_stages(call, cells, tile);
        }
    } else {
        run_stages(call, cells, (index_t)(first_tile + get_group_id(0)));
    }
}

/* Template: all that a pass does to one tile. Only its first stage reads from device memory. */

enum { JOIN(IS_ONE_STAGE_, PASS) = STAGE_COUNT == 1 };

INLINE void JOIN(start_tile_, PASS)(const call_t call, local cell_t *cells,
                                    const index_t first_slot)
{
    JOIN(run_, FIRST_STAGE)(call, cells, first_slot);
}

INLINE void JOIN(finish_tile_, PASS)(const call_t call, local cell_t *cells,
                                     const index_t first_slot)
{
    (void)call;
    (void)cells;
    (void)first_slot;
#define RUN_STAGE(number) JOIN(run_, number)(call, cells, first_slot);
    LATER_STAGES(RUN_STAGE)
}

INLINE void JOIN(run_tile_, PASS)(const call_t call, local cell_t *cells, const index_t first_slot)
{
    JOIN(start_tile_, PASS)(call, cells, first_slot);
    JOIN(finish_tile_, PASS)(call, cells, first_slot);
}

/* Template: all that a pass does to one tile.
 *
 * Expects: PASS, its number in the launch; STAGES(STAGE), a list of STAGE(number).
 */
INLINE void JOIN(run_tile_, PASS)(const call_t call, local cell_t *cells, const index_t first_slot)
{
#define RUN_STAGE(number) JOIN(run_, number)(call, cells, first_slot);
    STAGES(RUN_STAGE)
}

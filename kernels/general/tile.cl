/* The tile of a general kernel, and how the work-items share out a sweep over it.
 *
 * Each slot has SLOT_CELLS cells. Which of them holds which point is the host's business: see
 * src/codegen/sweeps.c. Behind the last slot lie the cursors, which locate each slot in memory. */

typedef struct {
    local cell_t *cells;
    uint slots;
    uint slot_cells;
    uint occupied; /* The slots that hold transforms. The others repeat the last. */
    cursor_t own;  /* That of a lone work-item, which has one slot. */
} tile_t;

typedef struct {
    uint slot;
    uint number;
    local cell_t *cells; /* Of the slot. */
} task_t;

#define ITEM (WORK_ITEMS > 1 ? (uint)get_local_id(0) : 0)
#define FOR_EACH_TASK for (uint turn = ITEM; turn < tile.slots * sweep->tasks; turn += WORK_ITEMS)
#define ENTRIES(type) ((global const type *)((global const ushort *)sweep + sweep->entries))

/* In place, the tile's output overwrites what other work-items have read from global memory. */
INLINE void wait_for_tile(void)
{
#if WORK_ITEMS > 1
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#endif
}

INLINE local cursor_t *cursors_of(const tile_t tile)
{
    return (local cursor_t *)(tile.cells + tile.slots * tile.slot_cells);
}

INLINE tile_t open_tile(const call_t call, local cell_t *cells, const index_t first_slot)
{
    const location_t here = call.origin;
    tile_t tile = {
        .cells = cells, .slots = WORK_ITEMS > 1 ? (uint)SLOTS : 1, .slot_cells = (uint)SLOT_CELLS};
    tile.occupied = (uint)min(call.slot_end - first_slot, (index_t)tile.slots);
    if (WORK_ITEMS == 1) {
        tile.own = find_slot(call, first_slot, 0);
        return tile;
    }
    for (uint slot = ITEM; slot < tile.slots; slot += WORK_ITEMS) {
        cursors_of(tile)[slot] = find_slot(call, first_slot, slot);
    }
    wait_for_tile();
    return tile;
}

INLINE task_t task_at(const tile_t tile, global const tf_sweep *sweep, const uint turn)
{
    task_t task = {0, turn, tile.cells};
    if (WORK_ITEMS > 1) {
        const uint slow = mul_hi(2 * turn, sweep->reciprocal);
        const uint fast = turn - slow * (sweep->slots_first ? tile.slots : sweep->tasks);
        task.slot = sweep->slots_first ? fast : slow;
        task.number = sweep->slots_first ? slow : fast;
        task.cells += task.slot * tile.slot_cells;
    }
    return task;
}

INLINE location_t location_of(const call_t call, const tile_t tile, const uint slot)
{
    return location_at(call, WORK_ITEMS > 1 ? cursors_of(tile)[slot] : tile.own, slot);
}

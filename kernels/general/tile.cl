/* The tile of a general kernel, and how the work-items share it out.
 *
 * The slots lie end to end, with TILE_POINTS cells each. Behind them each slot has one more cell,
 * for the last bin of a real transform. All stages work in place, so after a transform bin k lies
 * at places[k]: its digits are reversed. */

typedef struct {
    local cell_t *cells;
    index_t first_slot;
    uint slots; /* Those that hold transforms. */
    uint points;
    uint spares;               /* Where the extra cells start. */
    global const uint *places; /* Null while the points are in order. */
} tile_t;

INLINE void wait_for_tile(void)
{
#if WORK_ITEMS > 1
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

/* Cells that are a power of two apart would share a bank of a GPU, or a set of a CPU's cache. So
 * each run of 16 is shuffled in a way of its own. */
INLINE local cell_t *cell_at(const tile_t tile, const uint index)
{
    return tile.cells + (index ^ ((index >> 4U ^ index >> 8U) & 15U));
}

INLINE local cell_t *point_at(const tile_t tile, const uint slot, const uint point)
{
    if (point == tile.points) {
        return cell_at(tile, tile.spares + slot);
    }
    return cell_at(tile, slot * tile.points + (tile.places ? tile.places[point] : point));
}

/* Each team of work-items takes one slot at a time, and its members take that slot's points. */
typedef struct {
    uint team;
    uint teams;
    uint member;
    uint members;
} crew_t;

/* Neighbouring work-items take neighbours in memory: the points of a row, or else the slots. */
INLINE crew_t crew_for(const location_t here, const bool has_rows, const uint points)
{
    enum {
        ITEM_BITS =
            TOP_BIT_NUMBER(WORK_ITEMS) + (WORK_ITEMS > 63) + (WORK_ITEMS > 127) + (WORK_ITEMS > 255)
    };
    const uint item = WORK_ITEMS > 1 ? (uint)get_local_id(0) : 0;
    const uint run_bits = has_rows ? min(32 - clz(points - 1), 4U) : 0;
    const uint team_bits =
        WORK_ITEMS > 1 ? min(31 - clz((uint)SLOTS), ITEM_BITS - min(run_bits, (uint)ITEM_BITS)) : 0;
    const uint teams = 1U << team_bits;
    const uint members = (uint)WORK_ITEMS >> team_bits;
    const crew_t crew = {has_rows ? item >> (ITEM_BITS - team_bits) : item & (teams - 1), teams,
                         has_rows ? item & (members - 1) : item >> team_bits, members};
    return crew;
}

#define FOR_EACH_SLOT for (uint slot = crew.team; slot < tile.slots; slot += crew.teams)
#define FOR_EACH_POINT(first, end)                                                                 \
    for (uint point = (first) + crew.member; point < (end); point += crew.members)

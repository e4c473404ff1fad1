/* The kernel of a chain on a GPU. Each work-group does one tile of one pass.
 *
 * The groups go to the passes in turn, and each pass runs LAG turns behind the one before:
 *
 *     pass = group mod PASS_COUNT
 *     turn = group / PASS_COUNT - pass * LAG = chunk * CHUNK_TURNS + tile
 *
 * A tile waits until the pass before has finished its chunk, and a tile of the first pass until
 * the last has left its place in the ring. Since LAG >= CHUNK_TURNS and the ring is longer than all
 * lags by a chunk, those tiles belong to groups with lower numbers. A device that has chains starts
 * groups in the order of their numbers, so no other work on it can block them.
 *
 * A batch that is shorter than the lag has its passes in sequence, with no turns between them. The
 * host may then launch each on its own, and nobody counts or waits.
 *
 * `counters` starts as zeros, and gets the finished tiles of each chunk in each pass. Only the last
 * chunk has empty tiles, and none follows it in the ring. */

typedef struct {
    uint pass;
    uint chunk;
    uint tile;
    bool exists;
} share_t;

INLINE uint tiles_per_chunk(const uint pass)
{
    uint count = 0;
#define PICK_TILES(number, slots, tiles, tile_slots, input_step, output_step, slot_bytes)          \
    count += pass == (number) ? (tiles) : 0;
    LINKS(PICK_TILES)
    return count;
}

INLINE share_t share_of(const uint group, const uint chunk_count)
{
    const uint turns = chunk_count * CHUNK_TURNS;
    uint pass = group % PASS_COUNT;
    uint turn = group / PASS_COUNT - pass * LAG;
    if (turns <= LAG) {
        pass = (uint)(group >= turns) + (uint)(group >= 2 * turns);
        turn = group - pass * turns;
    }
    const share_t share = {pass, turn / CHUNK_TURNS, turn % CHUNK_TURNS,
                           turn < turns && turn % CHUNK_TURNS < tiles_per_chunk(pass)};
    return share;
}

INLINE global uint *counter_of(global uint *counters, const uint pass, const uint chunk)
{
    return counters + ((size_t)chunk * PASS_COUNT + pass);
}

/* Only a caller who lets two transforms share their scratch can make this wait for ever. After
 * about a minute the launch then fails, which beats both hanging and going on. */
INLINE void wait_for(global uint *counter, uint seen, const uint wanted, const bool acquires)
{
    for (ulong polls = 0; seen != wanted; polls++) {
        seen = read_counter(counter, acquires);
        if (polls == MAX_POLLS) {
            abort_launch();
        }
    }
}

/* The last pass has nothing to publish, and only says that it has read. */
INLINE void report(global uint *counters, const bool counts, const share_t share,
                   const bool releases)
{
    if (counts) {
        barrier(CLK_GLOBAL_MEM_FENCE);
        if (get_local_id(0) == 0) {
            raise_counter(counter_of(counters, share.pass, share.chunk), releases);
        }
    }
}

KERNEL void tunefft_pass(PARAMETERS)
{
    const uint chunk_count = (uint)numbers_0.chunk_count;
    const bool counts = numbers_0.counter_offset >= 0;
    global uint *counters = scratch_0 + (counts ? numbers_0.counter_offset : 0);
    local cell_t cells[TILE_CELLS];
    CALLBACK_MEMORY
    for (uint i = (uint)numbers_0.stale_counters[0] + (uint)get_local_id(0);
         get_group_id(0) == 0 && i < (uint)numbers_0.stale_counters[1]; i += WORK_ITEMS) {
        scratch_0[i] = 0;
    }
    const share_t share = share_of((uint)numbers_0.first_tile + (uint)get_group_id(0), chunk_count);
    if (counts && share.exists && share.pass > 0) {
        if (get_local_id(0) == 0) {
            wait_for(counter_of(counters, share.pass - 1, share.chunk), 0,
                     tiles_per_chunk(share.pass - 1), true);
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
    const uint place = RING_CHUNKS > 0 ? share.chunk % max((uint)RING_CHUNKS, 1U) : share.chunk;

    /* The first pass asks at once whether its place in the ring is free, but needs the answer only
     * before it writes. The last pass is done with the ring as soon as it has loaded. */
    const bool reuses =
        RING_CHUNKS > 0 && share.exists && share.pass == 0 && share.chunk + 1 > RING_CHUNKS;
    global uint *readers =
        counter_of(counters, PASS_COUNT - 1, reuses ? share.chunk - RING_CHUNKS : 0);
    const uint wanted = tiles_per_chunk(PASS_COUNT - 1);
    const uint seen = reuses ? read_counter(readers, false) : wanted;
#define RUN_SHARE(number, slots, tiles, tile_slots, input_step, output_step, slot_bytes)           \
    if (share.exists && share.pass == (number)) {                                                  \
        const call_t call =                                                                        \
            for_chunk(CALL(number), share.chunk, slots, place, input_step, output_step);           \
        const index_t first_slot = (index_t)share.chunk * (slots) + share.tile * (tile_slots);     \
        if (is_occupied(call, first_slot, 0)) {                                                    \
            if ((number) == 0 && JOIN(IS_ONE_STAGE_, number)) {                                    \
                wait_for(readers, seen, wanted, false);                                            \
            }                                                                                      \
            JOIN(start_tile_, number)(call, cells, first_slot);                                    \
            if ((number) == 0 && !JOIN(IS_ONE_STAGE_, number)) {                                   \
                wait_for(readers, seen, wanted, false);                                            \
            }                                                                                      \
            if ((number) == PASS_COUNT - 1 && RING_CHUNKS > 0) {                                   \
                report(counters, counts, share, false);                                            \
            }                                                                                      \
            JOIN(finish_tile_, number)(call, cells, first_slot);                                   \
        }                                                                                          \
        if ((number) < PASS_COUNT - 1) {                                                           \
            report(counters, counts, share, true);                                                 \
        }                                                                                          \
        return;                                                                                    \
    }
    LINKS(RUN_SHARE)
}

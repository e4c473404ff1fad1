/* The kernel of a chain on a GPU. Each work-group does one tile of one pass.
 *
 * A group draws a ticket as it starts. Tickets go to the passes in turn, and each pass runs LAG
 * turns behind the one before:
 *
 *     pass = ticket mod PASS_COUNT
 *     turn = ticket / PASS_COUNT - pass * LAG = chunk * CHUNK_TURNS + tile
 *
 * A tile waits until the pass before has finished its chunk, and a tile of the first pass until
 * the last has left its place in the ring. Since LAG >= CHUNK_TURNS and RING_CHUNKS * CHUNK_TURNS
 * >= PASS_COUNT * LAG, all those tiles have lower tickets. Their groups have started, so no order
 * of starting and no other work on the device can block them.
 *
 * `counters` starts as zeros: the next ticket, then from TF_FIRST_COUNTER on the finished tiles of
 * each chunk in each pass. Only the last chunk has empty tiles, and none follows it in the ring. */

typedef struct {
    uint pass;
    uint chunk;
    uint tile;
    bool exists;
} share_t;

INLINE uint tiles_per_chunk(const uint pass)
{
    uint count = 0;
#define PICK_TILES(number, slots, tiles, tile_slots, input_step, output_step)                      \
    count += pass == (number) ? (tiles) : 0;
    LINKS(PICK_TILES)
    return count;
}

INLINE share_t share_of(const uint ticket, const uint chunk_count)
{
    const uint pass = ticket % PASS_COUNT;
    const uint turn = ticket / PASS_COUNT - pass * LAG;
    share_t share = {pass, turn / CHUNK_TURNS, turn % CHUNK_TURNS,
                     ticket / PASS_COUNT >= pass * LAG};
    share.exists = share.exists && share.chunk < chunk_count && share.tile < tiles_per_chunk(pass);
    return share;
}

INLINE global uint *counter_of(global uint *counters, const uint pass, const uint chunk)
{
    return counters + TF_FIRST_COUNTER + ((size_t)chunk * PASS_COUNT + pass);
}

/* Only a caller who lets two transforms share their scratch can make this wait for ever. After
 * about a minute the launch then fails, which beats both hanging and going on. */
INLINE void wait_for(global uint *counters, const uint pass, const uint chunk)
{
    for (ulong polls = 0; acquire(counter_of(counters, pass, chunk)) != tiles_per_chunk(pass);
         polls++) {
        if (polls == MAX_POLLS) {
            abort_launch();
        }
    }
}

INLINE uint draw_ticket_and_wait(global uint *counters, const uint chunk_count)
{
    const uint ticket = atomic_inc(counters);
    const share_t share = share_of(ticket, chunk_count);
    if (share.exists && share.pass > 0) {
        wait_for(counters, share.pass - 1, share.chunk);
    } else if (share.exists && RING_CHUNKS > 0 && share.chunk + 1 > RING_CHUNKS) {
        wait_for(counters, PASS_COUNT - 1, share.chunk - RING_CHUNKS);
    }
    return ticket;
}

INLINE void report(global uint *counters, const share_t share)
{
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        release(counter_of(counters, share.pass, share.chunk));
    }
}

KERNEL void tunefft_pass(PARAMETERS)
{
    const uint chunk_count = (uint)numbers_0.chunk_count;
    global uint *counters = scratch_0 + numbers_0.counter_offset;
    local cell_t cells[TILE_CELLS];
    local uint ticket[1];
    CALLBACK_MEMORY
    if (get_local_id(0) == 0) {
        ticket[0] = chunk_count > 0 ? draw_ticket_and_wait(counters, chunk_count) : 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    const share_t share = share_of(ticket[0], chunk_count);
    const uint place = RING_CHUNKS > 0 ? share.chunk % max((uint)RING_CHUNKS, 1U) : share.chunk;

    /* The last pass is done with the ring as soon as it has loaded. */
#define RUN_SHARE(number, slots, tiles, tile_slots, input_step, output_step)                       \
    if (share.exists && share.pass == (number)) {                                                  \
        const call_t call =                                                                        \
            for_chunk(CALL(number), share.chunk, slots, place, input_step, output_step);           \
        const index_t first_slot = (index_t)share.chunk * (slots) + share.tile * (tile_slots);     \
        if (is_occupied(call, first_slot, 0)) {                                                    \
            JOIN(start_tile_, number)(call, cells, first_slot);                                    \
            if ((number) == PASS_COUNT - 1 && RING_CHUNKS > 0) {                                   \
                report(counters, share);                                                           \
            }                                                                                      \
            JOIN(finish_tile_, number)(call, cells, first_slot);                                   \
        }                                                                                          \
        if ((number) < PASS_COUNT - 1) {                                                           \
            report(counters, share);                                                               \
        }                                                                                          \
        return;                                                                                    \
    }
    LINKS(RUN_SHARE)
}

/* The kernel of a chain on a GPU. Each work-group does one tile of one pass.
 *
 * A group draws a ticket as it starts. Tickets go to the passes in turn, and each pass runs LAG
 * steps behind the one before:
 *
 *     pass = ticket mod PASS_COUNT
 *     step = ticket / PASS_COUNT - pass * LAG = chunk * CHUNK_STEPS + tile
 *
 * A tile waits until the pass before has finished its chunk, and a tile of the first pass until
 * the last has left its place in the ring. Since LAG >= CHUNK_STEPS and RING_CHUNKS * CHUNK_STEPS
 * >= PASS_COUNT * LAG, all those tiles have lower tickets. Their groups have started, so no order
 * of starting and no other work on the device can block them.
 *
 * `counters` starts as zeros: the next ticket, then from FIRST_COUNTER on the finished tiles of
 * each chunk in each pass. Only the last chunk has empty tiles, and no tile follows it in the ring.
 *
 * Expects also: CHAIN_CELLS, and RING_CHUNKS, which is 0 without a ring.
 */

typedef struct {
    uint pass;
    uint chunk;
    uint tile;
    bool exists;
} job_t;

INLINE uint tiles_per_chunk(const uint pass)
{
    uint count = 0;
#define PICK_TILES(number, slots, tiles, tile_slots, input_step, output_step)                      \
    count += pass == (number) ? (tiles) : 0;
    LINKS(PICK_TILES)
    return count;
}

INLINE job_t job_of(const uint ticket, const uint chunk_count)
{
    const uint pass = ticket % PASS_COUNT;
    const uint step = ticket / PASS_COUNT - pass * LAG;
    job_t job = {pass, step / CHUNK_STEPS, step % CHUNK_STEPS, ticket / PASS_COUNT >= pass * LAG};
    job.exists = job.exists && job.chunk < chunk_count && job.tile < tiles_per_chunk(pass);
    return job;
}

INLINE global uint *counter_of(global uint *counters, const uint pass, const uint chunk)
{
    return counters + FIRST_COUNTER + ((size_t)chunk * PASS_COUNT + pass);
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
    const job_t job = job_of(ticket, chunk_count);
    if (job.exists && job.pass > 0) {
        wait_for(counters, job.pass - 1, job.chunk);
    } else if (job.exists && RING_CHUNKS > 0 && job.chunk + 1 > RING_CHUNKS) {
        wait_for(counters, PASS_COUNT - 1, job.chunk - RING_CHUNKS);
    }
    return ticket;
}

INLINE void report(global uint *counters, const job_t job)
{
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        release(counter_of(counters, job.pass, job.chunk));
    }
}

KERNEL void tunefft_pass(ALL_PARAMETERS, global uint *scratch, const ulong counter_offset)
{
    const uint chunk_count = (uint)numbers_0.s7;
    global uint *counters = scratch + counter_offset;
    local cell_t cells[CHAIN_CELLS];
    local uint ticket[1];
    CALLBACK_MEMORY
    if (get_local_id(0) == 0) {
        ticket[0] = chunk_count > 0 ? draw_ticket_and_wait(counters, chunk_count) : 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    const job_t job = job_of(ticket[0], chunk_count);
    const uint place = RING_CHUNKS > 0 ? job.chunk % max((uint)RING_CHUNKS, 1U) : job.chunk;

    /* The last pass is done with the ring as soon as it has loaded. */
#define RUN_JOB(number, slots, tiles, tile_slots, input_step, output_step)                         \
    if (job.exists && job.pass == (number)) {                                                      \
        const call_t call =                                                                        \
            for_chunk(CALL(number), job.chunk, slots, place, input_step, output_step);             \
        const index_t first_slot = (index_t)job.chunk * (slots) + job.tile * (tile_slots);         \
        if (is_occupied(call, first_slot, 0)) {                                                    \
            start_tile_##number(call, cells, first_slot);                                          \
            if ((number) == PASS_COUNT - 1 && RING_CHUNKS > 0) {                                   \
                report(counters, job);                                                             \
            }                                                                                      \
            finish_tile_##number(call, cells, first_slot);                                         \
        }                                                                                          \
        if ((number) < PASS_COUNT - 1) {                                                           \
            report(counters, job);                                                                 \
        }                                                                                          \
        return;                                                                                    \
    }
    LINKS(RUN_JOB)
}

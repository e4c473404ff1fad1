/* Template: a work-group runs one stage on its tile, on a GPU.
 *
 * The tile has SLOTS * BUTTERFLIES tasks, numbered so that neighbours touch neighbouring memory:
 * across the slots first if the transforms are columns (SLOTS_FIRST), else along each transform.
 * In round r, work-item i takes task r * WORK_ITEMS + i. It holds the values of all its rounds in
 * registers, so the stage can write over the cells that it has read. What a task does is in the
 * file before this one, as gather, transform and scatter. */

typedef struct {
    location_t here;
    uint butterfly;
    bool exists; /* If not, the rest describes the last task that does, except in a snippet. */
} OF_STAGE(task);

INLINE OF_STAGE(task) OF_STAGE(find)(const call_t call, const index_t first_slot, const uint round)
{
    enum { TASKS = SLOTS * BUTTERFLIES, RUN_LENGTH = SLOTS_FIRST ? SLOTS : BUTTERFLIES };
    /* A compiler that knows the range can tell which rounds have the odd tasks of real_pairs.cl. */
    const uint item = TANGLES ? min((uint)get_local_id(0), WORK_ITEMS - 1U) : (uint)get_local_id(0);
    const uint start = round * WORK_ITEMS;
    const bool is_full = TASKS % WORK_ITEMS == 0 || start + WORK_ITEMS <= TASKS;
    const uint number = is_full || INPUT_STORAGE == TF_STORAGE_REGISTERS
                            ? start + item
                            : min(start + item, (uint)TASKS - 1);

    /* Where the sizes divide, rounds differ by constants. Compilers do not see that unaided. */
    uint run = TASKS > RUN_LENGTH ? number / RUN_LENGTH : 0;
    uint along = number - run * RUN_LENGTH;
    if (is_full && RUN_LENGTH % WORK_ITEMS == 0) {
        run = start / RUN_LENGTH;
        along = start % RUN_LENGTH + item;
    } else if (is_full && WORK_ITEMS % RUN_LENGTH == 0) {
        run = start / RUN_LENGTH + item / RUN_LENGTH;
        along = item % RUN_LENGTH;
    }
    const OF_STAGE(task) task = {locate(call, first_slot, SLOTS_FIRST ? along : run),
                                 SLOTS_FIRST ? run : along, is_full || start + item < TASKS};
    return task;
}

enum { OF_STAGE(ROUNDS) = (SLOTS * BUTTERFLIES + WORK_ITEMS - 1) / WORK_ITEMS };

/* A first stage that tangles needs several registers more for each of its many rounds. It reads
 * device memory, so it need not hold them all, and takes a few at a time. */
enum {
    OF_STAGE(AT_ONCE) = TANGLES && !READS_TILE && OF_STAGE(ROUNDS) > TF_TANGLED_ROUNDS
                            ? TF_TANGLED_ROUNDS
                            : OF_STAGE(ROUNDS)
};

INLINE void OF_STAGE(clear)(complex_t *values)
{
    UNROLL
    for (uint q = 0; q < HELD; q++) {
        values[q] = zero();
    }
}

INLINE void OF_STAGE(pin_all)(complex_t (*values)[HELD])
{
    UNROLL
    for (uint i = 0; i < OF_STAGE(AT_ONCE) * HELD; i++) {
        values[i / HELD][i % HELD] = pinned(values[i / HELD][i % HELD]);
    }
}

/* Loads from device memory have no conditions, so that all are under way before the first is
 * needed; only the user's code must not see one twice. No value stays undefined: it would occupy a
 * register from the start of the kernel. */
INLINE void OF_STAGE(gather_all)(const call_t call, local cell_t *cells, const index_t first_slot,
                                 const uint first_round, const bool is_aligned,
                                 complex_t (*values)[HELD])
{
    UNROLL
    for (uint i = 0; i < OF_STAGE(AT_ONCE); i++) {
        const OF_STAGE(task) task = OF_STAGE(find)(call, first_slot, first_round + i);
        const bool is_strict = READS_MEMORY && INPUT_STORAGE >= TF_STORAGE_CALLBACK;
        if (first_round + i < OF_STAGE(ROUNDS) &&
            (is_strict
                 ? task.exists && (SLOTS == 1 || is_occupied(call, first_slot, task.here.slot))
                 : READS_MEMORY || task.exists)) {
            const location_t here = with_alignment(task.here, is_aligned);
            OF_STAGE(gather)(here, cells, task.butterfly, values[i]);
        } else {
            OF_STAGE(clear)(values[i]);
        }
    }
}

/* The last stage before a joined pass writes over the tiles of its whole cluster. */
INLINE void OF_STAGE(run_rounds)(const call_t call, local cell_t *cells, const index_t first_slot,
                                 const uint first_round)
{
    complex_t values[OF_STAGE(AT_ONCE)][HELD];
    if (READS_MEMORY && !SKIPS_EMPTY_TILES && !is_occupied(call, first_slot, 0)) {
        UNROLL
        for (uint i = 0; i < OF_STAGE(AT_ONCE); i++) {
            OF_STAGE(clear)(values[i]);
        }
    } else if (READS_MEMORY && INPUT_FORMAT == TF_FORMAT_ADJACENT && !has_aligned_pairs(call)) {
        OF_STAGE(gather_all)(call, cells, first_slot, first_round, false, values);
    } else {
        OF_STAGE(gather_all)(call, cells, first_slot, first_round, true, values);
    }
    if (PINS_VALUES && (READS_TILE || WRITES_MEMORY)) {
        OF_STAGE(pin_all)(values);
    }
    if (WRITES_MEMORY) {
        offer_tile();
    } else if (READS_TILE) {
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    UNROLL
    for (uint i = 0; i < OF_STAGE(AT_ONCE); i++) {
        const OF_STAGE(task) task = OF_STAGE(find)(call, first_slot, first_round + i);
        /* These may read the input or a filter too, and a launch without data has neither. */
        const bool has_work = first_round + i < OF_STAGE(ROUNDS) && task.exists &&
                              (WRITES_MEMORY ? is_occupied(call, first_slot, task.here.slot)
                                             : SKIPS_EMPTY_TILES || call.slot_end > 0);
        if (has_work) {
            OF_STAGE(transform)(task.here, cells, task.butterfly, values[i]);
        }
        if (WRITES_MEMORY && i == 0) {
            wait_for_tiles();
        }
        if (has_work) {
            OF_STAGE(scatter)(task.here, cells, task.butterfly, values[i]);
        }
    }
}

INLINE void OF_STAGE(run_into_tile)(const call_t call, local cell_t *cells,
                                    const index_t first_slot)
{
    OF_STAGE(run_rounds)(call, cells, first_slot, 0);
#if TANGLES && !READS_TILE
    UNROLL
    for (uint round = OF_STAGE(AT_ONCE); round < OF_STAGE(ROUNDS); round += OF_STAGE(AT_ONCE)) {
        OF_STAGE(run_rounds)(call, cells, first_slot, round);
    }
#endif
    /* In place, the last stage overwrites what other work-items have loaded in the first. */
    if (!WRITES_MEMORY) {
        barrier(CLK_LOCAL_MEM_FENCE |
                (READS_MEMORY && OVERWRITES_INPUT ? CLK_GLOBAL_MEM_FENCE : 0));
    }
}

/* The last stage leaves the tile as it is, so each round can finish before the next begins. */
INLINE void OF_STAGE(run_round)(const call_t call, local cell_t *cells, const index_t first_slot,
                                const uint round)
{
    const OF_STAGE(task) task = OF_STAGE(find)(call, first_slot, round);
    const bool must_be_full = SLOTS == 1 && SKIPS_EMPTY_TILES;
    if (task.exists && (must_be_full || is_occupied(call, first_slot, task.here.slot))) {
        complex_t values[HELD];
        OF_STAGE(gather)(task.here, cells, task.butterfly, values);
        OF_STAGE(transform)(task.here, cells, task.butterfly, values);
        if (OUTPUT_FORMAT == TF_FORMAT_ADJACENT && !task.here.is_aligned) {
            OF_STAGE(scatter)(with_alignment(task.here, false), cells, task.butterfly, values);
        } else {
            OF_STAGE(scatter)(with_alignment(task.here, true), cells, task.butterfly, values);
        }
    }
}

INLINE void OF_STAGE(run)(const call_t call, local cell_t *cells, const index_t first_slot)
{
    if (!WRITES_MEMORY || WRITES_EXCHANGE) {
        OF_STAGE(run_into_tile)(call, cells, first_slot);
    } else if (OF_STAGE(ROUNDS) <= 8) {
        UNROLL
        for (uint round = 0; round < OF_STAGE(ROUNDS); round++) {
            OF_STAGE(run_round)(call, cells, first_slot, round);
        }
    } else {
        UNROLL_BY_4
        for (uint round = 0; round < OF_STAGE(ROUNDS); round++) {
            OF_STAGE(run_round)(call, cells, first_slot, round);
        }
    }
}

/* The GPU family: the work-items of a group share a tile, and meet at barriers between its stages.
 * See kernels/gpu/. */
#include "plan/families/gpu.h"

#include "base/numbers.h"
#include "plan/model/candidates.h"
#include "plan/model/cost.h"

enum { MAX_USEFUL_WORK_ITEMS = 1024, MAX_SPILLED_REGISTERS = 12, MAX_LAG_TURNS = 1 << 30 };

/* A CPU driver keeps all that a work-group holds across its barriers on one thread's stack. That
 * limits a pass long before local memory does. */
enum { MAX_CPU_STACK_BYTES = 1 << 20, STACK_BYTES_PER_TASK = 64, MAX_POINTS_ON_A_STACK = 16384 };

static const double ring_share = 0.42; /* Of the cache. */

static bool is_snippet(const tf_pass *pass)
{
    return pass->shape.sides[TF_INPUT].storage == TF_STORAGE_REGISTERS;
}

static bool has_columns(const tf_pass *pass)
{
    return tf_shape_has_columns(&pass->shape, TF_INPUT) ||
           tf_shape_has_columns(&pass->shape, TF_OUTPUT);
}

/* ---- Passes and chains ---- */

static const char *arrange(tf_pass *pass)
{
    tf_stage *last = &pass->stages[pass->stage_count - 1];
    if ((pass->kernel.flags & TF_RELAY_OUT) && tf_shape_scatters_row(&pass->shape)) {
        last->gathers_view = true;
        last->butterflies *= 2;
    }
    /* Work-items that go across the slots all want the same twiddles, which is cheap. */
    for (tf_stage *stage = pass->stages + 1; stage < last; stage++) {
        stage->slots_first = has_columns(pass);
    }
    pass->stages->slots_first = tf_shape_has_columns(&pass->shape, TF_INPUT);
    last->slots_first = tf_shape_has_columns(&pass->shape, TF_OUTPUT);
    return pass->kernel.flags & TF_SPREAD ? "\"spread\" needs the lanes of the CPU family" : NULL;
}

static bool overloads_items(const tf_pass *pass)
{
    for (int i = 0; i < pass->stage_count; i++) {
        const tf_stage *stage = &pass->stages[i];
        const uint64_t tasks = (uint64_t)pass->slots * stage->butterflies;
        if (tf_divide_up(tasks, pass->kernel.work_items) * stage->held > TF_MAX_POINTS_PER_ITEM) {
            return true;
        }
    }
    return false;
}

static uint64_t cpu_stack_bytes(const tf_pass *pass)
{
    uint64_t bytes = 0;
    for (int i = 0; i < pass->stage_count - !tf_side_is_local(pass, TF_OUTPUT); i++) {
        const tf_stage *stage = &pass->stages[i];
        const uint64_t tasks = (uint64_t)pass->slots * stage->butterflies + pass->kernel.work_items;
        bytes += tasks * (stage->held * tf_pass_cell_bytes(pass) + STACK_BYTES_PER_TASK);
    }
    return bytes;
}

/* In a snippet, work-item i may touch only the points i, i + work_items, ... of either side. */
static bool keeps_to_own_registers(const tf_pass *pass)
{
    bool keeps = pass->slots == 1;
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        const tf_stage *stage = tf_pass_stage_at(pass, end);
        keeps = keeps && (stage->radix == 1 || stage->butterflies % pass->kernel.work_items == 0);
    }
    return keeps;
}

static const char *check_fit(const tf_pass *pass, const tf_facts *facts)
{
    if (is_snippet(pass) && !keeps_to_own_registers(pass)) {
        return "a work-item would touch the registers of another";
    }
    if (overloads_items(pass)) {
        return "a work-item would hold more than 128 points";
    }
    return facts->is_cpu && cpu_stack_bytes(pass) > MAX_CPU_STACK_BYTES
               ? "its work-group holds more than a CPU's stack is sure to take"
               : NULL;
}

static void complete(tf_pass *pass, const tf_facts *facts)
{
    if (pass->kernel.flags & TF_PAD) {
        tf_pad_tile(pass, facts);
    }
    pass->pins_values = facts->spoils_held_values;
}

static uint64_t group_count(const tf_launch *launch, const tf_facts *facts, uint64_t batch)
{
    (void)facts;
    const uint64_t passes = (uint64_t)launch->pass_count;
    const uint64_t chunks = tf_launch_chunk_count(launch, batch);
    const uint64_t lag = tf_launch_is_in_sequence(launch, batch) ? 0 : launch->lag_turns;
    return passes == 1       ? tf_pass_tile_count(launch->passes, batch)
           : launch->cluster ? chunks * launch->cluster
                             : passes * (chunks * launch->chunk_turns + (passes - 1) * lag);
}

static const char *link_chain(tf_launch *chain, tf_pass *passes, uint64_t chunk_bytes,
                              const tf_facts *facts)
{
    bool has_ring = false;
    uint64_t stack_bytes = 0;
    for (int i = 0; i < chain->pass_count; i++) {
        chain->chunk_turns = (uint32_t)tf_max(chain->chunk_turns, passes[i].link.chunk_tiles);
        has_ring = has_ring || passes[i].link.ring_steps[TF_OUTPUT] != 0;
        stack_bytes += cpu_stack_bytes(&passes[i]);
    }
    if (passes[1].kernel.is_joined) {
        return facts->is_cpu && stack_bytes > MAX_CPU_STACK_BYTES
                   ? "the joined passes hold more than a CPU's stack is sure to take"
                   : tf_join_passes(chain, passes, facts);
    }
    const uint64_t lag_bytes = (uint64_t)passes[1].kernel.lag_mib << 20U;
    chain->lag_turns = (uint32_t)tf_min(
        chain->chunk_turns + lag_bytes * chain->chunk_turns / chunk_bytes, MAX_LAG_TURNS);
    /* One more lag keeps the first pass from waiting, unless it pushes the ring out of the cache.
     */
    const uint64_t lags = (uint64_t)(chain->pass_count - 1) * chain->lag_turns;
    const uint64_t ample = tf_min(tf_divide_up(lags + chain->lag_turns, chain->chunk_turns),
                                  (uint64_t)(ring_share * facts->chain_cache_bytes) / chunk_bytes);
    chain->ring_chunks =
        has_ring ? (uint32_t)tf_max(tf_divide_up(lags, chain->chunk_turns) + 1, ample) : 0;
    chain->cached_bytes =
        has_ring ? chain->ring_chunks * chunk_bytes : lags * chunk_bytes / chain->chunk_turns;
    if (!facts->groups_may_wait) {
        return "the device is not known to let work-groups wait for each other";
    }
    return chain->lag_turns == MAX_LAG_TURNS ||
                   group_count(chain, facts, passes->shape.batch) > INT32_MAX
               ? "the chain has too many tiles"
               : NULL;
}

static void list_files(const tf_stage *stage, const char **files)
{
    files[0] = "stages/maps.cl";
    files[1] = tf_stage_file(stage);
    files[2] = "gpu/stage.cl";
}

/* ---- Candidates ---- */

static uint64_t max_points(const tf_facts *facts, uint64_t pair_bytes)
{
    const uint64_t cells = tf_usable_local_bytes(facts) / pair_bytes;
    const uint64_t points = tf_min(cells, (uint64_t)facts->max_work_items * TF_MAX_RADIX);
    return facts->is_cpu ? tf_min(points, MAX_POINTS_ON_A_STACK) : points;
}

static void submit(tf_ranking *state)
{
    tf_pass *pass = &state->pass;
    if (tf_pass_fit(pass, state->facts) != NULL) {
        return;
    }
    const tf_launch alone = tf_launch_of(pass);
    pass->kernel.max_registers = tf_register_limit(&alone, state->facts, 0);
    tf_ranking_keep(state);
    /* One more group at a time may be worth a few spills. */
    pass->kernel.max_registers = tf_register_limit(&alone, state->facts, 1);
    if (state->breadth != TF_BREADTH_MODEL && pass->kernel.max_registers > 0 &&
        tf_estimate_occupancy(&alone, state->facts).spilled_registers < MAX_SPILLED_REGISTERS) {
        tf_ranking_keep(state);
    }
}

/* A good size gives each work-item a whole number of one stage's butterflies. */
static void try_work_items(tf_ranking *state)
{
    tf_pass *pass = &state->pass;
    if (state->wanted.work_items > 0) {
        pass->kernel.work_items = state->wanted.work_items;
        submit(state);
        return;
    }
    const uint32_t warp = state->facts->warp_size;
    const uint64_t limit = tf_min(state->facts->max_work_items, MAX_USEFUL_WORK_ITEMS);
    uint64_t tried = 0; /* One bit for each number of warps. */
    for (int i = 0; i < pass->stage_count; i++) {
        const tf_stage *stage = &pass->stages[i];
        const uint64_t tasks = (uint64_t)pass->kernel.transforms_per_group * stage->butterflies;
        const bool is_relay = stage->radix == 1 && stage->points > 1;
        for (uint32_t rounds = 1; !is_relay && (rounds == 1 || rounds * stage->radix <= 32);
             rounds++) {
            const uint64_t items =
                tf_min(tf_divide_up(tasks, (uint64_t)rounds * warp) * warp, limit);
            const uint64_t bit = (uint64_t)1 << (items / warp % 64);
            if (!(tried & bit)) {
                tried |= bit;
                pass->kernel.work_items = (uint32_t)items;
                submit(state);
            }
        }
    }
}

/* Columns need whole cache lines. Rows only need enough work for a group. */
static void try_tiles(tf_ranking *state)
{
    static const uint32_t slot_counts[] = {1, 2, 3, 4, 5, 6, 8, 12, 16, 24, 32, 64, 128, 256};
    enum { FEW_POINTS = 256, AMPLE_POINTS = 8192 };
    tf_pass *pass = &state->pass;
    if (state->wanted.transforms_per_group > 0) {
        pass->kernel.transforms_per_group = state->wanted.transforms_per_group;
        try_work_items(state);
        return;
    }
    const bool columns = has_columns(pass);
    const uint64_t available =
        is_snippet(pass) ? 1 : tf_shape_slot_count(&pass->shape, 1, pass->shape.batch);
    const uint64_t points = pass->stages[pass->stage_count / 2].points;
    const uint64_t few = tf_min(FEW_POINTS, tf_min(state->facts->max_work_items, available / 2));
    for (int i = 0; i < TF_COUNT(slot_counts); i++) {
        const uint32_t slots = slot_counts[i];
        const bool is_ample = slots * points > AMPLE_POINTS && (!columns || slots > 32);
        if (i > 0 && (slots >= 2 * available || is_ample)) {
            break;
        }
        if ((!columns || tf_is_power_of_two(slots)) && slots * points >= few) {
            pass->kernel.transforms_per_group = slots;
            try_work_items(state);
        }
    }
}

/* A relay is worth trying where a butterfly stage would touch short runs of a row. */
static void try_flags(tf_ranking *state)
{
    const tf_pass *pass = &state->pass;
    const unsigned powers = pass->kernel.radix_count > pass->shape.rank ? TF_POWERS : 0;
    unsigned optional = state->breadth != TF_BREADTH_MODEL ? powers : 0;
    optional |= state->breadth == TF_BREADTH_EXHAUSTIVE && pass->stage_count > 1 ? TF_PAD : 0;
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        const bool is_piecemeal = !tf_shape_has_columns(&pass->shape, end) &&
                                  tf_pass_stage_at(pass, end)->held > 1 &&
                                  tf_stage_run_bytes(pass, end) < 256;
        optional |= is_piecemeal || is_snippet(pass) ? tf_relay_flag(end) : 0;
    }
    tf_ranking_try_flags(state, TF_PAD | powers, optional, try_tiles);
}

static void list_kernels(tf_ranking *state)
{
    /* A point takes two registers, and about as many again for all else. */
    const uint32_t most = state->facts->item_registers / 4;
    const uint32_t usual = state->pass.shape.precision == TUNEFFT_F64 ? 16 : 24;
    state->comfortable_radix = most ? (uint32_t)tf_min(usual, most) : usual;
    state->try_flags = try_flags;
    tf_ranking_try_radices(state, 1, 0);
}

const tf_family tf_gpu_family = {.name = "gpu",
                                 .list_kernels = list_kernels,
                                 .max_points = max_points,
                                 .cost_us = tf_gpu_cost_us,
                                 .find_limit = tf_gpu_limit,
                                 .arrange = arrange,
                                 .check_fit = check_fit,
                                 .complete = complete,
                                 .link = link_chain,
                                 .chunk_bytes = 512 << 10,
                                 .group_count = group_count,
                                 .list_files = list_files,
                                 .chain_file = "gpu/chain.cl"};

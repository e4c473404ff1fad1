/* The cost of a fused kernel on a GPU.
 *
 * A tile takes the longest of four times: its bytes through memory, its instructions through the
 * schedulers, its accesses through the load-store unit, and its own latency divided among the
 * work-groups that fit on the unit together. */
#include "base/numbers.h"
#include "plan/families/gpu.h"
#include "plan/model/cost.h"

#include <math.h>

enum {
    UNIT_ISSUE_WIDTH = 128, /* Work-item instructions per cycle. */
    LINE_BYTES = 128,       /* What the load-store unit serves in a cycle. */
    UNIT_BURST = 3,         /* A unit alone can take this many times its share of the bandwidth. */
    SECTOR_BYTES = 32       /* What memory delivers at least. */
};

/* What a unit's L1 cache has left when local memory is full. */
static const double least_l1_bytes = 28e3;

/* Not fitted: it only puts a kernel that spills behind those that do not. */
static const double avoided_spill_slowdown = 4;

/* Measured, since a fit sees only one launcher. */
static const double quick_launch_share = 0.6;

/* Cycles, for one tile or for all. */
typedef struct demand {
    double memory;
    double issue;
    double access;
    double latency;
} demand;

/* Local memory and the L1 cache share their bytes, and the cache gets what the groups leave. */
static double l1_bytes(const tf_facts *facts, const tf_occupancy *occupancy)
{
    const double step = 32 << 10;
    return least_l1_bytes +
           step * floor(fmax(0, facts->unit_local_bytes - occupancy->local_bytes) / step);
}

/* How many bytes in a row neighbouring work-items touch at once. */
static double access_run_bytes(const tf_pass *pass, tf_end end)
{
    const tf_stage *stage = tf_pass_stage_at(pass, end);
    const double tile_run = tf_tile_run_bytes(pass, end);
    return stage->slots_first || stage->held == 1 ? tile_run
                                                  : fmin(tile_run, tf_stage_run_bytes(pass, end));
}

/* The share of such runs that start inside a block of memory, and not at its edge. */
static double raggedness(const tf_pass *pass, tf_end end, double run_bytes, uint64_t block_bytes)
{
    const tf_shape *shape = &pass->shape;
    const uint64_t scalar_bytes = tf_scalar_bytes(shape->precision);
    uint64_t alignment = tf_gcd(block_bytes, (uint64_t)run_bytes);
    for (int i = 0; i < shape->rank + shape->loop_count; i++) {
        const tf_axis *axis =
            i < shape->rank ? &shape->axes[i] : &shape->loops[i - shape->rank].axis;
        const uint64_t stride = tf_magnitude(axis->strides[end]) * scalar_bytes;
        alignment = (double)stride >= run_bytes ? tf_gcd(alignment, stride) : alignment;
    }
    return 1 - (double)alignment / (double)block_bytes;
}

/* The cache lines that a warp touches for each line's worth of data. */
static double line_count(const tf_pass *pass, tf_end end)
{
    const double whole_run = access_run_bytes(pass, end);
    const double run = fmin(whole_run, 2 * LINE_BYTES);
    const double straddled = raggedness(pass, end, whole_run, LINE_BYTES) * fmin(run, LINE_BYTES);
    return (fmax(run, LINE_BYTES) + straddled) / run;
}

/* The bytes that one butterfly moves through the load-store unit. */
static double access_bytes(const tf_pass *pass, const tf_facts *facts, int index,
                           const tf_work *work)
{
    const tf_gpu_constants *fit = &tf_model_of(facts)->gpu;
    const tf_stage *stage = &pass->stages[index];
    const double cell_bytes = tf_pass_cell_bytes(pass);
    double bytes = work->table_loads * cell_bytes * (stage->slots_first ? 1 : fit->table_apart);
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        const bool scatters =
            stage->maps[end] == TF_MAP_PERMUTE || stage->maps[end] == TF_MAP_UNPERMUTE;
        double each = cell_bytes * (scatters                      ? fit->scattered
                                    : pass->kernel.flags & TF_PAD ? 1
                                                                  : fit->unpadded);
        const bool is_outer = index == (end == TF_INPUT ? 0 : pass->stage_count - 1);
        if (is_outer && tf_side_is_local(pass, end)) {
            each = cell_bytes * (scatters ? fit->scattered : fit->exchanged);
        } else if (is_outer) {
            each = tf_element_bytes(&pass->shape, end) *
                   (1 + (end ? fit->extra_lines_out : fit->extra_lines_in) *
                            (line_count(pass, end) - 1));
        }
        bytes += stage->held * each;
    }
    return bytes;
}

static void add_stage(const tf_pass *pass, const tf_facts *facts, const tf_occupancy *occupancy,
                      int index, demand *tile)
{
    const tf_gpu_constants *fit = &tf_model_of(facts)->gpu;
    const tf_stage *stage = &pass->stages[index];
    const tf_kernel *kernel = &pass->kernel;
    const uint64_t tasks = (uint64_t)pass->slots * stage->butterflies;
    const double rounds = (double)tf_divide_up(tasks, kernel->work_items);
    const double items = (double)(tf_divide_up(tasks, facts->warp_size) * facts->warp_size);
    const bool touches_memory = index == 0 || index == pass->stage_count - 1;

    const tf_work work = tf_stage_work(stage, kernel);
    const double slowdown = pass->shape.precision == TUNEFFT_F64 ? 0.65 * facts->f64_slowdown : 1;
    const int exchanges = (index == 0 && tf_side_is_local(pass, TF_INPUT)) +
                          (index == pass->stage_count - 1 && tf_side_is_local(pass, TF_OUTPUT));
    const double instructions = work.arithmetic * slowdown + work.table_loads +
                                (fit->per_value + fit->per_exchanged * exchanges) * stage->held +
                                fit->per_butterfly +
                                (touches_memory ? fit->per_loop * pass->shape.loop_count : 0);
    tile->issue += fit->issue * items * instructions / UNIT_ISSUE_WIDTH;
    tile->access += fit->access * items * access_bytes(pass, facts, index, &work) / LINE_BYTES;
    tile->access += fit->spill * occupancy->spilled_registers * kernel->work_items / LINE_BYTES;
    /* The data that streams through a small cache pushes the tables out. */
    const double misses = sqrt(work.table_loads) * least_l1_bytes / l1_bytes(facts, occupancy);
    tile->latency += fit->stage_latency + rounds * (fit->instruction_latency * instructions +
                                                    fit->table_latency * misses);
}

/* Memory likes long runs, and runs that start where its sectors do. */
static double memory_cycles(const tf_pass *pass, const tf_facts *facts, tf_end end)
{
    const tf_gpu_constants *fit = &tf_model_of(facts)->gpu;
    const double run = tf_tile_run_bytes(pass, end);
    if (tf_side_is_local(pass, end)) {
        return 0;
    }
    double waste = (end ? fit->ragged_out : fit->ragged_in) *
                   raggedness(pass, end, run, 2 * SECTOR_BYTES) * 64 / fmax(run, 32);
    /* Neighbouring tiles fetch or fill a shared sector once each. */
    double partial = 0.5 * fmax(0, SECTOR_BYTES / run - 1);
    if (end == TF_OUTPUT) {
        /* Parts of a sector that different instructions write each make a trip to L2. */
        const double piece = access_run_bytes(pass, end);
        waste += fit->short_writes * sqrt(64 / run);
        partial += fit->partial_writes * raggedness(pass, end, piece, SECTOR_BYTES) * SECTOR_BYTES /
                   fmax(piece, 8);
    }
    const double transforms = (double)tf_shape_slot_count(&pass->shape, 1, pass->shape.batch);
    const bool is_resident =
        transforms * tf_transform_bytes(&pass->shape, end) < facts->chain_cache_bytes / 4.0;
    const double share = is_resident                    ? fit->resident * (1 + waste)
                         : tf_side_is_cached(pass, end) ? fit->cached + fit->cached_waste * waste
                                                        : 0.95 * (1 + waste);
    return (share + partial) * tf_transform_bytes(&pass->shape, end) * pass->slots /
           facts->unit_bytes_per_cycle;
}

static demand tile_demand(const tf_launch *launch, const tf_pass *pass, const tf_facts *facts,
                          const tf_occupancy *occupancy)
{
    const tf_gpu_constants *fit = &tf_model_of(facts)->gpu;
    const bool is_joined = tf_side_is_local(pass, TF_INPUT);
    demand tile = {.latency = (is_joined ? 0 : fit->tile_latency) +
                              (launch->lag_turns > 0 ? fit->chain_latency : 0)};
    for (int i = 0; i < pass->stage_count; i++) {
        add_stage(pass, facts, occupancy, i, &tile);
    }
    tile.memory = memory_cycles(pass, facts, TF_INPUT) + memory_cycles(pass, facts, TF_OUTPUT);
    const double bytes = tf_transform_bytes(&pass->shape, TF_INPUT) * pass->slots;
    if (is_joined && launch->cluster > 1) {
        const uint64_t row_bytes =
            pass->link.exchanges[TF_INPUT].columns * tf_scalar_bytes(pass->shape.precision);
        const double share = fit->remote + (row_bytes % LINE_BYTES ? fit->remote_ragged : 0);
        tile.memory += share * bytes * (1 - 1.0 / launch->cluster) / facts->unit_bytes_per_cycle;
        tile.latency += fit->cluster_latency;
    }
    if (launch->lag_turns > 0 && !tf_launch_is_in_sequence(launch, pass->shape.batch)) {
        const double fill = (double)launch->cached_bytes / fmax(facts->chain_cache_bytes, 1);
        tile.memory += fmin(fit->crowded * fill * fill, 1) * bytes / facts->unit_bytes_per_cycle;
    }
    tile.latency += fit->memory_share * tile.memory + fit->issue_share * tile.issue +
                    fit->access_share * tile.access;

    /* Each load that is under way holds a whole line of the L1 cache. */
    const double held_bytes = is_joined ? 0 : bytes * fmin(line_count(pass, TF_INPUT), 3);
    tile.access = hypot(tile.access, fit->load_latency * held_bytes / l1_bytes(facts, occupancy));
    return tile;
}

/* The units share the memory, so those without a tile leave their part of it to the others. */
static demand launch_demand(const tf_launch *launch, const tf_facts *facts,
                            const tf_occupancy occupancy)
{
    demand all = {0};
    for (const tf_pass *pass = launch->passes; pass < launch->passes + launch->pass_count; pass++) {
        const demand tile = tile_demand(launch, pass, facts, &occupancy);
        const uint64_t count =
            launch->cluster ? launch->cluster * tf_launch_chunk_count(launch, pass->shape.batch)
                            : tf_pass_tile_count(pass, pass->shape.batch);
        const double tiles = ceil((double)count / facts->units);
        const double full_tiles =
            (double)tf_shape_slot_count(&pass->shape, 1, pass->shape.batch) / pass->slots;
        all.memory += fmax(full_tiles / facts->units, tiles / UNIT_BURST) * tile.memory;
        all.issue += tiles * tile.issue;
        all.access += tiles * tile.access;
        all.latency += fmax(1, tiles / occupancy.groups) * tile.latency;
    }
    return all;
}

const char *tf_gpu_limit(const tf_launch *launch, const tf_facts *facts)
{
    const demand all = launch_demand(launch, facts, tf_estimate_occupancy(launch, facts));
    const double most = fmax(fmax(all.memory, all.issue), fmax(all.access, all.latency));
    return most == all.memory   ? "memory"
           : most == all.issue  ? "arithmetic"
           : most == all.access ? "cache"
                                : "latency";
}

double tf_gpu_cost_us(const tf_launch *launch, const tf_facts *facts)
{
    const tf_occupancy occupancy = tf_estimate_occupancy(launch, facts);
    const demand all = launch_demand(launch, facts, occupancy);
    /* The maximum, with its corners rounded: resources never overlap perfectly. */
    const double overlapped = sqrt(all.memory * all.memory + all.issue * all.issue +
                                   all.access * all.access + all.latency * all.latency);
    /* A cluster's groups wait for each other, and only those of other clusters can fill the gap. */
    const double idle =
        launch->cluster > 1 ? tf_model_of(facts)->gpu.lockstep / occupancy.groups : 0;
    const double cycles = overlapped * (1 + idle);
    const bool is_avoided = facts->avoids_spills && occupancy.spilled_registers > 0;
    const double least = tf_model_of(facts)->gpu.least_us * facts->megahertz *
                         (facts->launches_quickly ? quick_launch_share : 1);
    return tf_cost_us(hypot(least, is_avoided ? avoided_spill_slowdown * cycles : cycles),
                      !facts->is_cpu, facts);
}

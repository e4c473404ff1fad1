/* The cost of a fused kernel on a GPU.
 *
 * A tile takes the longest of four times: its bytes through memory, its instructions through the
 * schedulers, its accesses through the load-store unit, and its own latency divided among the
 * work-groups that fit on the unit together. */
#include "base/numbers.h"
#include "plan/chain.h"
#include "plan/cost.h"
#include "plan/occupancy.h"

#include <math.h>

enum {
    UNIT_ISSUE_WIDTH = 128, /* Work-item instructions per cycle. */
    LINE_BYTES = 128,       /* What the load-store unit serves in a cycle. */
    SECTOR_BYTES = 32       /* What memory delivers at least. */
};

static const struct {
    double issue, per_access, per_butterfly, per_loop, f64;
    double lsu, table_apart, table_together, twist_bytes, scattered, unpadded, line_share[2], spill;
    double shortness[2], short_power, ragged[2], partial[2], cached, cached_short;
    double in_flight, table_miss;
    double latency, stage_latency, memory_latency, serial, overlap, chain_latency, round_latency,
        crowd;
    double sharpness, bandwidth;
} fit = {
    0.85,     0.4,  3.6,           11,   0.65,          0.21,         7.3,  0.68, 30,   12,  2.5,
    {6, 1.3}, 8.6,  {0.006, 0.25}, 0.49, {0.038, 0.15}, {0.06, 0.73}, 0.31, 18,   1300, 170, 300,
    54,       0.17, 2.3,           0.32, 3000,          12,           1.5,  2,    1};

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
    return 28e3 + step * floor(fmax(0, facts->unit_local_bytes - occupancy->local_bytes) / step);
}

/* How many bytes in a row neighbouring work-items touch at once. */
static double access_run_bytes(const tf_pass *pass, tf_end end)
{
    const tf_stage *stage = &pass->stages[end == TF_INPUT ? 0 : pass->stage_count - 1];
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
    const double run = fmin(access_run_bytes(pass, end), 2 * LINE_BYTES);
    return (fmax(run, LINE_BYTES) +
            LINE_BYTES * raggedness(pass, end, access_run_bytes(pass, end), LINE_BYTES) *
                fmin(1, run / LINE_BYTES)) /
           run;
}

/* The bytes that one butterfly moves through the load-store unit. */
static double access_bytes(const tf_pass *pass, int index, const tf_work *work)
{
    const tf_stage *stage = &pass->stages[index];
    const double cell_bytes = tf_pass_cell_bytes(pass);
    double bytes = work->table_loads * cell_bytes *
                   (stage->slots_first ? fit.table_together : fit.table_apart);
    bytes += stage->twist != TF_TWIST_NONE ? fit.twist_bytes : 0;
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        const bool scatters =
            stage->maps[end] == TF_MAP_PERMUTE || stage->maps[end] == TF_MAP_UNPERMUTE;
        double each = cell_bytes * (scatters                      ? fit.scattered
                                    : pass->kernel.flags & TF_PAD ? 1
                                                                  : fit.unpadded);
        if (index == (end == TF_INPUT ? 0 : pass->stage_count - 1)) {
            each = tf_element_bytes(&pass->shape, end) *
                   (1 + fit.line_share[end] * (line_count(pass, end) - 1));
        }
        bytes += stage->held * each;
    }
    return bytes;
}

static void add_stage(const tf_pass *pass, const tf_facts *facts, const tf_occupancy *occupancy,
                      int index, demand *tile)
{
    const tf_stage *stage = &pass->stages[index];
    const tf_kernel *kernel = &pass->kernel;
    const uint64_t tasks = (uint64_t)pass->slots * stage->butterflies;
    const double rounds = (double)tf_divide_up(tasks, kernel->work_items);
    const double items = (double)(tf_divide_up(tasks, facts->warp_size) * facts->warp_size);
    const bool touches_memory = index == 0 || index == pass->stage_count - 1;

    const tf_work work = tf_stage_work(stage, kernel);
    const double slowdown =
        pass->shape.precision == TUNEFFT_F64 ? fit.f64 * facts->f64_slowdown : 1;
    const double instructions = work.arithmetic * slowdown + work.table_loads +
                                fit.per_access * stage->held + fit.per_butterfly +
                                (touches_memory ? fit.per_loop * pass->shape.loop_count : 0);
    tile->issue += fit.issue * items * instructions / UNIT_ISSUE_WIDTH;
    tile->access += fit.lsu * items * access_bytes(pass, index, &work) / LINE_BYTES;
    tile->access += fit.spill * occupancy->spilled_registers * kernel->work_items / LINE_BYTES;
    /* The data that streams through a small cache pushes the tables out. */
    const double misses = sqrt(work.table_loads) * 28e3 / l1_bytes(facts, occupancy);
    tile->latency +=
        fit.stage_latency + rounds * (fit.serial * instructions + fit.table_miss * misses +
                                      (index > 0 ? fit.round_latency : 0));
}

/* Memory likes long runs, and runs that start where its sectors do. */
static double memory_cycles(const tf_pass *pass, const tf_facts *facts, tf_end end)
{
    const double run = tf_tile_run_bytes(pass, end);
    const double access_run = access_run_bytes(pass, end);
    const bool is_cached = tf_side_is_cached(pass, end);
    const double waste =
        fit.shortness[end] * pow(64 / run, fit.short_power) +
        fit.ragged[end] * raggedness(pass, end, run, 2 * SECTOR_BYTES) * 64 / fmax(run, 32);
    const double partial = fit.partial[end] * raggedness(pass, end, access_run, SECTOR_BYTES) *
                           SECTOR_BYTES / fmax(access_run, end == TF_INPUT ? 64 : 8);
    const double share = (is_cached ? fit.cached + fit.cached_short * waste : 1 + waste) + partial;
    return share * tf_transform_bytes(&pass->shape, end) * pass->slots /
           (facts->unit_bytes_per_cycle * fit.bandwidth);
}

static demand tile_demand(const tf_pass *pass, const tf_facts *facts, const tf_occupancy *occupancy)
{
    demand tile = {.latency = fit.latency + (pass->link.pass_count != 1 ? fit.chain_latency : 0)};
    for (int i = 0; i < pass->stage_count; i++) {
        add_stage(pass, facts, occupancy, i, &tile);
    }
    tile.memory = memory_cycles(pass, facts, TF_INPUT) + memory_cycles(pass, facts, TF_OUTPUT);
    tile.latency +=
        fit.memory_latency * tile.memory + fit.overlap * tile.issue + fit.crowd * tile.access;

    /* Each load that is under way holds a whole line of the L1 cache. */
    const double held_bytes =
        tf_transform_bytes(&pass->shape, TF_INPUT) * pass->slots * line_count(pass, TF_INPUT);
    const double in_flight =
        fit.in_flight *
        fmin(held_bytes, 3 * tf_transform_bytes(&pass->shape, TF_INPUT) * pass->slots) /
        l1_bytes(facts, occupancy);
    tile.access = hypot(tile.access, in_flight);
    return tile;
}

/* The maximum, with its corners rounded: resources never overlap perfectly. */
static double soft_maximum(const demand *all)
{
    const double n = fit.sharpness;
    return pow(pow(all->memory, n) + pow(all->issue, n) + pow(all->access, n) +
                   pow(all->latency, n),
               1 / n);
}

double tf_gpu_cycles(const tf_pass *passes, const tf_facts *facts)
{
    const tf_occupancy occupancy = tf_estimate_occupancy(passes, facts);
    demand all = {0};
    for (const tf_pass *pass = passes; pass < passes + passes->link.pass_count; pass++) {
        const demand tile = tile_demand(pass, facts, &occupancy);
        const double tiles = tf_tiles_per_unit(pass, facts);
        all.memory += tiles * tile.memory;
        all.issue += tiles * tile.issue;
        all.access += tiles * tile.access;
        all.latency += fmax(1, tiles / occupancy.groups) * tile.latency;
    }
    return soft_maximum(&all);
}

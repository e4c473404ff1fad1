/* The cost of a fused kernel on a CPU: each stage's instructions, or its trip through the cache
 * that holds the tile if that takes longer, and then the trip through memory. */
#include "base/numbers.h"
#include "plan/model/cost.h"

#include <math.h>

enum { L1_BYTES = 32 << 10, LINE_BYTES = 64, PAGE_BYTES = 4096, CACHE_WAYS = 8 };

/* The cycles of a tile, and the parts of them. The first two parts overlap. */
typedef struct demand {
    double all;
    double arithmetic, cache, memory;
} demand;

/* The instructions that move one point of a slot between registers and device memory. */
static double access_instructions(const tf_pass *pass, const tf_facts *facts, const tf_stage *stage,
                                  tf_end end)
{
    const tf_cpu_constants *fit = &tf_model_of(facts)->cpu;
    const tf_side *side = &pass->shape.sides[end];
    const double lanes = pass->kernel.lanes;
    const double one_by_one = fit->per_lane_access * (lanes + 1);
    if (stage->moves_rows) {
        const double run = (double)tf_pass_run_points(pass, end);
        const double width = (double)tf_side_width(side);
        const bool is_pieced = side->storage == TF_STORAGE_CALLBACK || side->view.kind;
        return (is_pieced ? one_by_one / 3 : 0) + width * (1 + fit->per_shuffle * log2(lanes)) +
               one_by_one * fmod(run, lanes / width) / run;
    }
    const tf_axis *across =
        pass->slot_width > 1 ? &pass->shape.loops[0].axis : &pass->shape.axes[0];
    const bool has_padded_columns =
        side->view.kind == TF_VIEW_PADDED && side->storage == TF_STORAGE_FULL &&
        across != &pass->shape.axes[0] && !pass->shape.loops[0].is_digit;
    const bool together = across->strides[end] == tf_side_width(side) &&
                          (tf_side_is_plain(side) || has_padded_columns);
    return together || lanes == 1 ? fit->per_vector_access : one_by_one;
}

static double butterfly_cycles(const tf_pass *pass, const tf_facts *facts, int index)
{
    const tf_cpu_constants *fit = &tf_model_of(facts)->cpu;
    const tf_stage *stage = &pass->stages[index];
    const double lanes = pass->kernel.lanes;
    const tf_work work = tf_stage_work(stage, &pass->kernel);
    double instructions =
        work.arithmetic + work.table_loads + (stage->held > 1 ? fit->per_butterfly : 1);
    if (stage->joins_lanes) {
        instructions += 6 + (2.5 + 2 * fit->per_shuffle) * log2(lanes);
    }
    if (stage->convolves && tf_pass_lane_weight(pass) > 1) {
        instructions += stage->radix * lanes * fit->per_lane_access;
    }
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        const bool is_memory = index == (end == TF_INPUT ? 0 : pass->stage_count - 1);
        instructions += stage->held * (is_memory ? access_instructions(pass, facts, stage, end)
                                                 : fit->per_tile_access);
    }
    /* A vector wider than the device's takes several instructions and registers. */
    const double pieces = fmax(1, tf_pass_cell_bytes(pass) / (2.0 * facts->vector_bytes));
    const double spilled = fmax(0, (2.0 * stage->radix + 3) * pieces - facts->unit_registers);
    return (instructions * pieces + fit->per_spill * spilled * log2(stage->radix)) *
           fit->cycles_per_instruction;
}

/* How badly the runs of one side crowd into the same sets of a cache: 1 for 128 of them. */
static double aliasing(const tf_pass *pass, tf_end end)
{
    const tf_shape *shape = &pass->shape;
    const bool columns = tf_shape_has_columns(shape, end);
    const tf_axis *apart = columns ? &shape->axes[shape->rank - 1] : &shape->loops[0].axis;
    const uint64_t bytes = tf_magnitude(apart->strides[end]) * tf_scalar_bytes(shape->precision);
    const double crowd =
        columns ? log2((double)tf_shape_side_points(shape, end) / CACHE_WAYS) / 4 : 1;
    return (columns || pass->slot_width > 1) && bytes % (PAGE_BYTES / 2) == 0 ? fmax(crowd, 0) : 0;
}

static double memory_cycles(const tf_pass *pass, const tf_facts *facts)
{
    const tf_cpu_constants *fit = &tf_model_of(facts)->cpu;
    double bytes = 0;
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        /* The hardware's prefetchers need a few lines in a row to get going. */
        const double shortness = fit->short_runs * LINE_BYTES / tf_tile_run_bytes(pass, end);
        const double share =
            (tf_side_is_cached(pass, end) ? fit->cached : 1) * (fit->memory + shortness) +
            fit->aliased * aliasing(pass, end);
        bytes += tf_transform_bytes(&pass->shape, end) * share;
    }
    return bytes * pass->kernel.transforms_per_group / facts->unit_bytes_per_cycle;
}

static demand tile_demand(const tf_pass *pass, const tf_facts *facts)
{
    const tf_cpu_constants *fit = &tf_model_of(facts)->cpu;
    const bool prefetches = pass->kernel.flags & TF_PREFETCH;
    const double cell_bytes = tf_pass_cell_bytes(pass);
    const double tile_bytes = pass->tile_cells * cell_bytes;
    /* PoCL gives the size of L2 as that of local memory. The data passes through there too. */
    const double beyond_l1 = fmax(0, 1 - L1_BYTES / tile_bytes);
    const double beyond_l2 = fmax(0, 1 - facts->local_bytes / (tile_bytes * (prefetches ? 3 : 2)));
    const double cycles_per_byte = beyond_l1 / fit->l2_speed + beyond_l2 / fit->l3_speed;
    demand tile = {.memory = memory_cycles(pass, facts) * (prefetches ? fit->prefetched : 1)};
    for (int i = 0; i < pass->stage_count; i++) {
        const tf_stage *stage = &pass->stages[i];
        const double compute = butterfly_cycles(pass, facts, i);
        const double sides = (i > 0) + (i < pass->stage_count - 1);
        const double traffic = sides * stage->held * cell_bytes * cycles_per_byte;
        tile.arithmetic += (double)pass->slots * stage->butterflies * compute;
        tile.cache += (double)pass->slots * stage->butterflies * traffic;
        tile.all += pass->slots * (fit->per_slot + stage->butterflies * hypot(compute, traffic));
    }
    /* A partly filled slot goes lane by lane. */
    const double neighbours = (double)tf_loop_length(&pass->shape.loops[0], pass->shape.batch);
    const double stragglers =
        fmod(neighbours, pass->slot_width) / ceil(neighbours / pass->slot_width);
    tile.all += tile.memory + stragglers * pass->slots * fit->per_straggler *
                                  (double)tf_shape_side_points(&pass->shape, TF_INPUT);
    return tile;
}

static demand launch_demand(const tf_launch *launch, const tf_facts *facts)
{
    demand sum = {0};
    for (const tf_pass *pass = launch->passes; pass < launch->passes + launch->pass_count; pass++) {
        const demand tile = tile_demand(pass, facts);
        const double tiles = tf_tiles_per_unit(pass, facts);
        sum = (demand){sum.all + tiles * tile.all, sum.arithmetic + tiles * tile.arithmetic,
                       sum.cache + tiles * tile.cache, sum.memory + tiles * tile.memory};
    }
    return sum;
}

const char *tf_cpu_limit(const tf_launch *launch, const tf_facts *facts)
{
    const demand sum = launch_demand(launch, facts);
    return sum.memory > fmax(sum.arithmetic, sum.cache) ? "memory"
           : sum.cache > sum.arithmetic                 ? "cache"
                                                        : "arithmetic";
}

double tf_cpu_cost_us(const tf_launch *launch, const tf_facts *facts)
{
    return tf_cost_us(launch_demand(launch, facts).all, facts->is_cpu, facts);
}

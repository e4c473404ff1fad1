/* The cost of a fused kernel on a CPU: each stage's instructions, or its trip through the cache
 * that holds the tile if that takes longer, and then the trip through memory. */
#include "base/numbers.h"
#include "plan/cost.h"

#include <math.h>

enum { L1_BYTES = 32 << 10, L2_BYTES = 512 << 10, LINE_BYTES = 64 };

static const double instructions_per_cycle = 2.6;

/* The instructions that move one point of a slot between registers and device memory. */
static double access_instructions(const tf_pass *pass, const tf_stage *stage, tf_end end)
{
    const tf_side *side = &pass->shape.sides[end];
    const double lanes = pass->kernel.lanes;
    if (stage->runner == TF_RUN_CPU_ROWS) {
        const double run = (double)tf_pass_run_points(pass, end);
        return 2 + 2 * log2(lanes) + 5 * lanes * fmod(run, fmax(lanes / 2, 1)) / run;
    }
    const tf_axis *across =
        pass->slot_width > 1 ? &pass->shape.loops[0].axis : &pass->shape.axes[0];
    const bool together = across->strides[end] == tf_side_width(side) && !side->fold;
    return lanes == 1 ? 3 : together ? 8 : 5 * lanes + 10;
}

static double butterfly_cycles(const tf_pass *pass, const tf_facts *facts, int index)
{
    const tf_stage *stage = &pass->stages[index];
    const double lanes = pass->kernel.lanes;
    const tf_work work = tf_stage_work(stage, &pass->kernel);
    double instructions = work.arithmetic + work.table_loads + (stage->radix > 1 ? 14 : 3);
    if (stage->runner == TF_RUN_CPU_SPREAD) {
        instructions += 6 + 5.5 * log2(lanes);
    }
    if (tf_pass_lane_weight(pass) != 0 && pass->shape.chirp_length != 0) {
        instructions +=
            stage->radix * lanes *
            (stage->convolves || stage->maps[TF_INPUT] || stage->maps[TF_OUTPUT] ? 5 : 0);
    }
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        const bool is_memory = index == (end == TF_INPUT ? 0 : pass->stage_count - 1);
        instructions += stage->radix * (is_memory ? access_instructions(pass, stage, end) : 2);
    }
    /* A vector wider than the device's takes several instructions and registers. */
    const double pieces = fmax(1, tf_pass_cell_bytes(pass) / (2.0 * facts->vector_bytes));
    const double spilled = fmax(0, (2.0 * stage->radix + 3) * pieces - facts->unit_registers);
    return (instructions * pieces + spilled * log2(stage->radix)) / instructions_per_cycle;
}

static double memory_cycles(const tf_pass *pass, const tf_facts *facts)
{
    double bytes = 0;
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        /* Prefetchers need a few lines in a row to get going. */
        const double shortness = 2 * LINE_BYTES / tf_tile_run_bytes(pass, end);
        bytes += tf_transform_bytes(&pass->shape, end) * (1 + shortness) *
                 (tf_side_is_cached(pass, end) ? 0.3 : 1);
    }
    return bytes * pass->kernel.transforms_per_group / facts->unit_bytes_per_cycle;
}

static double tile_cycles(const tf_pass *pass, const tf_facts *facts)
{
    const double cell_bytes = tf_pass_cell_bytes(pass);
    const double tile_bytes = pass->tile_cells * cell_bytes;
    const double cache_bytes_per_cycle = tile_bytes <= L1_BYTES  ? 64
                                         : tile_bytes < L2_BYTES ? 16
                                                                 : 9;
    double cycles = 30;
    for (int i = 0; i < pass->stage_count; i++) {
        const tf_stage *stage = &pass->stages[i];
        const double compute = butterfly_cycles(pass, facts, i);
        const double traffic = 2 * stage->radix * cell_bytes / cache_bytes_per_cycle;
        cycles += pass->slots * (10 + stage->butterflies * hypot(compute, traffic));
    }
    /* A partly filled slot goes lane by lane. */
    const double neighbours = (double)tf_loop_length(&pass->shape.loops[0], pass->shape.batch);
    const double stragglers =
        fmod(neighbours, pass->slot_width) / ceil(neighbours / pass->slot_width);
    cycles += stragglers * pass->slots * 4 * (double)tf_shape_side_points(&pass->shape, TF_INPUT);
    return cycles + memory_cycles(pass, facts);
}

double tf_cpu_cycles(const tf_pass *passes, const tf_facts *facts)
{
    double cycles = 0;
    for (int i = 0; i < passes->link.pass_count; i++) {
        cycles += tf_tiles_per_unit(&passes[i], facts) * tile_cycles(&passes[i], facts);
    }
    return cycles;
}

/* The cost of a fused kernel on a GPU.
 *
 * A tile takes the longest of three times: its bytes through device memory, its instructions
 * through the unit, and its own latency divided among the work-groups that fit on the unit
 * together. */
#include "base/numbers.h"
#include "plan/cost.h"

#include <math.h>

enum {
    UNIT_ISSUE_WIDTH = 128, /* Work-item instructions per cycle. */
    UNIT_WORK_ITEMS = 2048,
    UNIT_GROUPS = 32,
    ITEM_REGISTERS = 255,
    LINE_BYTES = 128 /* What the load-store unit serves in a cycle. */
};

typedef struct demand {
    double issue_cycles;
    double access_cycles;
    double item_instructions;
    double item_registers;
} demand;

/* How many bytes in a row neighbouring work-items touch at once. */
static double access_run_bytes(const tf_pass *pass, const tf_stage *stage, tf_end end)
{
    const double element = tf_element_bytes(&pass->shape, end);
    const double tile_run = tf_tile_run_bytes(pass, end);
    if (stage->maps[end] == TF_MAP_PERMUTE) {
        return element;
    }
    if (stage->slots_first || stage->radix == 1) {
        return tile_run;
    }
    return fmin(tile_run, element * stage->inner * stage->length / stage->radix);
}

static void add_stage(const tf_pass *pass, const tf_facts *facts, int index, demand *total)
{
    const tf_stage *stage = &pass->stages[index];
    const tf_kernel *kernel = &pass->kernel;
    const bool is_f64 = pass->shape.precision == TUNEFFT_F64;
    const uint64_t tasks = (uint64_t)pass->slots * stage->butterflies;
    const uint64_t rounds = tf_divide_up(tasks, kernel->work_items);
    const uint64_t warps =
        tasks / kernel->work_items * tf_divide_up(kernel->work_items, facts->warp_size) +
        tf_divide_up(tasks % kernel->work_items, facts->warp_size);
    const double items = (double)(warps * facts->warp_size);
    const double cell_bytes = tf_pass_cell_bytes(pass);

    const tf_work work = tf_stage_work(stage, kernel);
    double instructions = work.arithmetic * (is_f64 ? facts->f64_slowdown : 1) + work.table_loads +
                          2.0 * stage->radix + (stage->radix > 1 ? 14 : 8);
    double bytes = work.table_loads * cell_bytes * (stage->slots_first ? 0.6 : 1.2);
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        if (index == (end == TF_INPUT ? 0 : pass->stage_count - 1)) {
            const double run = access_run_bytes(pass, stage, end);
            const double lines = fmax(1, LINE_BYTES / run) * (end == TF_OUTPUT && run < 32 ? 2 : 1);
            bytes += stage->radix * tf_element_bytes(&pass->shape, end) * lines;
            instructions += 5.0 * pass->shape.loop_count;
        } else {
            bytes += stage->radix * cell_bytes * (kernel->flags & TF_PAD ? 1.1 : 3);
        }
    }
    total->issue_cycles += items * instructions / UNIT_ISSUE_WIDTH;
    total->access_cycles += items * bytes / LINE_BYTES;
    total->item_instructions += (double)rounds * instructions;

    /* The values, some twiddles, and a prime butterfly's sums. */
    const double held = (index == pass->stage_count - 1 ? 1 : (double)rounds) * stage->held +
                        fmin(stage->radix, 12) / 2;
    total->item_registers = fmax(total->item_registers, held * cell_bytes / 4 + 20);
}

/* Device memory delivers whole lines, and likes several of them in a row. */
static double memory_cycles(const tf_pass *pass, const tf_facts *facts)
{
    double bytes = 0;
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        const double shortness = 20 / tf_tile_run_bytes(pass, end);
        bytes += tf_transform_bytes(&pass->shape, end) *
                 (1 + shortness * sqrt(fmin(shortness, 1))) *
                 (tf_side_is_cached(pass, end) ? 0.3 : 1);
    }
    return bytes * pass->slots / facts->unit_bytes_per_cycle;
}

/* The maximum, with its corners rounded: resources never overlap perfectly. */
static double soft_maximum(double a, double b, double c)
{
    const double squares[3] = {a * a, b * b, c * c};
    return sqrt(sqrt(squares[0] * squares[0] + squares[1] * squares[1] + squares[2] * squares[2]));
}

double tf_gpu_cycles(const tf_pass *passes, const tf_facts *facts)
{
    demand totals[3] = {{0}};
    double registers = 0, cells = 0, tiles = 0;
    for (int p = 0; p < passes->link.pass_count; p++) {
        for (int i = 0; i < passes[p].stage_count; i++) {
            add_stage(&passes[p], facts, i, &totals[p]);
        }
        registers = fmax(registers, totals[p].item_registers);
        cells = fmax(cells, passes[p].tile_cells);
        tiles += tf_tiles_per_unit(&passes[p], facts);
    }
    const double items =
        (double)(tf_divide_up(passes->kernel.work_items, facts->warp_size) * facts->warp_size);
    const double allowed = fmin(ITEM_REGISTERS, facts->unit_registers / items);
    const double local_bytes = 1.06 * cells * tf_pass_cell_bytes(passes) + 1024;
    double groups = fmin(UNIT_GROUPS, fmin(UNIT_WORK_ITEMS / items, tiles));
    groups = fmin(groups, facts->unit_local_bytes / local_bytes);
    groups = fmin(groups, facts->unit_registers / (items * fmin(allowed, 1.2 * registers)));
    groups = fmax(1, floor(groups));
    double m = 0, c = 0, l = 0;
    for (int p = 0; p < passes->link.pass_count; p++) {
        const tf_pass *pass = &passes[p];
        demand total = totals[p];
        total.access_cycles +=
            fmax(0, total.item_registers - allowed) * items * 12 * pass->stage_count / LINE_BYTES;
        const double memory = memory_cycles(pass, facts);
        const double core = fmax(total.issue_cycles, total.access_cycles) +
                            0.3 * fmin(total.issue_cycles, total.access_cycles);
        const double latency = (passes->link.pass_count > 1 ? 4000 : 2000) +
                               100.0 * pass->stage_count + memory / 2 +
                               fmax(core, 3.5 * total.item_instructions);
        const double n = tf_tiles_per_unit(pass, facts);
        m += n * memory;
        c += n * 1.4 * core;
        l += n * latency / groups;
    }
    return soft_maximum(m, c, l);
}

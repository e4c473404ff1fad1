/* A unit has four schedulers, each with a quarter of its registers, and hands registers out in
 * eights. The estimate of what a kernel needs is fitted to the reports of NVIDIA's assembler. */
#include "plan/families/gpu.h"

#include "base/numbers.h"
#include "plan/families/family.h"

#include <math.h>

enum { SCHEDULERS = 4, UNIT_GROUPS = 32, GROUP_THREADS = 64, ITEM_REGISTERS = 248 };

/* A compiler that is held to this share of what it would take does not spill yet. */
static const double squeeze = 0.97;

static double stage_values(const tf_pass *pass, int index)
{
    const tf_stage *stage = &pass->stages[index];
    const uint64_t tasks = (uint64_t)pass->slots * stage->butterflies;
    const bool is_last = index == pass->stage_count - 1 && !tf_side_is_local(pass, TF_OUTPUT);
    uint64_t rounds = is_last ? 1 : tf_divide_up(tasks, pass->kernel.work_items);
    if (index == 0 && stage->tangles && !tf_side_is_local(pass, TF_INPUT)) {
        rounds = tf_min(rounds, TF_TANGLED_ROUNDS);
    }
    /* Each round has an address of its own there. */
    const bool exchanges = (index == 0 && tf_side_is_local(pass, TF_INPUT)) ||
                           (index == pass->stage_count - 1 && !is_last);
    const bool has_map = stage->convolves || stage->maps[TF_INPUT] || stage->maps[TF_OUTPUT];
    /* These views load a root with each value. */
    const tf_view_kind view = pass->shape.sides[TF_INPUT].view.kind;
    const double loaded =
        index == 0 && (view == TF_VIEW_TYPE_3 || view == TF_VIEW_TYPE_4) ? 1.8 : 1.09;
    return 0.5 * exchanges * (double)rounds +
           stage->held * (loaded * (double)rounds + 0.1 * (stage->twist != TF_TWIST_NONE) +
                          0.12 * (stage->span > 1) + 0.32 * has_map);
}

static double wanted_registers(const tf_launch *launch)
{
    double values = 0;
    for (const tf_pass *pass = launch->passes; pass < launch->passes + launch->pass_count; pass++) {
        for (int i = 0; i < pass->stage_count; i++) {
            values = fmax(values, stage_values(pass, i));
        }
    }
    return fmax(30, 16 + values * tf_pass_cell_bytes(launch->passes) / 4);
}

static double group_local_bytes(const tf_launch *launch)
{
    const double cells = launch->tile_cells;
    return 1024 + cells * tf_pass_cell_bytes(launch->passes) *
                      (launch->passes->kernel.flags & TF_PAD ? 1.03 : 1);
}

static uint32_t group_warps(const tf_launch *launch, const tf_facts *facts)
{
    return (uint32_t)tf_divide_up(launch->passes->kernel.work_items, facts->warp_size);
}

/* Left alone, Intel's compiler takes a wide one even if that spills. A thread's registers are the
 * same at any width, so a narrow one gives each work-item more. */
uint32_t tf_simd_width(const tf_launch *launch, const tf_facts *facts)
{
    const tf_kernel *kernel = &launch->passes->kernel;
    if (facts->least_simd_width == 0) {
        return 0;
    }
    const bool needs_more = kernel->family->is_general || kernel->family->has_lanes ||
                            squeeze * wanted_registers(launch) > facts->item_registers;
    return needs_more && kernel->work_items <= GROUP_THREADS * facts->least_simd_width
               ? facts->least_simd_width
               : facts->warp_size;
}

/* How many threads do the work of one warp. */
static uint32_t narrowing(const tf_launch *launch, const tf_facts *facts)
{
    const uint32_t width = tf_simd_width(launch, facts);
    return width ? facts->warp_size / width : 1;
}

static uint32_t most_groups(const tf_launch *launch, const tf_facts *facts)
{
    const uint32_t threads = group_warps(launch, facts) * narrowing(launch, facts);
    const uint32_t by_items = tf_unit_work_items(facts) / (threads * facts->warp_size);
    const double by_local = facts->unit_local_bytes / group_local_bytes(launch);
    return (uint32_t)fmax(1, fmin(UNIT_GROUPS, fmin(by_items, by_local)));
}

static uint32_t registers_for(const tf_launch *launch, const tf_facts *facts, uint32_t groups)
{
    const uint64_t warps = tf_divide_up((uint64_t)groups * group_warps(launch, facts), SCHEDULERS);
    const uint64_t each = facts->unit_registers / (SCHEDULERS * warps * facts->warp_size);
    const uint32_t most = facts->item_registers * narrowing(launch, facts);
    return (uint32_t)tf_min(each / 8 * 8, most ? most : ITEM_REGISTERS);
}

static uint32_t groups_with(const tf_launch *launch, const tf_facts *facts, double registers)
{
    const double warps =
        floor(facts->unit_registers / (SCHEDULERS * facts->warp_size * 8 * ceil(registers / 8)));
    const double groups = SCHEDULERS * warps / group_warps(launch, facts);
    return (uint32_t)fmax(1, fmin(groups, most_groups(launch, facts)));
}

tf_occupancy tf_estimate_occupancy(const tf_launch *launch, const tf_facts *facts)
{
    const double wanted = wanted_registers(launch);
    const bool is_limited = facts->has_ptx && launch->passes->kernel.max_registers > 0;
    const double limit =
        is_limited ? launch->passes->kernel.max_registers : registers_for(launch, facts, 1);
    const uint32_t groups = groups_with(launch, facts, is_limited ? limit : fmin(wanted, limit));
    return (tf_occupancy){groups, fmax(0, squeeze * wanted - limit),
                          groups * group_local_bytes(launch)};
}

uint32_t tf_register_limit(const tf_launch *launch, const tf_facts *facts, uint32_t extra_groups)
{
    const uint32_t groups =
        groups_with(launch, facts, squeeze * wanted_registers(launch)) + extra_groups;
    const bool applies = facts->has_ptx && !launch->passes->kernel.family->has_lanes;
    return applies && groups <= most_groups(launch, facts) ? registers_for(launch, facts, groups)
                                                           : 0;
}

/* The staged family: a work-item for each pair of points, and no local memory. Its passes come from
 * algorithms/staged.c, and have no choices. */
#include "base/numbers.h"
#include "plan/families/family.h"
#include "plan/model/cost.h"

enum { WORK_ITEMS = 256 };

static void complete(tf_pass *pass, const tf_facts *facts)
{
    pass->kernel.work_items = (uint32_t)tf_min(WORK_ITEMS, facts->max_work_items);
    pass->kernel.lanes = pass->kernel.transforms_per_group = 1;
    pass->slots = pass->slot_width = pass->tile_cells = 1;
    pass->tasks = pass->shape.method->count_tasks(pass->shape.axes[0].length);
    tf_pass_add_move(pass, 1);
}

/* Each launch reads and writes everything, uses memory less well than a fused kernel, and counts as
 * two. */
static double cost_us(const tf_launch *launch, const tf_facts *facts)
{
    const tf_shape *shape = &launch->passes->shape;
    const double bytes =
        (double)tf_shape_slot_count(shape, 1, shape->batch) *
        (tf_transform_bytes(shape, TF_INPUT) + tf_transform_bytes(shape, TF_OUTPUT));
    const double slowdown = tf_shape_has_columns(shape, TF_INPUT) || facts->is_cpu ? 8 : 2;
    const double cycles = slowdown * bytes / (facts->units * facts->unit_bytes_per_cycle);
    return tf_cost_us(0, true, facts) + tf_cost_us(cycles, true, facts);
}

static uint64_t group_count(const tf_launch *launch, const tf_facts *facts, uint64_t batch)
{
    (void)facts;
    const tf_pass *pass = launch->passes;
    return tf_divide_up(tf_pass_tile_count(pass, batch) * pass->tasks, pass->kernel.work_items);
}

static void list_files(const tf_stage *stage, const char **files)
{
    (void)stage;
    files[0] = "stages/staged.cl";
}

const tf_family tf_staged_family = {"staged", .cost_us = cost_us, .complete = complete,
                                    .group_count = group_count, .list_files = list_files};

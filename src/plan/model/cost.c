/* The parts of the cost model that all kernel families share. */
#include "plan/model/cost.h"

#include "base/numbers.h"
#include "plan/families/family.h"

#include <math.h>

/* A family on the other kind of device. Only their place at the end of the ranking matters. */
static const double foreign_family_slowdown = 12;

/* A complex product is four instructions. */
static const tf_work map_work[] = {
    [TF_MAP_NONE] = {0, 0},    [TF_MAP_CHIRP] = {3, 0.5},   [TF_MAP_HARTLEY] = {5, 0},
    [TF_MAP_PERMUTE] = {3, 2}, [TF_MAP_UNPERMUTE] = {5, 2},
};

tf_work tf_stage_work(const tf_stage *stage, const tf_kernel *kernel)
{
    const double radix = stage->radix;
    const double rows = tf_stage_twiddle_rows(stage, kernel);
    tf_work work = {stage->operations, rows};
    if (rows > 0) {
        work.arithmetic += 4 * (radix - 1) + 4 * (radix - 1 - rows);
    }
    if (stage->twist != TF_TWIST_NONE) {
        work.arithmetic += (kernel->lanes > 1 ? 12 : 8) * radix + 12;
        work.table_loads += tf_log2(stage->radix) + 2;
    }
    if (tf_stage_has_pairs(stage)) {
        work = stage->untangles && stage->tangles ? (tf_work){48, 3} : (tf_work){24, 1};
    }
    if (stage->convolves) {
        work.arithmetic += stage->operations + 4 * radix;
        work.table_loads += radix;
    }
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        work.arithmetic += map_work[stage->maps[end]].arithmetic * radix;
        work.table_loads += map_work[stage->maps[end]].table_loads * radix;
    }
    if (stage->halved && stage->span == 1) {
        work.arithmetic *= 0.6;
    }
    return work;
}

double tf_element_bytes(const tf_shape *shape, tf_end end)
{
    const tf_side *side = &shape->sides[end];
    return (side->storage == TF_STORAGE_F16 ? 2 : (double)tf_scalar_bytes(shape->precision)) *
           (side->format == TF_FORMAT_REAL ? 1 : 2);
}

double tf_transform_bytes(const tf_shape *shape, tf_end end)
{
    const tf_view *view = &shape->sides[end].view;
    const double share =
        view->kind && !view->is_loose ? (double)tf_view_stored(view) / (double)view->length : 1;
    return share * tf_element_bytes(shape, end) * (double)tf_shape_side_points(shape, end);
}

double tf_tile_run_bytes(const tf_pass *pass, tf_end end)
{
    const tf_shape *shape = &pass->shape;
    const tf_loop *loop = &shape->loops[0];
    const uint64_t width = (uint64_t)tf_side_width(&shape->sides[end]);
    uint64_t run = tf_pass_run_points(pass, end);
    if (tf_magnitude(loop->axis.strides[end]) == run * width) {
        run *= tf_min(pass->kernel.transforms_per_group, tf_loop_length(loop, shape->batch));
    }
    return (double)(run * width * tf_scalar_bytes(shape->precision));
}

double tf_stage_run_bytes(const tf_pass *pass, tf_end end)
{
    const tf_stage *stage = tf_pass_stage_at(pass, end);
    const double element = tf_element_bytes(&pass->shape, end);
    if (stage->maps[end] == TF_MAP_PERMUTE) {
        return element;
    }
    if (end == TF_OUTPUT && tf_shape_scatters_row(&pass->shape) && !stage->gathers_view) {
        return element / 2;
    }
    if (tf_stage_has_pairs(stage)) {
        return element * ceil((double)pass->shape.axes[pass->shape.rank - 1].length / 2);
    }
    return element * stage->inner * stage->length / stage->radix;
}

double tf_tiles_per_unit(const tf_pass *pass, const tf_facts *facts)
{
    return ceil((double)tf_pass_tile_count(pass, pass->shape.batch) / facts->units);
}

bool tf_side_is_cached(const tf_pass *pass, tf_end end)
{
    const tf_caching *caching = pass->link.caching;
    const bool is_chained =
        caching[TF_INPUT] == TF_CACHING_STREAM || caching[TF_INPUT] == TF_CACHING_SHARED;
    return is_chained && caching[end] != TF_CACHING_STREAM;
}

double tf_cost_us(double cycles, bool suits_device, const tf_facts *facts)
{
    return tf_model_of(facts)->launch_us +
           (suits_device ? 1 : foreign_family_slowdown) * cycles / facts->megahertz;
}

double tf_launch_cost_us(const tf_launch *launch, const tf_facts *facts)
{
    return tf_launch_repeat_count(launch) * launch->passes->kernel.family->cost_us(launch, facts);
}

double tf_pass_cost_us(const tf_request *request, const tf_schedule *schedule, int pass)
{
    double slice_us = 0;
    for (int i = 0; i < schedule->launch_count; i++) {
        const tf_launch *launch = &schedule->launches[i];
        if (pass == TF_ALL_PASSES || pass == launch->passes - schedule->passes) {
            slice_us += tf_launch_cost_us(launch, &request->facts);
        }
    }
    return slice_us * (double)tf_problem_batch(&request->problem) / (double)schedule->slice;
}

/* Completes a pass: its tile, the width of its indices and the places of its tables. */
#include "plan/pass.h"

#include "base/numbers.h"
#include "plan/families/general.h"
#include "plan/views.h"

enum { TABLE_ALIGNMENT = 16, MAX_TABLED_POSITIONS = 8192 };

uint32_t tf_stage_twiddle_rows(const tf_stage *stage, const tf_kernel *kernel)
{
    if (stage->span == 1) {
        return 0;
    }
    return kernel->flags & TF_POWERS ? (uint32_t)tf_log2(stage->radix - 1) + 1 : stage->radix - 1;
}

tf_twiddle_steps tf_stage_twiddle_steps(const tf_stage *stage, const tf_kernel *kernel)
{
    return kernel->family->has_lanes || kernel->lanes > 1
               ? (tf_twiddle_steps){tf_stage_twiddle_rows(stage, kernel), 1}
               : (tf_twiddle_steps){1, tf_stage_used_span(stage)};
}

const tf_stage *tf_pass_twisting_stage(const tf_pass *pass)
{
    const tf_stage *stage = pass->stages;
    while (stage->twist == TF_TWIST_NONE) {
        stage++;
    }
    return stage;
}

uint64_t tf_pass_lane_weight(const tf_pass *pass)
{
    return pass->slot_width > 1 ? pass->shape.loops[0].weight : 0;
}

uint64_t tf_pass_tile_count(const tf_pass *pass, uint64_t batch)
{
    return tf_divide_up(tf_shape_slot_count(&pass->shape, pass->slot_width, batch), pass->slots);
}

/* As if no loop were unrolled. A value goes through some 20 that gather, copy and scatter it, and
 * through those over the lanes, over a prime's products and over the launch's largest radix. */
uint64_t tf_tile_loop_turns(const tf_pass *pass)
{
    enum { VALUE_TURNS = 24, TASK_TURNS = 2 * TF_MAX_RADIX };
    const tf_kernel *kernel = &pass->kernel;
    uint64_t turns = 0;
    for (const tf_stage *stage = pass->stages; stage < pass->stages + pass->stage_count; stage++) {
        const uint64_t rounds =
            tf_divide_up((uint64_t)pass->slots * stage->butterflies, kernel->work_items);
        const bool has_twiddles = stage->span > 1 || stage->twist != TF_TWIST_NONE;
        const uint64_t each = stage->held * (VALUE_TURNS + 4 * kernel->lanes + stage->radix / 2);
        turns += rounds * (each + (has_twiddles ? TASK_TURNS : 0));
    }
    return turns;
}

const char *tf_pass_fit(tf_pass *pass, const tf_facts *facts)
{
    const tf_kernel *kernel = &pass->kernel;
    pass->slot_width = kernel->flags & TF_SPREAD ? 1 : kernel->lanes;
    pass->slots = kernel->transforms_per_group / pass->slot_width;
    if (kernel->transforms_per_group % pass->slot_width != 0 ||
        ((kernel->flags & TF_SPREAD) && pass->slots != 1)) {
        return "transforms per group must be a multiple of the vector width, or 1 with \"spread\"";
    }
    if (kernel->work_items > facts->max_work_items) {
        return "its work-group is larger than the device allows";
    }

    uint64_t largest = 0;
    for (int i = 0; i < pass->stage_count - 1; i++) {
        largest = tf_max(largest, (uint64_t)pass->slots * pass->stages[i].points);
    }
    const bool alternates = kernel->family->alternates && pass->stage_count > 2;
    const uint64_t cells = alternates ? 2 * largest : largest;
    const uint64_t spare = pass->shape.method->keeps_zero ? pass->slots : 0;
    if ((cells + spare) * tf_pass_cell_bytes(pass) > tf_usable_local_bytes(facts)) {
        return "its tile is larger than the device's local memory";
    }
    for (int i = 0; i < pass->stage_count; i++) {
        tf_stage *stage = &pass->stages[i];
        const uint32_t base = alternates && i % 2 == 1 ? (uint32_t)largest : 0;
        stage->layout = (tf_layout){.base = base, .pitch = stage->points, .block = 1};
    }
    pass->spare_cells = (uint32_t)cells;
    pass->tile_cells = (uint32_t)tf_max(cells + spare, 1);
    if (facts->max_loop_turns > 0 && tf_tile_loop_turns(pass) > facts->max_loop_turns) {
        return "its loops have more turns than the device allows";
    }
    return kernel->family->check_fit ? kernel->family->check_fit(pass, facts) : NULL;
}

static void place_tables(tf_pass *pass)
{
    const tf_shape *shape = &pass->shape;
    const uint64_t length = shape->axes[shape->rank - 1].length;
    uint64_t lengths[TF_TABLE_COUNT] = {0};
    if (shape->root_order) {
        pass->fine_bits = (tf_log2(shape->root_order) + 1) / 2;
        lengths[TF_TABLE_FINE_ROOTS] = (uint64_t)1 << (unsigned)pass->fine_bits;
        lengths[TF_TABLE_COARSE_ROOTS] =
            tf_divide_up(shape->root_order, lengths[TF_TABLE_FINE_ROOTS]);
    }
    if (pass->kernel.family->is_general) {
        lengths[TF_TABLE_SWEEPS] =
            tf_divide_up(tf_general_sweep_bytes(pass), 2 * tf_scalar_bytes(shape->precision));
    }
    const uint64_t positions = shape->root_order / shape->axes[0].length;
    const bool twists_bins = shape->kind != TF_C2C; /* One at a time, and of one more point. */
    if (shape->twist != TF_TWIST_NONE && !twists_bins && positions <= MAX_TABLED_POSITIONS) {
        pass->tabled_positions = positions;
        const int rows = tf_log2(tf_pass_twisting_stage(pass)->radix - 1) + 1;
        lengths[TF_TABLE_STEP_ROOTS] = (uint64_t)rows * pass->tabled_positions;
    }
    if (pass->kernel.flags & TF_SPREAD) {
        lengths[TF_TABLE_LANE_ROOTS] = length;
    } else if (shape->twist != TF_TWIST_NONE && tf_pass_lane_weight(pass) != 0) {
        lengths[TF_TABLE_LANE_ROOTS] = (shape->axes[0].length + twists_bins) * pass->kernel.lanes;
    }
    if (!tf_shape_is_staged(shape) && tf_shape_is_paired(shape)) {
        lengths[TF_TABLE_REAL_ROOTS] = length + 1;
    }
    const tf_map *maps = shape->method->maps;
    const bool shares_chirp = maps[TF_INPUT] == TF_MAP_CHIRP && shape->chirp_shift == 0;
    for (tf_end end = TF_INPUT; end <= (shares_chirp ? TF_INPUT : TF_OUTPUT); end++) {
        lengths[TF_TABLE_INPUT_CHIRP + end] =
            maps[end] == TF_MAP_CHIRP ? tf_shape_chirp_points(shape, end) : 0;
    }
    lengths[TF_TABLE_FILTER] = shape->method->make_filter ? shape->padded_length : 0;
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        lengths[TF_TABLE_INPUT_ROOTS + end] = tf_view_get_roots(&shape->sides[end].view, end).count;
    }
    if (maps[TF_INPUT] == TF_MAP_PERMUTE) {
        lengths[TF_TABLE_POWERS] = lengths[TF_TABLE_LOGARITHMS] = tf_divide_up(length, 2);
    }

    uint64_t end = pass->is_general ? TF_DESCRIPTION_LENGTH : 0;
    for (int i = 0; i < pass->stage_count; i++) {
        tf_stage *stage = &pass->stages[i];
        stage->twiddles_table = end;
        end += (uint64_t)tf_stage_used_span(stage) * tf_stage_twiddle_rows(stage, &pass->kernel);
        end = tf_divide_up(end, TABLE_ALIGNMENT) * TABLE_ALIGNMENT;
    }
    for (int table = 0; table < TF_TABLE_COUNT; table++) {
        pass->tables[table] = (tf_table_place){end, lengths[table]};
        end += tf_divide_up(lengths[table], TABLE_ALIGNMENT) * TABLE_ALIGNMENT;
    }
    if (shares_chirp) {
        pass->tables[TF_TABLE_OUTPUT_CHIRP].start = pass->tables[TF_TABLE_INPUT_CHIRP].start;
    }
    pass->table_length = end;
}

/* Whether some address, task number or table index of the kernel can pass 2^31. */
static bool needs_wide_indices(const tf_pass *pass)
{
    const tf_shape *shape = &pass->shape;
    const uint64_t tile_tasks = tf_max(pass->kernel.work_items, pass->kernel.transforms_per_group);
    uint64_t largest = tf_shape_slot_count(shape, 1, shape->batch) * tf_max(pass->tasks, 1);
    largest = tf_max(largest + tile_tasks, tf_max(shape->root_order, shape->padded_length));
    largest = tf_max(largest, tf_add(tf_multiply(shape->filter.distance, shape->batch + tile_tasks),
                                     shape->filter.points));
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        const tf_view *view = &shape->sides[end].view;
        uint64_t reach = tf_add(1, tf_multiply(2 * view->length, (uint64_t)view->step));
        for (int i = 0; i < shape->rank; i++) {
            const uint64_t steps = tf_shape_side_length(shape, i, end) - 1;
            reach = tf_add(reach, tf_multiply(steps, tf_magnitude(shape->axes[i].strides[end])));
        }
        for (int i = 0; i < shape->loop_count; i++) {
            const uint64_t steps = tf_loop_length(&shape->loops[i], shape->batch) - 1;
            const uint64_t stride = tf_magnitude(shape->loops[i].axis.strides[end]);
            reach = tf_add(reach, tf_multiply(steps, stride));
        }
        largest = tf_max(largest, reach);
    }
    return tf_max(largest, pass->is_general ? pass->table_length : 0) > INT32_MAX;
}

tunefft_status tf_pass_create(const tf_shape *shape, const tf_kernel *kernel, const tf_facts *facts,
                              tf_pass *pass)
{
    *pass = (tf_pass){.shape = *shape, .kernel.family = tf_families[TUNEFFT_FAMILY_STAGED]};
    pass->is_general = kernel && kernel->family->is_general;
    if (kernel && !tf_shape_is_staged(shape)) {
        pass->kernel = *kernel;
        const char *cause = tf_pass_list_stages(pass);
        if (cause) {
            return TF_REFUSE("%s", cause);
        }
        cause = tf_pass_fit(pass, facts);
        if (cause) {
            return TF_FAIL(TUNEFFT_ERROR_UNSUPPORTED, "%s", cause);
        }
    }
    if (pass->kernel.family->complete) {
        pass->kernel.family->complete(pass, facts);
    }
    place_tables(pass);
    pass->wide_indices = needs_wide_indices(pass);
    return TUNEFFT_OK;
}

/* Completes a pass: its tile, the width of its indices and the places of its tables. */
#include "plan/pass.h"

#include "base/numbers.h"
#include "plan/occupancy.h"
#include "plan/views.h"

enum { STAGED_WORK_ITEMS = 256, TABLE_ALIGNMENT = 16, MAX_TABLED_POSITIONS = 8192 };

/* A CPU driver keeps all that a work-group holds across its barriers on one thread's stack. */
enum { MAX_CPU_STACK_BYTES = 1 << 20, STACK_BYTES_PER_TASK = 64 };

uint32_t tf_stage_twiddle_rows(const tf_stage *stage, const tf_kernel *kernel)
{
    if (stage->span == 1) {
        return 0;
    }
    return kernel->flags & TF_POWERS ? (uint32_t)tf_log2(stage->radix - 1) + 1 : stage->radix - 1;
}

tf_launch_traits tf_launch_get_traits(const tf_pass *passes)
{
    tf_launch_traits traits = {0};
    for (int i = 0; i < passes->link.pass_count; i++) {
        const tf_shape *shape = &passes[i].shape;
        traits.has_filter |= shape->filter.points > 0;
        for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
            traits.has_planes |= shape->sides[end].planar;
            traits.has_callback |= shape->sides[end].storage == TF_STORAGE_CALLBACK;
        }
    }
    return traits;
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
    const uint64_t slots = tf_shape_slot_count(&pass->shape, pass->slot_width, batch);
    return tf_shape_is_staged(&pass->shape)
               ? tf_divide_up(slots * pass->tasks, pass->kernel.work_items)
               : tf_divide_up(slots, pass->slots);
}

uint32_t tf_pass_round_count(const tf_pass *pass)
{
    const tf_shape *shape = &pass->shape;
    return shape->method == TF_METHOD_BUTTERFLY ? (uint32_t)tf_log2(shape->axes[0].length) : 1;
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
    for (int i = 0; i < pass->stage_count - 1; i++) {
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
        const tf_stage *stage = &pass->stages[end == TF_INPUT ? 0 : pass->stage_count - 1];
        keeps = keeps && (stage->radix == 1 || stage->butterflies % pass->kernel.work_items == 0);
    }
    return keeps;
}

const char *tf_pass_fit(tf_pass *pass, const tf_facts *facts)
{
    const tf_kernel *kernel = &pass->kernel;
    const bool is_gpu = kernel->family == TUNEFFT_FAMILY_GPU;
    pass->slot_width = kernel->flags & TF_SPREAD ? 1 : kernel->lanes;
    pass->slots = kernel->transforms_per_group / pass->slot_width;
    if (kernel->transforms_per_group % pass->slot_width != 0 ||
        ((kernel->flags & TF_SPREAD) && pass->slots != 1)) {
        return "transforms per group must be a multiple of the vector width, or 1 with \"spread\"";
    }
    if (kernel->work_items > facts->max_work_items) {
        return "its work-group is larger than the device allows";
    }
    if (pass->shape.sides[TF_INPUT].storage == TF_STORAGE_REGISTERS &&
        !keeps_to_own_registers(pass)) {
        return "a work-item would touch the registers of another";
    }

    /* A CPU's stages take turns at two halves of the tile. */
    uint64_t half = 0;
    for (int i = 0; i < pass->stage_count - 1; i++) {
        half = tf_max(half, (uint64_t)pass->slots * pass->stages[i].points);
    }
    const uint64_t cells = !is_gpu && pass->stage_count > 2 ? 2 * half : half;
    const uint64_t spare = pass->shape.method == TF_METHOD_RADER ? pass->slots : 0;
    if ((cells + spare) * tf_pass_cell_bytes(pass) > tf_usable_local_bytes(facts)) {
        return "its tile is larger than the device's local memory";
    }
    if (is_gpu && overloads_items(pass)) {
        return "a work-item would hold more than 128 points";
    }
    if (is_gpu && facts->is_cpu && cpu_stack_bytes(pass) > MAX_CPU_STACK_BYTES) {
        return "its work-group holds more than a CPU's stack is sure to take";
    }
    for (int i = 0; i < pass->stage_count; i++) {
        tf_stage *stage = &pass->stages[i];
        const uint32_t base = !is_gpu && i % 2 == 1 ? (uint32_t)half : 0;
        stage->layout = (tf_layout){.base = base, .pitch = stage->points, .block = 1};
    }
    pass->spare_cells = (uint32_t)cells;
    pass->tile_cells = (uint32_t)tf_max(cells + spare, 1);
    return NULL;
}

static void prepare_staged(tf_pass *pass, const tf_facts *facts)
{
    const uint64_t length = pass->shape.axes[0].length;
    pass->kernel =
        (tf_kernel){.family = TUNEFFT_FAMILY_STAGED,
                    .work_items = (uint32_t)tf_min(STAGED_WORK_ITEMS, facts->max_work_items),
                    .lanes = 1,
                    .transforms_per_group = 1};
    pass->slots = pass->slot_width = pass->tile_cells = 1;
    pass->tasks = length;
    if (pass->shape.method == TF_METHOD_BUTTERFLY) {
        pass->tasks = length / 2;
    } else if (pass->shape.method == TF_METHOD_TANGLE || pass->shape.method == TF_METHOD_UNTANGLE) {
        pass->tasks = length / 2 + 1;
    }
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
    if (shape->twist != TF_TWIST_NONE && shape->root_order / length <= MAX_TABLED_POSITIONS) {
        pass->tabled_positions = shape->root_order / length;
        const int rows = tf_log2(tf_pass_twisting_stage(pass)->radix - 1) + 1;
        lengths[TF_TABLE_STEP_ROOTS] = (uint64_t)rows * pass->tabled_positions;
    }
    if (pass->kernel.flags & TF_SPREAD) {
        lengths[TF_TABLE_LANE_ROOTS] = length;
    } else if (shape->twist != TF_TWIST_NONE && tf_pass_lane_weight(pass) != 0) {
        lengths[TF_TABLE_LANE_ROOTS] = length * pass->kernel.lanes;
    }
    if (!tf_shape_is_staged(shape) && tf_shape_is_paired(shape)) {
        lengths[TF_TABLE_REAL_ROOTS] = length + 1;
    }
    if (shape->method == TF_METHOD_BLUESTEIN || shape->method == TF_METHOD_CHIRP_IN ||
        shape->method == TF_METHOD_CHIRP_OUT) {
        lengths[TF_TABLE_CHIRP] = shape->chirp_length;
    }
    if (shape->method == TF_METHOD_BLUESTEIN || shape->method == TF_METHOD_CONVOLVE) {
        lengths[TF_TABLE_FILTER] = shape->padded_length; /* 0 with the user's filter. */
    }
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        lengths[TF_TABLE_INPUT_ROOTS + end] = tf_view_get_roots(&shape->sides[end].view, end).count;
    }
    if (shape->method == TF_METHOD_RADER) {
        lengths[TF_TABLE_FILTER] = length - 1;
        lengths[TF_TABLE_POWERS] = lengths[TF_TABLE_LOGARITHMS] = tf_divide_up(length, 2);
    }

    uint64_t end = 0;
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
    pass->table_length = end;
}

/* Whether some address, task number or table index of the kernel can pass 2^31. */
static bool needs_wide_indices(const tf_pass *pass)
{
    const tf_shape *shape = &pass->shape;
    const uint64_t tile_tasks = tf_max(pass->kernel.work_items, pass->kernel.transforms_per_group);
    uint64_t largest = tf_shape_slot_count(shape, 1, shape->batch) * tf_max(pass->tasks, 1);
    largest = tf_max(largest + tile_tasks, tf_max(shape->root_order, shape->padded_length));
    if (shape->loops[shape->loop_count - 1].weight > 0) {
        largest = tf_max(largest, tf_multiply(shape->filter.points, shape->batch + tile_tasks));
    }
    largest = tf_max(largest, shape->filter.points);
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
    return largest > INT32_MAX;
}

tunefft_status tf_pass_create(const tf_shape *shape, const tf_kernel *kernel, const tf_facts *facts,
                              tf_pass *pass)
{
    *pass = (tf_pass){.shape = *shape, .link.pass_count = 1};
    if (kernel) {
        pass->kernel = *kernel;
        const char *cause = tf_pass_list_stages(pass);
        if (cause) {
            return TF_FAIL(TUNEFFT_ERROR_ARGUMENT, "%s", cause);
        }
        cause = tf_pass_fit(pass, facts);
        if (cause) {
            return TF_FAIL(TUNEFFT_ERROR_UNSUPPORTED, "%s", cause);
        }
        if (kernel->family == TUNEFFT_FAMILY_GPU && (kernel->flags & TF_PAD)) {
            tf_pass_pad(pass, facts);
        }
    } else {
        prepare_staged(pass, facts);
    }
    place_tables(pass);
    pass->uses_ptx = facts->has_ptx;
    pass->pins_values = facts->spoils_held_values && pass->kernel.family == TUNEFFT_FAMILY_GPU;
    pass->max_registers = facts->has_ptx ? pass->kernel.max_registers : 0;
    /* A kernel that would spill at that width is better off with the compiler's narrower one. */
    if (facts->takes_simd_width && pass->kernel.family == TUNEFFT_FAMILY_GPU &&
        tf_estimate_occupancy(pass, facts).spilled_registers == 0) {
        pass->simd_width = facts->warp_size;
    }
    pass->skips_empty_tiles = !facts->is_cpu;
    pass->wide_indices = needs_wide_indices(pass);
    return TUNEFFT_OK;
}

/* The general family: a few kernels serve every pass, since they read the lengths,
 * radices and strides at run time. See kernels/general/. All that their sources depend on is fixed
 * here for the device: the work-group size or the vector width, and the size of the tile. */
#include "plan/families/general.h"

#include "base/numbers.h"
#include "plan/model/candidates.h"
#include "plan/model/cost.h"

#include <math.h>

/* Measured on an H100, where a unit then holds three or four tiles. */
enum { WORK_ITEMS = 256, F32_REGISTERS = 64, F64_REGISTERS = 80 };

/* A GPU's unit should hold several tiles, and a CPU's should stay in its second-level cache. The
 * kernels count cells in 15 bits. */
enum { GPU_TILE_BYTES = 47 << 10, CPU_TILE_BYTES = 600 << 10, MAX_CELLS = INT16_MAX };
enum { CPU_GROUPS_PER_UNIT = 32, MAX_CPU_GROUPS = 16384 };

/* Those around the butterflies: see kernels/general/pass.cl. */
enum { MAX_POINT_SWEEPS = 5, MAX_PAIR_SWEEPS = 2 };

static uint32_t lanes_for(const tf_facts *facts, uint64_t scalar_bytes)
{
    return facts->is_cpu ? (uint32_t)tf_min(tf_max(facts->vector_bytes / scalar_bytes, 2), 16) : 1;
}

static uint32_t tile_cells(const tf_facts *facts, uint64_t cell_bytes)
{
    const uint64_t wanted = facts->is_cpu ? CPU_TILE_BYTES : GPU_TILE_BYTES;
    return (uint32_t)tf_min(tf_min(wanted, tf_usable_local_bytes(facts)) / cell_bytes, MAX_CELLS);
}

/* ---- Passes ---- */

uint32_t tf_general_rows(const tf_shape *shape)
{
    uint64_t rows = 1;
    for (int axis = 0; axis < shape->rank - 1; axis++) {
        rows *= shape->axes[axis].length;
    }
    return (uint32_t)rows;
}

/* Each radix is a digit of a point's number. Cells that are a power of two apart would share a bank
 * of a GPU, or a set of a CPU's cache, so a digit's step is made odd where that takes little room.
 */
uint32_t tf_general_lay_out(const tf_kernel *kernel, uint16_t *cells)
{
    uint32_t points = 1;
    uint32_t step = 1;
    for (int i = kernel->radix_count - 1; i >= 0; i--) {
        step += step % 4 == 0 || (step % 2 == 0 && step > 8);
        for (uint32_t point = points; cells && point < points * kernel->radices[i]; point++) {
            cells[point] = (uint16_t)(cells[point - points] + step);
        }
        points *= kernel->radices[i];
        step *= kernel->radices[i];
    }
    return step;
}

static uint32_t slot_cells(const tf_pass *pass)
{
    const uint32_t rows = tf_shape_is_paired(&pass->shape) ? tf_general_rows(&pass->shape) : 0;
    const uint32_t spares = rows ? 1 + TF_SPARES_PER_ROW * rows : pass->shape.method->keeps_zero;
    return (tf_general_lay_out(&pass->kernel, NULL) + spares) | 1U;
}

static uint32_t fitting_slots(const tf_pass *pass, const tf_facts *facts)
{
    const uint64_t cell_bytes = tf_pass_cell_bytes(pass);
    const uint64_t cursor_bytes = pass->kernel.work_items > 1 ? TF_CURSOR_BYTES : 0;
    return (uint32_t)(tile_cells(facts, cell_bytes) * cell_bytes /
                      (slot_cells(pass) * cell_bytes + cursor_bytes));
}

uint32_t tf_general_sweep_limit(const tf_pass *pass)
{
    return (uint32_t)pass->stage_count + 1 + MAX_POINT_SWEEPS + MAX_PAIR_SWEEPS;
}

uint64_t tf_general_sweep_bytes(const tf_pass *pass)
{
    const tf_shape *shape = &pass->shape;
    const uint64_t point_entries = slot_cells(pass) / 4 + 1;
    uint64_t entries = point_entries * (shape->method == &tf_dft ? 2 : MAX_POINT_SWEEPS);
    if (shape->kind == TF_C2R && !tf_shape_is_paired(shape)) {
        entries += MAX_PAIR_SWEEPS * (shape->axes[0].length / 2 + 1);
    }
    for (const tf_stage *stage = pass->stages; stage < pass->stages + pass->stage_count; stage++) {
        const bool has_sweep = stage->radix > 1 || tf_stage_has_pairs(stage);
        entries += (uint64_t)stage->butterflies *
                   (has_sweep + (stage->convolves || stage->twist ? 1U : 0U));
    }
    return tf_general_sweep_limit(pass) * sizeof(tf_sweep) + entries * sizeof(tf_pair_entry);
}

static const char *arrange(tf_pass *pass)
{
    const tf_kernel *kernel = &pass->kernel;
    const tf_shape *shape = &pass->shape;
    if (kernel->flags != (kernel->lanes > 1 ? 0 : TF_POWERS)) {
        return "a general kernel has the flag \"powers\" and no other, or with vectors none";
    }
    for (int i = 0; i < kernel->radix_count; i++) {
        if (kernel->radices[i] > TF_MAX_GENERAL_RADIX) {
            return "the radices of a general kernel are at most 16";
        }
    }
    for (int axis = 1; axis < shape->rank; axis++) {
        for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
            if (shape->axes[axis - 1].strides[end] !=
                shape->axes[axis].strides[end] * (int64_t)tf_shape_side_length(shape, axis, end)) {
                return "the axes of a general kernel must continue each other in memory";
            }
        }
    }
    return NULL;
}

/* PoCL miscompiles barriers in loops and conditions, so on a CPU there must be none. */
static const char *check_fit(const tf_pass *pass, const tf_facts *facts)
{
    const uint32_t work_items = pass->kernel.work_items;
    if (facts->lacks_general_kernels) {
        return "the driver cannot compile the general kernels in useful time";
    }
    if (work_items == 1 ? pass->slots > 1 : facts->is_cpu) {
        return "a general kernel has several work-items on a GPU, or else one with one slot";
    }
    return pass->slots > fitting_slots(pass, facts)
               ? "its tile is larger than that of the general kernels"
               : NULL;
}

static void complete(tf_pass *pass, const tf_facts *facts)
{
    pass->tile_cells = tile_cells(facts, tf_pass_cell_bytes(pass));
    pass->spare_cells = tf_general_lay_out(&pass->kernel, NULL);
    pass->stages->layout.pitch = slot_cells(pass);
}

static uint64_t group_count(const tf_launch *launch, const tf_facts *facts, uint64_t batch)
{
    const uint64_t tiles = tf_pass_tile_count(launch->passes, batch);
    const uint64_t enough = tf_min((uint64_t)CPU_GROUPS_PER_UNIT * facts->units, MAX_CPU_GROUPS);
    return launch->passes->kernel.lanes > 1 ? tf_min(tiles, enough) : tiles;
}

/* ---- Candidates ---- */

/* In bytes of device memory that take as long. Short runs are dearer than long ones, each sweep
 * costs a share of its cells, and empty lanes and idle units cost as much as busy ones. */
static double cost_us(const tf_launch *launch, const tf_facts *facts)
{
    const tf_pass *pass = launch->passes;
    const double line_bytes = 64;
    const double sweep_share = 0.4;
    const double task_cells = 3; /* What finding its cells costs a task. */
    double bytes = 0;
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        bytes += tf_transform_bytes(&pass->shape, end) * pass->kernel.lanes *
                 sqrt(fmax(line_bytes / tf_tile_run_bytes(pass, end), 1));
    }
    for (const tf_stage *stage = pass->stages; stage < pass->stages + pass->stage_count; stage++) {
        const int sweeps = 1 + 2 * stage->convolves + (stage->twist != TF_TWIST_NONE) +
                           (stage->maps[TF_INPUT] != TF_MAP_NONE) +
                           (stage->maps[TF_OUTPUT] != TF_MAP_NONE);
        bytes += sweep_share * sweeps * stage->butterflies * (stage->held + task_cells) *
                 tf_pass_cell_bytes(pass);
    }
    return tf_cost_us(bytes * pass->slots * tf_tiles_per_unit(pass, facts) /
                          facts->unit_bytes_per_cycle,
                      true, facts);
}

static uint64_t max_points(const tf_facts *facts, uint64_t pair_bytes)
{
    return tile_cells(facts, pair_bytes * lanes_for(facts, pair_bytes / 2));
}

/* A GPU's tile takes as many transforms as fit, unless that would leave units idle. Columns come in
 * whole sectors of the cache, and rows are shared out evenly, since empty slots take time too. */
static uint32_t choose_slots(const tf_pass *pass, const tf_facts *facts)
{
    const tf_shape *shape = &pass->shape;
    const bool has_columns =
        tf_shape_has_columns(shape, TF_INPUT) || tf_shape_has_columns(shape, TF_OUTPUT);
    const uint64_t all = tf_shape_slot_count(shape, 1, shape->batch);
    const uint64_t shared_out = facts->units > 1 ? all / (4 * (uint64_t)facts->units) : all;
    const uint64_t slots =
        tf_max(tf_min(fitting_slots(pass, facts), tf_max(shared_out, has_columns ? 4 : 1)), 1);
    const uint64_t multiple = slots >= 32 ? 16 : slots >= 4 ? 4 : 1;
    return (uint32_t)(has_columns ? slots / multiple * multiple
                                  : tf_divide_up(all, tf_divide_up(all, slots)));
}

/* Chooses all of a pass's kernel but the radices. False if there is none with those. */
static bool fit_kernel(tf_pass *pass, const tf_facts *facts)
{
    tf_kernel *kernel = &pass->kernel;
    kernel->lanes = lanes_for(facts, tf_scalar_bytes(pass->shape.precision));
    kernel->flags = facts->is_cpu ? 0 : TF_POWERS;
    kernel->work_items = facts->is_cpu ? 1 : (uint32_t)tf_min(WORK_ITEMS, facts->max_work_items);
    /* Left alone, the compiler takes so many that a unit holds only one tile. */
    kernel->max_registers = !facts->has_ptx                        ? 0
                            : pass->shape.precision == TUNEFFT_F64 ? F64_REGISTERS
                                                                   : F32_REGISTERS;
    if (tf_pass_list_stages(pass)) {
        return false;
    }
    kernel->transforms_per_group =
        kernel->work_items == 1 ? kernel->lanes : choose_slots(pass, facts);
    return !tf_pass_fit(pass, facts);
}

static void try_kernel(tf_ranking *state)
{
    if (fit_kernel(&state->pass, state->facts)) {
        tf_ranking_keep(state);
    }
}

static void list_kernels(tf_ranking *state)
{
    state->comfortable_radix = state->largest_radix = TF_MAX_GENERAL_RADIX;
    state->try_flags = try_kernel;
    tf_ranking_try_radices(state, 1, TF_POWERS);
}

/* ---- Twins ---- */

/* The lanes of "spread" are one more radix. Otherwise they only change how a twist is rounded. */
bool tf_find_twin_kernel(const tf_shape *shape, const tf_kernel *kernel, const tf_facts *facts,
                         tf_kernel *twin)
{
    tf_pass pass = {.shape = *shape, .kernel = *kernel};
    pass.kernel.family = tf_families[TUNEFFT_FAMILY_GENERAL];
    pass.kernel.is_chained = pass.kernel.is_joined = false;
    pass.kernel.lag_mib = 0;
    if ((kernel->flags & TF_SPREAD) && kernel->radix_count < TF_MAX_RADICES) {
        pass.kernel.radices[pass.kernel.radix_count++] = kernel->lanes;
    }
    const bool fits = fit_kernel(&pass, facts);
    *twin = pass.kernel;
    return fits && (shape->twist == TF_TWIST_NONE || twin->lanes == kernel->lanes);
}

bool tf_find_twin_recipe(const tf_request *request, const tf_recipe *recipe, tf_recipe *twin)
{
    tf_schedule schedule;
    bool has_twin = recipe->kernel_count > 0 && tf_plan(request, recipe, &schedule) == TUNEFFT_OK;
    if (!has_twin) {
        return false;
    }
    *twin = *recipe;
    tf_kernel *next = twin->kernels;
    for (const tf_pass *pass = schedule.passes; pass < schedule.passes + schedule.pass_count;
         pass++) {
        if (has_twin && !tf_shape_is_staged(&pass->shape)) {
            has_twin = tf_find_twin_kernel(&pass->shape, &pass->kernel, &request->facts, next) &&
                       (next->radix_count == pass->shape.rank ||
                        (next->flags & TF_POWERS) == (pass->kernel.flags & TF_POWERS));
            next++;
        }
    }
    tf_schedule_free(&schedule);
    return has_twin;
}

const tf_family tf_general_family = {.name = "general",
                                     .is_general = true,
                                     .list_kernels = list_kernels,
                                     .max_points = max_points,
                                     .cost_us = cost_us,
                                     .arrange = arrange,
                                     .check_fit = check_fit,
                                     .complete = complete,
                                     .group_count = group_count};

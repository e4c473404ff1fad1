/* The general family: a few kernels serve every pass, since they read the lengths,
 * radices and strides at run time. See kernels/general/. All that their sources depend on is fixed
 * here for the device: the work-group size or the vector width, and the size of the tile. */
#include "base/numbers.h"
#include "base/smooth.h"
#include "plan/model/candidates.h"
#include "plan/model/cost.h"

#include <math.h>

enum { MAX_RADIX = 16, MISSING_RADIX = 14, WORK_ITEMS = 256, MAX_SLOTS = 256, CELL_RUN = 16 };

/* Measured on an H100, where a unit then holds three or four tiles. */
enum { F32_REGISTERS = 64, F64_REGISTERS = 80 };

/* A GPU's unit should hold several tiles, and a CPU's should stay in its second-level cache. */
enum {
    GPU_TILE_BYTES = 32 << 10,
    CPU_TILE_BYTES = 512 << 10,
    CPU_GROUPS_PER_UNIT = 32,
    MAX_CPU_GROUPS = 16384
};

static uint32_t lanes_for(const tf_facts *facts, uint64_t scalar_bytes)
{
    return facts->is_cpu ? (uint32_t)tf_min(tf_max(facts->vector_bytes / scalar_bytes, 2), 16) : 1;
}

/* With a spare cell for each slot, where there is room for that. */
static uint32_t tile_cells(const tf_facts *facts, uint64_t cell_bytes)
{
    const uint64_t wanted = facts->is_cpu ? CPU_TILE_BYTES / cell_bytes + CELL_RUN
                                          : GPU_TILE_BYTES / cell_bytes + MAX_SLOTS;
    return (uint32_t)tf_min(wanted, tf_usable_local_bytes(facts) / cell_bytes) / CELL_RUN *
           CELL_RUN;
}

/* ---- Passes ---- */

static const char *arrange(tf_pass *pass)
{
    const tf_kernel *kernel = &pass->kernel;
    const uint32_t points = (uint32_t)tf_shape_fft_length(&pass->shape, 0);
    if (pass->shape.rank > 1 || pass->shape.method->keeps_zero || kernel->flags) {
        return "a general kernel has one axis, no flags, and not Rader's algorithm";
    }
    uint32_t span = 1;
    for (pass->stage_count = 0; pass->stage_count < kernel->radix_count; pass->stage_count++) {
        const uint32_t radix = kernel->radices[pass->stage_count];
        if (radix > MAX_RADIX || radix == MISSING_RADIX) {
            return "the radices of a general kernel are 1 to 13, 15 and 16";
        }
        pass->stages[pass->stage_count] = (tf_stage){
            .points = points, .length = points, .inner = 1, .radix = radix, .span = span};
        span *= radix;
    }
    return NULL;
}

/* PoCL miscompiles barriers in loops and conditions, so on a CPU there must be none. */
static const char *check_fit(const tf_pass *pass, const tf_facts *facts)
{
    const uint32_t work_items = pass->kernel.work_items;
    if (!tf_is_power_of_two(work_items) || work_items > (facts->is_cpu ? 1 : WORK_ITEMS) ||
        (work_items == 1 && pass->slots > 1)) {
        return "a general kernel has 2, 4, ... 256 work-items on a GPU, or else one with one slot";
    }
    return (uint64_t)pass->slots * (pass->stages->points + 1) >
                   tile_cells(facts, tf_pass_cell_bytes(pass))
               ? "its tile is larger than that of the general kernels"
               : NULL;
}

static void complete(tf_pass *pass, const tf_facts *facts)
{
    pass->tile_cells = tile_cells(facts, tf_pass_cell_bytes(pass));
}

static uint64_t group_count(const tf_launch *launch, const tf_facts *facts, uint64_t batch)
{
    const uint64_t tiles = tf_pass_tile_count(launch->passes, batch);
    const uint64_t enough = tf_min((uint64_t)CPU_GROUPS_PER_UNIT * facts->units, MAX_CPU_GROUPS);
    return launch->passes->kernel.lanes > 1 ? tf_min(tiles, enough) : tiles;
}

/* ---- Candidates ---- */

/* It only has to rank outlines: a trip through memory, which is dearer in short runs, and a share
 * of one for each step over the tile. Empty lanes and idle units cost as much as busy ones. */
static double cost_us(const tf_launch *launch, const tf_facts *facts)
{
    const tf_pass *pass = launch->passes;
    const tf_shape *shape = &pass->shape;
    const double line_bytes = 64;
    double trips = 0.2 * (pass->stage_count * (shape->method->convolves ? 2 : 1) +
                          (shape->twist != TF_TWIST_NONE) + 2 * shape->method->pads);
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        trips += 0.5 * sqrt(fmax(line_bytes / tf_tile_run_bytes(pass, end), 1));
    }
    const double tile_bytes = (double)pass->slots * pass->stages->points * tf_pass_cell_bytes(pass);
    return tf_cost_us(2 * trips * tile_bytes * tf_tiles_per_unit(pass, facts) /
                          facts->unit_bytes_per_cycle,
                      true, facts);
}

static uint64_t max_points(const tf_facts *facts, uint64_t pair_bytes)
{
    const uint64_t room = tile_cells(facts, pair_bytes * lanes_for(facts, pair_bytes / 2));
    return tf_max(room, 1) - 1;
}

/* Radices for a length, falling, none above `most`. False if `room` of them are too few. */
static bool find_radices(uint64_t length, uint32_t most, int room, tf_kernel *kernel)
{
    for (uint32_t radix = most; room > 0 && radix > 1 && (double)length <= pow(radix, room);
         radix--) {
        if (length % radix == 0 && radix != MISSING_RADIX) {
            kernel->radices[kernel->radix_count++] = radix;
            if (find_radices(length / radix, radix, room - 1, kernel)) {
                return true;
            }
            kernel->radix_count--;
        }
    }
    return length == 1;
}

/* A GPU's tile takes as many transforms as fit, unless that would leave units idle. */
static uint32_t choose_slots(const tf_shape *shape, const tf_facts *facts, uint64_t fitting)
{
    const bool has_columns =
        tf_shape_has_columns(shape, TF_INPUT) || tf_shape_has_columns(shape, TF_OUTPUT);
    const uint64_t shared_out =
        tf_shape_slot_count(shape, 1, shape->batch) / (4 * (uint64_t)facts->units);
    const uint64_t slots =
        tf_max(tf_min(tf_min(fitting, MAX_SLOTS), tf_max(shared_out, has_columns ? 4 : 1)), 1);
    return has_columns ? 1U << (unsigned)tf_log2(slots) : (uint32_t)slots;
}

static void list_kernels(tf_ranking *state)
{
    tf_pass *pass = &state->pass;
    tf_kernel *kernel = &pass->kernel;
    const tf_facts *facts = state->facts;
    const uint64_t length = tf_shape_fft_length(&pass->shape, 0);
    if (pass->shape.rank > 1 || length > TF_MAX_TILE_POINTS ||
        !tf_is_smooth(length, TF_MAX_CHEAP_PRIME)) {
        return;
    }
    kernel->radices[0] = 1;
    for (int room = 1; !find_radices(length, MAX_RADIX, room, kernel) && room < TF_MAX_RADICES;) {
        room++;
    }
    kernel->radix_count = (int)tf_max((uint64_t)kernel->radix_count, 1);
    kernel->lanes = lanes_for(facts, tf_scalar_bytes(pass->shape.precision));
    kernel->work_items =
        facts->is_cpu ? 1 : 1U << (unsigned)tf_log2(tf_min(WORK_ITEMS, facts->max_work_items));
    /* Left alone, the compiler takes so many that a unit holds only one tile. */
    kernel->max_registers = !facts->has_ptx                        ? 0
                            : pass->shape.precision == TUNEFFT_F64 ? F64_REGISTERS
                                                                   : F32_REGISTERS;
    kernel->transforms_per_group =
        kernel->work_items == 1
            ? kernel->lanes
            : choose_slots(&pass->shape, facts,
                           tile_cells(facts, tf_pass_cell_bytes(pass)) / (length + 1));
    if (!tf_pass_list_stages(pass) && !tf_pass_fit(pass, facts)) {
        tf_ranking_keep(state);
    }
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

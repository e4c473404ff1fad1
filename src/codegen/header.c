/* The header of a kernel's source: the types and constants that hold for a launch or a pass. Each
 * file of kernels/ says which of them it expects, and what they mean. */
#include "base/numbers.h"
#include "base/roots.h"
#include "codegen/emit.h"
#include "plan/chain.h"

#include <inttypes.h>

static void emit_types(tf_text *source, const tf_pass *pass)
{
    const bool is_f64 = pass->shape.precision == TUNEFFT_F64;
    const char *scalar = is_f64 ? "double" : "float";
    const uint32_t lanes = pass->kernel.lanes;
    tf_emit_scalar_types(source, pass->shape.precision);
    tf_text_add(source, "typedef %s4 quad_t;\n", scalar);
    if (lanes == 1) {
        tf_text_add(source, "typedef %s real_t;\n", scalar);
    } else {
        tf_text_add(source, "typedef %s%" PRIu32 " real_t;\ntypedef %s%" PRIu32 " mask_t;\n",
                    scalar, lanes, is_f64 ? "ulong" : "uint", lanes);
        tf_text_add(source, "#define EACH_LANE(F, x) F(0, x)");
        for (uint32_t lane = 1; lane < lanes; lane++) {
            tf_text_add(source, ", F(%" PRIu32 ", x)", lane);
        }
        tf_text_add(source, "\n");
    }
    const char *integer = pass->wide_indices ? "long" : "int";
    tf_text_add(source, "typedef %s offset_t;\ntypedef u%s index_t;\ntypedef u%s point_t;\n",
                integer, integer, tf_shape_is_staged(&pass->shape) ? integer : "int");
    const bool is_snippet = pass->shape.sides[TF_INPUT].storage == TF_STORAGE_REGISTERS;
    tf_text_add(source, "#define TABLE %s\n#define SQRT_HALF ", is_snippet ? "constant" : "global");
    tf_emit_scalar(source, tf_root_of_unity(1, 8).re, pass->shape.precision);
    tf_text_add(source, "\n");
}

static void emit_chain(tf_text *source, const tf_pass *passes)
{
    const tf_link *first = &passes->link;
    const tf_constant constants[] = {
        {"PASS_COUNT", first->pass_count},   {"CHAIN_CELLS", first->chain_cells},
        {"CHUNK_STEPS", first->chunk_steps}, {"LAG", first->lag_steps},
        {"RING_CHUNKS", first->ring_chunks}, {"FIRST_COUNTER", TF_FIRST_COUNTER}};
    tf_emit_defines(source, constants, TF_COUNT(constants));
    tf_text_add(source, "#define ALL_PARAMETERS");
    for (int i = 0; i < first->pass_count; i++) {
        tf_text_add(source, "%s PARAMETERS(%d)", i ? "," : "", i);
    }
    tf_text_add(source, "\n#define LINKS(EACH)");
    for (int i = 0; i < first->pass_count; i++) {
        const tf_link *link = &passes[i].link;
        tf_text_add(source,
                    " EACH(%d, %" PRIu64 ", %" PRIu32 ", %" PRIu32 ", %" PRIu64 ", %" PRIu64 ")", i,
                    link->chunk_slots, link->chunk_tiles, passes[i].slots,
                    link->ring_steps[TF_INPUT], link->ring_steps[TF_OUTPUT]);
    }
    tf_text_add(source, "\n");
}

void tf_emit_launch_header(tf_text *source, const tf_pass *passes)
{
    const tf_launch_traits traits = tf_launch_get_traits(passes);
    const tf_constant constants[] = {{"WORK_ITEMS", passes->kernel.work_items},
                                     {"MAX_REGISTERS", passes->max_registers},
                                     {"SIMD_WIDTH", passes->simd_width},
                                     {"HAS_PLANES", traits.has_planes},
                                     {"HAS_FILTER", traits.has_filter},
                                     {"HAS_CALLBACK", traits.has_callback},
                                     {"LANES", passes->kernel.lanes},
                                     {"IS_F64", passes->shape.precision == TUNEFFT_F64},
                                     {"USES_PTX", passes->uses_ptx},
                                     {"PINS_VALUES", passes->pins_values}};
    emit_types(source, passes);
    tf_emit_defines(source, constants, TF_COUNT(constants));
    if (passes->link.pass_count > 1) {
        emit_chain(source, passes);
    }
}

static uint64_t real_length(const tf_shape *shape)
{
    const uint64_t length = shape->axes[shape->rank - 1].length;
    return tf_shape_is_paired(shape) ? 2 * length : shape->kind == TF_C2C ? 2 : tf_max(length, 1);
}

void tf_emit_pass_header(tf_text *source, const tf_pass *pass, int number)
{
    const tf_shape *shape = &pass->shape;
    const tf_table_place *tables = pass->tables;
    const tf_constant constants[] = {
        {"PASS", number},
        {"SLOTS", pass->slots},
        {"SLOT_WIDTH", pass->slot_width},
        {"TILE_CELLS", pass->tile_cells},
        {"SPARE_CELLS", pass->spare_cells},
        {"LOOPS_OVER_TILES", pass->kernel.family == TUNEFFT_FAMILY_CPU},
        {"SKIPS_EMPTY_TILES", pass->skips_empty_tiles},
        {"PREFETCHES", (pass->kernel.flags & TF_PREFETCH) != 0},
        {"STAGE_COUNT", pass->stage_count},
        {"LOOP_COUNT", shape->loop_count},
        {"LANE_WEIGHT", (int64_t)tf_pass_lane_weight(pass)},
        {"POINT_WEIGHT", (int64_t)shape->point_weight},
        {"OUTPUT_FOLD_PERIOD", (int64_t)tf_max(shape->sides[TF_OUTPUT].fold_period, 1)},
        {"CONJUGATES_INPUT",
         shape->is_first && shape->sides[TF_INPUT].format != TF_REAL && shape->kind != TF_R2C},
        {"SCALES_OUTPUT", shape->is_last},
        {"OVERWRITES_INPUT", shape->sides[TF_INPUT].buffer == shape->sides[TF_OUTPUT].buffer},
        {"REAL_LENGTH", (int64_t)real_length(shape)},
        {"CHIRP_LENGTH", (int64_t)tf_max(shape->chirp_length, 1)},
        {"HAS_USER_FILTER", shape->filter.points > 0},
        {"FILTER_STEP", (int64_t)tf_max(shape->filter.step, 1)},
        {"HOLDS_BACK_ZERO", shape->method == TF_METHOD_RADER},
        {"FINE_BITS", pass->fine_bits},
        {"FINE_ROOTS_TABLE", (int64_t)tables[TF_TABLE_FINE_ROOTS].start},
        {"COARSE_ROOTS_TABLE", (int64_t)tables[TF_TABLE_COARSE_ROOTS].start},
        {"STEP_ROOTS_TABLE", (int64_t)tables[TF_TABLE_STEP_ROOTS].start},
        {"TABLED_POSITIONS", (int64_t)pass->tabled_positions},
        {"LANE_ROOTS_TABLE", (int64_t)tables[TF_TABLE_LANE_ROOTS].start},
        {"REAL_ROOTS_TABLE", (int64_t)tables[TF_TABLE_REAL_ROOTS].start},
        {"CHIRP_TABLE", (int64_t)tables[TF_TABLE_CHIRP].start},
        {"FILTER_TABLE", (int64_t)tables[TF_TABLE_FILTER].start},
        {"POWERS_TABLE", (int64_t)tables[TF_TABLE_POWERS].start},
        {"LOGARITHMS_TABLE", (int64_t)tables[TF_TABLE_LOGARITHMS].start},
    };
    tf_emit_defines(source, constants, TF_COUNT(constants));
    tf_emit_sides(source, pass);
}

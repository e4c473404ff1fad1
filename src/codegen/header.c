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
    tf_text_add(source, "#define SQRT_HALF ");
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
    const tf_constant constants[] = {{"WORK_ITEMS", passes->kernel.work_items},
                                     {"MAX_REGISTERS", passes->max_registers},
                                     {"HAS_PLANES", tf_launch_has_planes(passes)},
                                     {"LANES", passes->kernel.lanes},
                                     {"IS_F64", passes->shape.precision == TUNEFFT_F64},
                                     {"USES_PTX", passes->uses_ptx}};
    emit_types(source, passes);
    tf_emit_defines(source, constants, TF_COUNT(constants));
    if (passes->link.pass_count > 1) {
        emit_chain(source, passes);
    }
}

/* On a folded side the element's number gives the address, so its digits must not add to it. */
static int64_t loop_stride(const tf_shape *shape, const tf_loop *loop, tf_end end)
{
    const bool never_steps = tf_loop_length(loop, shape->batch) == 1;
    const bool fits = tf_magnitude(loop->axis.strides[end]) <= INT32_MAX;
    return (shape->sides[end].fold && loop->weight) || (never_steps && !fits)
               ? 0
               : loop->axis.strides[end];
}

static void emit_loops(tf_text *source, const tf_shape *shape)
{
    tf_text_add(source, "#define LOOPS(LOOP)");
    for (int i = 0; i < shape->loop_count; i++) {
        const tf_loop *loop = &shape->loops[i];
        tf_text_add(source, " LOOP(%d, %s%" PRIu64 ", %" PRId64 ", %" PRId64 ", %" PRIu64 ")", i,
                    loop->per_batch ? "batch * " : "", loop->axis.length,
                    loop_stride(shape, loop, TF_INPUT), loop_stride(shape, loop, TF_OUTPUT),
                    loop->weight);
    }
    tf_text_add(source, "\n#define MIRROR_AXES(AXIS) AXIS(1)");
    for (int axis = shape->rank - 2; axis >= 0; axis--) {
        tf_text_add(source, " AXIS(%" PRIu64 ")", shape->axes[axis].length);
    }
    tf_text_add(source, "\n");
}

/* Axes that continue each other in memory become one, which saves divisions. */
static void emit_side_axes(tf_text *source, const tf_pass *pass, tf_end end, uint64_t spread)
{
    const tf_shape *shape = &pass->shape;
    uint64_t inside = 1;
    for (int axis = shape->rank - 1; axis >= 0;) {
        const int64_t stride = shape->axes[axis].strides[end];
        uint64_t length = 1;
        do {
            length *= tf_shape_side_length(shape, axis--, end);
        } while (axis >= 0 && shape->axes[axis].strides[end] == stride * (int64_t)length);
        tf_text_add(source, " AXIS(%" PRIu64 ", %" PRIu64 ", %" PRId64 ")", inside,
                    axis < 0 ? 0 : length,
                    inside * length == 1 && axis < 0 ? 0 : stride * (int64_t)spread);
        inside *= length;
    }
}

static void emit_side(tf_text *source, const tf_pass *pass, tf_end end)
{
    static const char *const formats[] = {"INTERLEAVED", "ADJACENT", "SEPARATE", "REAL"};
    const char *name = end == TF_INPUT ? "INPUT" : "OUTPUT";
    const tf_shape *shape = &pass->shape;
    const tf_side *side = &shape->sides[end];
    const bool spreads = pass->kernel.flags & TF_SPREAD;
    int64_t lane_stride = pass->slot_width > 1 ? loop_stride(shape, &shape->loops[0], end) : 0;
    if (spreads) {
        lane_stride = shape->axes[0].strides[end];
    }
    tf_text_add(source, "#define %s_FORMAT FORMAT_%s\n#define %s_AXES(AXIS)", name,
                formats[side->format], name);
    emit_side_axes(source, pass, end, spreads && end == TF_INPUT ? pass->kernel.lanes : 1);
    tf_text_add(source,
                "\n#define %s_LANE_STRIDE (%" PRId64 ")\n#define %s_BOUND %" PRIu64
                "\n#define %s_FOLD %" PRIu64 "\n#define %s_FOLD_STRIDE (%" PRId64 ")\n",
                name, lane_stride, name, side->bound, name, side->fold, name, side->fold_stride);
}

static void emit_prefetch(tf_text *source, const tf_pass *pass, tf_end end)
{
    const char *name = end == TF_INPUT ? "INPUT" : "OUTPUT";
    const tf_shape *shape = &pass->shape;
    const uint64_t points = tf_shape_side_points(shape, end);
    const uint64_t spread = pass->kernel.flags & TF_SPREAD ? pass->kernel.lanes : 1;
    tf_text_add(source,
                "#define %s_CELLS %" PRIu64 "\n#define %s_TILE_STRIDE (%" PRId64
                ")\n#define %s_IS_BLOCK %d\n",
                name, points / spread, name,
                shape->loops[0].axis.strides[end] * pass->kernel.transforms_per_group, name,
                !tf_shape_has_columns(shape, end));
}

static bool has_even_strides(const tf_shape *shape, tf_end end)
{
    bool even = true;
    for (int i = 0; i < shape->rank; i++) {
        even = even && shape->axes[i].strides[end] % 2 == 0;
    }
    for (int i = 0; i < shape->loop_count; i++) {
        even = even && shape->loops[i].axis.strides[end] % 2 == 0;
    }
    return even || shape->sides[end].format != TF_ADJACENT;
}

static uint64_t real_length(const tf_shape *shape)
{
    const uint64_t length = shape->axes[shape->rank - 1].length;
    return shape->kind == TF_C2C ? 2 : tf_shape_is_paired(shape) ? 2 * length : tf_max(length, 1);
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
        {"EVEN_STRIDES", has_even_strides(shape, TF_INPUT) && has_even_strides(shape, TF_OUTPUT)},
        {"LOOP_COUNT", shape->loop_count},
        {"LANE_WEIGHT", (int64_t)tf_pass_lane_weight(pass)},
        {"POINT_WEIGHT", (int64_t)shape->point_weight},
        {"OUTPUT_FOLD_PERIOD", (int64_t)tf_max(shape->sides[TF_OUTPUT].fold_period, 1)},
        {"CONJUGATES_INPUT",
         shape->is_first && shape->sides[TF_INPUT].format != TF_REAL && shape->kind != TF_R2C},
        {"SCALES_OUTPUT", shape->is_last},
        {"OVERWRITES_INPUT", shape->sides[TF_INPUT].buffer == shape->sides[TF_OUTPUT].buffer},
        {"INPUT_CACHING", pass->link.caching[TF_INPUT]},
        {"OUTPUT_CACHING", pass->link.caching[TF_OUTPUT]},
        {"REAL_LENGTH", (int64_t)real_length(shape)},
        {"CHIRP_LENGTH", (int64_t)tf_max(shape->chirp_length, 1)},
        {"FILTER_LENGTH", (int64_t)tf_max(tables[TF_TABLE_FILTER].length, 1)},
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
    emit_loops(source, shape);
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        emit_side(source, pass, end);
        if (pass->kernel.flags & TF_PREFETCH) {
            emit_prefetch(source, pass, end);
        }
    }
}

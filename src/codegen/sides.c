/* The constants that say where the input and the output of a pass lie: those of kernels/site.cl,
 * storage.cl, views.cl and element.cl. */
#include "base/numbers.h"
#include "codegen/emit.h"

#include <inttypes.h>

static const char *const side_names[] = {"INPUT", "OUTPUT"};

/* A stride along the job's axis. With a view it counts elements, and not scalars. */
static int64_t along_axis(const tf_side *side, int64_t stride)
{
    return side->view.kind ? stride / side->view.step : stride;
}

/* On a folded side the element's number gives the address, so its digits must not add to it. */
static int64_t loop_stride(const tf_shape *shape, const tf_loop *loop, tf_end end)
{
    const tf_side *side = &shape->sides[end];
    const int64_t stride = loop->axis.strides[end];
    const bool never_steps = tf_loop_length(loop, shape->batch) == 1;
    if ((side->fold && loop->weight) || (never_steps && tf_magnitude(stride) > INT32_MAX)) {
        return 0;
    }
    return loop->is_digit ? along_axis(side, stride) : stride;
}

static void emit_loops(tf_text *source, const tf_shape *shape)
{
    tf_text_add(source, "#define LOOPS(LOOP)");
    for (int i = 0; i < shape->loop_count; i++) {
        const tf_loop *loop = &shape->loops[i];
        tf_text_add(source, " LOOP(%d, %s%" PRIu64 ", %" PRId64 ", %" PRId64 ", %" PRIu64 ", %d)",
                    i, loop->per_batch ? "batch * " : "", loop->axis.length,
                    loop_stride(shape, loop, TF_INPUT), loop_stride(shape, loop, TF_OUTPUT),
                    loop->weight, loop->is_digit);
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
                    inside * length == 1 && axis < 0
                        ? 0
                        : along_axis(&shape->sides[end], stride) * (int64_t)spread);
        inside *= length;
    }
}

/* Whether a point is two reals that cannot move as one. */
static bool joins_reals(const tf_shape *shape, tf_end end)
{
    const tf_side *side = &shape->sides[end];
    return !tf_side_is_plain(side) && side->is_paired;
}

/* That of the elements in memory, which a view or a join may be making others from. */
static tf_format stored_format(const tf_shape *shape, tf_end end)
{
    const tf_side *side = &shape->sides[end];
    return joins_reals(shape, end) || side->view.kind > TF_VIEW_PADDED ? TF_REAL : side->format;
}

static void emit_side_defines(tf_text *source, tf_end end, const tf_constant *constants, int count)
{
    for (int i = 0; i < count; i++) {
        tf_text_add(source, "#define %s_%s (%" PRId64 ")\n", side_names[end], constants[i].name,
                    constants[i].value);
    }
}

static void emit_side(tf_text *source, const tf_pass *pass, tf_end end)
{
    static const char *const formats[] = {"INTERLEAVED", "ADJACENT", "SEPARATE", "REAL"};
    const tf_shape *shape = &pass->shape;
    const tf_side *side = &shape->sides[end];
    const bool spreads = pass->kernel.flags & TF_SPREAD;
    int64_t lane_stride = pass->slot_width > 1 ? loop_stride(shape, &shape->loops[0], end) : 0;
    if (spreads) {
        lane_stride = along_axis(side, shape->axes[0].strides[end]);
    }
    tf_text_add(source, "#define %s_FORMAT FORMAT_%s\n#define %s_AXES(AXIS)", side_names[end],
                formats[stored_format(shape, end)], side_names[end]);
    emit_side_axes(source, pass, end, spreads && end == TF_INPUT ? pass->kernel.lanes : 1);
    tf_text_add(source, "\n");
    const tf_constant constants[] = {
        {"LANE_STRIDE", lane_stride},
        {"BOUND", (int64_t)side->bound},
        {"FOLD", (int64_t)side->fold},
        {"FOLD_STRIDE", along_axis(side, side->fold_stride)},
        {"CACHING", pass->link.caching[end]},
        {"STORAGE", side->storage},
        {"IS_PLAIN", tf_side_is_plain(side)},
        {"JOINS", joins_reals(shape, end)},
        {"JOIN_STEP", joins_reals(shape, end) ? along_axis(side, side->imag_shift) : 0},
        {"VIEW", side->view.kind},
        {"VIEW_LENGTH", (int64_t)side->view.length},
        {"VIEW_STRIDE", side->view.length > 1 ? side->view.stride : 0},
        {"ROOTS_TABLE", (int64_t)pass->tables[TF_TABLE_INPUT_ROOTS + end].start}};
    emit_side_defines(source, end, constants, TF_COUNT(constants));
}

static void emit_prefetch(tf_text *source, const tf_pass *pass, tf_end end)
{
    const tf_shape *shape = &pass->shape;
    const uint64_t spread = pass->kernel.flags & TF_SPREAD ? pass->kernel.lanes : 1;
    const tf_constant constants[] = {
        {"CELLS", (int64_t)(tf_shape_side_points(shape, end) / spread)},
        {"TILE_STRIDE", shape->loops[0].axis.strides[end] * pass->kernel.transforms_per_group},
        {"IS_BLOCK", !tf_shape_has_columns(shape, end)}};
    emit_side_defines(source, end, constants, TF_COUNT(constants));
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
    return even || stored_format(shape, end) != TF_ADJACENT;
}

void tf_emit_sides(tf_text *source, const tf_pass *pass)
{
    const tf_shape *shape = &pass->shape;
    const tf_view *views[] = {&shape->sides[TF_INPUT].view, &shape->sides[TF_OUTPUT].view};
    const tf_constant constants[] = {
        {"EVEN_STRIDES", has_even_strides(shape, TF_INPUT) && has_even_strides(shape, TF_OUTPUT)},
        {"LANES_ARE_DIGITS", (pass->kernel.flags & TF_SPREAD) || shape->loops[0].is_digit},
        {"IS_SINE", views[TF_INPUT]->is_sine || views[TF_OUTPUT]->is_sine},
        {"IS_ORTHOGONAL", views[TF_INPUT]->is_orthogonal || views[TF_OUTPUT]->is_orthogonal}};
    tf_emit_defines(source, constants, TF_COUNT(constants));
    emit_loops(source, shape);
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        emit_side(source, pass, end);
        if (pass->kernel.flags & TF_PREFETCH) {
            emit_prefetch(source, pass, end);
        }
    }
}

/* What can be read off a finished shape. */
#include "base/numbers.h"
#include "plan/shape.h"

#include <inttypes.h>

bool tf_shape_is_paired(const tf_shape *shape)
{
    const tf_end real = shape->kind == TF_R2C ? TF_INPUT : TF_OUTPUT;
    return shape->method->has_pairs ||
           (shape->kind != TF_C2C && shape->sides[real].format != TF_FORMAT_REAL);
}

uint64_t tf_shape_fft_length(const tf_shape *shape, int axis)
{
    return shape->method->pads ? shape->padded_length : shape->axes[axis].length;
}

uint64_t tf_shape_side_length(const tf_shape *shape, int axis, tf_end end)
{
    const uint64_t length = shape->axes[axis].length;
    const uint64_t bound = shape->sides[end].bound;
    if (shape->kind == TF_C2C || axis != shape->rank - 1 || tf_end_is_real(shape->kind, end)) {
        return bound ? tf_min(length, tf_divide_up(bound, shape->point_weight)) : length;
    }
    return tf_shape_is_paired(shape) ? length + 1 : length / 2 + 1;
}

uint64_t tf_shape_side_points(const tf_shape *shape, tf_end end)
{
    uint64_t points = 1;
    for (int axis = 0; axis < shape->rank; axis++) {
        points *= tf_shape_side_length(shape, axis, end);
    }
    return points;
}

bool tf_shape_has_columns(const tf_shape *shape, tf_end end)
{
    const tf_axis *fastest = &shape->axes[shape->rank - 1];
    return tf_shape_side_points(shape, end) == 1 ||
           tf_magnitude(shape->loops[0].axis.strides[end]) < tf_magnitude(fastest->strides[end]);
}

int64_t tf_side_stride(const tf_side *side, int64_t stride)
{
    return side->view.kind ? stride / side->view.step : stride;
}

/* On a folded side the element's number gives the address, so its digits must not add to it. */
int64_t tf_loop_stride(const tf_shape *shape, int depth, tf_end end)
{
    const tf_side *side = &shape->sides[end];
    const tf_loop *loop = &shape->loops[depth];
    const int64_t stride = loop->axis.strides[end];
    const bool never_steps = tf_loop_length(loop, shape->batch) == 1;
    if ((side->fold && loop->weight) || (never_steps && tf_magnitude(stride) > INT32_MAX)) {
        return 0;
    }
    return loop->is_digit ? tf_side_stride(side, stride) : stride;
}

/* The scalars that one turn of the outermost loop would take if the next followed at once. */
static uint64_t entry_extent(const tf_shape *shape, tf_end end)
{
    const tf_side *side = &shape->sides[end];
    uint64_t extent = 0;
    for (int i = 0; i < shape->rank; i++) {
        extent = tf_max(extent, tf_shape_side_length(shape, i, end) *
                                    tf_magnitude(shape->axes[i].strides[end]));
    }
    for (const tf_loop *loop = shape->loops; loop < shape->loops + shape->loop_count - 1; loop++) {
        extent = tf_max(extent, loop->axis.length * tf_magnitude(loop->axis.strides[end]));
    }
    if (side->view.kind && !side->view.is_loose) {
        extent = tf_view_stored(&side->view) * tf_magnitude(side->view.stride);
    }
    return extent;
}

bool tf_shape_has_loose_batch(const tf_shape *shape)
{
    const tf_loop *batch = &shape->loops[shape->loop_count - 1];
    bool is_loose = false;
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        if (shape->loop_count == 1 && tf_shape_has_columns(shape, end)) {
            return false;
        }
        is_loose = is_loose || shape->sides[end].view.is_loose ||
                   batch->axis.strides[end] != (int64_t)entry_extent(shape, end);
    }
    return is_loose && batch->per_batch && !batch->is_digit;
}

bool tf_shape_scatters_row(const tf_shape *shape)
{
    const tf_view *view = &shape->sides[TF_OUTPUT].view;
    return (view->kind == TF_VIEW_TYPE_3 || view->kind == TF_VIEW_TYPE_4) &&
           view->length == 2 * shape->axes[0].length && shape->point_weight == 1 &&
           (view->kind == TF_VIEW_TYPE_4 || shape->sides[TF_OUTPUT].is_paired) &&
           !tf_shape_has_columns(shape, TF_OUTPUT);
}

uint64_t tf_shape_slot_count(const tf_shape *shape, uint64_t width, uint64_t batch)
{
    uint64_t slots = tf_divide_up(tf_loop_length(&shape->loops[0], batch), width);
    for (int i = 1; i < shape->loop_count; i++) {
        slots *= tf_loop_length(&shape->loops[i], batch);
    }
    return slots;
}

static void describe_side(const tf_shape *shape, tf_end end, tf_text *text)
{
    static const char *const formats[] = {"complex", "paired", "split", "real"};
    const tf_side *side = &shape->sides[end];
    static const char *const storages[] = {"", " in f16", " in columns", " by a callback",
                                           " in registers"};
    static const char *const views[] = {"",        "padded",         "type 1",
                                        "type 2",  "type 3",         "type 4",
                                        "Hartley", "to halfcomplex", "from halfcomplex"};
    tf_text_add(text, "%s%s", formats[side->format], storages[side->storage]);
    if (side->view.kind != TF_VIEW_NONE) {
        const tf_view *view = &side->view;
        tf_text_add(text, " (%s%s of %" PRIu64, view->is_sine ? "sine " : "", views[view->kind],
                    tf_view_stored(view));
        if (view->hop > 0) {
            tf_text_add(text, " in hops of %" PRIu64 " from -%" PRIu64, view->hop, view->lead);
        }
        tf_text_add(text, "%s)", view->held.start < view->held.length ? " at both ends" : "");
    }
    if (side->bound || side->fold) {
        tf_text_add(text, " %s %" PRIu64, side->fold ? "folded at" : "up to",
                    side->bound + side->fold);
    }
    for (int i = 0; i < shape->rank; i++) {
        tf_text_add(text, " %" PRId64, shape->axes[i].strides[end]);
    }
    tf_text_add(text, " /");
    for (int i = 0; i < shape->loop_count; i++) {
        tf_text_add(text, " %" PRId64, shape->loops[i].axis.strides[end]);
    }
}

void tf_shape_describe(const tf_shape *shape, tf_text *text)
{
    static const char *const twists[] = {"", " after a twist", " before a twist"};
    tf_text_add(text, "%s %s", shape->precision == TUNEFFT_F64 ? "f64" : "f32",
                shape->method->name);
    for (int i = 0; i < shape->rank; i++) {
        tf_text_add(text, "%c%" PRIu64, i ? 'x' : ' ', shape->axes[i].length);
    }
    if (shape->method->pads && shape->padded_length >= shape->axes[0].length) {
        tf_text_add(text, " in %" PRIu64, shape->padded_length);
    }
    if (shape->filter.points > 0) {
        static const char *const factors[] = {"filter", "real factor", "complex factor",
                                              "function"};
        tf_text_add(text, " with %s %s", shape->filter.distance > 0 ? "its own" : "one",
                    factors[shape->filter.factor]);
    }
    if (shape->filter.held.length > 0) {
        tf_text_add(text, " on %" PRIu64 " bins", shape->filter.held.length);
    }
    tf_text_add(text, "%s over", twists[shape->twist]);
    for (int i = 0; i < shape->loop_count; i++) {
        tf_text_add(text, "%c%" PRIu64 "%s", i ? 'x' : ' ', shape->loops[i].axis.length,
                    shape->loops[i].per_batch ? "b" : "");
    }
    tf_text_add(text, " (strides: ");
    describe_side(shape, TF_INPUT, text);
    const bool in_place = shape->sides[TF_INPUT].buffer == shape->sides[TF_OUTPUT].buffer;
    tf_text_add(text, " to %s", in_place ? "the same buffer as " : "");
    describe_side(shape, TF_OUTPUT, text);
    tf_text_add(text, ")");
}

/* Works out where the input and the output of a pass lie, for constants.c. */
#include "base/numbers.h"
#include "codegen/emit.h"

#include <inttypes.h>

/* What stands for a loop's stride in a compiled kernel. */
static void write_stride(tf_text *text, const tf_shape *shape, int depth, tf_end end)
{
    if (depth == shape->loop_count - 1 && tf_shape_has_loose_batch(shape)) {
        tf_text_add(text, "here.%s.distance", end ? "output" : "input");
    } else {
        tf_text_add(text, "(%" PRId64 ")", tf_loop_stride(shape, depth, end));
    }
}

void tf_write_lane_stride(tf_text *text, const tf_scope *scope)
{
    write_stride(text, &scope->pass->shape, 0, scope->end);
}

void tf_write_tile_stride(tf_text *text, const tf_scope *scope)
{
    tf_text_add(text, "(%" PRIu32 "L * ", scope->pass->kernel.transforms_per_group);
    write_stride(text, &scope->pass->shape, 0, scope->end);
    tf_text_add(text, ")");
}

void tf_write_view_length(tf_text *text, const tf_scope *scope)
{
    tf_text_add(text, "here.%s.view_length", scope->end ? "output" : "input");
}

void tf_write_loops(tf_text *text, const tf_scope *scope)
{
    const tf_shape *shape = &scope->pass->shape;
    for (int i = 0; i < shape->loop_count; i++) {
        const tf_loop *loop = &shape->loops[i];
        tf_text_add(text, " LOOP(%d, %s%" PRIu64, i, loop->per_batch ? "batch * " : "",
                    loop->axis.length);
        for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
            tf_text_add(text, ", ");
            write_stride(text, shape, i, end);
        }
        tf_text_add(text, ", %" PRIu64 ", %d)", loop->weight, loop->is_digit);
    }
}

void tf_describe_loops(const tf_shape *shape, tf_description *description)
{
    for (int i = 0; i < shape->loop_count; i++) {
        const tf_loop *loop = &shape->loops[i];
        description->loops[i] = (tf_described_loop){(tf_long)loop->axis.length,
                                                    loop->per_batch,
                                                    tf_loop_stride(shape, i, TF_INPUT),
                                                    tf_loop_stride(shape, i, TF_OUTPUT),
                                                    (tf_long)loop->weight,
                                                    loop->is_digit};
    }
}

void tf_write_mirror_axes(tf_text *text, const tf_scope *scope)
{
    const tf_shape *shape = &scope->pass->shape;
    tf_text_add(text, "AXIS(1)");
    for (int axis = shape->rank - 2; axis >= 0; axis--) {
        tf_text_add(text, " AXIS(%" PRIu64 ")", shape->axes[axis].length);
    }
}

/* Axes that continue each other in memory become one, which saves divisions. */
void tf_write_axes(tf_text *text, const tf_scope *scope)
{
    const tf_shape *shape = &scope->pass->shape;
    const tf_kernel *kernel = &scope->pass->kernel;
    const tf_end end = scope->end;
    const int64_t spread = (kernel->flags & TF_SPREAD) && end == TF_INPUT ? kernel->lanes : 1;
    uint64_t inside = 1;
    for (int axis = shape->rank - 1; axis >= 0;) {
        const int64_t stride = shape->axes[axis].strides[end];
        uint64_t length = 1;
        do {
            length *= tf_shape_side_length(shape, axis--, end);
        } while (axis >= 0 && shape->axes[axis].strides[end] == stride * (int64_t)length);
        tf_text_add(
            text, " AXIS(%" PRIu64 ", %" PRIu64 ", %" PRId64 ")", inside, axis < 0 ? 0 : length,
            inside * length == 1 && axis < 0 ? 0
                                             : tf_side_stride(&shape->sides[end], stride) * spread);
        inside *= length;
    }
}

tf_side_steps tf_side_steps_of(const tf_pass *pass, tf_end end)
{
    const tf_shape *shape = &pass->shape;
    const tf_side *side = &shape->sides[end];
    const bool joins = !tf_side_is_plain(side) && side->is_paired;
    tf_side_steps steps = {.format = joins || side->view.kind > TF_VIEW_PADDED ? TF_FORMAT_REAL
                                                                               : side->format,
                           .joins = joins,
                           .lane = pass->slot_width > 1 ? tf_loop_stride(shape, 0, end) : 0,
                           .fold = tf_side_stride(side, side->fold_stride),
                           .join = joins ? tf_side_stride(side, side->imag_shift) : 0};
    steps.point = tf_shape_side_points(shape, end) > 1
                      ? tf_side_stride(side, shape->axes[shape->rank - 1].strides[end])
                      : 0;
    if (pass->kernel.flags & TF_SPREAD) {
        steps.lane = tf_side_stride(side, shape->axes[0].strides[end]);
    }
    uint64_t bits = 0;
    for (int i = 0; i < shape->rank + shape->loop_count; i++) {
        bits |= (uint64_t)(i < shape->rank ? shape->axes[i] : shape->loops[i - shape->rank].axis)
                    .strides[end];
    }
    steps.are_even = bits % 2 == 0 || steps.format != TF_FORMAT_ADJACENT;
    return steps;
}

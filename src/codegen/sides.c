/* Works out where the input and the output of a pass lie, for constants.c. */
#include "base/numbers.h"
#include "codegen/emit.h"

#include <inttypes.h>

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

void tf_write_loops(tf_text *text, const tf_scope *scope)
{
    const tf_shape *shape = &scope->pass->shape;
    for (int i = 0; i < shape->loop_count; i++) {
        const tf_loop *loop = &shape->loops[i];
        tf_text_add(text, " LOOP(%d, %s%" PRIu64 ", %" PRId64 ", %" PRId64 ", %" PRIu64 ", %d)", i,
                    loop->per_batch ? "batch * " : "", loop->axis.length,
                    loop_stride(shape, loop, TF_INPUT), loop_stride(shape, loop, TF_OUTPUT),
                    loop->weight, loop->is_digit);
    }
}

void tf_describe_loops(const tf_shape *shape, tf_description *description)
{
    for (int i = 0; i < shape->loop_count; i++) {
        const tf_loop *loop = &shape->loops[i];
        description->loops[i] = (tf_described_loop){(tf_long)loop->axis.length,
                                                    loop->per_batch,
                                                    loop_stride(shape, loop, TF_INPUT),
                                                    loop_stride(shape, loop, TF_OUTPUT),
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
            inside * length == 1 && axis < 0 ? 0 : along_axis(&shape->sides[end], stride) * spread);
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
                           .lane = pass->slot_width > 1 ? loop_stride(shape, shape->loops, end) : 0,
                           .fold = along_axis(side, side->fold_stride),
                           .join = joins ? along_axis(side, side->imag_shift) : 0};
    steps.point =
        tf_shape_side_length(shape, 0, end) > 1 ? along_axis(side, shape->axes[0].strides[end]) : 0;
    if (pass->kernel.flags & TF_SPREAD) {
        steps.lane = along_axis(side, shape->axes[0].strides[end]);
    }
    uint64_t bits = 0;
    for (int i = 0; i < shape->rank + shape->loop_count; i++) {
        bits |= (uint64_t)(i < shape->rank ? shape->axes[i] : shape->loops[i - shape->rank].axis)
                    .strides[end];
    }
    steps.are_even = bits % 2 == 0 || steps.format != TF_FORMAT_ADJACENT;
    return steps;
}

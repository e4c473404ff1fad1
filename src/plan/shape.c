/* The operations from which the algorithms build their passes. */
#include "plan/shape.h"

#include "base/numbers.h"

const tf_method tf_dft = {.name = "dft"};

void tf_shape_take_side(tf_shape *shape, tf_end end, const tf_shape *from, tf_end from_end)
{
    shape->sides[end] = from->sides[from_end];
    for (int i = 0; i < shape->rank; i++) {
        shape->axes[i].strides[end] = from->axes[i].strides[from_end];
    }
    for (int i = 0; i < shape->loop_count; i++) {
        shape->loops[i].axis.strides[end] = from->loops[i].axis.strides[from_end];
    }
}

void tf_shape_reverse(tf_shape *shape)
{
    const tf_shape old = *shape;
    tf_shape_take_side(shape, TF_INPUT, &old, TF_OUTPUT);
    tf_shape_take_side(shape, TF_OUTPUT, &old, TF_INPUT);
    if (old.kind != TF_C2C) {
        shape->kind = old.kind == TF_R2C ? TF_C2R : TF_R2C;
    }
    if (old.twist != TF_TWIST_NONE) {
        shape->twist = old.twist == TF_TWIST_BEFORE ? TF_TWIST_AFTER : TF_TWIST_BEFORE;
    }
}

/* Inserts `axis` into the first `count` of `sorted`, which rise by their stride on one side. */
static void insert_by_stride(tf_axis **sorted, int count, tf_axis *axis, tf_end end)
{
    const uint64_t stride = tf_magnitude(axis->strides[end]);
    for (; count > 0 && tf_magnitude(sorted[count - 1]->strides[end]) > stride; count--) {
        sorted[count] = sorted[count - 1];
    }
    sorted[count] = axis;
}

uint64_t tf_shape_move_to_scratch(tf_shape *shape, tf_end end, tf_buffer buffer, uint64_t length)
{
    tf_axis *sorted[TF_MAX_LOOPS + 1] = {&shape->axes[0]};
    int count = 1;
    for (int i = 0; i < shape->loop_count; i++) {
        if (!shape->loops[i].per_batch) {
            insert_by_stride(sorted, count++, &shape->loops[i].axis, end);
        }
    }
    const bool is_real = buffer == TF_BUFFER_WORK && shape->sides[end].format == TF_FORMAT_REAL;
    uint64_t scalars = is_real ? 1 : 2;
    for (int i = 0; i < count; i++) {
        sorted[i]->strides[end] = (int64_t)scalars;
        scalars *= sorted[i] == &shape->axes[0] ? length : sorted[i]->length;
    }
    scalars += scalars % 2; /* Complex numbers may follow. */
    for (int i = 0; i < shape->loop_count; i++) {
        if (shape->loops[i].per_batch) {
            shape->loops[i].axis.strides[end] = (int64_t)scalars;
        }
    }
    shape->sides[end] =
        (tf_side){.buffer = buffer, .format = is_real ? TF_FORMAT_REAL : TF_FORMAT_INTERLEAVED};
    return scalars;
}

uint64_t tf_aligned_row(uint64_t length, tunefft_precision precision)
{
    const uint64_t line = 128 / (2 * tf_scalar_bytes(precision));
    return length < 12 * line ? length : tf_divide_up(length, line) * line;
}

static tf_axis digit_of(const tf_axis *axis, uint64_t length, uint64_t input_step,
                        uint64_t output_step)
{
    return (tf_axis){length,
                     {axis->strides[TF_INPUT] * (int64_t)input_step,
                      axis->strides[TF_OUTPUT] * (int64_t)output_step}};
}

void tf_shape_add_digit(tf_shape *shape, uint64_t length, uint64_t input_step, uint64_t output_step,
                        uint64_t weight)
{
    shape->loops[shape->loop_count++] =
        (tf_loop){.axis = digit_of(&shape->axes[0], length, input_step, output_step),
                  .weight = weight,
                  .is_digit = true};
}

void tf_shape_narrow_axis(tf_shape *shape, uint64_t length, uint64_t input_step,
                          uint64_t output_step)
{
    shape->axes[0] = digit_of(&shape->axes[0], length, input_step, output_step);
}

void tf_shape_pair_reals(tf_shape *shape)
{
    tf_axis *axis = &shape->axes[shape->rank - 1];
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        tf_side *side = &shape->sides[end];
        if (side->format == TF_FORMAT_REAL) {
            side->format = axis->strides[end] == 1 ? TF_FORMAT_ADJACENT : TF_FORMAT_SEPARATE;
            side->is_paired = true;
            side->imag_shift = axis->strides[end];
            axis->strides[end] *= 2;
        }
    }
    axis->length /= 2;
}

void tf_shape_choose_axes(tf_shape *shape, int first, int count)
{
    shape->rank = count;
    for (int i = 0; i < count; i++) {
        shape->axes[i] = shape->loops[first + i].axis;
    }
    shape->loop_count -= count;
    for (int i = first; i < shape->loop_count; i++) {
        shape->loops[i] = shape->loops[i + count];
    }
}

void tf_shape_pack_filter(tf_shape *shape, uint64_t bins)
{
    shape->filter.points = bins;
    shape->filter.distance = shape->loops[0].weight = shape->filter.distance ? bins : 0;
}

void tf_shape_promote_reals(tf_shape *shape)
{
    const tf_axis *axis = &shape->axes[0];
    if (shape->kind == TF_R2C) {
        shape->sides[TF_OUTPUT].bound = axis->length / 2 + 1;
    } else if (shape->kind == TF_C2R) {
        shape->sides[TF_INPUT].fold = axis->length;
        shape->sides[TF_INPUT].fold_stride = axis->strides[TF_INPUT];
    }
    shape->kind = TF_C2C;
}

static uint64_t shortest_stride(const tf_loop *loop)
{
    return tf_min(tf_magnitude(loop->axis.strides[TF_INPUT]),
                  tf_magnitude(loop->axis.strides[TF_OUTPUT]));
}

static bool continues(const tf_shape *shape, const tf_loop *inner, const tf_loop *outer)
{
    const tf_axis *in = &inner->axis;
    const bool has_view = shape->sides[TF_INPUT].view.kind || shape->sides[TF_OUTPUT].view.kind;
    return !inner->per_batch && (!has_view || inner->is_digit == outer->is_digit) &&
           outer->weight == inner->weight * in->length &&
           outer->axis.strides[TF_INPUT] == in->strides[TF_INPUT] * (int64_t)in->length &&
           outer->axis.strides[TF_OUTPUT] == in->strides[TF_OUTPUT] * (int64_t)in->length;
}

static void tidy_loops(tf_shape *shape)
{
    tf_loop sorted[TF_MAX_LOOPS];
    int count = 0;
    for (int i = 0; i < shape->loop_count; i++) {
        const tf_loop *loop = &shape->loops[i];
        if (loop->axis.length > 1 || loop->per_batch) {
            int j = count++;
            for (; j > 0 && shortest_stride(&sorted[j - 1]) > shortest_stride(loop); j--) {
                sorted[j] = sorted[j - 1];
            }
            sorted[j] = *loop;
        }
    }
    shape->loop_count = 0;
    for (int i = 0; i < count; i++) {
        if (i > 0 && continues(shape, &shape->loops[shape->loop_count - 1], &sorted[i])) {
            shape->loops[shape->loop_count - 1].axis.length *= sorted[i].axis.length;
            shape->loops[shape->loop_count - 1].per_batch = sorted[i].per_batch;
        } else {
            shape->loops[shape->loop_count++] = sorted[i];
        }
    }
}

bool tf_shapes_add(tf_shapes *shapes, const tf_shape *shape)
{
    if (shapes->count == TF_MAX_PASSES) {
        return false;
    }
    shapes->shapes[shapes->count] = *shape;
    tidy_loops(&shapes->shapes[shapes->count++]);
    return true;
}

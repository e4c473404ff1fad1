/* Sections are independent if wherever two passes touch one buffer, section u of both keeps to the
 * same stretch of it. */
#include "plan/sections.h"

#include "base/numbers.h"

enum { LINE_BYTES = 128 };

static const tf_axis *outermost(const tf_shape *shape)
{
    return &shape->loops[shape->loop_count - 1].axis;
}

static int64_t entry_distance(const tf_shape *shape, tf_end end)
{
    return (int64_t)outermost(shape)->length * outermost(shape)->strides[end];
}

/* The scalars from one section to the next on one side, or 0 if a section reaches beyond that. */
static uint64_t section_step(const tf_shape *shape, tf_end end, int outer, uint64_t sections)
{
    const tf_side *side = &shape->sides[end];
    const tf_view *view = &side->view;
    bool ascends = side->storage == TF_STORAGE_FULL && !side->planar && side->imag_shift >= 0 &&
                   side->fold_stride >= 0 && view->stride >= 0;
    int64_t reach = side->format == TF_FORMAT_SEPARATE ? side->imag_shift + 1 : tf_side_width(side);

    /* With a view, a fold or a bound, the element's number says where it ends, not its digits. */
    const bool by_number = view->kind || side->fold || side->bound;
    if (view->kind) {
        reach = (side->format == TF_FORMAT_INTERLEAVED ? 2 : 1) +
                (int64_t)(tf_view_stored(view) - 1) * view->stride;
    } else if (side->fold) {
        reach += (int64_t)(side->fold / 2) * side->fold_stride;
    } else if (side->bound) {
        reach += (int64_t)(side->bound - 1) *
                 (shape->axes[0].strides[end] / (int64_t)shape->point_weight);
    }
    for (int i = 0; i < shape->rank; i++) {
        const int64_t stride = shape->axes[i].strides[end];
        ascends = ascends && stride >= 0;
        reach += by_number ? 0 : (int64_t)(tf_shape_side_length(shape, i, end) - 1) * stride;
    }
    for (int i = 0; i <= outer; i++) {
        const tf_loop *loop = &shape->loops[i];
        const uint64_t length = loop->axis.length / (i == outer ? sections : 1);
        ascends = ascends && loop->axis.strides[end] >= 0;
        reach += by_number && loop->is_digit ? 0 : (int64_t)(length - 1) * loop->axis.strides[end];
    }
    const tf_loop *loop = &shape->loops[outer];
    const int64_t step = (int64_t)(loop->axis.length / sections) * loop->axis.strides[end];
    const bool is_apart = reach <= step && step * (int64_t)sections <= entry_distance(shape, end);
    return ascends && is_apart && (loop->per_batch || !(by_number && loop->is_digit))
               ? (uint64_t)step
               : 0;
}

/* With `looks_inside`, a pass whose last loop is only the batch is cut along the one before. */
static tf_sections cut(const tf_shape *shapes, int count, bool looks_inside)
{
    tf_sections found = {0};
    for (int i = 0; i < count; i++) {
        const tf_shape *shape = &shapes[i];
        if (tf_shape_is_staged(shape) || !shape->loops[shape->loop_count - 1].per_batch) {
            return (tf_sections){0};
        }
        const bool is_inside =
            looks_inside && outermost(shape)->length == 1 && shape->loop_count > 2;
        found.loops[i] = shape->loop_count - 1 - is_inside;
        found.count = tf_gcd(found.count, shape->loops[found.loops[i]].axis.length);
    }
    if (found.count == 0) {
        return found;
    }
    /* Each pair of sides, of which side 2 i + end belongs to pass i. */
    for (int b = 0; b < 2 * count; b++) {
        const tf_shape *late = &shapes[b / 2];
        const uint64_t step = section_step(late, (tf_end)(b % 2), found.loops[b / 2], found.count);
        found.steps[b / 2][b % 2] = step;
        for (int a = 0; a < b / 2 * 2; a++) {
            const tf_shape *early = &shapes[a / 2];
            if (early->sides[a % 2].buffer == late->sides[b % 2].buffer &&
                (step == 0 || step != found.steps[a / 2][a % 2] ||
                 entry_distance(early, (tf_end)(a % 2)) != entry_distance(late, (tf_end)(b % 2)))) {
                return (tf_sections){0};
            }
        }
    }
    found.bytes = found.steps[0][TF_OUTPUT] * tf_scalar_bytes(shapes->precision);
    return found;
}

/* The first pass of a long transform moves the digit that is fastest in its input to the slowest
 * place. Only a run of that digit needs to stay innermost, and the rest goes through sections. */
static void hoist_digit(tf_shape *shape, tf_end meeting, uint64_t tile_transforms)
{
    const int batch = shape->loop_count - 1;
    tf_loop *digit = shape->loops;
    bool is_slowest = batch > 1 && shape->loop_count < TF_MAX_LOOPS && digit->is_digit;
    for (int i = 1; i < batch; i++) {
        is_slowest = is_slowest && digit[i].axis.strides[meeting] < digit->axis.strides[meeting];
    }
    uint64_t run = tf_max(tile_transforms, LINE_BYTES / 2 / tf_scalar_bytes(shape->precision));
    while (is_slowest && run < digit->axis.length && digit->axis.length % run != 0) {
        run++;
    }
    if (is_slowest && run < digit->axis.length && outermost(shape)->length == 1) {
        shape->loops[shape->loop_count++] = shape->loops[batch];
        shape->loops[batch] = (tf_loop){{digit->axis.length / run,
                                         {digit->axis.strides[TF_INPUT] * (int64_t)run,
                                          digit->axis.strides[TF_OUTPUT] * (int64_t)run}},
                                        digit->weight * run,
                                        .is_digit = true};
        digit->axis.length = run;
    }
}

tf_sections tf_find_sections(tf_pass *passes, int count)
{
    tf_shape shapes[TF_MAX_CHAIN] = {0};
    for (int i = 0; i < count; i++) {
        shapes[i] = passes[i].shape;
    }
    const tf_sections coarse = cut(shapes, count, false);
    for (int i = 0; i < count; i++) {
        hoist_digit(&shapes[i], i == 0 ? TF_OUTPUT : TF_INPUT,
                    passes[i].kernel.transforms_per_group);
    }
    const tf_sections fine = cut(shapes, count, true);
    for (int i = 0; i < count && fine.count > coarse.count; i++) {
        passes[i].shape = shapes[i];
    }
    return fine.count > coarse.count ? fine : coarse;
}

uint64_t tf_section_slots(const tf_pass *passes, const tf_sections *sections, int index,
                          uint64_t width, uint64_t count)
{
    tf_shape section = passes[index].shape;
    section.loops[sections->loops[index]].axis.length /= sections->count;
    return tf_shape_slot_count(&section, width, count);
}

uint64_t tf_section_multiple(const tf_pass *passes, const tf_sections *sections, int count)
{
    uint64_t multiple = 1;
    for (int i = 0; i < count; i++) {
        const uint64_t width = sections->loops[i] == 0 ? passes[i].slot_width : 1;
        multiple =
            tf_max(multiple, width / tf_gcd(width, tf_section_slots(passes, sections, i, 1, 1)));
    }
    return multiple;
}

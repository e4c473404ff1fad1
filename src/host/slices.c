/* Cuts a call into slices, and copies between the user's layout and a slice's. A slice has no gaps,
 * so none are moved or written, but keeps the order of the axes in memory, so nothing is
 * transposed. */
#include "base/numbers.h"
#include "host/call.h"
#include "plan/route.h"

#include <string.h>

/* Lists the axes from the fastest to the slowest on one side. A batch of 1 is the slowest. */
static void sort_axes(const tf_problem *problem, tf_end end, int *order)
{
    const int batch = problem->axis_count - 1;
    uint64_t keys[TF_MAX_AXES];
    for (int i = 0; i < problem->axis_count; i++) {
        const int axis = i < problem->rank ? problem->rank - 1 - i : i;
        const bool is_idle = axis == batch && problem->axes[axis].length == 1;
        const uint64_t key = is_idle ? UINT64_MAX : tf_magnitude(problem->axes[axis].strides[end]);
        int place = i;
        for (; place > 0 && keys[place - 1] > key; place--) {
            keys[place] = keys[place - 1];
            order[place] = order[place - 1];
        }
        keys[place] = key;
        order[place] = axis;
    }
}

/* Gives `packed`, which may have a smaller batch, strides in the user's order. Returns the elements
 * of that side. */
static int64_t pack_side(const tf_problem *user, tf_end end, tf_problem *packed)
{
    int order[TF_MAX_AXES] = {0};
    sort_axes(user, end, order);
    int64_t elements = 1;
    for (int i = 0; i < user->axis_count; i++) {
        packed->axes[order[i]].strides[end] = elements;
        elements *= (int64_t)tf_problem_length(packed, order[i], end);
    }
    return elements;
}

/* As many as fit, but then evenly, so that the last slice is not much smaller than the others. */
static uint64_t even_share(uint64_t count, uint64_t bytes_each, uint64_t slice_bytes)
{
    return tf_divide_up(count, tf_divide_up(count, tf_max(slice_bytes / bytes_each, 1)));
}

tf_slicing tf_slice_call(const tf_host_call *call, uint64_t slice_bytes)
{
    const tf_problem *user = &call->problem;
    const uint64_t batch = tf_problem_batch(user);
    const uint64_t array_bytes =
        tf_max(tf_problem_data_bytes(user, TF_INPUT), tf_problem_data_bytes(user, TF_OUTPUT));
    /* Where one entry's output could reach another's input, all must be read first. */
    const bool can_slice = array_bytes <= slice_bytes ||
                           (tf_route_for(user).can_slice && !tf_host_sides_overlap(call));
    tf_slicing slicing = {
        .packed = *user,
        .entries = can_slice ? even_share(batch, array_bytes / batch, slice_bytes) : batch,
        .arrays = even_share(tf_max(call->array_count, 1), array_bytes, slice_bytes)};
    tf_problem *packed = &slicing.packed;
    tf_axis *outer = &packed->axes[packed->axis_count - 1];
    packed->in_place = false;
    outer->length = slicing.entries;
    const tf_axis arrays = {
        slicing.arrays, {pack_side(user, TF_INPUT, packed), pack_side(user, TF_OUTPUT, packed)}};

    /* The arrays of a list continue the batch if they can, and else become an axis of their own. */
    if (arrays.strides[TF_INPUT] == outer->strides[TF_INPUT] * (int64_t)outer->length &&
        arrays.strides[TF_OUTPUT] == outer->strides[TF_OUTPUT] * (int64_t)outer->length) {
        outer->length *= arrays.length;
    } else if (arrays.length > 1 && packed->axis_count < TF_MAX_AXES) {
        packed->axes[packed->axis_count++] = arrays;
    } else {
        slicing.arrays = 1;
    }
    return slicing;
}

bool tf_slicing_matches(const tf_host_call *call, const tf_slicing *slicing, tf_end end)
{
    const tf_problem *user = &call->problem;
    bool matches = true;
    for (int axis = 0; axis < user->axis_count; axis++) {
        matches =
            matches && (tf_problem_length(user, axis, end) == 1 ||
                        user->axes[axis].strides[end] == slicing->packed.axes[axis].strides[end]);
    }
    return matches;
}

/* Nested loops, innermost first, around a run of bytes. Steps count bytes. */
typedef struct copying {
    size_t run;
    uint64_t lengths[TF_MAX_AXES];
    int64_t to_steps[TF_MAX_AXES];
    int64_t from_steps[TF_MAX_AXES];
} copying;

static inline void copy_runs(const copying *loops, size_t run, char *to, const char *from)
{
    const int64_t to_step = loops->to_steps[0];
    const int64_t from_step = loops->from_steps[0];
    for (int64_t i = 0, count = (int64_t)loops->lengths[0]; i < count; i++) {
        memcpy(to + i * to_step, from + i * from_step, run);
    }
}

static void copy_loop(const copying *loops, int depth, char *to, const char *from)
{
    if (depth > 0) {
        for (int64_t i = 0; i < (int64_t)loops->lengths[depth]; i++) {
            copy_loop(loops, depth - 1, to + i * loops->to_steps[depth],
                      from + i * loops->from_steps[depth]);
        }
    } else if (loops->run == 4) { /* A constant size makes each memcpy() one instruction. */
        copy_runs(loops, 4, to, from);
    } else if (loops->run == 8) {
        copy_runs(loops, 8, to, from);
    } else if (loops->run == 16) {
        copy_runs(loops, 16, to, from);
    } else {
        copy_runs(loops, loops->run, to, from);
    }
}

/* Divides the outermost loop, or the run if there is no loop. */
static void copy_share(copying loops, int loop_count, tf_share share, char *to, const char *from)
{
    const int outer = loop_count - 1;
    const uint64_t total = loop_count > 0 ? loops.lengths[outer] : loops.run;
    const uint64_t first = tf_share_start(share, total, 0);
    const uint64_t length = tf_share_start(share, total, 1) - first;
    if (loop_count == 0) {
        memcpy(to + first, from + first, length);
        return;
    }
    loops.lengths[outer] = length;
    copy_loop(&loops, outer, to + (int64_t)first * loops.to_steps[outer],
              from + (int64_t)first * loops.from_steps[outer]);
}

void tf_slicing_copy(const tf_host_call *call, const tf_slicing *slicing, tf_end end,
                     uint64_t entries, tf_share share, char *user, char *slice)
{
    const tf_problem *problem = &call->problem;
    const int64_t element_bytes = (int64_t)tf_problem_element_bytes(problem, end);
    int order[TF_MAX_AXES] = {0};
    sort_axes(problem, end, order);
    copying loops = {.run = (size_t)element_bytes};
    int count = 0;
    for (int i = 0; i < problem->axis_count; i++) {
        const int axis = order[i];
        const uint64_t length =
            axis == problem->axis_count - 1 ? entries : tf_problem_length(problem, axis, end);
        const int64_t theirs = problem->axes[axis].strides[end] * element_bytes;
        const int64_t ours = slicing->packed.axes[axis].strides[end] * element_bytes;
        if (count == 0 && theirs == ours && ours == (int64_t)loops.run) {
            loops.run *= length;
        } else if (length > 1) {
            loops.lengths[count] = length;
            loops.to_steps[count] = end == TF_INPUT ? ours : theirs;
            loops.from_steps[count++] = end == TF_INPUT ? theirs : ours;
        }
    }
    copy_share(loops, count, share, end == TF_INPUT ? slice : user, end == TF_INPUT ? user : slice);
}

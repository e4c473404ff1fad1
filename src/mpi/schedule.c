/* Lists the steps. On a grid of P x Q ranks the forward transform makes these stops, and the
 * inverse makes them backwards:
 *
 *     axis 0   axis 1   axis 2     transforms   reached by an exchange within
 *     / P      / Q      whole      axis 2
 *     / P      whole    / Q        axis 1       each row of Q ranks
 *     whole    / P      / Q        axis 0       each column of P ranks
 *     / P      / Q      whole                   all ranks, unless the spectrum stays transposed
 *
 * Where P or Q is 1 two stops become one, so slabs are pencils on P x 1. In 2D, the third stop
 * divides axis 2 by P. */
#include "schedule.h"

enum {
    MAX_CHUNKS = 4096,
    /* With this many chunks, filling and draining the pipeline takes a small part of the time. */
    WANTED_CHUNKS = 8,
    MIN_CHUNK_BYTES = 4 << 20,
    MAX_CHUNK_BYTES = 64 << 20,
    /* Shorter messages would spend much of their time on a network's latency. */
    MIN_MESSAGE_BYTES = 256 << 10
};

typedef struct stop {
    tfm_layout layout;
    unsigned axes;
    tfm_group reached_by;
} stop;

static int list_stops(const tfm_request *request, stop *stops)
{
    const tfm_layout first = {.divided_by = {0, 1, TFM_WHOLE}};
    const tfm_layout second = {.divided_by = {0, TFM_WHOLE, 1}};
    const tfm_layout third_in_2d = {.divided_by = {TFM_WHOLE, TFM_WHOLE, 0}};
    /* Swapped, a chunk is contiguous, and the strides do not depend on the length of a slab. */
    const tfm_layout third_in_3d = {.divided_by = {TFM_WHOLE, 0, 1}, .is_swapped = true};
    int count = 0;
    stops[count++] = (stop){first, 1U << 2U, TFM_NO_EXCHANGE};
    if (request->grid[1] > 1) {
        stops[count++] = (stop){second, 0, TFM_ROW};
    }
    stops[count - 1].axes |= 1U << 1U;
    if (request->grid[0] > 1) {
        stops[count++] = request->problem.rank == 2 ? (stop){third_in_2d, 1U << 1U, TFM_COLUMN}
                                                    : (stop){third_in_3d, 0, TFM_COLUMN};
    }
    stops[count - 1].axes |= 1U << 0U;
    if (count > 1 && !request->options.transposed) {
        stops[count++] = (stop){first, 0, TFM_ALL};
    }
    return count;
}

static uint64_t chunk_bytes_for(const tfm_request *request, const tfm_step *step,
                                uint64_t share_bytes)
{
    if (request->options.chunk_bytes) {
        return request->options.chunk_bytes;
    }
    const uint64_t wanted = tfm_divide_up(share_bytes, WANTED_CHUNKS);
    return tfm_max(tfm_min(tfm_max(wanted, MIN_CHUNK_BYTES), MAX_CHUNK_BYTES),
                   (uint64_t)tfm_group_size(request, step->group) * MIN_MESSAGE_BYTES);
}

static void choose_chunks(const tfm_request *request, tfm_step *step)
{
    const int order[TFM_AXES] = {step->source.is_swapped, !step->source.is_swapped, TFM_LAST_AXIS};
    step->chunk_axis = TFM_NO_AXIS;
    for (int i = TFM_AXES - 1; i >= 0; i--) {
        step->chunk_axis = step->axes & (1U << order[i]) ? step->chunk_axis : order[i];
    }
    const tfm_box largest = tfm_share(request, &step->result, 0);
    const uint64_t slices = step->chunk_axis == TFM_NO_AXIS ? 1 : largest.length[step->chunk_axis];
    const uint64_t wanted =
        step->group == TFM_NO_EXCHANGE
            ? 1
            : tfm_divide_up(largest.bytes, chunk_bytes_for(request, step, largest.bytes));
    step->chunk_slices = tfm_divide_up(slices, tfm_min(wanted, MAX_CHUNKS));
    step->chunk_count = tfm_divide_up(slices, step->chunk_slices);
}

tfm_schedule tfm_schedule_make(const tfm_request *request, tunefft_direction direction)
{
    stop stops[TFM_MAX_STEPS];
    const int count = list_stops(request, stops);
    const bool forward = direction == TUNEFFT_FORWARD;
    tfm_schedule schedule = {0};
    for (int i = 0; i < count; i++) {
        const int here = forward ? i : count - 1 - i;
        const int next = forward ? here + 1 : here - 1;
        const bool meets_reals = here == 0 && request->problem.kind == TUNEFFT_REAL;
        tfm_step step = {.source = stops[here].layout,
                         .result = stops[here].layout,
                         .axes = stops[here].axes,
                         .applies_scale = here == 0,
                         .group = TFM_NO_EXCHANGE};
        step.source.is_real = meets_reals && forward;
        step.result.is_real = meets_reals && !forward;
        step.target = step.result;
        if (i < count - 1) {
            step.target = stops[next].layout;
            step.group = stops[forward ? next : here].reached_by;
        }
        if (step.axes || step.group != TFM_NO_EXCHANGE) {
            choose_chunks(request, &step);
            schedule.steps[schedule.step_count++] = step;
        }
    }
    return schedule;
}

int tfm_group_size(const tfm_request *request, tfm_group group)
{
    const int *grid = request->grid;
    const int sizes[] = {grid[0], grid[1], grid[0] * grid[1], 1};
    return sizes[group];
}

int tfm_group_member(const tfm_request *request, tfm_group group, int rank, int peer)
{
    const int width = request->grid[1];
    const int members[] = {peer * width + rank % width, rank / width * width + peer, peer, rank};
    return members[group];
}

tfm_box tfm_chunk_of(const tfm_step *step, const tfm_box *share, uint64_t chunk)
{
    tfm_box part = *share;
    const int axis = step->chunk_axis;
    if (axis != TFM_NO_AXIS) {
        const uint64_t skipped = tfm_min(chunk * step->chunk_slices, share->length[axis]);
        part.start[axis] += skipped;
        part.length[axis] = tfm_min(step->chunk_slices, share->length[axis] - skipped);
    }
    return part;
}

tfm_box tfm_result_box(const tfm_request *request, const tfm_step *step, int rank, uint64_t chunk)
{
    tfm_box box = tfm_share(request, &step->result, rank);
    if (step->axes && step->group != TFM_NO_EXCHANGE && box.bytes > 0) {
        box = tfm_chunk_of(step, &box, chunk);
        /* One local plan serves all chunks, so a short one has the strides of a full one. */
        box.length[step->chunk_axis] = step->chunk_slices;
        tfm_lay_out(request, &step->result, &box);
    }
    return box;
}

/* Lists the steps. The forward transform goes from the signal's layout to the spectrum's, and the
 * inverse goes back. At each stop it transforms the axes that are whole there. Where the two ends
 * leave some out, it stops in between, in these layouts on a grid of P x Q ranks:
 *
 *     axis 0   axis 1   axis 2
 *     / P      / Q      whole      which is also the plan's own choice for both ends
 *     / P      whole    / Q
 *     whole    / P      / Q        or in 2D, axis 2 divided by P
 *
 * Slabs are pencils on P x 1, where each layout has two whole axes. An axis is pruned or filled up
 * only by its own transform, so what neither side holds never travels. */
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
    tfm_layout before; /* The forward transform's. */
    tfm_layout after;
    unsigned axes;
} stop;

static const tfm_layout first_layout = {.divided_by = {0, 1, TFM_WHOLE}};

/* A real transform has to start with its halved axis. */
static unsigned possible_axes(const tfm_request *request, const tfm_layout *layout, unsigned left)
{
    const unsigned axes = tfm_whole_axes(request, layout) & left;
    return tfm_has_axis(left & ~axes, request->halved_axis) ? 0 : axes;
}

/* The layout of the grid that serves the most of the `needed` axes. */
static tfm_layout choose_layout(const tfm_request *request, unsigned left, unsigned needed)
{
    const tfm_layout in_2d = {.divided_by = {TFM_WHOLE, TFM_WHOLE, 0}};
    /* Swapped, a chunk is contiguous, and the strides do not depend on the length of a slab. */
    const tfm_layout in_3d = {.divided_by = {TFM_WHOLE, 0, 1}, .is_swapped = true};
    const tfm_layout layouts[] = {first_layout,
                                  {.divided_by = {0, TFM_WHOLE, 1}},
                                  request->problem.rank == 2 ? in_2d : in_3d};
    int best = 0;
    int most = 0;
    for (int i = 0; i < 3; i++) {
        const int count = __builtin_popcount(possible_axes(request, &layouts[i], left) & needed);
        best = count > most ? i : best;
        most = count > most ? count : most;
    }
    return layouts[best];
}

/* Also takes the stop's axes out of those that are `left`. */
static stop stop_at(const tfm_request *request, tfm_layout layout, unsigned *left)
{
    stop made = {layout, layout, possible_axes(request, &layout, *left)};
    made.before.side = tfm_has_axis(*left, request->halved_axis) ? TFM_SIGNAL : TFM_SPECTRUM;
    made.before.transformed = request->axes & ~*left;
    *left &= ~made.axes;
    made.after.transformed = request->axes & ~*left;
    made.after.side = tfm_has_axis(*left, request->halved_axis) ? TFM_SIGNAL : TFM_SPECTRUM;
    return made;
}

static bool have_same_boxes(const tfm_request *request, const tfm_layout *a, const tfm_layout *b)
{
    bool are_same = true;
    for (int rank = 0; are_same && rank < tfm_rank_count(request); rank++) {
        const tfm_box one = tfm_share(request, a, rank);
        const tfm_box other = tfm_share(request, b, rank);
        const tfm_box both = tfm_intersect(&one, &other);
        are_same = tfm_volume(&both) == tfm_volume(&one);
    }
    return are_same;
}

static tfm_layout end_layout(const tfm_request *request, tfm_side side)
{
    tfm_layout layout = first_layout;
    layout.given = request->given[side];
    layout.side = side;
    layout.transformed = side == TFM_SPECTRUM ? request->axes : 0;
    return layout;
}

static int list_stops(const tfm_request *request, stop *stops)
{
    const tfm_layout spectrum = end_layout(request, TFM_SPECTRUM);
    const bool has_end = spectrum.given || !request->options.transposed;
    const unsigned whole_at_end = has_end ? tfm_whole_axes(request, &spectrum) : 0;
    const unsigned needed =
        ~whole_at_end |
        (request->halved_axis == TFM_NO_AXIS ? 0 : 1U << (unsigned)request->halved_axis);
    unsigned left = request->axes;
    int count = 0;
    stops[count++] = stop_at(request, end_layout(request, TFM_SIGNAL), &left);
    while (left & ~whole_at_end) {
        stops[count++] = stop_at(request, choose_layout(request, left, needed), &left);
    }
    if (has_end && left == 0 && have_same_boxes(request, &stops[count - 1].after, &spectrum)) {
        stops[count - 1].after = spectrum;
    } else if (has_end) {
        stops[count++] = stop_at(request, spectrum, &left);
    } else {
        stops[count - 1].after.is_repacked = true;
    }
    return count;
}

/* Where both layouts divide the same axis by one dimension of the grid, nothing moves along that.
 */
static tfm_group group_between(const tfm_layout *a, const tfm_layout *b)
{
    for (int axis = 0; !a->given && !b->given && axis < TFM_AXES; axis++) {
        if (a->divided_by[axis] == b->divided_by[axis] && a->divided_by[axis] != TFM_WHOLE) {
            return a->divided_by[axis] == 0 ? TFM_ROW : TFM_COLUMN;
        }
    }
    return TFM_ALL;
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
    const tfm_box largest = tfm_largest_share(request, &step->result);
    const uint64_t fields = request->shape[TFM_FIELDS];
    const uint64_t wanted =
        step->group == TFM_NO_EXCHANGE
            ? 1
            : tfm_min(tfm_divide_up(largest.bytes, chunk_bytes_for(request, step, largest.bytes)),
                      MAX_CHUNKS);
    step->chunk_axis = TFM_FIELDS;
    for (int i = TFM_AXES - 1; i >= 0 && (fields == 1 || wanted >= 2 * fields); i--) {
        const bool is_spare = !tfm_has_axis(step->axes, order[i]) && largest.length[order[i]] > 1;
        step->chunk_axis = is_spare ? order[i] : step->chunk_axis;
    }
    const uint64_t turns = step->chunk_axis == TFM_FIELDS ? 1 : fields;
    const uint64_t slices = largest.length[step->chunk_axis];
    step->chunk_slices = tfm_divide_up(slices, wanted / turns);
    step->chunks_per_field = tfm_divide_up(slices, step->chunk_slices);
    step->chunk_count = turns * step->chunks_per_field;
}

/* Callbacks are in the local transforms, so an end with one needs a transform even if it has no
 * axes. So does one whose exchange would otherwise overwrite the input that it still has to send.
 */
static bool transforms_at(const tfm_request *request, const stop *here, int position, int count)
{
    const bool would_overwrite = count == 2 && request->problem.placement == TUNEFFT_IN_PLACE;
    return here->axes || (position == 0 && request->has_callback[TFM_INPUT]) ||
           (position == count - 1 && (request->has_callback[TFM_OUTPUT] || would_overwrite));
}

tfm_schedule tfm_schedule_make(const tfm_request *request, tunefft_direction direction)
{
    stop forward[TFM_MAX_STEPS];
    stop stops[TFM_MAX_STEPS];
    const int count = list_stops(request, forward);
    const int scaled = forward[0].axes ? 0 : 1;
    for (int i = 0; i < count; i++) {
        const stop *mirror = &forward[count - 1 - i];
        stops[i] = direction == TUNEFFT_FORWARD
                       ? forward[i]
                       : (stop){mirror->after, mirror->before, mirror->axes};
    }
    tfm_schedule schedule = {0};
    for (int i = 0; i < count; i++) {
        const bool is_last = i == count - 1;
        tfm_step step = {.source = stops[i].before,
                         .result = stops[i].after,
                         .target = is_last ? stops[i].after : stops[i + 1].before,
                         .transforms = transforms_at(request, &stops[i], i, count),
                         .axes = stops[i].axes,
                         .applies_scale =
                             (direction == TUNEFFT_FORWARD ? i : count - 1 - i) == scaled};
        step.source.is_callers = i == 0;
        step.result.is_callers = is_last || !step.transforms;
        step.target.is_callers = is_last || !transforms_at(request, &stops[i + 1], i + 1, count);
        step.group = is_last ? TFM_NO_EXCHANGE : group_between(&step.result, &step.target);
        if (step.transforms || !is_last) {
            choose_chunks(request, &step);
            schedule.steps[schedule.step_count++] = step;
        }
    }
    return schedule;
}

int tfm_group_size(const tfm_request *request, tfm_group group)
{
    const int *grid = request->grid;
    const int sizes[] = {grid[0], grid[1], tfm_rank_count(request), 1};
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
    if (axis != TFM_FIELDS) {
        part.start[TFM_FIELDS] = chunk / step->chunks_per_field;
        part.length[TFM_FIELDS] = 1;
    }
    const uint64_t skipped =
        tfm_min(chunk % step->chunks_per_field * step->chunk_slices, share->length[axis]);
    part.start[axis] += skipped;
    part.length[axis] = tfm_min(step->chunk_slices, share->length[axis] - skipped);
    return part;
}

tfm_box tfm_result_box(const tfm_request *request, const tfm_step *step, int rank, uint64_t chunk)
{
    tfm_box box = tfm_share(request, &step->result, rank);
    if (!step->result.is_callers && box.bytes > 0) {
        box = tfm_chunk_of(step, &box, chunk);
        /* One local plan serves all chunks, so a short one has the strides of a full one. */
        box.length[step->chunk_axis] = step->chunk_slices;
        tfm_lay_out(request, &step->result, &box);
    }
    return box;
}

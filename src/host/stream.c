/* Sends the slices of a call over the channels of a workspace in turn. Before a channel takes a new
 * slice, the host waits for its last one and unpacks that. Meanwhile the other channels keep the
 * device and both directions of the bus busy. */
#include "base/numbers.h"
#include "host/call.h"

/* Staging a transform this large would pin too much of the host's memory. */
enum { MAX_STAGED_BYTES = 256 << 20 };

/* One core copies several times slower than the bus. This much is worth starting a thread for. */
enum { BYTES_PER_THREAD = 2 << 20 };

/* Which entries of which arrays. */
typedef struct slice {
    uint64_t first_array;
    uint64_t arrays;
    uint64_t first_entry;
    uint64_t entries;
} slice;

/* The arrays go by tf_end. */
typedef struct stream {
    const tf_host_call *call;
    const tf_slicing *slicing;
    tf_executable *executable;
    uint64_t parts; /* Of each array's batch. */
    uint64_t slice_count;
    size_t plane_bytes[2];
    bool is_staged[2]; /* If not, the device reads or writes the user's memory itself. */
} stream;

static slice slice_at(const stream *state, uint64_t index)
{
    const tf_slicing *slicing = state->slicing;
    slice part = {.first_array = index / state->parts * slicing->arrays,
                  .first_entry = index % state->parts * slicing->entries};
    part.arrays = tf_min(slicing->arrays, state->call->array_count - part.first_array);
    part.entries =
        tf_min(slicing->entries, tf_problem_batch(&state->call->problem) - part.first_entry);
    return part;
}

static int plane_count(const stream *state, tf_end end)
{
    return state->call->problem.planar[end] ? 2 : 1;
}

/* One transfer straight from or to the user's memory beats staging if that memory is pinned, or if
 * there are neither other slices to overlap with nor enough bytes for several threads. */
static bool needs_staging(const stream *state, tf_allocator *allocator, tf_end end)
{
    const tf_host_call *call = state->call;
    if (state->slicing->arrays > 1 || !tf_slicing_matches(call, state->slicing, end)) {
        return true;
    }
    const bool threads_pay = !state->executable->runtime->facts.is_cpu &&
                             state->plane_bytes[end] >= 4 * BYTES_PER_THREAD;
    if ((state->slice_count == 1 && !threads_pay) || state->plane_bytes[end] > MAX_STAGED_BYTES) {
        return false;
    }
    const size_t bytes = tf_problem_span_bytes(&call->problem, end);
    for (uint64_t array = 0; array < call->array_count; array++) {
        for (int plane = 0; plane < plane_count(state, end); plane++) {
            if (!tf_allocator_holds(allocator, tf_host_plane(call, array, end, plane), bytes)) {
                return true;
            }
        }
    }
    return false;
}

typedef struct staged_copy {
    const stream *state;
    char *staging;
    slice part;
    tf_end end;
} staged_copy;

/* Of many arrays a thread takes some, and of a few it takes a part of each. */
static void copy_share(const void *call, tf_share share)
{
    const staged_copy *copy = call;
    const stream *state = copy->state;
    const slice part = copy->part;
    const tf_share whole = {0, 1};
    const bool are_many = part.arrays >= TF_MAX_SHARES;
    const tf_share of_list = are_many ? share : whole;
    const size_t plane_bytes = state->plane_bytes[copy->end];
    for (int plane = 0; plane < plane_count(state, copy->end); plane++) {
        for (uint64_t i = tf_share_start(of_list, part.arrays, 0);
             i < tf_share_start(of_list, part.arrays, 1); i++) {
            char *user = tf_host_entry(state->call, part.first_array + i, part.first_entry,
                                       copy->end, plane);
            char *staging = copy->staging + (size_t)plane * plane_bytes +
                            i * (plane_bytes / state->slicing->arrays);
            tf_slicing_copy(state->call, state->slicing, copy->end, part.entries,
                            are_many ? whole : share, user, staging);
        }
    }
}

static void copy_staged(const stream *state, const tf_channel *channel, slice part, tf_end end)
{
    const staged_copy copy = {state, channel->staging[end].data, part, end};
    if (state->is_staged[end]) {
        tf_work_in_shares(copy_share, &copy, state->plane_bytes[end] / BYTES_PER_THREAD);
    }
}

/* `used` is the packed problem with this slice's batch. */
static tunefft_status enqueue_transfer(const stream *state, tf_channel *channel, slice part,
                                       const tf_problem *used, tf_end end)
{
    const size_t bytes = tf_problem_span_bytes(used, end);
    for (int plane = 0; plane < plane_count(state, end); plane++) {
        const size_t offset = (size_t)plane * state->plane_bytes[end];
        char *host = state->is_staged[end] ? channel->staging[end].data + offset
                                           : tf_host_entry(state->call, part.first_array,
                                                           part.first_entry, end, plane);
        TF_TRY(channel->queue.runtime->launcher->copy(&channel->queue, &channel->buffers[end],
                                                      offset, bytes, host, end == TF_OUTPUT));
    }
    return TUNEFFT_OK;
}

static tunefft_status send(const stream *state, tf_channel *channel, slice part)
{
    tf_problem used = state->slicing->packed;
    uint64_t *batch = &used.axes[used.axis_count - 1].length;
    *batch = used.axis_count > state->call->problem.axis_count ? part.arrays
                                                               : part.arrays * part.entries;
    tf_call run = tf_host_run(state->call, *batch);
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        run.sides[end][0] = run.sides[end][1] = channel->buffers[end];
        run.sides[end][1].offset = state->plane_bytes[end] / tf_problem_element_bytes(&used, end);
    }
    copy_staged(state, channel, part, TF_INPUT);
    TF_TRY(enqueue_transfer(state, channel, part, &used, TF_INPUT));
    TF_TRY(tf_run(state->executable, &run, &channel->queue));
    TF_TRY(enqueue_transfer(state, channel, part, &used, TF_OUTPUT));
    return channel->queue.runtime->launcher->flush(&channel->queue, NULL);
}

static tunefft_status run(const stream *state, tf_workspace *workspace, uint64_t channels)
{
    size_t buffer_bytes[2];
    size_t staging_bytes[2];
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        buffer_bytes[end] = state->plane_bytes[end] * (size_t)plane_count(state, end);
        staging_bytes[end] = state->is_staged[end] ? buffer_bytes[end] : 0;
    }
    for (uint64_t i = 0; i < channels; i++) {
        TF_TRY(tf_workspace_equip(workspace, (int)i, buffer_bytes, staging_bytes));
    }
    for (uint64_t i = 0; i < state->slice_count + channels; i++) {
        tf_channel *channel = &workspace->channels[i % channels];
        if (i >= channels) {
            TF_TRY(tf_settle(&channel->queue, TUNEFFT_OK));
            copy_staged(state, channel, slice_at(state, i - channels), TF_OUTPUT);
        }
        if (i < state->slice_count) {
            TF_TRY(send(state, channel, slice_at(state, i)));
        }
    }
    return TUNEFFT_OK;
}

tunefft_status tf_stream_run(const tf_host_call *call, const tf_slicing *slicing,
                             tf_executable *executable, tf_allocator *allocator,
                             tf_workspace *workspace)
{
    stream state = {.call = call,
                    .slicing = slicing,
                    .executable = executable,
                    .parts = tf_divide_up(tf_problem_batch(&call->problem), slicing->entries)};
    state.slice_count = state.parts * tf_divide_up(call->array_count, slicing->arrays);
    uint64_t channel_bytes = executable->schedule.scratch_bytes;
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        state.plane_bytes[end] = tf_problem_span_bytes(&slicing->packed, end);
        state.is_staged[end] = needs_staging(&state, allocator, end);
        channel_bytes += tf_problem_data_bytes(&slicing->packed, end);
    }
    /* Where single transforms are huge, fewer channels leave half of the device's memory free. */
    const uint64_t affordable = executable->runtime->facts.memory_bytes / 2 / channel_bytes;
    const uint64_t channels =
        tf_max(tf_min(tf_min(state.slice_count, TF_CHANNEL_COUNT), affordable), 1);
    const tunefft_status status = run(&state, workspace, channels);
    for (uint64_t i = 0; status != TUNEFFT_OK && i < channels; i++) {
        tf_settle(&workspace->channels[i].queue, status);
    }
    return status;
}

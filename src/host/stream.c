/* Sends the slices of a job over the tracks of a station in turn. Before a track takes a new slice,
 * the host waits for its last one and unpacks that. Meanwhile the other tracks keep the device and
 * both directions of the bus busy. */
#include "base/numbers.h"
#include "host/job.h"
#include "runtime/opencl.h"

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
    const tf_host_job *job;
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
    part.arrays = tf_min(slicing->arrays, state->job->array_count - part.first_array);
    part.entries =
        tf_min(slicing->entries, tf_problem_batch(&state->job->problem) - part.first_entry);
    return part;
}

static int plane_count(const stream *state, tf_end end)
{
    return state->job->problem.planar[end] ? 2 : 1;
}

/* One transfer straight from or to the user's memory beats staging if that memory is pinned, or if
 * there are neither other slices to overlap with nor enough bytes for several threads. */
static bool needs_staging(const stream *state, tf_allocator *allocator, tf_end end)
{
    const tf_host_job *job = state->job;
    if (state->slicing->arrays > 1 || !tf_slicing_matches(job, state->slicing, end)) {
        return true;
    }
    const bool threads_pay = !state->executable->runtime->facts.is_cpu &&
                             state->plane_bytes[end] >= 4 * BYTES_PER_THREAD;
    if ((state->slice_count == 1 && !threads_pay) || state->plane_bytes[end] > MAX_STAGED_BYTES) {
        return false;
    }
    const size_t bytes = tf_problem_span_bytes(&job->problem, end);
    for (uint64_t array = 0; array < job->array_count; array++) {
        for (int plane = 0; plane < plane_count(state, end); plane++) {
            if (!tf_allocator_holds(allocator, tf_job_plane(job, array, end, plane), bytes)) {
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
static void copy_share(const void *job, tf_share share)
{
    const staged_copy *copy = job;
    const stream *state = copy->state;
    const slice part = copy->part;
    const tf_share whole = {0, 1};
    const bool are_many = part.arrays >= TF_MAX_SHARES;
    const tf_share of_list = are_many ? share : whole;
    const size_t plane_bytes = state->plane_bytes[copy->end];
    for (int plane = 0; plane < plane_count(state, copy->end); plane++) {
        for (uint64_t i = tf_share_start(of_list, part.arrays, 0);
             i < tf_share_start(of_list, part.arrays, 1); i++) {
            char *user =
                tf_job_entry(state->job, part.first_array + i, part.first_entry, copy->end, plane);
            char *staging = copy->staging + (size_t)plane * plane_bytes +
                            i * (plane_bytes / state->slicing->arrays);
            tf_slicing_copy(state->job, state->slicing, copy->end, part.entries,
                            are_many ? whole : share, user, staging);
        }
    }
}

static void copy_staged(const stream *state, const tf_track *track, slice part, tf_end end)
{
    const staged_copy copy = {state, track->staging[end].data, part, end};
    if (state->is_staged[end]) {
        tf_work_in_shares(copy_share, &copy, state->plane_bytes[end] / BYTES_PER_THREAD);
    }
}

/* `used` is the packed problem with this slice's batch. */
static tunefft_status enqueue_transfer(const stream *state, const tf_track *track, slice part,
                                       const tf_problem *used, tf_end end)
{
    const size_t bytes = tf_problem_span_bytes(used, end);
    for (int plane = 0; plane < plane_count(state, end); plane++) {
        const size_t offset = (size_t)plane * state->plane_bytes[end];
        char *host = state->is_staged[end]
                         ? track->staging[end].data + offset
                         : tf_job_entry(state->job, part.first_array, part.first_entry, end, plane);
        TF_TRY(end == TF_INPUT ? TF_CL(clEnqueueWriteBuffer, track->queue, track->buffers[end],
                                       CL_FALSE, offset, bytes, host, 0, NULL, NULL)
                               : TF_CL(clEnqueueReadBuffer, track->queue, track->buffers[end],
                                       CL_FALSE, offset, bytes, host, 0, NULL, NULL));
    }
    return TUNEFFT_OK;
}

static tunefft_status send(const stream *state, tf_track *track, slice part)
{
    tf_problem used = state->slicing->packed;
    uint64_t *batch = &used.axes[used.axis_count - 1].length;
    *batch =
        used.axis_count > state->job->problem.axis_count ? part.arrays : part.arrays * part.entries;
    tf_launch launch = {.queue = track->queue,
                        .in_order = true,
                        .filter = state->job->filter_spectrum,
                        .batch = *batch,
                        .inverse = state->job->inverse,
                        .scale = state->job->scale};
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        const int64_t plane_elements =
            (int64_t)(state->plane_bytes[end] / tf_problem_element_bytes(&used, end));
        launch.sides[end] =
            (tf_planes){{track->buffers[end], track->buffers[end]}, {0, plane_elements}};
    }
    copy_staged(state, track, part, TF_INPUT);
    TF_TRY(enqueue_transfer(state, track, part, &used, TF_INPUT));
    TF_TRY(tf_launch_enqueue(state->executable, &launch, &track->transformed));
    TF_TRY(enqueue_transfer(state, track, part, &used, TF_OUTPUT));
    return TF_CL(clFlush, track->queue);
}

static tunefft_status run(const stream *state, tf_station *station, uint64_t tracks)
{
    size_t buffer_bytes[2];
    size_t staging_bytes[2];
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        buffer_bytes[end] = state->plane_bytes[end] * (size_t)plane_count(state, end);
        staging_bytes[end] = state->is_staged[end] ? buffer_bytes[end] : 0;
    }
    for (uint64_t i = 0; i < tracks; i++) {
        TF_TRY(tf_station_equip(station, (int)i, buffer_bytes, staging_bytes));
    }
    for (uint64_t i = 0; i < state->slice_count + tracks; i++) {
        tf_track *track = &station->tracks[i % tracks];
        if (i >= tracks) {
            TF_TRY(tf_finish(track->queue, &track->transformed));
            copy_staged(state, track, slice_at(state, i - tracks), TF_OUTPUT);
        }
        if (i < state->slice_count) {
            TF_TRY(send(state, track, slice_at(state, i)));
        }
    }
    return TUNEFFT_OK;
}

tunefft_status tf_stream_run(const tf_host_job *job, const tf_slicing *slicing,
                             tf_executable *executable, tf_allocator *allocator,
                             tf_station *station)
{
    stream state = {.job = job,
                    .slicing = slicing,
                    .executable = executable,
                    .parts = tf_divide_up(tf_problem_batch(&job->problem), slicing->entries)};
    state.slice_count = state.parts * tf_divide_up(job->array_count, slicing->arrays);
    uint64_t track_bytes = executable->schedule.scratch_bytes;
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        state.plane_bytes[end] = tf_problem_span_bytes(&slicing->packed, end);
        state.is_staged[end] = needs_staging(&state, allocator, end);
        track_bytes += tf_problem_data_bytes(&slicing->packed, end);
    }
    /* Where single transforms are huge, fewer tracks leave half of the device's memory free. */
    const uint64_t affordable = executable->runtime->facts.memory_bytes / 2 / track_bytes;
    const uint64_t tracks =
        tf_max(tf_min(tf_min(state.slice_count, TF_TRACK_COUNT), affordable), 1);
    const tunefft_status status = run(&state, station, tracks);
    /* Even after a failure, nothing may still be running on the user's memory. */
    for (uint64_t i = 0; status != TUNEFFT_OK && i < tracks && station->tracks[i].queue; i++) {
        clFinish(station->tracks[i].queue);
        tf_release_event(&station->tracks[i].transformed);
    }
    return status;
}

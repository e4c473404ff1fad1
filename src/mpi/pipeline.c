/* Runs the steps. A chunk is transformed, packed, downloaded, exchanged, uploaded and unpacked, and
 * three chunks are under way at once:
 *
 *     device   transform, pack and download chunk c + 1; upload and unpack chunk c - 1
 *     MPI      exchange chunk c
 *
 * On the direct route, messages are packed where MPI reads them, and nothing is downloaded or
 * uploaded. A step of one chunk has nothing to overlap, so it keeps to the queue of the kernels and
 * saves the events between queues.
 *
 * The host enqueues the device's part and then waits inside MPI, which makes no progress elsewhere.
 * It waits for the device only while no exchange is under way.
 *
 * A rank that has failed enqueues nothing more, but still takes part in every collective. */
#include "plan.h"

/* Keeps the first failure and its message. */
static void note(tfm_pipeline *run, tunefft_status status)
{
    if (run->status == TUNEFFT_OK) {
        run->status = tfm_core(status);
    }
}

static tunefft_queue *use_queue(tfm_pipeline *run, tfm_lane lane)
{
    run->is_busy[lane] = true;
    return run->space->queues[lane];
}

/* Has a queue wait for what another one holds. */
static void follow(tfm_pipeline *run, tfm_lane lane, tfm_lane ahead)
{
    if (run->status == TUNEFFT_OK && lane != ahead && run->is_busy[ahead]) {
        note(run, tunefft_queue_follow(use_queue(run, lane), run->space->handles[ahead], false));
    }
}

static void submit(tfm_pipeline *run)
{
    for (int lane = 0; lane < TFM_LANES; lane++) {
        if (run->is_busy[lane]) {
            note(run, tunefft_queue_flush(run->space->queues[lane], NULL));
        }
    }
}

static void await_device(tfm_pipeline *run)
{
    for (int lane = 0; lane < TFM_LANES; lane++) {
        if (run->is_busy[lane]) {
            note(run, tunefft_queue_wait(run->space->queues[lane]));
            run->is_busy[lane] = false;
        }
    }
}

/* A queue that cannot tell counts as idle. */
static bool is_device_idle(tfm_pipeline *run)
{
    int is_idle = 1;
    for (int lane = 0; is_idle && lane < TFM_LANES; lane++) {
        if (run->is_busy[lane]) {
            note(run, tunefft_queue_flush(run->space->queues[lane], &is_idle));
        }
    }
    return is_idle;
}

static void transform(tfm_pipeline *run, uint64_t chunk)
{
    const tfm_step *step = &run->task->step;
    const tfm_box share = tfm_share(&run->plan->request, &step->source, run->plan->rank);
    const tfm_box part = tfm_chunk_of(step, &share, chunk);
    if (run->status != TUNEFFT_OK || !run->task->local_plan || tfm_volume(&part) == 0) {
        return;
    }
    tunefft_place source = run->source;
    source.offset += tfm_offset_in(&share, &part);
    const tunefft_place result =
        step->group == TFM_NO_EXCHANGE ? run->target : run->space->buffers[TFM_CHUNK];
    note(run, tunefft_queue_transform(
                  use_queue(run, TFM_KERNELS), run->task->local_plan, run->task->direction,
                  part.length[step->chunk_axis], &source, &result,
                  step->source.is_callers ? run->callback_data[TFM_INPUT] : NULL,
                  step->result.is_callers ? run->callback_data[TFM_OUTPUT] : NULL));
}

static void copy_pieces(tfm_pipeline *run, const tfm_pieces *pieces, tunefft_place source,
                        tunefft_place messages)
{
    if (run->status == TUNEFFT_OK && pieces->count > 0) {
        run->is_busy[TFM_KERNELS] = true;
        run->status =
            tfm_copier_enqueue(&run->space->copiers[run->task->step.target.side],
                               run->task->piece_table, pieces, source, run->target, messages);
    }
}

static void pack(tfm_pipeline *run, uint64_t chunk)
{
    const tfm_workspace *space = run->space;
    copy_pieces(run, &run->task->routes.chunks[chunk].sent.pieces,
                run->task->step.transforms ? space->buffers[TFM_CHUNK] : run->source,
                space->is_direct ? space->outboxes[chunk % 2] : space->buffers[TFM_OUTBOX]);
}

static void stage(tfm_pipeline *run, tfm_lane lane, tfm_buffer buffer, void *host, uint64_t bytes)
{
    if (run->status == TUNEFFT_OK) {
        note(run, tunefft_queue_copy(use_queue(run, lane), &run->space->buffers[buffer], host,
                                     bytes, buffer == TFM_OUTBOX));
    }
}

static void download(tfm_pipeline *run, uint64_t chunk)
{
    const uint64_t bytes = run->task->routes.chunks[chunk].sent.bytes;
    const tfm_lane lane = run->task->step.chunk_count > 1 ? TFM_DOWNLOADS : TFM_KERNELS;
    if (bytes > 0 && !run->space->is_direct) {
        follow(run, lane, TFM_KERNELS);
        stage(run, lane, TFM_OUTBOX, run->space->outboxes[chunk % 2].base, bytes);
    }
}

static void start_exchange(tfm_pipeline *run, uint64_t chunk)
{
    const tfm_task *task = run->task;
    const tfm_route *route = &task->routes.chunks[chunk];
    MPI_Ialltoallv(run->space->outboxes[chunk % 2].base, route->sent.counts,
                   route->sent.displacements, task->unit, run->space->inboxes[chunk % 2].base,
                   route->received.counts, route->received.displacements, task->unit,
                   run->plan->groups[task->step.group], &run->exchange);
    run->is_exchanging = true;
}

static bool finish_exchange(tfm_pipeline *run, bool may_wait)
{
    int is_done = 1;
    if (may_wait) {
        /* NOLINTNEXTLINE(clang-analyzer-optin.mpi.MPI-Checker): it does not know MPI_Ialltoallv. */
        MPI_Wait(&run->exchange, MPI_STATUS_IGNORE);
    } else {
        MPI_Test(&run->exchange, &is_done, MPI_STATUS_IGNORE);
    }
    run->is_exchanging = !is_done;
    return is_done;
}

static void upload(tfm_pipeline *run, uint64_t chunk)
{
    const uint64_t bytes = run->task->routes.chunks[chunk].received.bytes;
    const tfm_lane lane = run->task->step.chunk_count > 1 ? TFM_UPLOADS : TFM_KERNELS;
    if (bytes > 0 && !run->space->is_direct) {
        stage(run, lane, TFM_INBOX, run->space->inboxes[chunk % 2].base, bytes);
    }
}

static void unpack(tfm_pipeline *run, uint64_t chunk)
{
    const tfm_workspace *space = run->space;
    follow(run, TFM_KERNELS, TFM_UPLOADS);
    copy_pieces(run, &run->task->routes.chunks[chunk].received.pieces, (tunefft_place){0},
                space->is_direct ? space->inboxes[chunk % 2] : space->buffers[TFM_INBOX]);
}

static void produce(tfm_pipeline *run, uint64_t chunk)
{
    transform(run, chunk);
    pack(run, chunk);
    download(run, chunk);
}

static void consume(tfm_pipeline *run, uint64_t chunk)
{
    upload(run, chunk);
    unpack(run, chunk);
}

static void take_places(tfm_pipeline *run)
{
    const tfm_task *task = run->task;
    run->source = task->position == 0 ? run->arrays[TFM_INPUT] : run->target;
    run->target = task->is_last ? run->arrays[TFM_OUTPUT]
                                : run->space->buffers[TFM_WORK_EVEN + task->position % 2];
}

/* Only the last task can lack an exchange. */
void tfm_run_begin(tfm_pipeline *run)
{
    take_places(run);
    run->chunk = 0;
    if (run->task->step.group == TFM_NO_EXCHANGE) {
        transform(run, 0);
        run->task++;
    } else {
        produce(run, 0);
    }
    submit(run);
}

/* The device is idle, which frees its outbox and inbox, and MPI's inbox of chunk c - 2. */
static void take_turn(tfm_pipeline *run)
{
    const uint64_t chunk = run->chunk++;
    const uint64_t count = run->task->step.chunk_count;
    if (chunk < count) {
        start_exchange(run, chunk);
    }
    if (chunk + 1 < count) {
        produce(run, chunk + 1);
    }
    if (chunk > 0) {
        consume(run, chunk - 1);
    }
    if (chunk == count && ++run->task < run->end) {
        tfm_run_begin(run);
    } else {
        submit(run);
    }
}

bool tfm_run_advance(tfm_pipeline *run, bool may_wait)
{
    while ((!run->is_exchanging || finish_exchange(run, may_wait)) &&
           (may_wait || is_device_idle(run))) {
        await_device(run);
        if (run->task == run->end) {
            return true;
        }
        take_turn(run);
    }
    return false;
}

/* The barrier keeps one rank's slowness in this phase from counting as another's next phase. */
static void end_phase(tfm_pipeline *run, double *seconds)
{
    await_device(run);
    MPI_Barrier(run->plan->groups[TFM_ALL]);
    const double now = MPI_Wtime();
    *seconds += now - run->lap_start;
    run->lap_start = now;
}

static void time_task(tfm_pipeline *run, tunefft_mpi_times *times)
{
    for (uint64_t chunk = 0; chunk < run->task->step.chunk_count; chunk++) {
        transform(run, chunk);
        end_phase(run, &times->transform_seconds);
        if (run->task->step.group == TFM_NO_EXCHANGE) {
            return;
        }
        pack(run, chunk);
        end_phase(run, &times->pack_seconds);
        download(run, chunk);
        end_phase(run, &times->copy_seconds);
        start_exchange(run, chunk);
        finish_exchange(run, true);
        end_phase(run, &times->exchange_seconds);
        upload(run, chunk);
        end_phase(run, &times->copy_seconds);
        unpack(run, chunk);
        end_phase(run, &times->pack_seconds);
    }
}

void tfm_run_timed(tfm_pipeline *run, tunefft_mpi_times *times)
{
    for (run->lap_start = MPI_Wtime(); run->task < run->end; run->task++) {
        take_places(run);
        time_task(run, times);
    }
}

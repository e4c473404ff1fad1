/* Runs the steps. A chunk is transformed, packed, downloaded, exchanged, uploaded and unpacked, and
 * three chunks are under way at once:
 *
 *     device   transform, pack and download chunk c + 1; upload and unpack chunk c - 1
 *     MPI      exchange chunk c
 *
 * The host enqueues the device's part and then waits inside MPI, which makes no progress elsewhere.
 * It waits for the device only while no exchange is under way.
 *
 * A rank that has failed enqueues nothing more, but still takes part in every collective. */
#include "plan.h"

typedef struct pipeline {
    const tunefft_mpi_plan *plan;
    const tfm_workspace *space;
    const tfm_task *task;
    tfm_place source;
    tfm_place target;
    cl_event latest[TFM_LANES]; /* Of each queue since the last wait, or NULL. */
    tunefft_status status;
    double lap_start;
} pipeline;

/* Keeps the first failure and its message. */
static void note(pipeline *run, cl_int error, const char *what)
{
    if (run->status == TUNEFFT_OK) {
        run->status = tfm_opencl(error, what);
    }
}

/* Takes over the event of a command that has just been enqueued, if it was. */
static void submit(pipeline *run, tfm_lane lane, cl_event event)
{
    if (run->status == TUNEFFT_OK) {
        if (run->latest[lane]) {
            clReleaseEvent(run->latest[lane]);
        }
        run->latest[lane] = event;
        note(run, clFlush(run->space->queues[lane]), "clFlush");
    }
}

static void await_device(pipeline *run)
{
    for (int lane = 0; lane < TFM_LANES; lane++) {
        note(run, clFinish(run->space->queues[lane]), "clFinish");
        if (run->latest[lane]) {
            /* clFinish() need not report a command that failed. */
            note(run, clWaitForEvents(1, &run->latest[lane]), "a command on the device");
            clReleaseEvent(run->latest[lane]);
            run->latest[lane] = NULL;
        }
    }
}

static void transform(pipeline *run, uint64_t chunk)
{
    const tfm_task *task = run->task;
    const tfm_step *step = &task->step;
    const tfm_box share = tfm_share(&run->plan->request, &step->source, run->plan->rank);
    const tfm_box part = tfm_chunk_of(step, &share, chunk);
    if (run->status != TUNEFFT_OK || !task->local_plan || tfm_volume(&part) == 0) {
        return;
    }
    const tfm_place result = step->group == TFM_NO_EXCHANGE
                                 ? run->target
                                 : (tfm_place){run->space->buffers[TFM_CHUNK], 0};
    const tunefft_enqueue_options options = {
        .struct_size = sizeof options,
        .input_offset = run->source.offset + tfm_offset_in(&share, &part),
        .output_offset = result.offset,
        .batch = step->chunk_axis == TFM_NO_AXIS ? 1 : part.length[step->chunk_axis]};
    cl_event event = NULL;
    run->status =
        tfm_core(tunefft_enqueue(task->local_plan, task->direction, run->space->queues[TFM_KERNELS],
                                 run->source.buffer, result.buffer, &options, 0, NULL, &event));
    submit(run, TFM_KERNELS, event);
}

static void copy_pieces(pipeline *run, const tfm_pieces *pieces, tfm_place source, tfm_place target,
                        cl_event after)
{
    if (run->status == TUNEFFT_OK && pieces->count > 0) {
        cl_event event = NULL;
        run->status =
            tfm_copier_enqueue(&run->space->copier, run->space->queues[TFM_KERNELS],
                               run->task->piece_table, pieces, source, target, after, &event);
        submit(run, TFM_KERNELS, event);
    }
}

static void pack(pipeline *run, uint64_t chunk)
{
    const tfm_route *route = &run->task->routes.chunks[chunk];
    const tfm_place outbox = {run->space->buffers[TFM_OUTBOX], 0};
    const tfm_place result =
        run->task->step.axes ? (tfm_place){run->space->buffers[TFM_CHUNK], 0} : run->source;
    copy_pieces(run, &route->kept, result, run->target, NULL);
    copy_pieces(run, &route->sent.pieces, result, outbox, NULL);
}

static void download(pipeline *run, uint64_t chunk)
{
    const uint64_t bytes = run->task->routes.chunks[chunk].sent.bytes;
    const cl_event *packed = run->latest[TFM_KERNELS] ? &run->latest[TFM_KERNELS] : NULL;
    if (run->status == TUNEFFT_OK && bytes > 0) {
        cl_event event = NULL;
        run->status = TFM_CL(clEnqueueReadBuffer, run->space->queues[TFM_DOWNLOADS],
                             run->space->buffers[TFM_OUTBOX], CL_FALSE, 0, bytes,
                             run->space->outboxes[chunk % 2], packed ? 1 : 0, packed, &event);
        submit(run, TFM_DOWNLOADS, event);
    }
}

static void start_exchange(const pipeline *run, uint64_t chunk, MPI_Request *request)
{
    const tfm_task *task = run->task;
    const tfm_route *route = &task->routes.chunks[chunk];
    MPI_Ialltoallv(run->space->outboxes[chunk % 2], route->sent.counts, route->sent.displacements,
                   task->unit, run->space->inboxes[chunk % 2], route->received.counts,
                   route->received.displacements, task->unit, run->plan->groups[task->step.group],
                   request);
}

static void finish_exchange(MPI_Request *request)
{
    /* NOLINTNEXTLINE(clang-analyzer-optin.mpi.MPI-Checker): it does not know MPI_Ialltoallv. */
    MPI_Wait(request, MPI_STATUS_IGNORE);
}

static void upload(pipeline *run, uint64_t chunk)
{
    const uint64_t bytes = run->task->routes.chunks[chunk].received.bytes;
    if (run->status == TUNEFFT_OK && bytes > 0) {
        cl_event event = NULL;
        run->status = TFM_CL(clEnqueueWriteBuffer, run->space->queues[TFM_UPLOADS],
                             run->space->buffers[TFM_INBOX], CL_FALSE, 0, bytes,
                             run->space->inboxes[chunk % 2], 0, NULL, &event);
        submit(run, TFM_UPLOADS, event);
    }
}

static void unpack(pipeline *run, uint64_t chunk)
{
    const tfm_place inbox = {run->space->buffers[TFM_INBOX], 0};
    copy_pieces(run, &run->task->routes.chunks[chunk].received.pieces, inbox, run->target,
                run->latest[TFM_UPLOADS]);
}

static void produce(pipeline *run, uint64_t chunk)
{
    transform(run, chunk);
    pack(run, chunk);
    download(run, chunk);
}

static void consume(pipeline *run, uint64_t chunk)
{
    upload(run, chunk);
    unpack(run, chunk);
}

/* Each wait for the device frees its outbox and inbox, and the pinned inbox of chunk c - 2. */
static void run_overlapped(pipeline *run)
{
    const uint64_t count = run->task->step.chunk_count;
    if (run->task->step.group == TFM_NO_EXCHANGE) {
        transform(run, 0);
        return;
    }
    produce(run, 0);
    for (uint64_t chunk = 0; chunk < count; chunk++) {
        MPI_Request request = MPI_REQUEST_NULL;
        await_device(run);
        start_exchange(run, chunk, &request);
        if (chunk + 1 < count) {
            produce(run, chunk + 1);
        }
        if (chunk > 0) {
            consume(run, chunk - 1);
        }
        finish_exchange(&request);
    }
    await_device(run);
    consume(run, count - 1);
}

/* The barrier keeps one rank's slowness in this phase from counting as another's next phase. */
static void end_phase(pipeline *run, double *seconds)
{
    await_device(run);
    MPI_Barrier(run->plan->groups[TFM_ALL]);
    const double now = MPI_Wtime();
    *seconds += now - run->lap_start;
    run->lap_start = now;
}

static void run_timed(pipeline *run, tunefft_mpi_times *times)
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
        MPI_Request request = MPI_REQUEST_NULL;
        start_exchange(run, chunk, &request);
        finish_exchange(&request);
        end_phase(run, &times->exchange_seconds);
        upload(run, chunk);
        end_phase(run, &times->copy_seconds);
        unpack(run, chunk);
        end_phase(run, &times->pack_seconds);
    }
}

tunefft_status tfm_run(const tunefft_mpi_plan *plan, const tfm_task *tasks, int count,
                       tfm_place input, tfm_place output, tunefft_mpi_times *times)
{
    pipeline run = {
        .plan = plan, .space = &plan->workspace, .target = input, .lap_start = MPI_Wtime()};
    for (int i = 0; i < count; i++) {
        const tfm_place work = {plan->workspace.buffers[TFM_WORK_EVEN + i % 2], 0};
        run.task = &tasks[i];
        run.source = run.target;
        run.target = i == count - 1 ? output : work;
        if (times) {
            run_timed(&run, times);
        } else {
            run_overlapped(&run);
        }
    }
    await_device(&run);
    return run.status;
}

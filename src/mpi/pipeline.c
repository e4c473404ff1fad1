/* Runs the steps. A chunk is transformed, packed, downloaded, exchanged, uploaded and unpacked, and
 * three chunks are under way at once:
 *
 *     device   transform, pack and download chunk c + 1; upload and unpack chunk c - 1
 *     MPI      exchange chunk c
 *
 * On the direct route, messages are packed where MPI reads them, and nothing is downloaded or
 * uploaded.
 *
 * The host enqueues the device's part and then waits inside MPI, which makes no progress elsewhere.
 * It waits for the device only while no exchange is under way.
 *
 * A rank that has failed enqueues nothing more, but still takes part in every collective. */
#include "plan.h"

#include "tunefft_svm.h"

/* Keeps the first failure and its message. */
static void note(tfm_pipeline *run, cl_int error, const char *what)
{
    if (run->status == TUNEFFT_OK) {
        run->status = tfm_opencl(error, what);
    }
}

/* Takes over the event of a command that has just been enqueued, if it was. */
static void submit(tfm_pipeline *run, tfm_lane lane, cl_event event)
{
    if (run->status == TUNEFFT_OK) {
        if (run->latest[lane]) {
            clReleaseEvent(run->latest[lane]);
        }
        run->latest[lane] = event;
        note(run, clFlush(run->space->queues[lane]), "clFlush");
    }
}

static void await_device(tfm_pipeline *run)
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

static bool is_device_idle(const tfm_pipeline *run)
{
    bool is_idle = true;
    for (int lane = 0; lane < TFM_LANES; lane++) {
        cl_int state = CL_COMPLETE;
        if (run->latest[lane]) {
            clGetEventInfo(run->latest[lane], CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state,
                           &state, NULL);
        }
        is_idle &= state <= CL_COMPLETE;
    }
    return is_idle;
}

static tunefft_status enqueue(const tfm_pipeline *run, tfm_place source, tfm_place result,
                              uint64_t batch, cl_event *event)
{
    const tfm_task *task = run->task;
    cl_command_queue queue = run->space->queues[TFM_KERNELS];
    void *load_data = task->step.source.is_callers ? run->callback_data[TFM_INPUT] : NULL;
    void *store_data = task->step.result.is_callers ? run->callback_data[TFM_OUTPUT] : NULL;
#define OPTIONS                                                                                    \
    {                                                                                              \
        .struct_size = sizeof options, .input_offset = source.offset,                              \
        .output_offset = result.offset, .batch = batch, .load_data = load_data,                    \
        .store_data = store_data                                                                   \
    }
    if (source.is_pointer) {
        const tunefft_pointer_options options = OPTIONS;
        return tunefft_svm_enqueue(task->local_plan, task->direction, queue, source.base,
                                   result.base, &options, 0, NULL, event);
    }
    const tunefft_enqueue_options options = OPTIONS;
    return tunefft_enqueue(task->local_plan, task->direction, queue, source.base, result.base,
                           &options, 0, NULL, event);
}

static void transform(tfm_pipeline *run, uint64_t chunk)
{
    const tfm_step *step = &run->task->step;
    const tfm_box share = tfm_share(&run->plan->request, &step->source, run->plan->rank);
    const tfm_box part = tfm_chunk_of(step, &share, chunk);
    if (run->status != TUNEFFT_OK || !run->task->local_plan || tfm_volume(&part) == 0) {
        return;
    }
    tfm_place source = run->source;
    source.offset += tfm_offset_in(&share, &part);
    const tfm_place result =
        step->group == TFM_NO_EXCHANGE ? run->target : run->space->buffers[TFM_CHUNK];
    cl_event event = NULL;
    run->status = tfm_core(enqueue(run, source, result, part.length[step->chunk_axis], &event));
    submit(run, TFM_KERNELS, event);
}

static void copy_pieces(tfm_pipeline *run, const tfm_pieces *pieces, tfm_place source,
                        tfm_place target, cl_event after)
{
    if (run->status == TUNEFFT_OK && pieces->count > 0) {
        cl_event event = NULL;
        run->status = tfm_copier_enqueue(&run->space->copiers[run->task->step.target.side],
                                         run->space->queues[TFM_KERNELS], run->task->piece_table,
                                         pieces, source, target, after, &event);
        submit(run, TFM_KERNELS, event);
    }
}

static void pack(tfm_pipeline *run, uint64_t chunk)
{
    const tfm_route *route = &run->task->routes.chunks[chunk];
    const tfm_workspace *space = run->space;
    const tfm_place outbox =
        space->is_direct ? space->outboxes[chunk % 2] : space->buffers[TFM_OUTBOX];
    const tfm_place result = run->task->step.transforms ? space->buffers[TFM_CHUNK] : run->source;
    copy_pieces(run, &route->kept, result, run->target, NULL);
    copy_pieces(run, &route->sent.pieces, result, outbox, NULL);
}

static void download(tfm_pipeline *run, uint64_t chunk)
{
    const uint64_t bytes = run->task->routes.chunks[chunk].sent.bytes;
    const cl_event *packed = run->latest[TFM_KERNELS] ? &run->latest[TFM_KERNELS] : NULL;
    if (run->status == TUNEFFT_OK && bytes > 0 && !run->space->is_direct) {
        cl_event event = NULL;
        run->status = TFM_CL(clEnqueueReadBuffer, run->space->queues[TFM_DOWNLOADS],
                             run->space->buffers[TFM_OUTBOX].base, CL_FALSE, 0, bytes,
                             run->space->outboxes[chunk % 2].base, packed ? 1 : 0, packed, &event);
        submit(run, TFM_DOWNLOADS, event);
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
    if (run->status == TUNEFFT_OK && bytes > 0 && !run->space->is_direct) {
        cl_event event = NULL;
        run->status = TFM_CL(clEnqueueWriteBuffer, run->space->queues[TFM_UPLOADS],
                             run->space->buffers[TFM_INBOX].base, CL_FALSE, 0, bytes,
                             run->space->inboxes[chunk % 2].base, 0, NULL, &event);
        submit(run, TFM_UPLOADS, event);
    }
}

static void unpack(tfm_pipeline *run, uint64_t chunk)
{
    const tfm_workspace *space = run->space;
    const tfm_place inbox =
        space->is_direct ? space->inboxes[chunk % 2] : space->buffers[TFM_INBOX];
    copy_pieces(run, &run->task->routes.chunks[chunk].received.pieces, inbox, run->target,
                run->latest[TFM_UPLOADS]);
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

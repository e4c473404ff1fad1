/* A rank's queues, buffers and pinned memory, sized for the largest need of any task. */
#include "workspace.h"

#include <inttypes.h>

static tunefft_status check_shares(const tfm_request *request, int rank, const tfm_task *tasks,
                                   int task_count, const tunefft_device_info *device)
{
    for (int i = 0; i < task_count; i++) {
        const tfm_step *step = &tasks[i].step;
        const uint64_t bytes = tfm_max(tfm_share(request, &step->source, rank).bytes,
                                       tfm_share(request, &step->target, rank).bytes);
        if (bytes > device->max_buffer_bytes) {
            return TF_FAIL(TUNEFFT_ERROR_MEMORY,
                           "shape: the rank's share has %" PRIu64
                           " bytes, but a buffer of its device at most %" PRIu64,
                           bytes, device->max_buffer_bytes);
        }
    }
    return TUNEFFT_OK;
}

static void raise_to(uint64_t *bytes, uint64_t needed)
{
    *bytes = tfm_max(*bytes, needed);
}

/* Also raises the sizes of the buffers to what the task needs. */
static tunefft_status prepare_exchange(const tfm_request *request, int rank, tfm_task *task,
                                       tfm_workspace *space, uint64_t *bytes)
{
    const tfm_step *step = &task->step;
    tfm_routes *routes = &task->routes;
    TF_TRY(tfm_routes_create(request, step, rank, routes));
    MPI_Type_contiguous(
        (int)((tfm_is_real(request, step->target.side) ? 1 : 2) * routes->unit_elements),
        request->problem.precision == TUNEFFT_F64 ? MPI_DOUBLE : MPI_FLOAT, &task->unit);
    MPI_Type_commit(&task->unit);

    if (!task->is_last) {
        raise_to(&bytes[TFM_WORK_EVEN + task->position % 2],
                 tfm_share(request, &step->target, rank).bytes);
    }
    if (step->transforms) {
        raise_to(&bytes[TFM_CHUNK], tfm_result_box(request, step, rank, 0).bytes);
    }
    for (uint64_t chunk = 0; chunk < step->chunk_count; chunk++) {
        raise_to(&bytes[TFM_OUTBOX], routes->chunks[chunk].sent.bytes);
        raise_to(&bytes[TFM_INBOX], routes->chunks[chunk].received.bytes);
    }
    const uint64_t table_bytes = routes->piece_count * sizeof(tfm_piece);
    space->device_bytes += table_bytes;
    return tfm_core(tunefft_queue_allocate(space->queues[TFM_KERNELS], table_bytes, routes->pieces,
                                           &task->piece_table));
}

static tunefft_status choose_route(const tunefft_mpi_plan_options *options,
                                   const tunefft_device_info *device, tfm_workspace *space)
{
    if ((options->memory == TUNEFFT_MPI_NATIVE) != (space->opencl == NULL)) {
        return TF_REFUSE(space->opencl
                             ? "memory is TUNEFFT_MPI_NATIVE, but the context is one of OpenCL"
                             : "memory must be TUNEFFT_MPI_NATIVE with a context of CUDA or HIP");
    }
    space->is_direct = options->route == TUNEFFT_MPI_DIRECT;
    if (!space->opencl) {
        return TUNEFFT_OK;
    }
    space->is_direct |= options->route == TUNEFFT_MPI_ANY_ROUTE &&
                        (device->type & CL_DEVICE_TYPE_CPU) && tfm_has_fine_svm(device->device);
    if ((space->is_direct || options->memory == TUNEFFT_MPI_SVM) && !tfm_has_svm(device->device)) {
        return TF_FAIL(TUNEFFT_ERROR_UNSUPPORTED,
                       "%s needs shared virtual memory, which the device lacks",
                       space->is_direct ? "route" : "memory");
    }
    return TUNEFFT_OK;
}

static tunefft_status allocate(const tfm_workspace *space, uint64_t bytes, tunefft_place *place)
{
    return tfm_core(tunefft_queue_allocate(space->queues[TFM_KERNELS], bytes, NULL, place));
}

/* Even an empty box gets memory: some MPIs take two equal pointers for an exchange in place. */
static tunefft_status create_mailbox(const tunefft_device_info *device, tfm_workspace *space,
                                     uint64_t bytes, tunefft_place *box)
{
    *(space->is_direct ? &space->device_bytes : &space->pinned_bytes) += bytes;
    if (!space->is_direct) {
        return tfm_core(tunefft_queue_pin(space->queues[TFM_KERNELS], bytes, &box->base));
    }
    return space->opencl ? tfm_create_svm(space->opencl, tfm_has_fine_svm(device->device),
                                          tfm_max(bytes, 1), box)
                         : allocate(space, tfm_max(bytes, 1), box);
}

static tunefft_status prepare_exchanges(const tfm_request *request, int rank, tfm_task *tasks,
                                        int task_count, const tunefft_device_info *device,
                                        tfm_workspace *space)
{
    uint64_t bytes[TFM_BUFFERS] = {0};
    uint64_t most_chunks = 0;
    for (tfm_task *task = tasks; task < tasks + task_count; task++) {
        const tfm_side side = task->step.target.side;
        if (task->step.group == TFM_NO_EXCHANGE) {
            continue;
        }
        TF_TRY(prepare_exchange(request, rank, task, space, bytes));
        most_chunks = tfm_max(most_chunks, task->step.chunk_count);
        if (!space->copiers[side].kernel) {
            TF_TRY(tfm_copier_create(space->queues[TFM_KERNELS], device, request, side,
                                     &space->copiers[side]));
        }
    }
    /* A local transform takes either buffers or pointers, so ours have to be like the caller's.
     * The copier always needs an array of messages. */
    for (int i = 0; i < (space->is_direct ? TFM_OUTBOX : TFM_BUFFERS); i++) {
        space->device_bytes += bytes[i];
        TF_TRY(request->options.memory == TUNEFFT_MPI_SVM && i < TFM_OUTBOX
                   ? tfm_create_svm(space->opencl, false, bytes[i], &space->buffers[i])
                   : allocate(space, tfm_max(bytes[i], i >= TFM_OUTBOX && most_chunks > 0),
                              &space->buffers[i]));
    }
    for (uint64_t i = 0; i < tfm_min(most_chunks, 2); i++) {
        TF_TRY(create_mailbox(device, space, bytes[TFM_OUTBOX], &space->outboxes[i]));
        TF_TRY(create_mailbox(device, space, bytes[TFM_INBOX], &space->inboxes[i]));
    }
    return TUNEFFT_OK;
}

tunefft_status tfm_workspace_create(const tfm_request *request, int rank, tfm_task *tasks,
                                    int task_count, tunefft_context *context, tfm_workspace *space)
{
    tunefft_device_info device = {.struct_size = sizeof device};
    TF_TRY(tfm_core(tunefft_context_get_device_info(context, &device)));
    TF_TRY(check_shares(request, rank, tasks, task_count, &device));
    for (int lane = 0; lane < TFM_LANES; lane++) {
        TF_TRY(
            tfm_core(tunefft_queue_create(context, &space->queues[lane], &space->handles[lane])));
    }
    /* A context that has queues can only fail this by being one of CUDA or HIP. */
    tunefft_context_get_opencl(context, &space->opencl, NULL, NULL);
    TF_TRY(choose_route(&request->options, &device, space));
    return prepare_exchanges(request, rank, tasks, task_count, &device, space);
}

static void release_svm(const tfm_workspace *space, tunefft_place *places, int count)
{
    for (int i = 0; i < count; i++) {
        if (space->opencl && places[i].is_pointer) {
            tfm_release(space->opencl, &places[i]);
        }
    }
}

void tfm_workspace_destroy(tfm_workspace *space, tfm_task *tasks, int task_count)
{
    for (int i = 0; i < task_count; i++) {
        tfm_routes_destroy(&tasks[i].routes);
    }
    release_svm(space, space->buffers, TFM_BUFFERS);
    release_svm(space, space->outboxes, 2);
    release_svm(space, space->inboxes, 2);
    for (int lane = TFM_LANES - 1; lane >= 0; lane--) {
        tunefft_queue_destroy(space->queues[lane]);
    }
}

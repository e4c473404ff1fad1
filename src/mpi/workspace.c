/* A rank's queues, buffers and pinned memory, sized for the largest need of any task. */
#include "workspace.h"

#include "tunefft_host.h"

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

/* Leaves an empty buffer NULL. */
static tunefft_status create_buffer(tfm_workspace *space, uint64_t bytes, void *contents,
                                    cl_mem *buffer)
{
    cl_int error = CL_SUCCESS;
    if (bytes > 0) {
        const cl_mem_flags flags =
            contents ? CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR : CL_MEM_READ_WRITE;
        *buffer = clCreateBuffer(space->opencl, flags, bytes, contents, &error);
        space->device_bytes += bytes;
    }
    return tfm_opencl(error, "clCreateBuffer");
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
    MPI_Type_contiguous((int)(2 * routes->unit_elements),
                        request->problem.precision == TUNEFFT_F64 ? MPI_DOUBLE : MPI_FLOAT,
                        &task->unit);
    MPI_Type_commit(&task->unit);

    if (!task->is_last) {
        raise_to(&bytes[TFM_WORK_EVEN + task->position % 2],
                 tfm_share(request, &step->target, rank).bytes);
    }
    if (step->axes) {
        raise_to(&bytes[TFM_CHUNK], tfm_result_box(request, step, rank, 0).bytes);
    }
    for (uint64_t chunk = 0; chunk < step->chunk_count; chunk++) {
        raise_to(&bytes[TFM_OUTBOX], routes->chunks[chunk].sent.bytes);
        raise_to(&bytes[TFM_INBOX], routes->chunks[chunk].received.bytes);
    }
    return create_buffer(space, routes->piece_count * sizeof(tfm_piece), routes->pieces,
                         &task->piece_table);
}

/* Even an empty box gets memory: some MPIs take two equal pointers for an exchange in place. */
static tunefft_status pin(tfm_workspace *space, uint64_t bytes, void **memory)
{
    space->pinned_bytes += bytes;
    return tfm_core(tunefft_host_alloc(space->pinner, tfm_max(bytes, 1), memory));
}

static tunefft_status prepare_exchanges(const tfm_request *request, int rank, tfm_task *tasks,
                                        int task_count, const tunefft_device_info *device,
                                        tfm_workspace *space)
{
    uint64_t bytes[TFM_BUFFERS] = {0};
    uint64_t most_chunks = 0;
    for (int i = 0; i < task_count; i++) {
        if (tasks[i].step.group != TFM_NO_EXCHANGE) {
            TF_TRY(prepare_exchange(request, rank, &tasks[i], space, bytes));
            most_chunks = tfm_max(most_chunks, tasks[i].step.chunk_count);
        }
    }
    for (int i = 0; i < TFM_BUFFERS; i++) {
        TF_TRY(create_buffer(space, bytes[i], NULL, &space->buffers[i]));
    }
    const tunefft_context_options options = {
        .struct_size = sizeof options, .opencl_context = space->opencl, .device = device->device};
    TF_TRY(tfm_core(tunefft_context_create(&options, &space->pinner)));
    for (uint64_t i = 0; i < tfm_min(most_chunks, 2); i++) {
        TF_TRY(pin(space, bytes[TFM_OUTBOX], &space->outboxes[i]));
        TF_TRY(pin(space, bytes[TFM_INBOX], &space->inboxes[i]));
    }
    return tfm_copier_create(space->pinner, device, request, &space->copier);
}

tunefft_status tfm_workspace_create(const tfm_request *request, int rank, tfm_task *tasks,
                                    int task_count, tunefft_context *context, tfm_workspace *space)
{
    tunefft_device_info device = {.struct_size = sizeof device};
    cl_context opencl = NULL;
    TF_TRY(tfm_core(tunefft_context_get_device_info(context, &device)));
    TF_TRY(tfm_core(tunefft_context_get_opencl(context, &opencl, NULL, NULL)));
    TF_TRY(check_shares(request, rank, tasks, task_count, &device));
    TF_TRY(TFM_CL(clRetainContext, opencl));
    space->opencl = opencl;
    for (int lane = 0; lane < TFM_LANES; lane++) {
        cl_int error = CL_SUCCESS;
        space->queues[lane] = clCreateCommandQueue(opencl, device.device, 0, &error);
        TF_TRY(tfm_opencl(error, "clCreateCommandQueue"));
    }
    const bool is_alone = tfm_group_size(request, TFM_ALL) == 1;
    return is_alone ? TUNEFFT_OK
                    : prepare_exchanges(request, rank, tasks, task_count, &device, space);
}

static void release_buffer(cl_mem buffer)
{
    if (buffer) {
        clReleaseMemObject(buffer);
    }
}

void tfm_workspace_destroy(tfm_workspace *space, tfm_task *tasks, int task_count)
{
    for (int i = 0; i < task_count; i++) {
        tfm_routes_destroy(&tasks[i].routes);
        release_buffer(tasks[i].piece_table);
    }
    for (int i = 0; i < TFM_BUFFERS; i++) {
        release_buffer(space->buffers[i]);
    }
    for (int lane = 0; lane < TFM_LANES && space->queues[lane]; lane++) {
        clReleaseCommandQueue(space->queues[lane]);
    }
    tfm_copier_destroy(&space->copier);
    tunefft_context_destroy(space->pinner);
    if (space->opencl) {
        clReleaseContext(space->opencl);
    }
}

/* libtunefft_mpi, with its data on the device. */
#include "adapter.h"
#include "tunefft_queue.h"

#include <stdlib.h>
#include <string.h>

typedef struct resources {
    tunefft_mpi_plan *plan;
    tunefft_queue *queue;
    void *handle; /* The queue's. */
    tunefft_place input;
    tunefft_place output; /* Empty in place. */
    void *poison;         /* As many NaNs as fill it. */
} resources;

static bool describe(const trial *work, const tunefft_mpi_plan *plan, row *line)
{
    tunefft_mpi_plan_info info = {.struct_size = sizeof info};
    if (!all_succeeded(tunefft_mpi_plan_get_info(plan, work->problem.directions, &info))) {
        return false;
    }
    for (uint32_t i = 0; i < info.step_count; i++) {
        tunefft_mpi_step_info step = {.struct_size = sizeof step};
        if (!all_succeeded(
                tunefft_mpi_plan_get_step_info(plan, work->problem.directions, i, &step))) {
            return false;
        }
        line->chunks += step.group_size > 1 ? step.chunk_count : 0;
        line->sent_bytes += step.sent_bytes;
    }
    MPI_Allreduce(MPI_IN_PLACE, &line->sent_bytes, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    line->grid[0] = info.grid[0];
    line->grid[1] = info.grid[1];
    return true;
}

static bool create_arrays(const trial *work, resources *own)
{
    uint64_t input_bytes = input_box(work)->bytes;
    uint64_t output_bytes = output_box(work)->bytes;
    if (work->problem.placement == TUNEFFT_IN_PLACE) {
        input_bytes = input_bytes > output_bytes ? input_bytes : output_bytes;
        output_bytes = 0;
    }
    own->poison = memset(resize_array(NULL, output_bytes + 1, 1), 0xff, output_bytes);
    return succeeded(tunefft_queue_create(work->context, &own->queue, &own->handle)) &&
           succeeded(tunefft_queue_allocate(own->queue, input_bytes, NULL, &own->input)) &&
           succeeded(tunefft_queue_allocate(own->queue, output_bytes, NULL, &own->output));
}

static row_status open_plan(trial *work, row *line)
{
    resources *own = resize_array(NULL, 1, sizeof *own);
    *own = (resources){0};
    work->state = own;
    line->version = tunefft_version();
    line->device = work->device->name;

    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (!all_succeeded(tunefft_mpi_plan_create(MPI_COMM_WORLD, work->context, &work->problem,
                                               &work->options->plan, &own->plan)) ||
        !all_succeeded(
            tunefft_mpi_plan_get_boxes(own->plan, rank, &work->signal, &work->spectrum)) ||
        !describe(work, own->plan, line)) {
        return ROW_FAILED;
    }
    return on_all_ranks(create_arrays(work, own)) ? ROW_OK : ROW_FAILED;
}

static bool copy(const resources *own, const tunefft_place *place, void *host, uint64_t bytes,
                 bool to_host)
{
    return on_all_ranks(succeeded(tunefft_queue_copy(own->queue, place, host, bytes, to_host)) &&
                        succeeded(tunefft_queue_wait(own->queue)));
}

static bool load(trial *work, const void *input)
{
    const resources *own = work->state;
    const uint64_t poisoned = own->output.base ? output_box(work)->bytes : 0;
    return copy(own, &own->output, own->poison, poisoned, false) &&
           copy(own, &own->input, (void *)input, input_box(work)->bytes, false);
}

static bool run(trial *work, tunefft_mpi_times *phases)
{
    const resources *own = work->state;
    const tunefft_direction way = work->problem.directions;
    const tunefft_mpi_transform_options options = {.struct_size = sizeof options, .times = phases};
    return all_succeeded(work->options->plan.memory == TUNEFFT_MPI_NATIVE
                             ? tunefft_mpi_transform_stream(own->plan, way, own->handle,
                                                            own->input.base, own->output.base,
                                                            &options)
                             : tunefft_mpi_transform(own->plan, way, own->handle, own->input.base,
                                                     own->output.base, &options));
}

static bool fetch(trial *work, void *output)
{
    const resources *own = work->state;
    return copy(own, own->output.base ? &own->output : &own->input, output, output_box(work)->bytes,
                true);
}

static void close_plan(trial *work)
{
    resources *own = work->state;
    tunefft_mpi_plan_destroy(own->plan);
    tunefft_queue_destroy(own->queue);
    free(own->poison);
    free(own);
}

const adapter tunefft_adapter = {"tunefft", true, open_plan, load, run, fetch, close_plan};

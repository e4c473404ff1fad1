/* libtunefft_mpi, with its data on the device. */
#include "adapter.h"

#include <stdlib.h>

typedef struct resources {
    tunefft_mpi_plan *plan;
    cl_command_queue queue;
    cl_mem input;
    cl_mem output; /* NULL in place. */
} resources;

static bool opencl_succeeded(cl_int error, const char *what)
{
    return on_all_ranks(error == CL_SUCCESS || FAIL("cannot %s: OpenCL error %d", what, error));
}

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

static bool create_buffer(cl_context opencl, uint64_t bytes, cl_mem *buffer)
{
    cl_int error = CL_SUCCESS;
    *buffer = bytes ? clCreateBuffer(opencl, CL_MEM_READ_WRITE, bytes, NULL, &error) : NULL;
    return opencl_succeeded(error, "create a buffer");
}

static row_status open_plan(trial *work, row *line)
{
    resources *own = resize_array(NULL, 1, sizeof *own);
    *own = (resources){0};
    work->state = own;
    line->version = tunefft_version();
    line->device = work->device->name;

    int rank = 0;
    cl_context opencl = NULL;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    tunefft_context_get_opencl(work->context, &opencl, NULL, &own->queue);
    if (!all_succeeded(tunefft_mpi_plan_create(MPI_COMM_WORLD, work->context, &work->problem,
                                               &work->options->plan, &own->plan)) ||
        !all_succeeded(
            tunefft_mpi_plan_get_boxes(own->plan, rank, &work->signal, &work->spectrum)) ||
        !describe(work, own->plan, line)) {
        return ROW_FAILED;
    }
    uint64_t input_bytes = input_box(work)->bytes;
    uint64_t output_bytes = output_box(work)->bytes;
    if (work->problem.placement == TUNEFFT_IN_PLACE) {
        input_bytes = input_bytes > output_bytes ? input_bytes : output_bytes;
        output_bytes = 0;
    }
    return create_buffer(opencl, input_bytes, &own->input) &&
                   create_buffer(opencl, output_bytes, &own->output)
               ? ROW_OK
               : ROW_FAILED;
}

static bool load(trial *work, const void *input)
{
    const resources *own = work->state;
    const cl_uint nan_bits = UINT32_MAX;
    cl_int error = CL_SUCCESS;
    if (own->output) {
        error = clEnqueueFillBuffer(own->queue, own->output, &nan_bits, sizeof nan_bits, 0,
                                    output_box(work)->bytes, 0, NULL, NULL);
    }
    if (error == CL_SUCCESS && input_box(work)->bytes > 0) {
        error = clEnqueueWriteBuffer(own->queue, own->input, CL_TRUE, 0, input_box(work)->bytes,
                                     input, 0, NULL, NULL);
    }
    return opencl_succeeded(error == CL_SUCCESS ? clFinish(own->queue) : error, "load the input");
}

static bool run(trial *work, tunefft_mpi_times *phases)
{
    const resources *own = work->state;
    const tunefft_mpi_transform_options options = {.struct_size = sizeof options, .times = phases};
    return all_succeeded(tunefft_mpi_transform(own->plan, work->problem.directions, own->queue,
                                               own->input, own->output, &options));
}

static bool fetch(trial *work, void *output)
{
    const resources *own = work->state;
    const uint64_t bytes = output_box(work)->bytes;
    cl_mem buffer = own->output ? own->output : own->input;
    return opencl_succeeded(
        bytes ? clEnqueueReadBuffer(own->queue, buffer, CL_TRUE, 0, bytes, output, 0, NULL, NULL)
              : CL_SUCCESS,
        "read the output");
}

static void close_plan(trial *work)
{
    resources *own = work->state;
    tunefft_mpi_plan_destroy(own->plan);
    if (own->input) {
        clReleaseMemObject(own->input);
    }
    if (own->output) {
        clReleaseMemObject(own->output);
    }
    free(own);
}

const adapter tunefft_adapter = {"tunefft", true, open_plan, load, run, fetch, close_plan};

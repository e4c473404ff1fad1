/* The public transform: all ranks check their arguments and agree, run, and agree again. */
#include "plan.h"

#include "status.h"

#include <inttypes.h>

typedef struct side {
    const char *name;
    tfm_place place;
    uint64_t bytes;
    uint64_t element_bytes;
    cl_mem_flags forbidden;
    /* Within the buffer that a sub-buffer was made from: */
    cl_mem root;
    uint64_t start;
} side;

typedef struct call {
    tunefft_mpi_transform_options options;
    const tfm_task *tasks;
    int task_count;
    side input;
    side output;
} call;

static void measure_side(const tunefft_mpi_plan *plan, const tfm_layout *layout, uint64_t offset,
                         side *end)
{
    end->place.offset = offset;
    end->bytes = tfm_share(&plan->request, layout, plan->rank).bytes;
    end->element_bytes = tfm_element_bytes(&plan->request, layout);
}

static tunefft_status check_side(cl_context opencl, side *end)
{
    cl_mem buffer = end->place.buffer;
    cl_context context = NULL;
    cl_mem_flags flags = 0;
    size_t bytes = 0;
    size_t origin = 0;
    if (end->bytes == 0) {
        return TUNEFFT_OK;
    }
    if (!buffer) {
        return TF_REFUSE("%s is NULL, but the rank's share is not empty", end->name);
    }
    if (clGetMemObjectInfo(buffer, CL_MEM_CONTEXT, sizeof(cl_context), &context, NULL) ||
        clGetMemObjectInfo(buffer, CL_MEM_FLAGS, sizeof flags, &flags, NULL) ||
        clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof bytes, &bytes, NULL) ||
        clGetMemObjectInfo(buffer, CL_MEM_OFFSET, sizeof origin, &origin, NULL) ||
        clGetMemObjectInfo(buffer, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &end->root, NULL) ||
        context != opencl) {
        return TF_REFUSE("%s is not a buffer of the plan's context", end->name);
    }
    if (end->bytes > bytes || end->place.offset > (bytes - end->bytes) / end->element_bytes) {
        return TF_REFUSE("%s is too small: it has %zu bytes, but the rank's share needs %" PRIu64
                         " after an offset of %" PRIu64 " elements",
                         end->name, bytes, end->bytes, end->place.offset);
    }
    if (flags & end->forbidden) {
        return TF_REFUSE("%s is %s-only", end->name, flags & CL_MEM_READ_ONLY ? "read" : "write");
    }
    end->root = end->root ? end->root : buffer;
    end->start = origin + end->place.offset * end->element_bytes;
    return TUNEFFT_OK;
}

static tunefft_status derive_in_place(const side *input, side *output)
{
    if (output->place.buffer && output->place.buffer != input->place.buffer) {
        return TF_REFUSE("output must be input or NULL, since the plan is in place");
    }
    uint64_t start = 0;
    if (__builtin_mul_overflow(input->place.offset, input->element_bytes, &start) ||
        start % output->element_bytes != 0) {
        return TF_REFUSE("input_offset must name the start of an element of the output, in place");
    }
    const uint64_t offset = start / output->element_bytes;
    if (output->place.offset != 0 && output->place.offset != offset) {
        return TF_REFUSE("output_offset must be %" PRIu64
                         " or 0 in place, to name the same byte as input_offset",
                         offset);
    }
    output->place = (tfm_place){input->place.buffer, offset};
    return TUNEFFT_OK;
}

static tunefft_status check_buffers(const tunefft_mpi_plan *plan, side *input, side *output)
{
    const bool in_place = plan->request.problem.placement == TUNEFFT_IN_PLACE;
    TF_TRY(in_place ? derive_in_place(input, output) : TUNEFFT_OK);
    TF_TRY(check_side(plan->workspace.opencl, input));
    TF_TRY(check_side(plan->workspace.opencl, output));
    if (!in_place && input->root == output->root &&
        tfm_max(input->start, output->start) <
            tfm_min(input->start + input->bytes, output->start + output->bytes)) {
        return TF_REFUSE("output overlaps input; that takes a plan whose placement is in place");
    }
    return TUNEFFT_OK;
}

static tunefft_status await_queue(const tunefft_mpi_plan *plan, cl_command_queue queue)
{
    cl_context context = NULL;
    if (clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL) ||
        context != plan->workspace.opencl) {
        return TF_REFUSE("queue is not a command queue of the plan's context");
    }
    return TFM_CL(clFinish, queue);
}

static tunefft_status prepare(const tunefft_mpi_plan *plan, tunefft_direction direction,
                              cl_command_queue queue, const tunefft_mpi_transform_options *options,
                              call *made)
{
    TF_TRY(tf_read_struct(options, "options", &made->options, sizeof made->options));
    TF_TRY(tf_check_struct(made->options.times, "times", sizeof(tunefft_mpi_times)));
    TF_TRY(tfm_find_tasks(plan, direction, &made->tasks, &made->task_count));
    measure_side(plan, &made->tasks[0].step.source, made->options.input_offset, &made->input);
    measure_side(plan, &made->tasks[made->task_count - 1].step.target, made->options.output_offset,
                 &made->output);
    TF_TRY(check_buffers(plan, &made->input, &made->output));
    return queue ? await_queue(plan, queue) : TUNEFFT_OK;
}

tunefft_status tunefft_mpi_transform(tunefft_mpi_plan *plan, tunefft_direction direction,
                                     cl_command_queue queue, cl_mem input, cl_mem output,
                                     const tunefft_mpi_transform_options *options)
{
    int finalized = 0;
    MPI_Finalized(&finalized);
    if (!plan || finalized) {
        return TF_REFUSE("plan %s", plan ? "cannot run after MPI_Finalize()" : "is NULL");
    }
    MPI_Comm all = plan->groups[TFM_ALL];
    call made = {.input = {"input", {input, 0}, .forbidden = CL_MEM_WRITE_ONLY},
                 .output = {"output", {output, 0}, .forbidden = CL_MEM_READ_ONLY}};
    const tunefft_status status = prepare(plan, direction, queue, options, &made);
    const tfm_setting settings[] = {{"direction", direction},
                                    {"times != NULL", made.options.times != NULL}};
    TF_TRY(tfm_agree_on(all, status, settings, sizeof settings / sizeof *settings));

    tunefft_mpi_times times = {0};
    TF_TRY(tfm_agree(all, tfm_run(plan, made.tasks, made.task_count, made.input.place,
                                  made.output.place, made.options.times ? &times : NULL)));
    return tf_write_struct(made.options.times, "times", &times, sizeof times);
}

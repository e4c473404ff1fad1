/* Checks the caller's arrays against the rank's shares. */
#include "plan.h"

#include <inttypes.h>

typedef struct side {
    const char *name;
    tunefft_place place;
    cl_mem_flags forbidden;
    uint64_t bytes; /* 0 if the share is empty, or if a callback may touch anything. */
    uint64_t element_bytes;
    /* Within the buffer that a sub-buffer was made from, or within all memory: */
    cl_mem root;
    uint64_t start;
    bool is_empty;
} side;

static void measure_side(const tunefft_mpi_plan *plan, const tfm_layout *layout, tfm_end which,
                         side *end)
{
    const tfm_request *request = &plan->request;
    const uint64_t own_bytes = tfm_element_bytes(request, layout->side);
    const uint64_t bytes =
        request->has_callback[which] ? request->callback_bytes[which] : own_bytes;
    const uint64_t elements = tfm_share(request, layout, plan->rank).bytes / own_bytes;
    end->is_empty = elements == 0;
    end->bytes = elements * bytes;
    end->element_bytes = bytes ? bytes : own_bytes;
}

static tunefft_status check_size(const side *end, uint64_t bytes)
{
    if (end->bytes > bytes || end->place.offset > (bytes - end->bytes) / end->element_bytes) {
        return TF_REFUSE("%s is too small: it has %" PRIu64
                         " bytes, but the rank's share needs %" PRIu64
                         " after an offset of %" PRIu64 " elements",
                         end->name, bytes, end->bytes, end->place.offset);
    }
    return TUNEFFT_OK;
}

static tunefft_status check_buffer(cl_context opencl, side *end)
{
    cl_mem buffer = end->place.base;
    cl_context context = NULL;
    cl_mem_flags flags = 0;
    size_t bytes = 0;
    size_t origin = 0;
    if (clGetMemObjectInfo(buffer, CL_MEM_CONTEXT, sizeof(cl_context), &context, NULL) ||
        clGetMemObjectInfo(buffer, CL_MEM_FLAGS, sizeof flags, &flags, NULL) ||
        clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof bytes, &bytes, NULL) ||
        clGetMemObjectInfo(buffer, CL_MEM_OFFSET, sizeof origin, &origin, NULL) ||
        clGetMemObjectInfo(buffer, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &end->root, NULL) ||
        context != opencl) {
        return TF_REFUSE("%s is not a buffer of the plan's context", end->name);
    }
    TF_TRY(check_size(end, bytes));
    if (flags & end->forbidden) {
        return TF_REFUSE("%s is %s-only", end->name, flags & CL_MEM_READ_ONLY ? "read" : "write");
    }
    end->root = end->root ? end->root : buffer;
    end->start = origin + end->place.offset * end->element_bytes;
    return TUNEFFT_OK;
}

/* Only some drivers tell how far a pointer's memory goes, and none for the host's. */
static tunefft_status check_pointer(const tunefft_mpi_plan *plan, side *end)
{
    const uint64_t address = (uintptr_t)end->place.base;
    const uint64_t alignment = end->element_bytes & -end->element_bytes;
    if (address % alignment != 0) {
        return TF_REFUSE("%s is not aligned to %" PRIu64 " bytes", end->name, alignment);
    }
    uint64_t bytes = UINT64_MAX - address;
    if (plan->request.options.memory != TUNEFFT_MPI_HOST) {
        const tunefft_status status = tfm_core(
            tunefft_queue_measure(plan->workspace.queues[TFM_KERNELS], &end->place, &bytes));
        TF_TRY(status == TUNEFFT_OK ? status : TF_FAIL_IN(status, "%s", end->name));
    }
    TF_TRY(check_size(end, bytes));
    end->start = address + end->place.offset * end->element_bytes;
    return TUNEFFT_OK;
}

static tunefft_status check_side(const tunefft_mpi_plan *plan, side *end)
{
    if (end->bytes == 0) {
        return TUNEFFT_OK;
    }
    if (!end->place.base) {
        return TF_REFUSE("%s is NULL, but the rank's share is not empty", end->name);
    }
    return end->place.is_pointer ? check_pointer(plan, end)
                                 : check_buffer(plan->workspace.opencl, end);
}

static tunefft_status derive_in_place(const side *input, side *output)
{
    if (output->place.base && output->place.base != input->place.base) {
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
    output->place = (tunefft_place){input->place.base, input->place.is_pointer, offset};
    return TUNEFFT_OK;
}

/* A CPU works in the array itself, and another device's driver keeps a copy. */
static tunefft_status wrap(cl_context opencl, const side *end, uint64_t bytes, cl_mem_flags access,
                           tunefft_place *wrapper)
{
    char *share = bytes ? (char *)end->place.base + end->place.offset * end->element_bytes : NULL;
    return tfm_wrap(opencl, access, bytes, share, wrapper);
}

static tunefft_status wrap_host_arrays(tunefft_mpi_plan *plan, const side *input,
                                       const side *output)
{
    cl_context opencl = plan->workspace.opencl;
    const bool in_place = plan->request.problem.placement == TUNEFFT_IN_PLACE;
    plan->wrapped_bytes = in_place ? tfm_max(input->bytes, output->bytes) : output->bytes;
    TF_TRY(wrap(opencl, input, in_place ? 0 : input->bytes, CL_MEM_READ_ONLY,
                &plan->wrappers[TFM_INPUT]));
    TF_TRY(
        wrap(opencl, output, plan->wrapped_bytes, CL_MEM_READ_WRITE, &plan->wrappers[TFM_OUTPUT]));
    plan->run.arrays[TFM_INPUT] = plan->wrappers[in_place ? TFM_OUTPUT : TFM_INPUT];
    plan->run.arrays[TFM_OUTPUT] = plan->wrappers[TFM_OUTPUT];
    return TUNEFFT_OK;
}

tunefft_status tfm_open_arrays(tunefft_mpi_plan *plan)
{
    tfm_pipeline *run = &plan->run;
    const tunefft_mpi_memory memory = plan->request.options.memory;
    const bool in_place = plan->request.problem.placement == TUNEFFT_IN_PLACE;
    side input = {"input", run->arrays[TFM_INPUT], CL_MEM_WRITE_ONLY};
    side output = {"output", run->arrays[TFM_OUTPUT], CL_MEM_READ_ONLY};
    measure_side(plan, &run->task->step.source, TFM_INPUT, &input);
    measure_side(plan, &run->end[-1].step.target, TFM_OUTPUT, &output);
    TF_TRY(in_place ? derive_in_place(&input, &output) : TUNEFFT_OK);
    TF_TRY(check_side(plan, &input));
    TF_TRY(check_side(plan, &output));
    if (!in_place && input.root == output.root &&
        tfm_max(input.start, output.start) <
            tfm_min(input.start + input.bytes, output.start + output.bytes)) {
        return TF_REFUSE("output overlaps input; that takes a plan whose placement is in place");
    }
    /* What stands for an empty share has not been checked, so no driver may see it. */
    run->arrays[TFM_INPUT] = input.is_empty ? (tunefft_place){0} : input.place;
    run->arrays[TFM_OUTPUT] = output.is_empty ? (tunefft_place){0} : output.place;
    return memory == TUNEFFT_MPI_HOST ? wrap_host_arrays(plan, &input, &output) : TUNEFFT_OK;
}

/* Mapping a buffer brings the host's array up to date. */
static tunefft_status fetch(cl_command_queue queue, cl_mem buffer, uint64_t bytes)
{
    cl_int error = CL_SUCCESS;
    void *mapped =
        clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, bytes, 0, NULL, NULL, &error);
    TF_TRY(tfm_opencl(error, "clEnqueueMapBuffer"));
    TF_TRY(TFM_CL(clEnqueueUnmapMemObject, queue, buffer, mapped, 0, NULL, NULL));
    return TFM_CL(clFinish, queue);
}

tunefft_status tfm_close_arrays(tunefft_mpi_plan *plan, tunefft_status status)
{
    cl_mem output = plan->wrappers[TFM_OUTPUT].base;
    if (output && status == TUNEFFT_OK) {
        status = fetch(plan->workspace.handles[TFM_KERNELS], output, plan->wrapped_bytes);
    }
    tfm_release(plan->workspace.opencl, &plan->wrappers[TFM_INPUT]);
    tfm_release(plan->workspace.opencl, &plan->wrappers[TFM_OUTPUT]);
    return status;
}

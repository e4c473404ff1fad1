/* Hands a workload to the library, by the call that its case asks for. */
#include <stdlib.h>
#include <string.h>

#include "support/workload.h"
#include "tunefft_host.h"

bool workload_transform_filter(workload *work, const tunefft_plan *plan, cl_command_queue queue,
                               verdict *result)
{
    tunefft_plan_info info = {.struct_size = sizeof info};
    cl_context context = NULL;
    arena *bins = &work->arenas[ARENA_FILTER_SPECTRUM];
    tunefft_plan_get_info(plan, TUNEFFT_FORWARD, &info);
    clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), (void *)&context, NULL);
    const int64_t start =
        arena_claim(bins, work->filter.scalar_bytes, 0, (int64_t)info.filter_spectrum_bytes, 0, 1);
    arena_poison(bins);
    cl_int error = arena_upload(bins, context, true);
    if (error == CL_SUCCESS) {
        const uint64_t offset = workload_offset(work, &work->filter, work->filter.real);
        verdict_take_status(result,
                            tunefft_enqueue_filter(plan, queue, work->arenas[ARENA_FILTER].buffer,
                                                   offset, bins->buffer, 0, NULL, NULL));
        error = arena_download(bins, queue);
    }
    memcpy(bins->before + start, bins->after + start, info.filter_spectrum_bytes);
    return error == CL_SUCCESS ? result->ok
                               : verdict_fail(result, "OpenCL error %d at the filter", error);
}

tunefft_status workload_enqueue(const workload *work, const tunefft_plan *plan,
                                cl_command_queue queue, cl_event wait, cl_event *event)
{
    const cl_uint wait_count = wait != NULL ? 1 : 0;
    const cl_event *wait_list = wait != NULL ? &wait : NULL;
    if (work->test.filter.exists) {
        return tunefft_enqueue_convolution(plan, queue, work->input,
                                           work->arenas[ARENA_FILTER_SPECTRUM].buffer, work->output,
                                           &work->options, wait_count, wait_list, event);
    }
    return tunefft_enqueue(plan, work->direction, queue, work->input, work->output, &work->options,
                           wait_count, wait_list, event);
}

static void *pointer_to(const workload *work, const placed_side *placed, plane part, uint64_t index)
{
    return work->arenas[part.arena].array + place_of(placed, part, index);
}

/* The list has the last array first. */
static tunefft_status run_list(const workload *work, tunefft_context *context,
                               tunefft_problem problem, const tunefft_host_options *options)
{
    const uint64_t count = work->test.list;
    const placed_side *sides[] = {&work->source, &work->target};
    void **pointers = allocate(2 * count, sizeof *pointers);
    for (uint64_t i = 0; i < 2 * count; i++) {
        const placed_side *placed = sides[i / count];
        const uint64_t first = (count - 1 - i % count) * (element_count(placed) / count);
        pointers[i] = pointer_to(work, placed, placed->real, first);
    }
    problem.batch /= count;
    const tunefft_status status =
        tunefft_transform_list(context, &problem, work->direction, count,
                               (const void *const *)pointers, pointers + count, options);
    free((void *)pointers);
    return status;
}

tunefft_status workload_run_on_host(const workload *work, tunefft_context *context)
{
    const transform_case *test = &work->test;
    const placed_side *source = &work->source;
    const placed_side *target = &work->target;
    const bool omit = test->problem.placement == TUNEFFT_IN_PLACE && test->omit_output;
    const void *input = pointer_to(work, source, source->real, 0);
    void *output = omit ? NULL : pointer_to(work, target, target->real, 0);
    const tunefft_host_options options = {
        .struct_size = sizeof options,
        .effort = test->options.effort,
        .slice_bytes = test->slice_bytes,
        .input_imag = source->shape.is_planar ? pointer_to(work, source, source->imag, 0) : NULL,
        .output_imag =
            target->shape.is_planar && !omit ? pointer_to(work, target, target->imag, 0) : NULL};
    if (test->filter.exists) {
        const tunefft_convolution convolution = case_convolution(test);
        const void *filter = pointer_to(work, &work->filter, work->filter.real, 0);
        return tunefft_convolve(context, &convolution, input, filter, output, &options);
    }
    tunefft_problem problem = test->problem;
    problem.struct_size = sizeof problem;
    return test->list
               ? run_list(work, context, problem, &options)
               : tunefft_transform(context, &problem, work->direction, input, output, &options);
}

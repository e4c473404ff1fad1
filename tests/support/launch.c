/* Hands a workload to the library, by the call that its case asks for. */
#include <stdlib.h>
#include <string.h>

#include "support/workload.h"
#include "tunefft_cuda.h"
#include "tunefft_host.h"
#include "tunefft_svm.h"

/* Moves a plane's offset into its pointer. */
static void *advance(cl_mem memory, const placed_side *placed, uint64_t *offset)
{
    const size_t bytes = *offset * (size_t)placed->shape.element_scalars * placed->scalar_bytes;
    *offset = 0;
    return memory ? (char *)memory + bytes : NULL;
}

static tunefft_status enqueue_filter(const workload *work, const tunefft_plan *plan,
                                     cl_command_queue queue)
{
    uint64_t offset = workload_offset(work, &work->filter, work->filter.real);
    cl_mem taps = work->arenas[ARENA_FILTER].buffer;
    cl_mem bins = work->arenas[ARENA_FILTER_SPECTRUM].buffer;
    if (!is_pointer(work->test.memory)) {
        return tunefft_enqueue_filter(plan, queue, taps, offset, bins, 0, NULL, NULL);
    }
    const void *first = advance(taps, &work->filter, &offset);
    return work->test.memory == IN_CUDA
               ? tunefft_cuda_enqueue_filter(plan, NULL, first, bins)
               : tunefft_svm_enqueue_filter(plan, queue, first, bins, 0, NULL, NULL);
}

/* Only a callback needs offsets, for its index. Otherwise negative strides go below the pointers.
 */
static tunefft_status enqueue_pointers(const workload *work, const tunefft_plan *plan,
                                       cl_command_queue queue, const cl_event *wait,
                                       cl_event *event)
{
    const tunefft_enqueue_options *given = &work->options;
    tunefft_pointer_options options = {
        sizeof options,     given->input_offset,      given->output_offset,      given->input_imag,
        given->output_imag, given->input_imag_offset, given->output_imag_offset, given->batch,
        given->scratch,     given->load_data,         given->store_data,         given->factor};
    memcpy(options.scalars, given->scalars, sizeof options.scalars);
    const void *bins = work->arenas[ARENA_FILTER_SPECTRUM].buffer;
    const void *input = work->input;
    void *output = work->output;
    if (!work->test.load && !work->test.store) {
        input = advance(work->input, &work->source, &options.input_offset);
        output = advance(work->output, &work->target, &options.output_offset);
        options.input_imag = advance(given->input_imag, &work->source, &options.input_imag_offset);
        options.output_imag =
            advance(given->output_imag, &work->target, &options.output_imag_offset);
    }
    if (work->test.memory == IN_CUDA) {
        return bins ? tunefft_cuda_enqueue_convolution(plan, NULL, input, bins, output, &options)
                    : tunefft_cuda_enqueue(plan, work->direction, NULL, input, output, &options);
    }
    return bins ? tunefft_svm_enqueue_convolution(plan, queue, input, bins, output, &options,
                                                  wait != NULL, wait, event)
                : tunefft_svm_enqueue(plan, work->direction, queue, input, output, &options,
                                      wait != NULL, wait, event);
}

bool workload_transform_filter(workload *work, const tunefft_plan *plan, cl_command_queue queue,
                               verdict *result)
{
    tunefft_plan_info info = {.struct_size = sizeof info};
    arena *bins = &work->arenas[ARENA_FILTER_SPECTRUM];
    tunefft_plan_get_info(plan, TUNEFFT_FORWARD, &info);
    const int64_t start =
        arena_claim(bins, work->filter.scalar_bytes, 0, (int64_t)info.filter_spectrum_bytes, 0, 1);
    arena_poison(bins);
    cl_int error = arena_upload(bins, work->test.memory, queue, true);
    if (error == CL_SUCCESS) {
        verdict_take_status(result, enqueue_filter(work, plan, queue));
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
    if (is_pointer(work->test.memory)) {
        return enqueue_pointers(work, plan, queue, wait_list, event);
    }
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
        .factor =
            test->problem.factor ? pointer_to(work, &work->filter, work->filter.real, 0) : NULL,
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

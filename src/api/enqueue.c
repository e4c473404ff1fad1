/* Enqueueing on the caller's memory, and the public functions that do so on OpenCL's buffers. */
#include "api/handles.h"
#include "base/numbers.h"
#include "runtime/opencl/opencl.h"

#include <inttypes.h>
#include <string.h>

tunefft_status tf_enqueue(const tunefft_plan *plan, tunefft_direction direction, tf_call *call,
                          tf_queue *queue)
{
    const tf_plan_direction *found = NULL;
    TF_TRY(tf_get_direction(plan, direction, &found));
    if (call->batch == TUNEFFT_EMPTY_BATCH) {
        return queue->runtime->launcher->check_queue(queue);
    }
    const tunefft_factor factor = found->executable->problem.factor;
    if (!call->filter.base && (plan->filter || (factor && factor != TUNEFFT_FACTOR_FUNCTION))) {
        return TF_REFUSE("%s is NULL", factor ? "factor" : "filter_spectrum");
    }
    if (call->filter.base && !plan->filter && !factor) {
        return TF_REFUSE("factor is given, but the plan is no spectral operator");
    }
    if (call->batch > plan->batch) {
        return TF_REFUSE("batch is %" PRIu64 ", but the plan's batch is %" PRIu64, call->batch,
                         plan->batch);
    }
    const tf_problem *problem = &found->executable->problem;
    tf_problem smaller;
    if (call->batch > 0) {
        smaller = *problem;
        smaller.axes[problem->axis_count - 1].length =
            tf_problem_batch(problem) / plan->batch * call->batch;
        problem = &smaller;
    }
    call->batch = tf_problem_batch(problem);
    call->scratch.base = found->executable->schedule.scratch_bytes ? call->scratch.base : NULL;
    call->inverse = direction == TUNEFFT_INVERSE;
    call->scales = found->scales;
    TF_TRY(queue->runtime->launcher->check_queue(queue));
    TF_TRY(tf_check_call(plan, found->executable, problem, call, queue));
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        if (problem->storage[end] == TF_STORAGE_LISTED) {
            call->callback_data[end] = plan->table;
        }
    }
    return tf_run(found->executable, call, queue);
}

tunefft_status tf_enqueue_filter(const tunefft_plan *plan, tf_memory filter, tf_memory spectrum,
                                 tf_queue *queue)
{
    const uint64_t offset = filter.offset;
    if (!filter.base || !spectrum.base) {
        return TF_REFUSE("%s is NULL", filter.base ? "filter_spectrum" : "filter");
    }
    TF_TRY(tf_check_filter(plan, filter, spectrum, queue));
    /* See load() in kernels/callbacks/filter.cl. */
    filter.offset =
        tf_multiply(offset, plan->filter->batch *
                                tf_problem_points(&plan->filter->forward.executable->problem));
    if (filter.offset > INT64_MAX / 4) {
        return TF_FAIL(TUNEFFT_ERROR_UNSUPPORTED,
                       "filter_offset is %" PRIu64
                       ", too large for filters of this size; use a sub-buffer",
                       offset);
    }
    tf_call call = {.sides = {{filter}, {spectrum}}, .callback_data = {plan->table}};
    if (plan->filter->forward.executable->problem.storage[TF_OUTPUT] == TF_STORAGE_CALLBACK) {
        call.callback_data[TF_OUTPUT] = plan->table;
    }
    return tf_enqueue(plan->filter, TUNEFFT_FORWARD, &call, queue);
}

tunefft_status tf_begin_enqueue(const tunefft_plan *plan, const char *interface, bool convolves,
                                tf_queue *queue)
{
    TF_REQUIRE(plan);
    queue->runtime = &plan->context->runtime;
    const char *own = queue->runtime->interface;
    if (own != interface) {
        return TF_REFUSE("plan is of a context for %s, but this function is for %s",
                         own ? own : "OpenCL", interface ? interface : "OpenCL");
    }
    if (convolves != (plan->filter != NULL)) {
        return TF_REFUSE(convolves
                             ? "plan is not a convolution"
                             : "plan is a convolution, which takes tunefft_enqueue_convolution()");
    }
    return tf_enter_driver(queue->runtime);
}

static tunefft_status enqueue_buffers(const tunefft_plan *plan, tunefft_direction direction,
                                      cl_mem input, const cl_mem *filter_spectrum, cl_mem output,
                                      const tunefft_enqueue_options *options, tf_queue *queue)
{
    tunefft_enqueue_options given;
    TF_TRY(tf_begin_enqueue(plan, NULL, filter_spectrum, queue));
    TF_TRY(tf_read_grown_struct(options, "options", &given, sizeof given,
                                offsetof(tunefft_enqueue_options, factor)));
    tf_call call = {
        .sides = {{{input, given.input_offset}, {given.input_imag, given.input_imag_offset}},
                  {{output, given.output_offset}, {given.output_imag, given.output_imag_offset}}},
        .scratch = {given.scratch},
        .filter = {filter_spectrum ? *filter_spectrum : given.factor},
        .callback_data = {{given.load_data}, {given.store_data}},
        .batch = given.batch};
    memcpy(call.scalars, given.scalars, sizeof call.scalars);
    return tf_enqueue(plan, direction, &call, queue);
}

tunefft_status tunefft_enqueue(const tunefft_plan *plan, tunefft_direction direction,
                               cl_command_queue queue, cl_mem input, cl_mem output,
                               const tunefft_enqueue_options *options, cl_uint wait_count,
                               const cl_event *wait_list, cl_event *event)
{
    tf_queue order = {NULL, queue, false, wait_count, wait_list, event != NULL};
    return tf_opencl_hand_over(
        &order, enqueue_buffers(plan, direction, input, NULL, output, options, &order), event);
}

tunefft_status tunefft_enqueue_convolution(const tunefft_plan *plan, cl_command_queue queue,
                                           cl_mem input, cl_mem filter_spectrum, cl_mem output,
                                           const tunefft_enqueue_options *options,
                                           cl_uint wait_count, const cl_event *wait_list,
                                           cl_event *event)
{
    tf_queue order = {NULL, queue, false, wait_count, wait_list, event != NULL};
    return tf_opencl_hand_over(
        &order,
        enqueue_buffers(plan, TUNEFFT_FORWARD, input, &filter_spectrum, output, options, &order),
        event);
}

tunefft_status tunefft_enqueue_filter(const tunefft_plan *plan, cl_command_queue queue,
                                      cl_mem filter, uint64_t filter_offset, cl_mem filter_spectrum,
                                      cl_uint wait_count, const cl_event *wait_list,
                                      cl_event *event)
{
    tf_queue order = {NULL, queue, false, wait_count, wait_list, event != NULL};
    tunefft_status status = tf_begin_enqueue(plan, NULL, true, &order);
    if (status == TUNEFFT_OK) {
        status = tf_enqueue_filter(plan, (tf_memory){filter, filter_offset},
                                   (tf_memory){filter_spectrum}, &order);
    }
    return tf_opencl_hand_over(&order, status, event);
}

/* Plans a case, launches it in each direction, and says which case a failure belongs to. */
#include "support/verify.h"

#include <inttypes.h>
#include <string.h>

#include "support/counting.h"

tunefft_status plan_case(tunefft_context *context, const transform_case *test, tunefft_plan **plan)
{
    transform_case own = *test;
    counting callbacks;
    counting_attach(&callbacks, &own);
    own.problem.struct_size = sizeof own.problem;
    own.options.struct_size = sizeof own.options;
    if (own.filter.exists) {
        const tunefft_convolution convolution = case_convolution(&own);
        return tunefft_plan_create_convolution(context, &convolution, &own.options, plan);
    }
    return tunefft_plan_create(context, &own.problem, &own.options, plan);
}

static void launch_and_check(const tunefft_plan *plan, cl_command_queue queue,
                             const transform_case *test, tunefft_direction direction,
                             uint64_t scratch_bytes, verdict *result)
{
    workload work;
    cl_event done = NULL;
    if (workload_create(&work, queue, test, direction, scratch_bytes, result) &&
        (!test->filter.exists || workload_transform_filter(&work, plan, queue, result)) &&
        verdict_take_status(result, workload_enqueue(&work, plan, queue, NULL, &done))) {
        const cl_int error = test->memory == IN_CUDA ? CL_SUCCESS : clWaitForEvents(1, &done);
        if (done) {
            clReleaseEvent(done);
        }
        if (error == CL_SUCCESS) {
            workload_check(&work, queue, result);
        } else {
            verdict_fail(result, "OpenCL error %d waiting for the transform", error);
        }
    }
    workload_release(&work);
}

/* Returns the recipe. */
static const char *run_plan(const tunefft_plan *plan, cl_command_queue queue,
                            const transform_case *test, tunefft_direction direction,
                            verdict *result)
{
    tunefft_plan_info info = {.struct_size = sizeof info, .recipe = ""};
    const uint64_t limit = test->options.max_scratch_bytes;
    if (verdict_take_status(result, tunefft_plan_get_info(plan, direction, &info))) {
        if (limit != 0 && info.scratch_bytes > limit) {
            verdict_fail(result, "it takes %" PRIu64 " bytes of scratch", info.scratch_bytes);
        }
        launch_and_check(plan, queue, test, direction, test->own_scratch ? info.scratch_bytes : 0,
                         result);
    }
    return info.recipe;
}

static const char *run_on_host(tunefft_context *context, const transform_case *test,
                               tunefft_direction direction, verdict *result)
{
    workload work;
    if (workload_create_on_host(&work, context, test, direction, result) &&
        verdict_take_status(result, workload_run_on_host(&work, context))) {
        workload_check(&work, NULL, result);
    }
    workload_release(&work);
    return "unknown";
}

/* With a plan and a queue, or else on host arrays with a context. */
static verdict verify_directions(tunefft_context *context, const tunefft_plan *plan,
                                 cl_command_queue queue, const transform_case *test)
{
    tunefft_direction only = test->direction ? test->direction : test->problem.directions;
    only = test->filter.exists ? TUNEFFT_FORWARD : only;
    verdict result = {.ok = true};
    for (tunefft_direction direction = TUNEFFT_FORWARD; direction <= TUNEFFT_INVERSE; direction++) {
        if (only != TUNEFFT_BOTH_DIRECTIONS && only != direction) {
            continue;
        }
        verdict own = {.ok = true};
        const char *recipe = context ? run_on_host(context, test, direction, &own)
                                     : run_plan(plan, queue, test, direction, &own);
        result.digest = 3 * result.digest + own.digest;
        if (own.error_over_bound > result.error_over_bound) {
            result.error_over_bound = own.error_over_bound;
        }
        if (!own.ok && result.ok) {
            result.status = own.status;
            verdict_fail(&result, "%s, %s: %s [recipe %s]", case_describe(test).text,
                         direction == TUNEFFT_FORWARD ? "forward" : "inverse", own.message, recipe);
        }
    }
    return result;
}

verdict verify_plan(const tunefft_plan *plan, cl_command_queue queue, const transform_case *test)
{
    return verify_directions(NULL, plan, queue, test);
}

verdict verify_case(tunefft_context *context, const transform_case *test)
{
    verdict result = {.ok = true};
    tunefft_device_info device = {.struct_size = sizeof device};
    cl_command_queue queue = NULL;
    if (!verdict_take_status(&result, tunefft_context_get_device_info(context, &device))) {
        return result;
    }
    if (test->problem.precision == TUNEFFT_F64 && !device.has_f64) {
        return (verdict){.is_skipped = true, .message = SKIPPED "the device has no f64"};
    }
    if (is_on_host(test->memory)) {
        return verify_directions(context, NULL, NULL, test);
    }

    if (test->memory != IN_CUDA &&
        !verdict_take_status(&result, tunefft_context_get_opencl(context, NULL, NULL, &queue))) {
        return result;
    }
    if (!device_has_memory(test->memory, queue)) {
        return (verdict){.is_skipped = true, .message = SKIPPED "the device has no such pointers"};
    }
    transform_case own = *test;
    tunefft_plan *plan = NULL;
    result.status = plan_case(context, &own, &plan);
    if (own.may_lift_scratch_limit && result.status == TUNEFFT_ERROR_UNSUPPORTED &&
        strstr(tunefft_last_error(), "max_scratch_bytes")) {
        own.options.max_scratch_bytes = 0;
        result.status = plan_case(context, &own, &plan);
    }
    if (result.status == TUNEFFT_OK) {
        result = verify_plan(plan, queue, &own);
    } else {
        verdict_fail(&result, "%s: no plan, status %d: %s", case_describe(&own).text,
                     (int)result.status, tunefft_last_error());
    }
    tunefft_plan_destroy(plan);
    return result;
}

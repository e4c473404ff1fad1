/* Plans a case, launches it in each direction, and says which case a failure belongs to. */
#include "support/verify.h"

#include "support/workload.h"

tunefft_status plan_case(tunefft_context *context, const transform_case *test, tunefft_plan **plan)
{
    tunefft_problem problem = test->problem;
    tunefft_plan_options options = test->options;
    problem.struct_size = sizeof problem;
    options.struct_size = sizeof options;
    return tunefft_plan_create(context, &problem, &options, plan);
}

static void launch_and_check(const tunefft_plan *plan, cl_command_queue queue,
                             const transform_case *test, tunefft_direction direction,
                             uint64_t scratch_bytes, verdict *result)
{
    workload work;
    cl_event done = NULL;
    if (workload_create(&work, queue, test, direction, scratch_bytes, result) &&
        verdict_take_status(result, workload_enqueue(&work, plan, queue, NULL, &done))) {
        const cl_int error = clWaitForEvents(1, &done);
        clReleaseEvent(done);
        if (error == CL_SUCCESS) {
            workload_check(&work, queue, result);
        } else {
            verdict_fail(result, "OpenCL error %d waiting for the transform", error);
        }
    }
    workload_release(&work);
}

static void verify_direction(const tunefft_plan *plan, cl_command_queue queue,
                             const transform_case *test, tunefft_direction direction,
                             verdict *result)
{
    tunefft_plan_info info = {.struct_size = sizeof info, .recipe = ""};
    verdict own = {.ok = true};
    if (verdict_take_status(&own, tunefft_plan_get_info(plan, direction, &info))) {
        const uint64_t scratch_bytes = test->own_scratch ? info.scratch_bytes : 0;
        launch_and_check(plan, queue, test, direction, scratch_bytes, &own);
    }
    if (own.error_over_bound > result->error_over_bound) {
        result->error_over_bound = own.error_over_bound;
    }
    if (!own.ok && result->ok) {
        result->status = own.status;
        verdict_fail(result, "%s, %s: %s [recipe %s]", case_describe(test).text,
                     direction == TUNEFFT_FORWARD ? "forward" : "inverse", own.message,
                     info.recipe);
    }
}

verdict verify_plan(const tunefft_plan *plan, cl_command_queue queue, const transform_case *test)
{
    const tunefft_direction only =
        test->direction != TUNEFFT_BOTH_DIRECTIONS ? test->direction : test->problem.directions;
    verdict result = {.ok = true};
    if (only != TUNEFFT_INVERSE) {
        verify_direction(plan, queue, test, TUNEFFT_FORWARD, &result);
    }
    if (only != TUNEFFT_FORWARD) {
        verify_direction(plan, queue, test, TUNEFFT_INVERSE, &result);
    }
    return result;
}

verdict verify_case(tunefft_context *context, const transform_case *test)
{
    verdict result = {.ok = true};
    tunefft_device_info device = {.struct_size = sizeof device};
    cl_command_queue queue = NULL;
    if (!verdict_take_status(&result, tunefft_context_get_device_info(context, &device)) ||
        !verdict_take_status(&result, tunefft_context_get_opencl(context, NULL, NULL, &queue))) {
        return result;
    }

    tunefft_plan *plan = NULL;
    const bool lacks_precision = test->problem.precision == TUNEFFT_F64 && !device.has_f64;
    result.status = plan_case(context, test, &plan);
    if (result.status == TUNEFFT_OK) {
        result = verify_plan(plan, queue, test);
    } else if (!lacks_precision || result.status != TUNEFFT_ERROR_UNSUPPORTED) {
        verdict_fail(&result, "%s: no plan, status %d: %s", case_describe(test).text,
                     (int)result.status, tunefft_last_error());
    }
    tunefft_plan_destroy(plan);
    return result;
}

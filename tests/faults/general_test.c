/* Faults in plans on the general kernels: instant, adaptive and ragged ones. */
#include "faults/sweep.h"
#include "tunefft_ragged.h"

#include <math.h>
#include <stdlib.h>

static transform_case with_effort(const char *problem, tunefft_effort effort)
{
    transform_case test = case_from_text(problem);
    test.direction = test.problem.directions = TUNEFFT_FORWARD;
    test.options.effort = effort;
    return test;
}

/* Its length needs Bluestein's tables. */
static bool instant_plan(tunefft_context *context)
{
    const transform_case test = with_effort("c2c-f32-67-b2", TUNEFFT_INSTANT);
    return attempt_case(context, &test);
}

static bool is_general(const tunefft_plan *plan)
{
    return strstr(must_get_info(plan, TUNEFFT_FORWARD).recipe, "[general ") != NULL;
}

/* It has a problem of its own, since the process remembers if the general kernels have failed. */
static bool adaptive_plan(tunefft_context *context)
{
    const transform_case test = with_effort("c2c-f32-6-b2", TUNEFFT_ADAPTIVE);
    return attempt_case(context, &test);
}

/* A plan that could not compile must go on as it was. */
static bool move_to_compiled_kernels(tunefft_context *context)
{
    const transform_case test = with_effort("c2c-f32-12-b2", TUNEFFT_ADAPTIVE);
    tunefft_plan *plan = must_plan(context, &test);
    ASSERT_IN_ROUND(is_general(plan));
    ASSERT_IN_ROUND(EXPOSED(tunefft_plan_compile(plan)));
    const bool has_compiled = !is_general(plan);
    assert_passed(verify_plan(plan, shared_queue(), &test));
    tunefft_plan_destroy(plan);
    return has_compiled;
}

/* Each row is an impulse, so every bin is 1. */
static bool ragged_batch(tunefft_context *context)
{
    enum { POINTS = 3 + 67 + 8 };
    const tunefft_problem problem = {sizeof problem, .rank = 1, .directions = TUNEFFT_FORWARD,
                                     .placement = TUNEFFT_IN_PLACE};
    const tunefft_rows rows = {sizeof rows, 3, (const uint64_t[]){3, 67, 8}};
    cl_float2 data[POINTS] = {[0] = {{1, 0}}, [3] = {{1, 0}}, [70] = {{1, 0}}};
    cl_command_queue queue = shared_queue();
    cl_mem buffer = must_create_buffer(sizeof data, data);
    tunefft_plan *plan = NULL;
    cl_event done = NULL;
    const bool has_plan =
        EXPOSED(tunefft_plan_create_ragged(context, &problem, &rows, NULL, &plan));
    ASSERT_IN_ROUND(has_plan == (plan != NULL));
    const bool has_run = has_plan &&
                         EXPOSED(tunefft_enqueue(plan, TUNEFFT_FORWARD, queue, buffer, buffer, NULL,
                                                 0, NULL, &done)) &&
                         clWaitForEvents(1, &done) == CL_SUCCESS;
    ASSERT_CL(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof data, data, 0, NULL, NULL));
    for (int i = 0; has_run && i < POINTS; i++) {
        ASSERT_IN_ROUND(hypotf(data[i].s[0] - 1, data[i].s[1]) < 1e-6F);
    }
    if (done) {
        clReleaseEvent(done);
    }
    clReleaseMemObject(buffer);
    tunefft_plan_destroy(plan);
    return has_run;
}

static const scenario scenarios[] = {
    {"instant plan", instant_plan},
    {"adaptive plan", adaptive_plan},
    {"move to compiled kernels", move_to_compiled_kernels},
    {"ragged batch", ragged_batch},
};

START_TEST(each_call_may_fail)
{
    unsetenv("TUNEFFT_COMPILE");
    sweep(&scenarios[_i]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_call_may_fail, 0, COUNT(scenarios));
}

/* After any number of plans and transforms, the library holds exactly what it held after a few. */
#include "faults/sweep.h"
#include "tunefft_host.h"

enum { PLANS = 10000, ENQUEUES = 100000, HOST_CALLS = 1000, IN_FLIGHT = 100 };

static void assert_holdings(const holdings *before)
{
    const holdings now = holdings_now();
    ck_assert_str_eq(now.text, before->text);
}

START_TEST(plans_leave_nothing_behind)
{
    const transform_case tests[] = {short_case(), tiny_scratch_case()};
    for (int i = 0; i < COUNT(tests); i++) {
        assert_case(&tests[i]);
    }
    const holdings before = holdings_now();
    for (int i = 0; i < PLANS; i++) {
        tunefft_plan_destroy(must_plan(shared_context(), &tests[i % COUNT(tests)]));
    }
    assert_holdings(&before);
}
END_TEST

START_TEST(scratch_goes_with_the_plan_that_needed_it)
{
    const transform_case small = tiny_scratch_case();
    transform_case large = small;
    large.problem.batch = 1000;
    tunefft_plan *survivor = must_plan(shared_context(), &small);
    const int before = driver.buffers.taken - driver.buffers.released;
    assert_case(&large);
    ck_assert_int_eq(driver.buffers.taken - driver.buffers.released, before);
    assert_passed(verify_plan(survivor, shared_queue(), &small));
    tunefft_plan_destroy(survivor);
}
END_TEST

/* Each follows the one before, on the queues in turn. Waiting now and then bounds what the driver
 * holds. */
static void enqueue_many(const tunefft_plan *plan, const workload *work,
                         const cl_command_queue *queues, int count)
{
    cl_event last = NULL;
    for (int i = 1; i <= count; i++) {
        cl_event done = NULL;
        if (workload_enqueue(work, plan, queues[i % 2], last, &done) != TUNEFFT_OK ||
            clFlush(queues[i % 2]) != CL_SUCCESS) {
            ck_abort_msg("transform %d: %s", i, tunefft_last_error());
        }
        if (last) {
            clReleaseEvent(last);
        }
        last = done;
        if (i % IN_FLIGHT == 0) {
            ASSERT_CL(clWaitForEvents(1, &last));
        }
    }
    clReleaseEvent(last);
}

/* One in-order queue keeps to one scratch buffer. With two, and one of them out of order, the pool
 * grows to a limit, which the first transforms reach as they cannot start. */
START_TEST(transforms_leave_nothing_behind)
{
    const transform_case test = tiny_scratch_case();
    tunefft_plan *plan = must_plan(shared_context(), &test);
    cl_command_queue unordered = create_queue(shared_opencl_context(), true);
    const cl_command_queue queues[] = {shared_queue(), _i == 0 ? shared_queue() : unordered};
    workload work;
    must_create_workload(&work, shared_queue(), &test);
    cl_event last = clCreateUserEvent(shared_opencl_context(), NULL);
    cl_event gate = last;
    clRetainEvent(gate);
    for (int i = 0; i < IN_FLIGHT; i++) {
        cl_event before = last;
        ASSERT_OK(workload_enqueue(&work, plan, queues[1], before, &last));
        clReleaseEvent(before);
    }
    ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    ASSERT_CL(clWaitForEvents(1, &last));
    clReleaseEvent(gate);
    clReleaseEvent(last);

    const holdings before = holdings_now();
    enqueue_many(plan, &work, queues, ENQUEUES / 2);
    assert_holdings(&before);
    assert_passed(verify_plan(plan, queues[1], &test));
    workload_release(&work);
    tunefft_plan_destroy(plan);
    clReleaseCommandQueue(unordered);
}
END_TEST

/* The cache has room for one plan, so every call evicts the plan of the call before. */
START_TEST(host_transforms_leave_nothing_behind)
{
    const tunefft_context_options options = {.struct_size = sizeof options, .max_cached_plans = 1};
    tunefft_context *context = NULL;
    ASSERT_OK(tunefft_context_create(&options, &context));
    const tunefft_problem problem = {sizeof problem, .rank = 1, .shape = {4}, .batch = 6};
    const cl_float2 input[6][4] = {[5] = {{{1, 0}}}};
    holdings before = {0};
    for (int i = 1; i <= HOST_CALLS; i++) {
        const tunefft_host_options way = {sizeof way, .slice_bytes = i % 2 ? sizeof *input : 0};
        cl_float2 output[6][4] = {0};
        ASSERT_OK(tunefft_transform(context, &problem, TUNEFFT_FORWARD, input, output, &way));
        ck_assert_float_eq(output[5][3].s[0], 1);
        before = i == 2 ? holdings_now() : before;
    }
    assert_holdings(&before);
    tunefft_context_destroy(context);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, scratch_goes_with_the_plan_that_needed_it);
    tcase_add_test(tests, plans_leave_nothing_behind);
    tcase_add_loop_test(tests, transforms_leave_nothing_behind, 0, 2);
    tcase_add_test(tests, host_transforms_leave_nothing_behind);
}

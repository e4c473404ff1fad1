/* Transforms among the caller's own contexts, queues and events. */
#include "harness.h"

enum { ROUNDS = 3 };

/* One launch; several launches with scratch between them; and the same in slices. */
enum { LAUNCH_KINDS = 3 };

static transform_case launch_kind(int index)
{
    transform_case test = index == 0 ? short_case() : scratch_case();
    if (index == 2) {
        test.options.max_scratch_bytes = test.problem.shape[0] * sizeof(cl_float2);
    }
    return test;
}

static cl_event create_gate(void)
{
    cl_int error = CL_SUCCESS;
    cl_event gate = clCreateUserEvent(shared_opencl_context(), &error);
    ASSERT_CL(error);
    return gate;
}

static void open_gate(cl_event gate)
{
    ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    clReleaseEvent(gate);
}

static void wait_and_release(cl_event event)
{
    ASSERT_CL(clWaitForEvents(1, &event));
    ASSERT_CL(clReleaseEvent(event));
}

static cl_int status_of(cl_event event)
{
    cl_int status = CL_COMPLETE;
    ASSERT_CL(
        clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    return status;
}

START_TEST(works_in_the_callers_context)
{
    cl_device_id device = shared_device().device;
    cl_context own = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    ck_assert_ptr_nonnull(own);
    const tunefft_context_options options = {
        .struct_size = sizeof options, .opencl_context = own, .device = _i == 0 ? device : NULL};
    tunefft_context *context = NULL;
    ASSERT_OK(tunefft_context_create(&options, &context));
    cl_context used = NULL;
    cl_device_id used_device = NULL;
    ASSERT_OK(tunefft_context_get_opencl(context, &used, &used_device, NULL));
    ck_assert_ptr_eq(used, own);
    ck_assert_ptr_eq(used_device, device);

    const transform_case test = short_case();
    cl_command_queue queue = create_queue(own, false);
    tunefft_plan *plan = must_plan(context, &test);
    assert_passed(verify_plan(plan, queue, &test));

    tunefft_plan_destroy(plan);
    tunefft_context_destroy(context);
    clReleaseCommandQueue(queue);
    ASSERT_CL(clReleaseContext(own));
}
END_TEST

START_TEST(keeps_its_passes_in_order_on_an_out_of_order_queue)
{
    transform_case test = _i < LAUNCH_KINDS ? launch_kind(_i) : case_from_text("c2c-f32-1024-b3");
    if (_i == LAUNCH_KINDS) {
        test.options.family = TUNEFFT_FAMILY_STAGED;
    }
    cl_command_queue queue = create_queue(shared_opencl_context(), true);
    tunefft_plan *plan = must_plan(shared_context(), &test);
    assert_passed(verify_plan(plan, queue, &test));
    tunefft_plan_destroy(plan);
    clReleaseCommandQueue(queue);
}
END_TEST

/* The input arrives only after the gate opens, so a pass that starts early reads zeros. An enqueue
 * that blocked would never return. */
START_TEST(waits_for_every_event_of_the_wait_list_without_blocking)
{
    const transform_case test = launch_kind(_i / 2);
    cl_command_queue queue = create_queue(shared_opencl_context(), _i % 2 != 0);
    tunefft_plan *plan = must_plan(shared_context(), &test);
    workload work;
    must_create_workload(&work, queue, &test);
    const arena *input = &work.arenas[work.source.real.arena];
    const size_t start = (size_t)work.source.real.origin;
    const size_t bytes = (size_t)input->used;
    cl_mem saved = must_create_buffer(bytes, input->before + start);
    const cl_float zero = 0;
    cl_event waits[2] = {NULL, NULL};
    ASSERT_CL(clEnqueueFillBuffer(shared_queue(), work.input, &zero, sizeof zero, start, bytes, 0,
                                  NULL, &waits[0]));
    ASSERT_CL(clFinish(shared_queue()));

    cl_event gate = create_gate();
    cl_event done = NULL;
    ASSERT_CL(clEnqueueCopyBuffer(shared_queue(), saved, work.input, 0, start, bytes, 1, &gate,
                                  &waits[1]));
    ASSERT_CL(clFlush(shared_queue()));
    ASSERT_OK(tunefft_enqueue(plan, TUNEFFT_FORWARD, queue, work.input, work.output, &work.options,
                              2, waits, &done));
    ASSERT_CL(clFlush(queue));
    const cl_int status_while_held = status_of(done);
    open_gate(gate);
    ck_assert_int_gt(status_while_held, CL_RUNNING);

    /* Read on another queue, so that only the event says that the transform is over. */
    wait_and_release(done);
    assert_transformed(&work, shared_queue());
    wait_and_release(waits[0]);
    wait_and_release(waits[1]);
    clReleaseMemObject(saved);
    tunefft_plan_destroy(plan);
    clReleaseCommandQueue(queue);
}
END_TEST

/* Both transforms are let go at once, and would spoil each other in a common scratch buffer. */
START_TEST(one_plan_may_be_in_flight_twice)
{
    const bool one_queue = _i == 1;
    transform_case test = scratch_case();
    tunefft_plan *plan = must_plan(shared_context(), &test);
    cl_command_queue queues[2] = {create_queue(shared_opencl_context(), one_queue),
                                  create_queue(shared_opencl_context(), false)};
    for (int round = 0; round < ROUNDS; round++) {
        workload works[2];
        cl_event done[2] = {NULL, NULL};
        for (int i = 0; i < 2; i++) {
            test.seed++;
            must_create_workload(&works[i], queues[i], &test);
        }
        cl_event gate = create_gate();
        for (int i = 0; i < 2; i++) {
            cl_command_queue queue = queues[one_queue ? 0 : i];
            ASSERT_OK(workload_enqueue(&works[i], plan, queue, gate, &done[i]));
            ASSERT_CL(clFlush(queue));
        }
        open_gate(gate);
        for (int i = 0; i < 2; i++) {
            wait_and_release(done[i]);
            assert_transformed(&works[i], shared_queue());
        }
    }
    tunefft_plan_destroy(plan);
    clReleaseCommandQueue(queues[0]);
    clReleaseCommandQueue(queues[1]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, works_in_the_callers_context, 0, 2);
    tcase_add_loop_test(tests, keeps_its_passes_in_order_on_an_out_of_order_queue, 0,
                        LAUNCH_KINDS + 1);
    tcase_add_loop_test(tests, waits_for_every_event_of_the_wait_list_without_blocking, 0,
                        2 * LAUNCH_KINDS);
    tcase_add_loop_test(tests, one_plan_may_be_in_flight_twice, 0, 2);
}

/* A batch of none touches no array, and still keeps the order of events. */
#include "harness.h"

START_TEST(its_event_follows_those_that_it_waits_for)
{
    const transform_case test = short_case();
    const tunefft_enqueue_options none = {.struct_size = sizeof none, .batch = TUNEFFT_EMPTY_BATCH};
    tunefft_plan *plan = must_plan(shared_context(), &test);
    cl_command_queue queue = create_queue(shared_opencl_context(), _i == 1);
    cl_event gate = clCreateUserEvent(shared_opencl_context(), NULL);
    cl_event done = NULL;
    cl_int state = CL_COMPLETE;
    ASSERT_OK(tunefft_enqueue(plan, TUNEFFT_FORWARD, queue, NULL, NULL, &none, 0, NULL, NULL));
    ASSERT_OK(tunefft_enqueue(plan, TUNEFFT_FORWARD, queue, NULL, NULL, &none, 1, &gate, &done));
    ASSERT_CL(clFlush(queue));
    ASSERT_CL(clGetEventInfo(done, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL));
    ck_assert_int_gt(state, CL_COMPLETE);
    ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    ASSERT_CL(clWaitForEvents(1, &done));
    ASSERT_REFUSED(tunefft_enqueue(plan, TUNEFFT_FORWARD, NULL, NULL, NULL, &none, 0, NULL, NULL),
                   TUNEFFT_ERROR_ARGUMENT, "queue");
    clReleaseEvent(gate);
    clReleaseEvent(done);
    clReleaseCommandQueue(queue);
    tunefft_plan_destroy(plan);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, its_event_follows_those_that_it_waits_for, 0, 2);
}

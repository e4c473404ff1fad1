/* What OpenCL's specification asks of the library, where a lenient driver would hide a breach. */
#include "faults/driver.h"
#include "transforms/harness.h"

/* Releasing a queue is a flush too. */
START_TEST(enqueueing_does_not_flush)
{
    const transform_case test = tiny_scratch_case();
    tunefft_plan *plan = must_plan(shared_context(), &test);
    const int flushes = driver.flushes;
    for (int i = 0; i < 3; i++) {
        assert_passed(verify_plan(plan, shared_queue(), &test));
    }
    ck_assert_int_eq(driver.flushes, flushes);
    tunefft_plan_destroy(plan);
}
END_TEST

/* To have seen that a command is complete does not order it before those of another queue. */
START_TEST(scratch_passes_between_queues_through_an_event)
{
    const transform_case test = tiny_scratch_case();
    tunefft_plan *plan = must_plan(shared_context(), &test);
    cl_command_queue other = create_queue(shared_opencl_context(), false);
    assert_passed(verify_plan(plan, shared_queue(), &test));
    workload work;
    must_create_workload(&work, other, &test);
    const int buffers = driver.buffers.taken;
    const int awaited_events = driver.awaited_events;
    ASSERT_OK(workload_enqueue(&work, plan, other, NULL, NULL));
    ck_assert_int_eq(driver.buffers.taken, buffers);
    ck_assert_int_eq(driver.awaited_events, awaited_events + 1);
    assert_transformed(&work, other);
    tunefft_plan_destroy(plan);
    clReleaseCommandQueue(other);
}
END_TEST

/* More transforms are held back than the pool has buffers, so some have to wait for others. The
 * caller's own commands must not. */
START_TEST(a_full_pool_puts_no_barrier_into_the_queue)
{
    enum { HELD = 20 };
    transform_case test = tiny_scratch_case();
    tunefft_plan *plan = must_plan(shared_context(), &test);
    cl_command_queue queue = create_queue(shared_opencl_context(), true);
    workload works[HELD];
    for (int i = 0; i < HELD; i++) {
        test.seed++;
        must_create_workload(&works[i], queue, &test);
    }
    cl_event gate = clCreateUserEvent(shared_opencl_context(), NULL);
    const int buffers = driver.buffers.taken;
    const int barriers = driver.barriers;
    for (int i = 0; i < HELD; i++) {
        ASSERT_OK(workload_enqueue(&works[i], plan, queue, gate, NULL));
    }
    ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    ASSERT_CL(clFinish(queue));
    ck_assert_int_lt(driver.buffers.taken - buffers, HELD);
    ck_assert_int_eq(driver.barriers, barriers);
    for (int i = 0; i < HELD; i++) {
        assert_transformed(&works[i], queue);
    }
    clReleaseEvent(gate);
    tunefft_plan_destroy(plan);
    clReleaseCommandQueue(queue);
}
END_TEST

/* An image is a cl_mem too, and answers the same queries. */
START_TEST(an_image_is_refused)
{
    const transform_case test = tiny_scratch_case();
    const cl_image_format format = {CL_RGBA, CL_FLOAT};
    const cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, .image_width = 16, .image_height = 16};
    cl_mem image = clCreateImage(shared_opencl_context(), 0, &format, &shape, NULL, NULL);
    if (image) { /* A device need not have images. */
        tunefft_plan *plan = must_plan(shared_context(), &test);
        ASSERT_REFUSED(tunefft_enqueue(plan, TUNEFFT_FORWARD, shared_queue(), image, NULL, NULL, 0,
                                       NULL, NULL),
                       TUNEFFT_ERROR_ARGUMENT, "input is an image");
        tunefft_plan_destroy(plan);
        clReleaseMemObject(image);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, enqueueing_does_not_flush);
    tcase_add_test(tests, scratch_passes_between_queues_through_an_event);
    tcase_add_test(tests, a_full_pool_puts_no_barrier_into_the_queue);
    tcase_add_test(tests, an_image_is_refused);
}

/* Queues, devices, events and temp buffers. */
#include "fixture.h"
#include "support/runner.h"

static size_t temp_bytes_of(clfftPlanHandle plan)
{
    size_t bytes = 1;
    MUST(clfftGetTmpBufSize(plan, &bytes));
    return bytes;
}

START_TEST(baking_needs_no_queue)
{
    const clfftPlanHandle plan = new_plan(SHORT_LENGTH);
    MUST(clfftBakePlan(plan, 0, NULL, NULL, NULL));
    ck_assert_uint_eq(temp_bytes_of(plan), 0);
    const int kernels = driver.kernels.taken;
    assert_transforms(plan, SHORT_LENGTH, 1);
    ck_assert_int_eq(driver.kernels.taken, kernels);
}
END_TEST

/* The plan is not baked, and the queue is held up, yet the call returns. */
START_TEST(a_transform_waits_for_its_list_and_gives_an_event)
{
    cl_command_queue_properties possible = 0;
    MUST(clGetDeviceInfo(device, CL_DEVICE_QUEUE_PROPERTIES, sizeof possible, &possible, NULL));
    SKIP_UNLESS(possible & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
                "the device has no out-of-order queues");
    cl_command_queue unordered = new_queue(context, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_mem data = new_impulse(context, LONG_LENGTH);
    cl_event gate = clCreateUserEvent(context, NULL);
    cl_event done = NULL;
    cl_int state = CL_COMPLETE;
    MUST(clfftEnqueueTransform(new_plan(LONG_LENGTH), CLFFT_FORWARD, 1, &unordered, 1, &gate, &done,
                               &data, &data, NULL));
    MUST(clFlush(unordered));
    assert_transforms(new_plan(LONG_LENGTH), LONG_LENGTH, 1);
    MUST(clGetEventInfo(done, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL));
    ck_assert_int_gt(state, CL_RUNNING);
    MUST(clSetUserEventStatus(gate, CL_COMPLETE));
    MUST(clWaitForEvents(1, &done));
    assert_spectrum(queue, data, LONG_LENGTH, 1);
    MUST(clReleaseEvent(done));
    clReleaseEvent(gate);
    clReleaseCommandQueue(unordered);
}
END_TEST

START_TEST(a_temp_buffer_is_used_if_it_is_large_enough)
{
    const clfftPlanHandle plan = new_plan(LONG_LENGTH);
    MUST(bake(plan));
    const size_t bytes = temp_bytes_of(plan);
    ck_assert_uint_gt(bytes, 0);
    for (int lacking = 0; lacking < 2; lacking++) {
        cl_mem temp = clCreateBuffer(context, 0, bytes - (size_t)lacking, NULL, NULL);
        cl_mem data = new_impulse(context, LONG_LENGTH);
        const int buffers = driver.buffers.taken;
        MUST(clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, &queue, 0, NULL, NULL, &data, NULL,
                                   temp));
        ck_assert_int_eq(driver.buffers.taken - buffers, lacking);
        assert_spectrum(queue, data, LONG_LENGTH, 1);
        clReleaseMemObject(temp);
    }
}
END_TEST

START_TEST(one_plan_runs_on_two_queues_at_once)
{
    const clfftPlanHandle plan = new_plan(LONG_LENGTH);
    cl_command_queue second = new_queue(context, 0);
    cl_mem data[] = {new_impulse(context, LONG_LENGTH), new_impulse(context, LONG_LENGTH)};
    MUST(enqueue(plan, queue, data[0]));
    MUST(enqueue(plan, second, data[1]));
    assert_spectrum(second, data[1], LONG_LENGTH, 1);
    assert_spectrum(queue, data[0], LONG_LENGTH, 1);
    clReleaseCommandQueue(second);
}
END_TEST

static void find_two_devices(cl_device_id *devices)
{
    cl_platform_id platforms[16];
    cl_uint platform_count = 0;
    cl_uint count = 0;
    MUST(clGetPlatformIDs(16, platforms, &platform_count));
    for (cl_uint i = 0; i < platform_count && i < 16 && count < 2; i++) {
        clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 2, devices, &count);
    }
    /* Mesa crashes if it is asked to divide a device that cannot be divided. */
    cl_uint parts = 0;
    MUST(clGetDeviceInfo(device, CL_DEVICE_PARTITION_MAX_SUB_DEVICES, sizeof parts, &parts, NULL));
    if (count < 2 && parts >= 2) {
        const cl_device_partition_property units[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 1,
                                                      CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0};
        clCreateSubDevices(device, units, 2, devices, &count);
    }
    SKIP_UNLESS(count >= 2, "this test needs two devices of a platform, or one that divides");
}

START_TEST(a_plan_stays_on_the_device_that_a_queue_has_named)
{
    const size_t length = SHORT_LENGTH;
    cl_device_id devices[2] = {NULL, NULL};
    find_two_devices(devices);
    cl_context both = clCreateContext(NULL, 2, devices, NULL, NULL, NULL);
    cl_command_queue first = clCreateCommandQueue(both, devices[0], 0, NULL);
    cl_command_queue second = clCreateCommandQueue(both, devices[1], 0, NULL);
    clfftPlanHandle plan = 0;
    MUST(clfftCreateDefaultPlan(&plan, both, CLFFT_1D, &length));
    MUST(clfftBakePlan(plan, 0, NULL, NULL, NULL));

    cl_mem data = new_impulse(both, length);
    MUST(enqueue(plan, second, data));
    EXPECT(enqueue(plan, first, data), CLFFT_DEVICE_MISMATCH);
    assert_spectrum(second, data, length, 1);

    data = new_impulse(both, length);
    MUST(clfftBakePlan(plan, 1, &first, NULL, NULL));
    MUST(enqueue(plan, first, data));
    assert_spectrum(first, data, length, 1);
    clReleaseCommandQueue(first);
    clReleaseCommandQueue(second);
    clReleaseContext(both);
}
END_TEST

void add_queue_tests(TCase *tests)
{
    tcase_add_test(tests, baking_needs_no_queue);
    tcase_add_test(tests, a_transform_waits_for_its_list_and_gives_an_event);
    tcase_add_test(tests, a_temp_buffer_is_used_if_it_is_large_enough);
    tcase_add_test(tests, one_plan_runs_on_two_queues_at_once);
    tcase_add_test(tests, a_plan_stays_on_the_device_that_a_queue_has_named);
}

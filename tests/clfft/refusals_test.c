/* The error codes of baking and enqueueing, and of calls that the real clFFT does not survive. */
#include "fixture.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void CL_CALLBACK notify(clfftPlanHandle plan, void *user_data)
{
    (void)user_data;
    ck_abort_msg("plan %zu notified", plan);
}

START_TEST(null_pointers_and_wrong_callbacks_are_refused)
{
    const clfftPlanHandle plan = new_plan(SHORT_LENGTH);
    const size_t huge[] = {SIZE_MAX / 2, 4};
    clfftPlanHandle other = 0;
    cl_mem data[2] = {NULL, NULL};
    EXPECT(clfftCreateDefaultPlan(NULL, context, CLFFT_1D, huge), CLFFT_INVALID_HOST_PTR);
    EXPECT(clfftCreateDefaultPlan(&other, NULL, CLFFT_1D, huge), CLFFT_INVALID_CONTEXT);
    EXPECT(clfftCreateDefaultPlan(&other, context, CLFFT_2D, huge), CLFFT_NOTIMPLEMENTED);
    EXPECT(clfftDestroyPlan(NULL), CLFFT_INVALID_HOST_PTR);
    EXPECT(clfftGetPlanBatchSize(plan, NULL), CLFFT_INVALID_HOST_PTR);
    EXPECT(clfftSetPlanPrecision(plan, (clfftPrecision)0), CLFFT_INVALID_ARG_VALUE);
    EXPECT(clfftSetPlanCallback(plan, "f", "", 0, PRECALLBACK, data, 2), CLFFT_NOTIMPLEMENTED);
    EXPECT(clfftSetPlanCallback(plan, NULL, "", 0, PRECALLBACK, NULL, 0), CLFFT_INVALID_ARG_VALUE);
    EXPECT(clfftSetPlanCallback(plan, "f", NULL, 0, PRECALLBACK, NULL, 0), CLFFT_INVALID_ARG_VALUE);
    EXPECT(clfftSetPlanCallback(plan, "f", "", -1, PRECALLBACK, NULL, 0), CLFFT_INVALID_ARG_VALUE);
    EXPECT(clfftSetPlanCallback(plan, "f", "", 0, (clfftCallbackType)2, NULL, 0),
           CLFFT_INVALID_ARG_VALUE);
    ck_assert_uint_eq(other, 0);
    assert_transforms(plan, SHORT_LENGTH, 1);
}
END_TEST

START_TEST(baking_takes_one_queue_and_no_notification)
{
    const clfftPlanHandle plan = new_plan(SHORT_LENGTH);
    cl_command_queue two[] = {queue, queue};
    cl_context other = new_context();
    cl_command_queue foreign = new_queue(other, 0);
    EXPECT(clfftBakePlan(plan, 2, two, NULL, NULL), CLFFT_NOTIMPLEMENTED);
    EXPECT(clfftBakePlan(plan, 1, two, notify, NULL), CLFFT_NOTIMPLEMENTED);
    EXPECT(clfftBakePlan(plan, 1, two, NULL, two), CLFFT_NOTIMPLEMENTED);
    EXPECT(clfftBakePlan(plan, 1, NULL, NULL, NULL), CLFFT_INVALID_COMMAND_QUEUE);
    EXPECT(clfftBakePlan(plan, 1, &foreign, NULL, NULL), CLFFT_INVALID_CONTEXT);
    clReleaseCommandQueue(foreign);
    clReleaseContext(other);
}
END_TEST

START_TEST(settings_that_clash_are_refused_at_bake)
{
    size_t stride = 2;
    clfftPlanHandle plan = new_plan(SHORT_LENGTH);
    MUST(clfftSetPlanOutStride(plan, CLFFT_1D, &stride));
    EXPECT(bake(plan), CLFFT_INVALID_PLAN);

    plan = new_plan(SHORT_LENGTH);
    MUST(clfftSetPlanBatchSize(plan, 2));
    MUST(clfftSetPlanDistance(plan, 4, 5));
    EXPECT(bake(plan), CLFFT_INVALID_PLAN);
    MUST(clfftSetPlanDistance(plan, 0, 0)); /* The outputs would overlap. */
    EXPECT(bake(plan), CLFFT_INVALID_PLAN);
    MUST(clfftSetPlanBatchSize(plan, 0));
    EXPECT(bake(plan), CLFFT_INVALID_ARG_VALUE);

    plan = new_plan(SHORT_LENGTH);
    MUST(clfftSetLayout(plan, CLFFT_REAL, CLFFT_HERMITIAN_PLANAR));
    EXPECT(bake(plan), CLFFT_INVALID_PLAN);
    MUST(clfftSetLayout(plan, CLFFT_HERMITIAN_PLANAR, CLFFT_REAL));
    EXPECT(bake(plan), CLFFT_INVALID_PLAN);

    plan = new_plan(SHORT_LENGTH);
    MUST(clfftSetPlanScale(plan, CLFFT_FORWARD, NAN));
    EXPECT(bake(plan), CLFFT_INVALID_PLAN);
}
END_TEST

START_TEST(only_packed_complex_2d_is_transposed)
{
    const size_t lengths[] = {64, 32, 2};
    size_t strides[] = {1, 32};
    clfftPlanHandle plans[4] = {0};
    const clfftDim dims[] = {CLFFT_1D, CLFFT_3D, CLFFT_2D, CLFFT_2D};
    for (int i = 0; i < 4; i++) {
        MUST(clfftCreateDefaultPlan(&plans[i], context, dims[i], lengths));
        MUST(clfftSetResultLocation(plans[i], CLFFT_OUTOFPLACE));
        MUST(clfftSetPlanTransposeResult(plans[i], CLFFT_TRANSPOSED));
    }
    MUST(clfftSetLayout(plans[2], CLFFT_REAL, CLFFT_HERMITIAN_INTERLEAVED));
    MUST(clfftSetPlanOutStride(plans[3], CLFFT_2D, strides));
    for (int i = 0; i < 4; i++) {
        EXPECT(bake(plans[i]), CLFFT_TRANSPOSED_NOTIMPLEMENTED);
    }
}
END_TEST

START_TEST(wrong_launches_are_refused)
{
    const clfftPlanHandle plan = new_plan(SHORT_LENGTH);
    cl_command_queue two[] = {queue, queue};
    cl_mem data = new_impulse(context, SHORT_LENGTH);
    cl_mem small = new_impulse(context, SHORT_LENGTH - 1);
    EXPECT(clfftEnqueueTransform(plan, CLFFT_FORWARD, 2, two, 0, NULL, NULL, &data, NULL, NULL),
           CLFFT_NOTIMPLEMENTED);
    EXPECT(clfftEnqueueTransform(plan, CLFFT_FORWARD, 0, NULL, 0, NULL, NULL, &data, NULL, NULL),
           CLFFT_INVALID_COMMAND_QUEUE);
    EXPECT(clfftEnqueueTransform(plan, ENDDIRECTION, 1, two, 0, NULL, NULL, &data, NULL, NULL),
           CLFFT_INVALID_ARG_VALUE);
    EXPECT(clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, two, 1, NULL, NULL, &data, NULL, NULL),
           CLFFT_INVALID_EVENT_WAIT_LIST);
    EXPECT(clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, two, 0, NULL, NULL, NULL, NULL, NULL),
           CLFFT_INVALID_MEM_OBJECT);
    EXPECT(enqueue(plan, queue, NULL), CLFFT_INVALID_MEM_OBJECT);
    EXPECT(enqueue(plan, queue, small), CLFFT_INVALID_MEM_OBJECT);

    fault_arm((fault){.calls = "clEnqueueNDRangeKernel", .error = CL_OUT_OF_RESOURCES});
    EXPECT(enqueue(plan, queue, data), CLFFT_OUT_OF_RESOURCES);
    ck_assert_int_eq(tunefft_last_opencl_error(), CL_OUT_OF_RESOURCES);
    fault_arm((fault){.calls = "clEnqueueNDRangeKernel", .error = CL_OUT_OF_HOST_MEMORY});
    EXPECT(enqueue(plan, queue, data), CLFFT_OUT_OF_HOST_MEMORY);
    fault_disarm();
    EXPECT(enqueue(plan, queue, small), CLFFT_INVALID_MEM_OBJECT);

    MUST(enqueue(plan, queue, data)); /* None of those has touched the data. */
    assert_spectrum(queue, data, SHORT_LENGTH, 1);
    clReleaseMemObject(small);
}
END_TEST

START_TEST(a_mix_of_layouts_in_place_is_refused_only_at_enqueue)
{
    const clfftPlanHandle plan = new_plan(SHORT_LENGTH);
    cl_mem data = new_impulse(context, SHORT_LENGTH);
    MUST(clfftSetLayout(plan, CLFFT_COMPLEX_INTERLEAVED, CLFFT_COMPLEX_PLANAR));
    MUST(bake(plan));
    EXPECT(enqueue(plan, queue, data), CLFFT_INVALID_ARG_VALUE);
    clReleaseMemObject(data);
}
END_TEST

START_TEST(double_needs_a_device_that_has_it)
{
    const clfftPlanHandle plan = new_plan(SHORT_LENGTH);
    driver.hides_f64 = true;
    MUST(clfftSetPlanPrecision(plan, CLFFT_DOUBLE));
    EXPECT(bake(plan), CLFFT_DEVICE_NO_DOUBLE);
    MUST(clfftSetPlanPrecision(plan, CLFFT_SINGLE));
    assert_transforms(plan, SHORT_LENGTH, 1);
}
END_TEST

START_TEST(a_callback_that_does_not_compile_prints_its_log)
{
    const clfftPlanHandle plan = new_plan(SHORT_LENGTH);
    char log[8192] = "";
    size_t bytes = 0;
    MUST(clfftSetPlanCallback(plan, "f",
                              "\n\nfloat2 f(global void *a, uint b, global void *c)"
                              "{ return misspelt; }",
                              0, PRECALLBACK, NULL, 0));
    FILE *file = fopen("log", "w+");
    ck_assert_ptr_nonnull(file);
    const int saved = dup(STDERR_FILENO);
    dup2(fileno(file), STDERR_FILENO);
    const clfftStatus status = bake(plan);
    dup2(saved, STDERR_FILENO);
    rewind(file);
    ck_assert_uint_gt(fread(log, 1, sizeof log - 1, file), 0);
    fclose(file);
    EXPECT(status, CLFFT_BUILD_PROGRAM_FAILURE);
    ck_assert_msg(strstr(log, "misspelt") && strstr(log, ":3:"), "the log is: %.1000s", log);
    EXPECT(clfftGetTmpBufSize(plan, &bytes), CLFFT_INVALID_OPERATION);
}
END_TEST

void add_refusal_tests(TCase *tests)
{
    tcase_add_test(tests, null_pointers_and_wrong_callbacks_are_refused);
    tcase_add_test(tests, baking_takes_one_queue_and_no_notification);
    tcase_add_test(tests, settings_that_clash_are_refused_at_bake);
    tcase_add_test(tests, only_packed_complex_2d_is_transposed);
    tcase_add_test(tests, wrong_launches_are_refused);
    tcase_add_test(tests, a_mix_of_layouts_in_place_is_refused_only_at_enqueue);
    tcase_add_test(tests, double_needs_a_device_that_has_it);
    tcase_add_test(tests, a_callback_that_does_not_compile_prints_its_log);
}

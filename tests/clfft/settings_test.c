/* What a change of settings does to a plan that is baked. test_differential.py holds the getters
 * and setters themselves to the real clFFT's. */
#include "fixture.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(sizeof(clfftSetupData) == 24, "the layout of clFFT's struct");
_Static_assert(sizeof(clfftPlanHandle) == sizeof(size_t), "the size of clFFT's handle");

START_TEST(a_changed_plan_bakes_again)
{
    const clfftPlanHandle plan = new_plan(SHORT_LENGTH);
    const size_t longer = 8;
    size_t bytes = 0;
    assert_transforms(plan, SHORT_LENGTH, 1);
    MUST(clfftSetPlanScale(plan, CLFFT_FORWARD, 0.5F));
    EXPECT(clfftGetTmpBufSize(plan, &bytes), CLFFT_INVALID_OPERATION);
    MUST(bake(plan));
    assert_transforms(plan, SHORT_LENGTH, 0.5);
    MUST(clfftSetPlanLength(plan, CLFFT_1D, &longer));
    assert_transforms(plan, longer, 0.5);
}
END_TEST

START_TEST(a_setting_that_stays_the_same_costs_nothing)
{
    const clfftPlanHandle plan = new_plan(SHORT_LENGTH);
    MUST(bake(plan));
    const int kernels = driver.kernels.taken;
    MUST(clfftSetPlanBatchSize(plan, 1));
    MUST(clfftSetPlanScale(plan, CLFFT_FORWARD, 1));
    MUST(clfftSetLayout(plan, CLFFT_COMPLEX_INTERLEAVED, CLFFT_COMPLEX_INTERLEAVED));
    MUST(bake(plan));
    assert_transforms(plan, SHORT_LENGTH, 1);
    ck_assert_int_eq(driver.kernels.taken, kernels);
}
END_TEST

static void set_scaling(clfftPlanHandle plan, float factor)
{
    char name[] = "scaled";
    char *source = strdup(scaling_source);
    cl_mem data = new_factor(factor);
    MUST(clfftSetPlanCallback(plan, name, source, 0, PRECALLBACK, &data, 1));
    /* The plan must have its own of all three. */
    *name = *source = '?';
    free(source);
    clReleaseMemObject(data);
}

START_TEST(a_callback_may_follow_baking_and_be_replaced)
{
    const clfftPlanHandle plan = new_plan(SHORT_LENGTH);
    MUST(bake(plan));
    set_scaling(plan, 2);
    assert_transforms(plan, SHORT_LENGTH, 2);
    const int kernels = driver.kernels.taken;
    set_scaling(plan, 4);
    assert_transforms(plan, SHORT_LENGTH, 4);
    ck_assert_int_eq(driver.kernels.taken, kernels);
}
END_TEST

START_TEST(a_copy_has_no_callback_and_is_not_baked)
{
    const clfftPlanHandle plan = new_plan(SHORT_LENGTH);
    MUST(clfftSetPlanScale(plan, CLFFT_FORWARD, 0.25F));
    set_scaling(plan, 2);
    MUST(bake(plan));

    cl_context other = new_context();
    cl_command_queue other_queue = new_queue(other, 0);
    cl_context found = NULL;
    clfftPlanHandle copy = 0;
    size_t bytes = 0;
    MUST(clfftCopyPlan(&copy, other, plan));
    MUST(clfftGetPlanContext(copy, &found));
    ck_assert_ptr_eq(found, other);
    EXPECT(clfftGetTmpBufSize(copy, &bytes), CLFFT_INVALID_OPERATION);
    cl_mem data = new_impulse(other, SHORT_LENGTH);
    MUST(enqueue(copy, other_queue, data));
    assert_spectrum(other_queue, data, SHORT_LENGTH, 0.25);
    clReleaseCommandQueue(other_queue);
    clReleaseContext(other);
}
END_TEST

START_TEST(baking_drops_the_unit_axes_of_a_complex_plan)
{
    const size_t lengths[] = {1, SHORT_LENGTH, 1};
    clfftPlanHandle plan = 0;
    clfftDim dim = CLFFT_3D;
    size_t found[2] = {0};
    MUST(clfftCreateDefaultPlan(&plan, context, CLFFT_3D, lengths));
    assert_transforms(plan, SHORT_LENGTH, 1);
    MUST(clfftGetPlanDim(plan, &dim, NULL));
    ck_assert_int_eq(dim, CLFFT_1D);
    MUST(clfftGetPlanLength(plan, CLFFT_1D, found));
    ck_assert_uint_eq(found[0], SHORT_LENGTH);
    EXPECT(clfftGetPlanLength(plan, CLFFT_2D, found), CLFFT_INVALID_ARG_INDEX);
}
END_TEST

void add_settings_tests(TCase *tests)
{
    tcase_add_test(tests, a_changed_plan_bakes_again);
    tcase_add_test(tests, a_setting_that_stays_the_same_costs_nothing);
    tcase_add_test(tests, a_callback_may_follow_baking_and_be_replaced);
    tcase_add_test(tests, a_copy_has_no_callback_and_is_not_baked);
    tcase_add_test(tests, baking_drops_the_unit_axes_of_a_complex_plan);
}

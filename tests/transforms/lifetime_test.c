/* Handles may be destroyed in any order, and destroying them gives everything back. */
#include "harness.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

/* A context of its own around the shared OpenCL context, so that the shared queue serves it. */
static tunefft_context *create_context(void)
{
    const tunefft_context_options options = {.struct_size = sizeof options,
                                             .opencl_context = shared_opencl_context()};
    tunefft_context *context = NULL;
    ASSERT_OK(tunefft_context_create(&options, &context));
    return context;
}

START_TEST(a_plan_outlives_the_handle_of_its_context)
{
    const transform_case test = scratch_case();
    tunefft_context *context = create_context();
    tunefft_plan *plan = must_plan(context, &test);
    ASSERT_OK(tunefft_context_destroy(context));
    assert_passed(verify_plan(plan, shared_queue(), &test));
    ASSERT_OK(tunefft_plan_destroy(plan));
}
END_TEST

START_TEST(a_plan_outlives_an_equal_plan)
{
    const transform_case test = short_case();
    tunefft_plan *first = must_plan(shared_context(), &test);
    tunefft_plan *second = must_plan(shared_context(), &test);
    ASSERT_OK(tunefft_plan_destroy(first));
    assert_passed(verify_plan(second, shared_queue(), &test));
    ASSERT_OK(tunefft_plan_destroy(second));
}
END_TEST

START_TEST(a_transform_outlives_its_plan_and_context)
{
    const transform_case test = scratch_case();
    tunefft_context *context = create_context();
    tunefft_plan *plan = must_plan(context, &test);
    workload work;
    must_create_workload(&work, shared_queue(), &test);
    cl_event gate = clCreateUserEvent(shared_opencl_context(), NULL);
    ck_assert_ptr_nonnull(gate);

    ASSERT_OK(workload_enqueue(&work, plan, shared_queue(), gate, NULL));
    ASSERT_OK(tunefft_plan_destroy(plan));
    ASSERT_OK(tunefft_context_destroy(context));
    ASSERT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_transformed(&work, shared_queue());
    clReleaseEvent(gate);
}
END_TEST

START_TEST(the_callers_context_is_retained)
{
    cl_device_id device = shared_device().device;
    const tunefft_context_options options = {
        .struct_size = sizeof options,
        .opencl_context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL)};
    ck_assert_ptr_nonnull(options.opencl_context);
    tunefft_context *context = NULL;
    ASSERT_OK(tunefft_context_create(&options, &context));
    ASSERT_CL(clReleaseContext(options.opencl_context));

    const transform_case test = short_case();
    assert_passed(verify_case(context, &test));
    ASSERT_OK(tunefft_context_destroy(context));
}
END_TEST

START_TEST(null_handles_may_be_destroyed)
{
    ASSERT_OK(tunefft_plan_destroy(NULL));
    ASSERT_OK(tunefft_context_destroy(NULL));
}
END_TEST

#ifdef __GLIBC__
static int64_t heap_bytes_after_plans(int count)
{
    const transform_case test = scratch_case();
    for (int i = 0; i < count; i++) {
        tunefft_plan_destroy(must_plan(shared_context(), &test));
    }
    const struct mallinfo2 heap = mallinfo2();
    return (int64_t)(heap.uordblks + heap.hblkhd);
}

START_TEST(plans_do_not_leak)
{
    SKIP_UNLESS(!strstr(shared_device().platform, "rusticl"),
                "Mesa's own heap varies by megabytes");
    const int count = is_full_run() ? 10000 : 1000;
    const int64_t with_warm_caches = heap_bytes_after_plans(100);
    /* The smallest block that malloc() hands out has 32 bytes. */
    ck_assert_int_lt(heap_bytes_after_plans(count) - with_warm_caches, 16 * (int64_t)count);
}
END_TEST
#endif

void add_tests(TCase *tests)
{
#ifdef __GLIBC__
    tcase_add_test(tests, plans_do_not_leak);
#endif
    tcase_add_test(tests, a_plan_outlives_the_handle_of_its_context);
    tcase_add_test(tests, a_plan_outlives_an_equal_plan);
    tcase_add_test(tests, a_transform_outlives_its_plan_and_context);
    tcase_add_test(tests, the_callers_context_is_retained);
    tcase_add_test(tests, null_handles_may_be_destroyed);
}

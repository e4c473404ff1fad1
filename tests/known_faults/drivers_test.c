/* The limits and habits of other makers' drivers, played by the real one. Each plan has a new
 * context, so that only the files of the store carry anything to the next. */
#include "disguise.h"
#include "transforms/harness.h"
#include "tunefft_tuning.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define GIB ((cl_ulong)1 << 30U)

enum { VENDOR_AMD = 0x1002, VENDOR_INTEL = 0x8086 };

static char cache_folder[4096];

static void start_afresh(void)
{
    ck_assert_msg(getenv("TUNEFFT_HOME"), "these tests clear the store, so set TUNEFFT_HOME");
    ASSERT_OK(tunefft_store_clear());
    char file[sizeof cache_folder + sizeof "/kernels.db"];
    snprintf(cache_folder, sizeof cache_folder, "%s", getenv("TUNEFFT_HOME"));
    snprintf(file, sizeof file, "%s/kernels.db", cache_folder);
    unlink(file);
}

static tunefft_context *open_as(const disguise *device)
{
    const tunefft_context_options options = {.struct_size = sizeof options,
                                             .kernel_cache_folder = cache_folder};
    tunefft_context *context = NULL;
    disguise_put_on(device);
    ASSERT_OK(tunefft_context_create(&options, &context));
    return context;
}

/* Ends the test unless the transform is right. */
static driver_record transform_as(const disguise *device, const char *problem)
{
    const transform_case test = case_from_text(problem);
    tunefft_context *context = open_as(device);
    assert_passed(verify_case(context, &test));
    tunefft_context_destroy(context);
    return disguise_get_record();
}

static disguise gpu_of(cl_uint vendor_id)
{
    return (disguise){.type = CL_DEVICE_TYPE_GPU,
                      .vendor_id = vendor_id,
                      .local_bytes = 32 << 10,
                      .reported_work_items = 256,
                      .granted_work_items = 256};
}

START_TEST(a_reported_limit_on_work_items_is_kept)
{
    static const size_t limits[] = {1, 32, 256};
    disguise device = gpu_of(VENDOR_AMD);
    device.reported_work_items = device.granted_work_items = limits[_i];
    const driver_record record = transform_as(&device, "c2c-f32-512-b70");
    ck_assert_int_eq(record.refused_launches, 0);
    /* Only the first dimension has room for any batch. */
    ck_assert_uint_eq(record.most_dimensions, 1);
}
END_TEST

START_TEST(a_kernel_that_gets_fewer_work_items_than_reported_is_replaced)
{
    disguise device = gpu_of(VENDOR_AMD);
    device.granted_work_items = _i == 0 ? 1 : 32;
    ck_assert_int_gt(transform_as(&device, "c2c-f32-512-b70").refused_launches, 0);
}
END_TEST

START_TEST(intels_large_buffers_get_their_build_option)
{
    disguise device = gpu_of(VENDOR_INTEL);
    device.platform = "Intel(R) OpenCL Graphics";
    device.memory_bytes = _i == 0 ? 4 * GIB : 16 * GIB;
    setenv("TUNEFFT_KERNEL_CACHE_MIB", "0", 1);
    const driver_record record = transform_as(&device, "c2c-f32-4");
    unsetenv("TUNEFFT_KERNEL_CACHE_MIB");
    ck_assert(record.addresses_past_4_gib == (_i == 1));
}
END_TEST

START_TEST(memory_that_runs_out_at_a_launch_is_reported)
{
    const transform_case test = case_from_text("c2c-f32-4");
    tunefft_context *context = open_as(&(disguise){0});
    cl_command_queue queue = NULL;
    ASSERT_OK(tunefft_context_get_opencl(context, NULL, NULL, &queue));
    tunefft_plan *plan = must_plan(context, &test);
    workload work;
    must_create_workload(&work, queue, &test);

    disguise_put_on(&(disguise){.launch_error = CL_MEM_OBJECT_ALLOCATION_FAILURE});
    ASSERT_REFUSED(workload_enqueue(&work, plan, queue, NULL, NULL), TUNEFFT_ERROR_MEMORY,
                   "CL_MEM_OBJECT_ALLOCATION_FAILURE");
    disguise_put_on(&(disguise){0});
    ASSERT_OK(workload_enqueue(&work, plan, queue, NULL, NULL));
    assert_transformed(&work, queue);
    tunefft_plan_destroy(plan);
    tunefft_context_destroy(context);
}
END_TEST

START_TEST(events_that_take_no_time_do_not_mislead_a_search)
{
    const transform_case test = case_from_text("c2c-f32-4");
    tunefft_problem problem = test.problem;
    problem.struct_size = sizeof problem;
    const tunefft_tune_options options = {.struct_size = sizeof options, .budget_seconds = 1e-3};
    tunefft_tune_result result = {.struct_size = sizeof result};
    tunefft_context *context = open_as(&(disguise){.has_frozen_event_clock = true});
    ASSERT_OK(tunefft_tune(context, &problem, &options, &result));
    ck_assert(result.stored && result.after_us > 0);
    tunefft_context_destroy(context);
}
END_TEST

static const disguise saving_driver = {.platform = "Acme", .name = "Rocket 9", .driver = "1.0"};

START_TEST(a_binary_serves_only_its_own_device_and_driver)
{
    ck_assert_int_eq(transform_as(&saving_driver, "c2c-f32-4").sources, 1);
    ck_assert_int_eq(transform_as(&saving_driver, "c2c-f32-4").sources, 0);
    disguise other = saving_driver;
    other.name = "Rocket 10";
    ck_assert_int_eq(transform_as(&other, "c2c-f32-4").sources, 1);
    disguise updated = saving_driver;
    updated.driver = "1.1";
    ck_assert_int_eq(transform_as(&updated, "c2c-f32-4").sources, 1);
}
END_TEST

START_TEST(a_binary_that_is_refused_is_compiled_again)
{
    transform_as(&saving_driver, "c2c-f32-4");
    disguise picky = saving_driver;
    picky.refuses_binaries = true;
    const driver_record record = transform_as(&picky, "c2c-f32-4");
    ck_assert_int_gt(record.binaries_given, 0);
    ck_assert_int_eq(record.sources, 1);
}
END_TEST

START_TEST(pocl_is_not_asked_for_binaries)
{
    const disguise pocl = {.platform = "Portable Computing Language"};
    ck_assert_int_eq(transform_as(&pocl, "c2c-f32-4").binaries_taken, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, start_afresh, NULL);
    tcase_add_loop_test(tests, a_reported_limit_on_work_items_is_kept, 0, 3);
    tcase_add_loop_test(tests, a_kernel_that_gets_fewer_work_items_than_reported_is_replaced, 0, 2);
    tcase_add_loop_test(tests, intels_large_buffers_get_their_build_option, 0, 2);
    tcase_add_test(tests, memory_that_runs_out_at_a_launch_is_reported);
    tcase_add_test(tests, events_that_take_no_time_do_not_mislead_a_search);
    tcase_add_test(tests, a_binary_serves_only_its_own_device_and_driver);
    tcase_add_test(tests, a_binary_that_is_refused_is_compiled_again);
    tcase_add_test(tests, pocl_is_not_asked_for_binaries);
}

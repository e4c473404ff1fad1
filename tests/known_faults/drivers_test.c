/* The limits and habits of other makers' drivers, played by the real one. Each plan has a new
 * context, so that only the files of the store carry anything to the next. */
#include "disguise.h"
#include "transforms/harness.h"
#include "tunefft_host.h"
#include "tunefft_snippet.h"
#include "tunefft_tuning.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define GIB ((cl_ulong)1 << 30U)

enum { VENDOR_AMD = 0x1002, VENDOR_INTEL = 0x8086, VENDOR_NVIDIA = 0x10de };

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
    ck_assert_int_eq(record.builds_within_4_gib, _i == 0);

    const char *options = NULL;
    tunefft_context *context = open_as(&device);
    ASSERT_OK(tunefft_context_get_build_options(context, &options));
    ck_assert_str_eq(options, _i == 0 ? "" : "-cl-intel-greater-than-4GB-buffer-required");
    ASSERT_REFUSED(tunefft_context_get_build_options(context, NULL), TUNEFFT_ERROR_ARGUMENT,
                   "options");
    tunefft_context_destroy(context);
}
END_TEST

/* Radix 4 fits the registers of the planned width, and radix 32 only those of the narrow one. */
START_TEST(intels_compiler_is_asked_for_the_planned_simd_width)
{
    disguise device = gpu_of(VENDOR_INTEL);
    device.platform = "Intel(R) OpenCL Graphics";
    memcpy(device.intel_simd_widths, (size_t[]){8, 16, 32}, sizeof device.intel_simd_widths);
    transform_case test = case_from_text("c2c-f32-32-b4");
    test.options.recipe = _i == 0 ? "direct:32 [gpu r4.4.2 w16 t2]" : "direct:32 [gpu r32 w16 t16]";
    tunefft_context *context = open_as(&device);
    assert_passed(verify_case(context, &test));
    ck_assert_int_eq(disguise_get_record().simd_width, _i == 0 ? 16 : 8);
    tunefft_context_destroy(context);
}
END_TEST

START_TEST(pinned_memory_is_forced_to_the_host_where_intels_driver_can)
{
    disguise device = gpu_of(VENDOR_INTEL);
    device.platform = _i == 2 ? "rusticl" : "Intel(R) OpenCL Graphics";
    device.refuses_makers_options = _i == 1;
    tunefft_context *context = open_as(&device);
    void *memory = NULL;
    ASSERT_OK(tunefft_host_alloc(context, 4096, &memory));
    memset(memory, 1, 4096);
    ck_assert_int_eq(disguise_get_record().buffers_forced_to_host, _i == 0);
    tunefft_context_destroy(context);
}
END_TEST

static const disguise llvmpipe = {.platform = "rusticl", .name = "llvmpipe (LLVM 15.0.6)"};

/* One work-item would otherwise take many tiles, a long transform, or many chunks of a chain. */
START_TEST(llvmpipes_limit_on_loops_is_kept)
{
    static const char *const too_long[][2] = {
        {"c2c-f32-2048-b1", "direct:2048 [cpu r16.16.8 v1 t1]"},
        {"c2c-f32-64-b99999", "split:8x8 [cpu r8 v1 t1] [cpu r8 v1 t1 chained]"}};
    tunefft_context *context = open_as(&llvmpipe);
    transform_case test = case_from_text("c2c-f32-8-b20000");
    test.options.recipe = "direct:8 [cpu r8 v1 t1]";
    assert_passed(verify_case(context, &test));
    ck_assert_uint_eq(disguise_get_record().most_groups, 20000);
    for (int i = 0; i < COUNT(too_long); i++) {
        tunefft_plan *plan = NULL;
        test = case_from_text(too_long[i][0]);
        test.options.recipe = too_long[i][1];
        ASSERT_REFUSED(plan_case(context, &test, &plan), TUNEFFT_ERROR_UNSUPPORTED, "more turns");
    }
    tunefft_context_destroy(context);
}
END_TEST

START_TEST(mesa_gets_a_command_between_flush_and_finish)
{
    float data[8][2] = {{1}};
    const tunefft_problem problem = {sizeof problem, .rank = 1, .shape = {8},
                                     .placement = TUNEFFT_IN_PLACE};
    const tunefft_host_options options = {sizeof options, .recipe = "direct:8 [gpu r4.2 w8 t1]"};
    tunefft_context *context = open_as(&llvmpipe);
    ASSERT_OK(tunefft_transform(context, &problem, TUNEFFT_FORWARD, data, data, &options));
    ck_assert_int_eq(disguise_get_record().finishes_right_after_flush, 0);
    ck_assert(data[7][0] == 1);
    tunefft_context_destroy(context);
}
END_TEST

static disguise hopper(const char *platform, const char *driver)
{
    return (disguise){.platform = platform,
                      .driver = driver,
                      .type = CL_DEVICE_TYPE_GPU,
                      .vendor_id = VENDOR_NVIDIA,
                      .nvidia_major = 9,
                      .local_bytes = 48 << 10,
                      .reported_work_items = 1024};
}

START_TEST(a_driver_without_nvidias_option_gets_a_plan)
{
    disguise device = hopper(_i == 0 ? "Portable Computing Language" : "NVIDIA CUDA", "580.1");
    device.refuses_makers_options = true;
    const driver_record record = transform_as(&device, "c2c-f32-16-b16");
    /* The second gets it once for the hidden local memory and once for the reported. */
    ck_assert_int_eq(record.refused_builds, _i == 0 ? 0 : 2);
}
END_TEST

/* Plans without running, and gives the number of passes. */
static uint32_t count_passes(tunefft_context *context, const char *problem)
{
    const transform_case test = case_from_text(problem);
    tunefft_plan *plan = must_plan(context, &test);
    const uint32_t count = must_get_info(plan, TUNEFFT_FORWARD).pass_count;
    tunefft_plan_destroy(plan);
    return count;
}

static bool has_stored(const char *text)
{
    char *table = NULL;
    ASSERT_OK(tunefft_store_export(&table));
    const bool found = strstr(table, text) != NULL;
    free(table);
    return found;
}

/* Whether the context believes in more than 200 KiB of local memory. It builds no transform. */
static bool has_hidden_local_memory(tunefft_context *context)
{
    const tunefft_snippet_options options = {.struct_size = sizeof options,
                                             .work_group_size = 1024};
    tunefft_snippet *snippet = NULL;
    const tunefft_status status = tunefft_snippet_create(context, 25600, &options, &snippet);
    tunefft_snippet_destroy(snippet);
    return status == TUNEFFT_OK;
}

START_TEST(the_shipped_local_memory_is_probed_on_other_drivers)
{
    disguise device = hopper("NVIDIA CUDA", _i == 0 ? "580.65.06" : "535.104.05");
    device.granted_local_bytes = _i == 2 ? 48 << 10 : 227 << 10;
    tunefft_context *context = open_as(&device);
    ck_assert(has_hidden_local_memory(context) == (_i != 2));
    ck_assert((disguise_get_record().sources > 0) == (_i != 0));
    ck_assert(has_stored(_i == 2 ? "\t49152\t" : "\t232448\t") == (_i != 0));
    tunefft_context_destroy(context);
}
END_TEST

/* The transform takes 48000 bytes, and the first choice adds gaps that exceed 48 KiB. */
START_TEST(hidden_local_memory_that_is_refused_leaves_the_reported)
{
    disguise device = hopper("NVIDIA CUDA", "580.65.06");
    device.granted_local_bytes = 48 << 10;
    tunefft_context *context = open_as(&device);
    ck_assert_uint_eq(count_passes(context, "c2c-f32-6000-b1000"), 1);
    ck_assert_int_gt(disguise_get_record().refused_launches, 0);
    tunefft_context_destroy(context);
}
END_TEST

static disguise instinct(const char *board_name)
{
    disguise device = gpu_of(VENDOR_AMD);
    device.name = "gfx942:sramecc+:xnack-";
    device.amd_board_name = board_name;
    device.amd_work_items = device.granted_work_items = 1024;
    device.local_bytes = device.granted_local_bytes = 64 << 10;
    return device;
}

START_TEST(a_tile_that_fills_amds_local_memory_is_right)
{
    const disguise device = instinct("AMD Instinct MI300X");
    transform_case test = case_from_text("c2c-f32-8192-b2");
    test.options.recipe = "direct:8192 [gpu r16.8.8.8 w512 t1 pad powers]";
    tunefft_context *context = open_as(&device);
    assert_passed(verify_case(context, &test));
    tunefft_context_destroy(context);
}
END_TEST

/* AMD's driver holds a kernel that does not declare its work-group size to the standard limit. */
START_TEST(a_snippet_exceeds_the_standard_limit_only_on_request)
{
    const disguise device = instinct("AMD Instinct MI300X");
    const tunefft_snippet_options options = {.struct_size = sizeof options,
                                             .work_group_size = _i == 0 ? 0 : 512};
    tunefft_snippet_info info = {.struct_size = sizeof info};
    tunefft_snippet *snippet = NULL;
    tunefft_context *context = open_as(&device);
    ASSERT_OK(tunefft_snippet_create(context, 6561, &options, &snippet));
    ASSERT_OK(tunefft_snippet_get_info(snippet, &info));
    ck_assert((info.work_group_size > 256) == (_i == 1));
    tunefft_snippet_destroy(snippet);
    tunefft_context_destroy(context);
}
END_TEST

static tunefft_origin origin_on(const char *board_name, tunefft_effort effort)
{
    const disguise device = instinct(board_name);
    transform_case test = case_from_text("c2c-f32-4");
    test.options.effort = effort;
    test.options.budget_seconds = 1e-9;
    tunefft_context *context = open_as(&device);
    tunefft_plan *plan = must_plan(context, &test);
    const tunefft_origin origin = must_get_info(plan, TUNEFFT_FORWARD).origin;
    tunefft_plan_destroy(plan);
    tunefft_context_destroy(context);
    return origin;
}

START_TEST(amds_products_keep_their_rows_apart)
{
    origin_on("AMD Instinct MI300A ", TUNEFFT_MEASURE);
    ck_assert(has_stored("\tgfx942:sramecc+:xnack- (AMD Instinct MI300A)\t"));
    ck_assert_int_eq(origin_on("AMD Instinct MI300A", TUNEFFT_ESTIMATE), TUNEFFT_ORIGIN_STORE);
    ck_assert_int_eq(origin_on("AMD Instinct MI300X", TUNEFFT_ESTIMATE), TUNEFFT_ORIGIN_MODEL);

    /* Without a product, the row has the name that release 1.0 gave it. */
    origin_on(NULL, TUNEFFT_MEASURE);
    ck_assert(has_stored("\tgfx942:sramecc+:xnack-\t"));
    ck_assert_int_eq(origin_on("AMD Instinct MI300X", TUNEFFT_ESTIMATE), TUNEFFT_ORIGIN_STORE);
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
    tcase_add_loop_test(tests, intels_compiler_is_asked_for_the_planned_simd_width, 0, 2);
    tcase_add_loop_test(tests, pinned_memory_is_forced_to_the_host_where_intels_driver_can, 0, 3);
    tcase_add_test(tests, llvmpipes_limit_on_loops_is_kept);
    tcase_add_test(tests, mesa_gets_a_command_between_flush_and_finish);
    tcase_add_loop_test(tests, a_driver_without_nvidias_option_gets_a_plan, 0, 2);
    tcase_add_loop_test(tests, the_shipped_local_memory_is_probed_on_other_drivers, 0, 3);
    tcase_add_test(tests, hidden_local_memory_that_is_refused_leaves_the_reported);
    tcase_add_test(tests, a_tile_that_fills_amds_local_memory_is_right);
    tcase_add_loop_test(tests, a_snippet_exceeds_the_standard_limit_only_on_request, 0, 2);
    tcase_add_test(tests, amds_products_keep_their_rows_apart);
    tcase_add_test(tests, memory_that_runs_out_at_a_launch_is_reported);
    tcase_add_test(tests, events_that_take_no_time_do_not_mislead_a_search);
    tcase_add_test(tests, a_binary_serves_only_its_own_device_and_driver);
    tcase_add_test(tests, a_binary_that_is_refused_is_compiled_again);
    tcase_add_test(tests, pocl_is_not_asked_for_binaries);
}

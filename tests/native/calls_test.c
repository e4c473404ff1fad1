/* The native launcher's calls, their order and each one's failure, against a double of the driver.
 */
#include "double.h"
#include "faults/fault.h"
#include "faults/heap.h"
#include "known_faults/disguise.h"
#include "support/runner.h"
#include "tunefft_cuda.h"
#include "tunefft_hip.h"
#include "tunefft_host.h"
#include "tunefft_tuning.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OK(call) ck_assert_msg((call) == TUNEFFT_OK, "%s", tunefft_last_error())

enum { POINTS = 64, BYTES = 2 * POINTS * sizeof(float) };

/* In place, so that its two passes meet in scratch. */
static const tunefft_problem problem = {sizeof problem, .rank = 1, .shape = {POINTS},
                                        .placement = TUNEFFT_IN_PLACE};
static const tunefft_plan_options two_passes = {
    sizeof two_passes, .recipe = "split:8x8 [cpu r8 v1 t1] [cpu r8 v1 t1]"};

static tunefft_context *context;
static tunefft_plan *plan;
static bool is_hip;
static char cache_folder[4096];

void double_fail(const char *text)
{
    ck_abort_msg("%s, after: %s", text, driver.log);
}

static void empty_the_cache(void)
{
    SKIP_UNLESS(getenv("TUNEFFT_HOME"), "it needs a TUNEFFT_HOME to write in");
    snprintf(cache_folder, sizeof cache_folder, "%s/kernels.db", getenv("TUNEFFT_HOME"));
    remove(cache_folder);
    *strrchr(cache_folder, '/') = '\0';
}

static void begin(bool hip)
{
    SKIP_UNLESS(double_can_run(), "the double needs fine-grained shared virtual memory");
    is_hip = hip;
    double_reset();
    disguise_put_on(
        &(disguise){.platform = hip ? "AMD Accelerated Parallel Processing" : "NVIDIA CUDA"});
}

static tunefft_status open_context(int device)
{
    const tunefft_context_options options = {sizeof options, .kernel_cache_folder = cache_folder};
    plan = NULL;
    return is_hip ? tunefft_hip_context_create(device, &options, &context)
                  : tunefft_cuda_context_create(device, &options, &context);
}

static void open_plan(void)
{
    OK(open_context(TUNEFFT_CUDA_CURRENT_DEVICE));
    OK(tunefft_plan_create(context, &problem, &two_passes, &plan));
}

static void close_all(void)
{
    tunefft_plan_destroy(plan);
    tunefft_context_destroy(context);
}

static tunefft_status enqueue(void *stream, void *data, const tunefft_pointer_options *options)
{
    return is_hip ? tunefft_hip_enqueue(plan, TUNEFFT_FORWARD, stream, data, data, options)
                  : tunefft_cuda_enqueue(plan, TUNEFFT_FORWARD, stream, data, data, options);
}

static float *impulse_at_one(float *data)
{
    memset(data, 0, BYTES);
    data[2] = 1;
    return data;
}

static void must_be_its_spectrum(const float *data)
{
    bool is_right = true;
    for (size_t k = 0; k < POINTS; k++) {
        const double angle = 2 * M_PI * (double)k / POINTS;
        is_right = is_right && hypot(data[2 * k] - cos(angle), data[2 * k + 1] + sin(angle)) < 3e-7;
    }
    ck_assert_msg(is_right, "wrong after: %s", driver.log);
}

static void must_fail(tunefft_status status, tunefft_status wanted, const char *words)
{
    ck_assert_msg(status == wanted && strstr(tunefft_last_error(), words), "%d: %s", status,
                  tunefft_last_error());
}

START_TEST(an_enqueue_only_checks_borrows_and_launches)
{
    static const char *const wanted[2][2] = {
        {"stream_context describe describe borrow launch launch give_back ",
         "stream_context describe describe describe launch launch "},
        {"get_range get_range borrow launch launch give_back ",
         "get_range get_range get_range launch launch "}};
    empty_the_cache();
    begin(_i);
    open_plan();
    float *data = double_allocate(BYTES);
    const tunefft_pointer_options with_scratch = {sizeof with_scratch,
                                                  .scratch = double_allocate(BYTES)};
    for (int i = 0; i < 2; i++) {
        *driver.log = '\0';
        OK(enqueue(NULL, impulse_at_one(data), i ? &with_scratch : NULL));
        ck_assert_str_eq(driver.log, wanted[_i][i]);
        must_be_its_spectrum(data);
    }
    *driver.log = '\0';
    close_all();
    ck_assert_str_eq(driver.log,
                     "release unload release unload trim_pool destroy_pool release_primary ");
    ck_assert_int_eq(driver.live_handles, 0);
}
END_TEST

static void count_openings(const char *line, void *count)
{
    *(int *)count += strstr(line, "opened OpenCL") != NULL;
}

START_TEST(a_warm_cache_needs_no_opencl_context_and_keeps_the_dynamic_size)
{
    empty_the_cache();
    for (int warm = 0; warm < 2; warm++) {
        int openings = 0;
        const tunefft_context_options options = {sizeof options, .log = count_openings,
                                                 .log_user_data = &openings,
                                                 .kernel_cache_folder = cache_folder};
        begin(false);
        driver.has_large_tiles = true;
        OK(tunefft_cuda_context_create(0, &options, &context));
        OK(tunefft_plan_create(context, &problem, &two_passes, &plan));
        ck_assert_int_eq(openings, !warm);
        ck_assert_int_eq(driver.compilations, warm ? 0 : 2);
        ck_assert(!warm == (strstr(driver.log, "link_create link_add link_complete link_destroy "
                                               "load get_function allow_bytes ") != NULL));
        ck_assert_uint_eq(driver.dynamic_bytes, 65536);
        close_all();
    }
}
END_TEST

START_TEST(it_takes_the_callers_context_or_the_primary_and_puts_back_the_current)
{
    empty_the_cache();
    begin(false);
    driver.current = &own_context;
    OK(open_context(_i));
    ck_assert((strstr(driver.log, "retain") != NULL) == (_i == 1));
    OK(tunefft_plan_create(context, &problem, &two_passes, &plan));
    ck_assert_ptr_eq(driver.current, &own_context);
    void *const ours = driver.current = _i == 1 ? &primary_contexts[1] : &own_context;
    float *data = impulse_at_one(double_allocate(BYTES));
    driver.current = &primary_contexts[0];
    must_fail(enqueue(driver.current, data, NULL), TUNEFFT_ERROR_ARGUMENT,
              "stream belongs to another");
    OK(enqueue(ours, data, NULL));
    must_be_its_spectrum(data);
    close_all();
    ck_assert(driver.current == &primary_contexts[0] && driver.live_handles == 0);
}
END_TEST

START_TEST(bad_pointers_are_refused_before_any_launch)
{
    _Alignas(16) float on_host[2 * POINTS];
    empty_the_cache();
    begin(_i);
    open_plan();
    char *data = double_allocate(BYTES + 8);
    *driver.log = '\0';
    must_fail(enqueue(NULL, data + 16, NULL), TUNEFFT_ERROR_ARGUMENT, "input is too small");
    must_fail(enqueue(NULL, data + 4, NULL), TUNEFFT_ERROR_ARGUMENT, "not aligned to 8");
    must_fail(enqueue(NULL, on_host, NULL), TUNEFFT_ERROR_ARGUMENT, "cannot reach");
    must_fail(
        enqueue(NULL, data,
                &(tunefft_pointer_options){sizeof(tunefft_pointer_options), .scratch = data + 8}),
        TUNEFFT_ERROR_ARGUMENT, "scratch overlaps");
    must_fail(tunefft_enqueue(plan, TUNEFFT_FORWARD, NULL, NULL, NULL, NULL, 0, NULL, NULL),
              TUNEFFT_ERROR_ARGUMENT, "function is for OpenCL");
    if (!is_hip) {
        driver.current = &primary_contexts[1];
        must_fail(enqueue(NULL, double_allocate(BYTES), NULL), TUNEFFT_ERROR_ARGUMENT,
                  "cannot reach");
    }
    ck_assert_ptr_null(strstr(driver.log, "launch"));
    driver.is_idle = driver.is_capturing = true;
    OK(enqueue(NULL, on_host, NULL));
    close_all();
}
END_TEST

START_TEST(negative_strides_may_reach_below_a_pointer_but_not_below_its_allocation)
{
    const tunefft_problem backwards = {sizeof backwards, .rank = 1, .shape = {POINTS},
                                       .signal_strides = {-1}};
    empty_the_cache();
    begin(false);
    OK(open_context(0));
    OK(tunefft_plan_create(context, &backwards, NULL, &plan));
    float *last = (float *)memset(double_allocate(BYTES), 0, BYTES) + 2 * POINTS - 2;
    float *output = double_allocate(BYTES);
    last[-2] = 1;
    must_fail(tunefft_cuda_enqueue(plan, TUNEFFT_FORWARD, NULL, last - 2, output, NULL),
              TUNEFFT_ERROR_ARGUMENT, "negative strides");
    OK(tunefft_cuda_enqueue(plan, TUNEFFT_FORWARD, NULL, last, output, NULL));
    must_be_its_spectrum(output);
    close_all();
}
END_TEST

START_TEST(what_is_missing_is_named)
{
    begin(_i);
    driver.lacks = "lib";
    must_fail(open_context(0), TUNEFFT_ERROR_NO_DEVICE, _i ? "libamdhip64.so" : "libcuda.so.1");
    driver.lacks = _i ? "hipFreeAsync" : "cuMemFreeAsync";
    must_fail(open_context(0), TUNEFFT_ERROR_UNSUPPORTED, driver.lacks);
    driver.lacks = NULL;
    must_fail(open_context(2), TUNEFFT_ERROR_NO_DEVICE, "device is 2");
    driver.bus = "0000:3b:00.0";
    must_fail(open_context(0), TUNEFFT_ERROR_NO_DEVICE, "0000:3b:00.0");
    driver.bus = "0000:00:00.0";
    disguise_put_on(&(disguise){0});
    must_fail(open_context(0), TUNEFFT_ERROR_NO_DEVICE,
              _i ? "rocm-opencl-runtime"
                 : "echo libnvidia-opencl.so.1 > /etc/OpenCL/vendors/nvidia.icd");
    ck_assert(!context && driver.live_handles == 0);
}
END_TEST

START_TEST(hip_is_refused_if_its_first_transform_is_wrong)
{
    empty_the_cache();
    begin(true);
    driver.is_idle = true;
    must_fail(open_context(0), TUNEFFT_ERROR_UNSUPPORTED, "came out wrong");
    ck_assert(!context && driver.live_handles == 0);
}
END_TEST

static tunefft_status use_everything(void)
{
    float on_host[2 * POINTS];
    void *pinned = NULL;
    float *data = impulse_at_one(double_allocate(BYTES));
    tunefft_status status = open_context(0);
    status = status ? status : tunefft_plan_create(context, &problem, &two_passes, &plan);
    status = status ? status : enqueue(NULL, data, NULL);
    status = status ? status : tunefft_host_alloc(context, BYTES, &pinned);
    status = status ? status
                    : tunefft_transform(context, &problem, TUNEFFT_FORWARD, impulse_at_one(on_host),
                                        NULL, NULL);
    if (status == TUNEFFT_OK) {
        fault_suspend(true); /* Check allocates. */
        must_be_its_spectrum(data);
        must_be_its_spectrum(on_host);
        fault_suspend(false);
    }
    close_all();
    return status;
}

static bool is_a_release(const char *name)
{
    return strstr(name, "release") || strstr(name, "destroy") || strstr(name, "unload") ||
           strstr(name, "give_back");
}

/* With CUDA the cache is cold each time, so that the linker's calls fail too. */
START_TEST(whichever_call_fails_the_result_is_right_or_an_error_and_nothing_leaks)
{
    empty_the_cache();
    begin(_i);
    OK(use_everything());
    for (int call = 1;; call++) {
        double_reset();
        if (!is_hip) {
            empty_the_cache();
        }
        driver.failing_call = call;
        driver.failure = call % 2 ? 2 : 999;
        driver.has_large_tiles = true;
        const tunefft_status status = use_everything();
        if (!driver.failed) {
            ck_assert(status == TUNEFFT_OK && call > 50);
            break;
        }
        ck_assert_msg(driver.live_handles == is_a_release(driver.failed) && !driver.current,
                      "%d handles are left if call %d, %s, fails", driver.live_handles, call,
                      driver.failed);
    }
}
END_TEST

START_TEST(whichever_allocation_fails_the_result_is_right_or_an_error_and_nothing_leaks)
{
    empty_the_cache();
    begin(_i);
    driver.has_large_tiles = true;
    OK(use_everything());
    const long blocks = heap_in_use().blocks;
    bool is_reached = true;
    for (int spared = 0; is_reached; spared++) {
        double_reset();
        empty_the_cache();
        driver.has_large_tiles = true;
        fault_arm((fault){ALLOCATION, 1, .spared = spared});
        const tunefft_status status = use_everything();
        is_reached = fault_disarm() != NULL;
        ck_assert_msg(status == TUNEFFT_OK || (is_reached && status == TUNEFFT_ERROR_MEMORY),
                      "after %d allocations: %s", spared, tunefft_last_error());
        ck_assert_msg(!driver.live_handles && !driver.current && heap_in_use().blocks == blocks,
                      "something is left if only %d allocations succeed", spared);
        ck_assert(is_reached || spared > 20);
    }
}
END_TEST

START_TEST(each_interface_is_tuned_by_itself_and_starts_from_opencls_winner)
{
    const tunefft_problem tiny = {sizeof tiny, .rank = 1, .shape = {4}, .batch = 2,
                                  .directions = TUNEFFT_FORWARD};
    const tunefft_plan_options measure = {sizeof measure, .effort = TUNEFFT_MEASURE,
                                          .budget_seconds = 0.01};
    tunefft_plan_info info = {.struct_size = sizeof info};
    empty_the_cache();
    OK(tunefft_store_clear());
    begin(false);
    OK(tunefft_context_create(NULL, &context));
    OK(tunefft_plan_create(context, &tiny, &measure, &plan));
    close_all();
    for (int searches = 0; searches < 2; searches++) {
        char *table = NULL;
        OK(open_context(0));
        OK(tunefft_plan_create(context, &tiny, searches ? &measure : NULL, &plan));
        OK(tunefft_plan_get_info(plan, TUNEFFT_FORWARD, &info));
        ck_assert_int_eq(info.origin, TUNEFFT_ORIGIN_STORE);
        close_all();
        OK(tunefft_store_export(&table));
        ck_assert((strstr(table, " (CUDA)\t") != NULL) == searches);
        free(table);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, an_enqueue_only_checks_borrows_and_launches, 0, 2);
    tcase_add_test(tests, a_warm_cache_needs_no_opencl_context_and_keeps_the_dynamic_size);
    tcase_add_loop_test(
        tests, it_takes_the_callers_context_or_the_primary_and_puts_back_the_current, 0, 2);
    tcase_add_loop_test(tests, bad_pointers_are_refused_before_any_launch, 0, 2);
    tcase_add_test(tests, negative_strides_may_reach_below_a_pointer_but_not_below_its_allocation);
    tcase_add_loop_test(tests, what_is_missing_is_named, 0, 2);
    tcase_add_test(tests, hip_is_refused_if_its_first_transform_is_wrong);
    tcase_add_loop_test(
        tests, whichever_call_fails_the_result_is_right_or_an_error_and_nothing_leaks, 0, 2);
    tcase_add_loop_test(
        tests, whichever_allocation_fails_the_result_is_right_or_an_error_and_nothing_leaks, 0, 2);
    tcase_add_test(tests, each_interface_is_tuned_by_itself_and_starts_from_opencls_winner);
}

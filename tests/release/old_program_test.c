/* A program that was built for a release passes each of its structs, at the sizes of then. */
#include "old_struct.h"
#include "transforms/harness.h"
#include "tunefft_host.h"
#include "tunefft_ragged.h"
#include "tunefft_snippet.h"
#include "tunefft_svm.h"
#include "tunefft_tuning.h"

enum { LENGTH = 4 };

static const float impulse[LENGTH][2] = {{3, 0}};

static tunefft_problem *old_problem(void)
{
    return OLD(tunefft_problem, .rank = 1, .shape = {LENGTH});
}

static void assert_constant(float spectrum[LENGTH][2], float value)
{
    for (int bin = 0; bin < LENGTH; bin++) {
        ck_assert_float_eq(spectrum[bin][0], value);
        ck_assert_float_eq(spectrum[bin][1], 0);
    }
}

START_TEST(it_opens_a_device)
{
    tunefft_context *context = NULL;
    tunefft_device_info *first = BLANK(tunefft_device_info);
    tunefft_device_info *opened = BLANK(tunefft_device_info);
    ASSERT_OK(tunefft_device_get_info(0, first));
    ASSERT_OK(
        tunefft_context_create(OLD(tunefft_context_options, .device_selector = "0"), &context));
    ASSERT_OK(tunefft_context_get_device_info(context, opened));
    ck_assert_str_eq(opened->name, first->name);
    tunefft_context_destroy(context);
}
END_TEST

START_TEST(it_reads_a_problem)
{
    uint64_t bytes = 0;
    tunefft_problem *problem = BLANK(tunefft_problem);
    ASSERT_OK(tunefft_problem_parse("r2c-f64-10-b3", problem));
    ASSERT_OK(tunefft_problem_get_bytes(problem, NULL, &bytes));
    ck_assert_uint_eq(bytes, 3 * 6 * 16);
}
END_TEST

START_TEST(it_plans_and_enqueues)
{
    static const char source[] =
        "float2 load(global const float2 *x, ulong i, global void *data) { return 2 * x[i]; }";
    const tunefft_callback *load = OLD(tunefft_callback, .source = source, .element_bytes = 8);
    tunefft_plan *plan = NULL;
    ASSERT_OK(tunefft_plan_create(shared_context(), old_problem(),
                                  OLD(tunefft_plan_options, .load = load), &plan));
    tunefft_plan_info *info = BLANK(tunefft_plan_info);
    tunefft_pass_info *pass = BLANK(tunefft_pass_info);
    ASSERT_OK(tunefft_plan_get_info(plan, TUNEFFT_FORWARD, info));
    ASSERT_OK(tunefft_plan_get_pass_info(plan, TUNEFFT_FORWARD, 0, pass));
    ck_assert_str_eq(info->problem, "c2c-f32-4");
    ck_assert_ptr_nonnull(strstr(pass->source, source));

    float spectrum[LENGTH][2];
    cl_mem input = must_create_buffer(sizeof impulse, impulse);
    cl_mem output = must_create_buffer(sizeof spectrum, NULL);
    ASSERT_OK(tunefft_enqueue(plan, TUNEFFT_FORWARD, shared_queue(), input, output,
                              OLD(tunefft_enqueue_options, .batch = 1), 0, NULL, NULL));
    ASSERT_CL(clEnqueueReadBuffer(shared_queue(), output, CL_TRUE, 0, sizeof spectrum, spectrum, 0,
                                  NULL, NULL));
    assert_constant(spectrum, 6);
    clReleaseMemObject(input);
    clReleaseMemObject(output);
    tunefft_plan_destroy(plan);
}
END_TEST

START_TEST(it_works_on_host_arrays)
{
    float spectrum[LENGTH][2];
    float filtered[LENGTH][2];
    tunefft_host_cache_info *cache = BLANK(tunefft_host_cache_info);
    ASSERT_OK(tunefft_transform(shared_context(), old_problem(), TUNEFFT_FORWARD, impulse, spectrum,
                                BLANK(tunefft_host_options)));
    assert_constant(spectrum, 3);
    ASSERT_OK(tunefft_convolve(shared_context(),
                               OLD(tunefft_convolution, .rank = 1, .shape = {LENGTH}), spectrum,
                               impulse, filtered, BLANK(tunefft_host_options)));
    assert_constant(filtered, 9);
    ASSERT_OK(tunefft_host_get_cache_info(shared_context(), cache));
    ck_assert_uint_eq(cache->plan_count, 2);
}
END_TEST

START_TEST(it_gets_a_snippet)
{
    tunefft_snippet *snippet = NULL;
    tunefft_snippet_info *info = BLANK(tunefft_snippet_info);
    ASSERT_OK(tunefft_snippet_create(shared_context(), 64,
                                     OLD(tunefft_snippet_options, .work_group_size = 8), &snippet));
    ASSERT_OK(tunefft_snippet_get_info(snippet, info));
    ck_assert_uint_eq(info->points_per_item, 8);
    tunefft_snippet_destroy(snippet);
}
END_TEST

static int stop_after_a_result(const tunefft_trial *trial, void *size)
{
    *(size_t *)size = trial->struct_size;
    return trial->outcome != TUNEFFT_TRIAL_STARTED;
}

START_TEST(it_tunes)
{
    size_t trial_size = 0;
    tunefft_tune_result *result = BLANK(tunefft_tune_result);
    ASSERT_OK(tunefft_store_clear());
    ASSERT_OK(tunefft_tune(
        shared_context(), old_problem(),
        OLD(tunefft_tune_options, .on_trial = stop_after_a_result, .user_data = &trial_size),
        result));
    ck_assert_uint_ge(trial_size, RELEASED_tunefft_trial);
    ck_assert_ptr_nonnull(strstr(result->recipe, ":4"));
}
END_TEST

#ifdef RELEASED_tunefft_rows /* Since 1.1. */
START_TEST(it_transforms_a_ragged_batch_at_a_pointer)
{
    float data[LENGTH][2];
    cl_mem pointer = NULL;
    tunefft_plan *plan = NULL;
    SKIP_UNLESS(device_has_memory(IN_SVM, shared_queue()), "the device has no such pointers");
    ASSERT_OK(tunefft_plan_create_ragged(
        shared_context(), OLD(tunefft_problem, .rank = 1, .placement = TUNEFFT_IN_PLACE),
        OLD(tunefft_rows, .count = 1, .lengths = &(uint64_t){LENGTH}), NULL, &plan));
    ASSERT_CL(device_create(IN_SVM, shared_queue(), sizeof impulse, impulse, &pointer));
    ASSERT_OK(tunefft_svm_enqueue(plan, TUNEFFT_FORWARD, shared_queue(), pointer, pointer,
                                  BLANK(tunefft_pointer_options), 0, NULL, NULL));
    ASSERT_CL(device_read(IN_SVM, shared_queue(), pointer, sizeof data, data));
    assert_constant(data, 3);
    device_release(IN_SVM, shared_queue(), pointer);
    tunefft_plan_destroy(plan);
}
END_TEST
#endif

void add_tests(TCase *tests)
{
    tcase_add_test(tests, it_opens_a_device);
    tcase_add_test(tests, it_reads_a_problem);
    tcase_add_test(tests, it_plans_and_enqueues);
    tcase_add_test(tests, it_works_on_host_arrays);
    tcase_add_test(tests, it_gets_a_snippet);
    tcase_add_test(tests, it_tunes);
#ifdef RELEASED_tunefft_rows
    tcase_add_test(tests, it_transforms_a_ragged_batch_at_a_pointer);
#endif
}

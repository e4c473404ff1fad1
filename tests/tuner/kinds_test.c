/* The tuner's reference for half storage, real-to-real kinds and convolutions. It must agree with
 * right kernels, and tell wrong ones from them. */
#include "api/handles.h"
#include "base/numbers.h"
#include "plan/model/candidates.h"
#include "support/runner.h"
#include "tuner/verify/testbed.h"

#include <stdlib.h>
#include <string.h>

#define ASSERT_OK(call) ck_assert_msg((call) == TUNEFFT_OK, "%s: %s", #call, tunefft_last_error())

enum { HANG_SECONDS = 600 };

static tunefft_context *context;

static void open_context(void)
{
    ASSERT_OK(tunefft_context_create(NULL, &context));
}

static void close_context(void)
{
    tunefft_context_destroy(context);
}

static tf_request request_for(const char *key, uint64_t batch)
{
    tf_request request = {.facts = context->runtime.facts, .max_scratch_bytes = UINT64_MAX};
    ASSERT_OK(tf_problem_read_key(key, &request.problem));
    request.problem.axes[request.problem.axis_count - 1].length = batch;
    return request;
}

/* Without a text, the recipe is the cost model's. */
static tf_executable *build(const tf_request *request, const char *text)
{
    tf_ranked_recipe ranked;
    int count = 0;
    tf_executable *executable = NULL;
    ASSERT_OK(text ? tf_recipe_parse(text, &ranked.recipe)
                   : tf_rank_recipes(request, TF_BREADTH_MODEL, &ranked, 1, &count));
    ASSERT_OK(tf_executable_create(&context->runtime, request, &ranked.recipe, &executable));
    return executable;
}

static void open_testbed(const tf_request *request, tf_testbed *testbed)
{
    ASSERT_OK(tf_testbed_open(&context->runtime, &request->problem, testbed));
}

static bool passes(tf_testbed *testbed, tf_executable *executable)
{
    double error = 0;
    bool hung = false;
    ASSERT_OK(tf_testbed_prepare(testbed, &executable->schedule));
    ASSERT_OK(tf_testbed_check(testbed, executable, HANG_SECONDS, &error, &hung));
    return error <= tf_error_bound(&testbed->problem);
}

static const struct {
    const char *key;
    uint64_t batch;
    bool is_orthogonal;
} problems[] = {
    {"c2c-f16-12", 400, false},
    {"c2c-f32-12-planarin-halfin-planarout@12:-1:1/b:12:-13", 5, false},
    {"c2r-f16-4x6", 5, false},
    {"r2c-f32-15-inplace-halfout", 5, false},
    {"dct1.dst1-f32-5x6", 3, false},
    {"dct1.dst1-f32-5x6", 3, true},
    {"dct2.dst3-f32-5x6", 3, false},
    {"dct2.dst3-f32-5x6", 3, true},
    {"dct3.dst2-f16-6x5", 3, false},
    {"dct3.dst2-f32-6x5", 3, true},
    {"dct4.dst4-f32-5x6", 3, true},
    {"dht.r2hc.hc2r-f32-5x6x6", 3, false},
    {"r2hc.hc2r-f32-5x5", 3, false},
    {"conv-f32-16-from16-to1", 1, false},
    {"conv-f16-12-from9-to12-each", 400, false},
    {"rconv-f32-6x8-inplace-from5x7-to5x7-each", 3, false},
    {"c2r-f32-8x10-from4ex3-to8x7", 3, false},
    {"r2c-f32-6x8-complexfactor-via5ex4-from3x4-to3x4-each", 3, false},
    {"c2r-f32-6x8-factor-via4x7-from3ex3-to3ex3", 3, false},
    {"dct2.dst1-f32-5x6-factor", 3, true},
};

START_TEST(right_kernels_pass_and_a_small_error_does_not)
{
    tf_request request = request_for(problems[_i].key, problems[_i].batch);
    request.problem.is_orthogonal = problems[_i].is_orthogonal;
    tf_executable *executable = build(&request, NULL);
    tf_testbed testbed;
    open_testbed(&request, &testbed);
    ck_assert_msg(passes(&testbed, executable), "%s fails", problems[_i].key);
    /* This is less than half a unit in the last place of a half. */
    testbed.call.scales.output *= 1.0002;
    ck_assert_msg(!passes(&testbed, executable), "%s passes when scaled", problems[_i].key);
    tf_testbed_close(&testbed);
    tf_executable_destroy(executable);
}
END_TEST

START_TEST(an_output_in_half_that_was_not_written_fails)
{
    const tf_request request = request_for("c2c-f16-12", 400);
    tf_executable *executable = build(&request, NULL);
    tf_testbed testbed;
    open_testbed(&request, &testbed);
    testbed.call.batch--;
    ck_assert(!passes(&testbed, executable));
    tf_testbed_close(&testbed);
    tf_executable_destroy(executable);
}
END_TEST

START_TEST(each_candidate_gets_the_filter_in_its_own_order)
{
    static const char *const recipes[] = {
        "convolve:96 [gpu r8.6 w4 t1]",
        "convolve:8x12 [gpu r8 w1 t1] [gpu r12 w1 t1] [gpu r8 w1 t1]",
        "convolve:12x8 [gpu r12 w1 t1] [gpu r8 w1 t1] [gpu r12 w1 t1]",
        "convolve:6x8 [gpu r6 w1 t1] [gpu r8 w1 t1] [gpu r6 w1 t1]", "overlap:48 [gpu r4.6 w4 t1]"};
    tf_request request = request_for("rconv-f32-96-from90-to92-each", 3);
    request.problem.taps_before = 2;
    tf_executable *executables[TF_COUNT(recipes)];
    tf_testbed testbed;
    open_testbed(&request, &testbed);
    for (int i = 0; i < TF_COUNT(recipes); i++) {
        executables[i] = build(&request, recipes[i]);
        ck_assert_msg(passes(&testbed, executables[i]), "%s fails", recipes[i]);
    }
    ck_assert(passes(&testbed, executables[0]));
    for (int i = 0; i < TF_COUNT(recipes); i++) {
        double time_us = 0;
        ASSERT_OK(tf_testbed_time(&testbed, executables[i], TF_ALL_PASSES, 1, &time_us));
        tf_executable_destroy(executables[i]);
    }
    tf_testbed_close(&testbed);
}
END_TEST

START_TEST(an_entry_that_reads_the_filter_of_another_fails)
{
    const tf_request shared = request_for("conv-f32-12-from12-to12", 2);
    const tf_request own = request_for("conv-f32-12-from12-to12-each", 2);
    tf_executable *executable = build(&shared, NULL);
    tf_testbed testbed;
    open_testbed(&own, &testbed);
    ck_assert(!passes(&testbed, executable));
    tf_testbed_close(&testbed);
    tf_executable_destroy(executable);
}
END_TEST

static int count_down(const tunefft_trial *trial, void *user_data)
{
    int *left = user_data;
    ck_assert_msg(trial->outcome <= TUNEFFT_TRIAL_OK, "%s: %s", trial->recipe, trial->message);
    *left -= trial->outcome == TUNEFFT_TRIAL_OK;
    return *left <= 0;
}

static const char *const searched[] = {"dct2-f16-16", "rconv-f32-6x8-from5x7-to5x7"};

START_TEST(a_search_stores_a_winner_that_survives_export_and_import)
{
    ck_assert_msg(getenv("TUNEFFT_HOME") != NULL,
                  "this test clears the store, so set TUNEFFT_HOME");
    ASSERT_OK(tunefft_store_clear());
    const tf_request request = request_for(searched[_i], 16);
    tf_tuner *tuner = &context->tuner;
    int left = 3;
    tunefft_tune_options options = {.effort = TUNEFFT_EXHAUSTIVE,
                                    .hang_seconds = HANG_SECONDS,
                                    .on_trial = count_down,
                                    .user_data = &left};
    tunefft_tune_result result;
    ASSERT_OK(tf_complete_tune_options(&options));
    ASSERT_OK(tf_tuner_search(tuner, &request, &options, &result));

    char *table = NULL;
    ASSERT_OK(tunefft_store_export(&table));
    ASSERT_OK(tunefft_store_clear());
    ASSERT_OK(tunefft_store_import(table, strlen(table), NULL));
    free(table);
    tf_executable *executable = NULL;
    tunefft_origin origin = TUNEFFT_ORIGIN_MODEL;
    ASSERT_OK(tf_tuner_choose(tuner, &request, false, &executable, &origin));
    ck_assert_int_eq(origin, TUNEFFT_ORIGIN_STORE);
    ck_assert_str_eq(executable->recipe, result.recipe);
    tf_executable_destroy(executable);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, open_context, close_context);
    tcase_add_loop_test(tests, right_kernels_pass_and_a_small_error_does_not, 0,
                        TF_COUNT(problems));
    tcase_add_test(tests, an_output_in_half_that_was_not_written_fails);
    tcase_add_test(tests, each_candidate_gets_the_filter_in_its_own_order);
    tcase_add_test(tests, an_entry_that_reads_the_filter_of_another_fails);
    tcase_add_loop_test(tests, a_search_stores_a_winner_that_survives_export_and_import, 0,
                        TF_COUNT(searched));
}

/* What a researcher relies on: recipes that are timed on request, the profile of their launches,
 * trials that go with their kernels, and the files of the cost model. */
#include "api/handles.h"
#include "base/embedded.h"
#include "plan/model/constants.h"
#include "transforms/harness.h"
#include "tunefft_host.h"
#include "tuner/records.h"

#include <stdlib.h>

extern const tf_embedded_file tf_shipped_models[];

enum { MOST_REPORTS = 8 };

#define SOUND "direct:64 [gpu r8.8 w8 t1]"

typedef struct reports {
    tunefft_trial trials[MOST_REPORTS];
    int trial_count;
    tunefft_launch_profile launches[MOST_REPORTS];
    int launch_count;
} reports;

static int take_trial(const tunefft_trial *trial, void *data)
{
    reports *seen = data;
    if (trial->outcome != TUNEFFT_TRIAL_STARTED) {
        ck_assert_int_lt(seen->trial_count, MOST_REPORTS);
        ck_assert((trial->outcome == TUNEFFT_TRIAL_OK) == (*trial->message == '\0'));
        seen->trials[seen->trial_count++] = *trial;
    }
    return 0;
}

static void take_launch(const tunefft_launch_profile *launch, void *data)
{
    reports *seen = data;
    ck_assert_int_lt(seen->launch_count, MOST_REPORTS);
    seen->launches[seen->launch_count++] = *launch;
}

static reports time_recipes(const char *problem, const char *const *recipes, uint64_t count,
                            tunefft_tune_result *result)
{
    reports seen = {0};
    const transform_case test = case_from_text(problem);
    const tunefft_tune_options options = {.struct_size = sizeof options,
                                          .on_trial = take_trial,
                                          .user_data = &seen,
                                          .recipes = recipes,
                                          .recipe_count = count,
                                          .on_launch = take_launch};
    ASSERT_OK(tunefft_tune(shared_context(), &test.problem, &options, result));
    return seen;
}

START_TEST(given_recipes_are_timed_in_their_order_and_not_stored)
{
    static const char *const recipes[] = {"direct:32 [gpu r8.4 w8 t1]", SOUND, "nonsense", NULL};
    tunefft_tune_result result = {.struct_size = sizeof result};
    const reports seen = time_recipes("c2c-f32-64-b100", recipes, COUNT(recipes), &result);
    ck_assert_int_eq(seen.trial_count, COUNT(recipes));
    for (int i = 0; i < COUNT(recipes); i++) {
        ck_assert_int_eq(seen.trials[i].outcome,
                         i == 1 ? TUNEFFT_TRIAL_OK : TUNEFFT_TRIAL_BUILD_FAILED);
    }
    ck_assert_uint_eq(seen.trials[1].work_group_size, 8);
    ck_assert_double_gt(seen.trials[1].rel_l2_error, 0);
    ck_assert_str_eq(result.recipe, SOUND);
    ck_assert_uint_eq(result.rejected, 3);
    ck_assert_uint_eq(result.stored, 0);

    char *table = NULL;
    ASSERT_OK(tunefft_store_export(&table));
    ck_assert_ptr_null(strstr(table, SOUND));
    free(table);
}
END_TEST

/* A butterfly of radix 2 is two complex sums, and one of radix 4 is eight. */
START_TEST(a_profile_counts_the_bytes_and_operations_of_each_launch)
{
    const char *recipe = "direct:4+direct:2 [gpu r4 w4 t4] [gpu r2 w4 t4]";
    const reports seen = time_recipes("c2c-f64-2x4-b100", &recipe, 1, NULL);
    const double operations[] = {100 * 2 * 16, 100 * 4 * 4};
    ck_assert_int_eq(seen.launch_count, 2);
    for (uint32_t i = 0; i < 2; i++) {
        const tunefft_launch_profile *launch = &seen.launches[i];
        ck_assert_uint_eq(launch->first_pass, i);
        ck_assert_uint_eq(launch->pass_count, 1);
        ck_assert_double_eq(launch->bytes, 2 * 100 * 8 * 16);
        ck_assert_double_eq(launch->operations, operations[i]);
        ck_assert(launch->time_us > 0 && launch->model_us > 0 && launch->copy_share > 0);
        ck_assert(launch->occupancy > 0 && launch->occupancy <= 1);
    }
}
END_TEST

START_TEST(a_host_call_takes_a_recipe)
{
    const transform_case test = case_from_text("c2c-f32-64-b1");
    float signal[64][2] = {[1] = {1, 0}};
    float spectrum[64][2] = {{0}};
    tunefft_host_options options = {.struct_size = sizeof options, .recipe = SOUND};
    ASSERT_OK(tunefft_transform(shared_context(), &test.problem, TUNEFFT_FORWARD, signal, spectrum,
                                &options));
    ck_assert_float_eq_tol(spectrum[16][1], -1, 1e-6F);
    /* The plan that the context has kept must not stand in for this one. */
    options.recipe = "direct:32 [gpu r8.4 w8 t1]";
    ASSERT_REFUSED(tunefft_transform(shared_context(), &test.problem, TUNEFFT_FORWARD, signal,
                                     spectrum, &options),
                   TUNEFFT_ERROR_ARGUMENT, "recipe");
}
END_TEST

/* The same recipe compiles to something else with other options, or with other kernel sources. The
 * device's facts reach those, as an edit would. */
START_TEST(a_rejection_ends_with_what_was_compiled)
{
    tunefft_context *context = NULL;
    tf_recipe recipe;
    ASSERT_OK(tunefft_context_create(NULL, &context));
    const transform_case test = case_from_text("c2c-f32-64-b100");
    tf_request request = {.facts = context->runtime.facts, .max_scratch_bytes = UINT64_MAX};
    ASSERT_OK(tf_problem_read_key("c2c-f32-64", &request.problem));
    ASSERT_OK(tf_recipe_parse("direct:64 [gpu r4.4.4 w16 t1]", &recipe));
    ASSERT_OK(tunefft_tune_reject(context, &test.problem, "direct:64 [gpu r4.4.4 w16 t1]",
                                  TUNEFFT_TRIAL_CRASHED));
    ck_assert_int_eq(tf_outcome_of(&context->tuner, &request, &recipe), TUNEFFT_TRIAL_CRASHED);

    const tf_runtime before = context->runtime;
    if (_i == 0) {
        context->runtime.quirks.build_options = "-cl-mad-enable";
    } else {
        context->runtime.facts.spoils_held_values ^= true;
    }
    ck_assert_int_eq(tf_outcome_of(&context->tuner, &request, &recipe), TUNEFFT_TRIAL_OK);
    context->runtime.quirks = before.quirks;
    context->runtime.facts = before.facts;
    ck_assert_int_eq(tf_outcome_of(&context->tuner, &request, &recipe), TUNEFFT_TRIAL_CRASHED);
    tunefft_context_destroy(context);
}
END_TEST

START_TEST(each_shipped_model_has_all_constants_of_its_kind)
{
    int count = 0;
    for (const tf_embedded_file *file = tf_shipped_models; file->name; file++, count++) {
        tf_model model = {0};
        ck_assert_msg(tf_model_read(file->text, &model), "%s has a bad line", file->name);
        ck_assert_double_gt(model.launch_us, 0);
#define HAS_GPU(key) ck_assert_msg(model.gpu.key > 0, "%s lacks " #key, file->name);
#define HAS_CPU(key) ck_assert_msg(model.cpu.key > 0, "%s lacks " #key, file->name);
        if (strncmp(file->name, "cpu-", strlen("cpu-")) == 0) {
            TF_CPU_CONSTANTS(HAS_CPU)
        } else {
            TF_GPU_CONSTANTS(HAS_GPU)
        }
    }
    ck_assert_int_ge(count, 2);
    ck_assert_ptr_null(tf_find_model("nvidia-sm9"));
}
END_TEST

START_TEST(a_model_is_read_exactly)
{
    static const char *const bad[] = {"gpu.issue\t1,5", "gpu.issue\t", "gpu.isue\t1",
                                      "gpu.issue\t1e3"};
    tf_model model = {0};
    ck_assert(tf_model_read("# A note\r\n\r\ngpu.issue\t12.0625\r\ncpu.memory\t3", &model));
    ck_assert_double_eq(model.gpu.issue, 12.0625);
    ck_assert_double_eq(model.cpu.memory, 3);
    for (int i = 0; i < COUNT(bad); i++) {
        ck_assert_msg(!tf_model_read(bad[i], &model), "'%s' was accepted", bad[i]);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, given_recipes_are_timed_in_their_order_and_not_stored);
    tcase_add_test(tests, a_profile_counts_the_bytes_and_operations_of_each_launch);
    tcase_add_test(tests, a_host_call_takes_a_recipe);
    tcase_add_loop_test(tests, a_rejection_ends_with_what_was_compiled, 0, 2);
    tcase_add_test(tests, each_shipped_model_has_all_constants_of_its_kind);
    tcase_add_test(tests, a_model_is_read_exactly);
}

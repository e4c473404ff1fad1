/* The search and the choice of a recipe, on a driver with faults. Each search and each plan has a
 * new context, so that only the store can carry knowledge from one to the next.
 *
 * Nothing here depends on which candidates there are, on their order, or on their times. */
#include "observed_search.h"
#include "transforms/harness.h"

#include <stdio.h>
#include <stdlib.h>

/* One pass on any device, so that a fault in a kernel is a fault in exactly one recipe. */
static const char problem[] = "c2c-f32-64-b256";

static observed_search first;
static observed_search second;

static void start_afresh(void)
{
    ck_assert_msg(getenv("TUNEFFT_HOME") != NULL,
                  "these tests clear the store, so set TUNEFFT_HOME");
    /* A cached binary would keep a fault for the next test, or hide a source from the driver. */
    setenv("TUNEFFT_KERNEL_CACHE_MIB", "0", 1);
    driver_reset();
    ASSERT_OK(tunefft_store_clear());
    memset(&first, 0, sizeof first);
    memset(&second, 0, sizeof second);
}

typedef struct plan_report {
    tunefft_origin origin;
    char recipe[RECIPE_BYTES];
    driver_counts counts; /* Of planning alone. */
} plan_report;

/* Makes a plan, and ends the test unless its transforms are right. */
static plan_report plan_and_verify(tunefft_plan_options options)
{
    tunefft_context *context = NULL;
    cl_command_queue queue = NULL;
    ASSERT_OK(tunefft_context_create(NULL, &context));
    ASSERT_OK(tunefft_context_get_opencl(context, NULL, NULL, &queue));
    transform_case test = case_from_text(problem);
    test.options = options;
    driver_take_counts();
    tunefft_plan *plan = must_plan(context, &test);
    const tunefft_plan_info info = must_get_info(plan, TUNEFFT_FORWARD);
    plan_report report = {.origin = info.origin, .counts = driver_take_counts()};
    snprintf(report.recipe, sizeof report.recipe, "%s", info.recipe);
    assert_passed(verify_plan(plan, queue, &test));
    tunefft_plan_destroy(plan);
    tunefft_context_destroy(context);
    return report;
}

static plan_report estimate(void)
{
    return plan_and_verify((tunefft_plan_options){.effort = TUNEFFT_ESTIMATE});
}

static bool is_a_stored_winner(const char *recipe)
{
    char *table = NULL;
    ASSERT_OK(tunefft_store_export(&table));
    const bool found = strstr(table, recipe) != NULL;
    free(table);
    return found;
}

/* The first search has met one faulty kernel. A second one, and a plan, must keep away from it. */
static void assert_failure_is_remembered(tunefft_trial_outcome outcome)
{
    ck_assert_int_eq(first.failures, 1);
    ck_assert_int_eq(first.failure, outcome);
    ck_assert(first.failure_has_message);
    ck_assert(!is_a_stored_winner(first.failed_recipe));

    run_search(&second, problem);
    ck_assert_int_gt(second.announced.count, 0);
    ck_assert(!list_has(&second.announced, first.failed_recipe));
    ck_assert(!list_has(&second.tried, first.failed_recipe));
    ck_assert_int_eq(second.failures, 0);
    ck_assert(is_a_stored_winner(second.result.recipe));
    ck_assert(!is_a_stored_winner(first.failed_recipe));

    const plan_report plan = estimate();
    ck_assert_str_eq(plan.recipe, second.result.recipe);
}

static const struct {
    fault kind;
    tunefft_trial_outcome outcome;
} candidate_faults[] = {{FAULT_DOES_NOTHING, TUNEFFT_TRIAL_WRONG},
                        {FAULT_SKIPS_A_GROUP, TUNEFFT_TRIAL_WRONG},
                        {FAULT_BUILD, TUNEFFT_TRIAL_BUILD_FAILED},
                        {FAULT_WORK_GROUP_SIZE, TUNEFFT_TRIAL_LAUNCH_FAILED},
                        {FAULT_RESOURCES, TUNEFFT_TRIAL_LAUNCH_FAILED}};

START_TEST(a_faulty_candidate_is_skipped_and_remembered)
{
    first.candidate_fault = candidate_faults[_i].kind;
    first.sound_trials = 1;
    run_search(&first, problem);
    ck_assert_uint_eq(first.result.rejected, 1);
    ck_assert_int_gt(first.passed, 0);
    ck_assert_str_ne(first.result.recipe, first.failed_recipe);
    assert_failure_is_remembered(candidate_faults[_i].outcome);
}
END_TEST

START_TEST(a_wrong_first_choice_is_never_used_again)
{
    const plan_report untuned = estimate();
    driver_arm(FAULT_DOES_NOTHING);
    first.sound_trials = 1;
    run_search(&first, problem);
    ck_assert_str_eq(first.failed_recipe, untuned.recipe);
    assert_failure_is_remembered(TUNEFFT_TRIAL_WRONG);

    const plan_report model = plan_and_verify((tunefft_plan_options){.effort = TUNEFFT_MODEL_ONLY});
    ck_assert_str_ne(model.recipe, untuned.recipe);
}
END_TEST

START_TEST(a_candidate_that_hangs_is_reported_and_then_avoided)
{
    first.candidate_fault = FAULT_HANG;
    run_search(&first, problem);
    ck_assert_int_eq(first.status, TUNEFFT_ERROR_OPENCL);
    /* This frees the device, as the end of the process would. */
    driver_reset();
    assert_failure_is_remembered(TUNEFFT_TRIAL_HUNG);
}
END_TEST

START_TEST(a_later_context_gets_the_winner_and_times_nothing)
{
    const plan_report searched =
        plan_and_verify((tunefft_plan_options){.effort = TUNEFFT_MEASURE, .budget_seconds = 1e-9});
    const plan_report given = plan_and_verify((tunefft_plan_options){.recipe = searched.recipe});
    ck_assert_int_gt(searched.counts.launches, given.counts.launches);

    static const tunefft_effort efforts[] = {TUNEFFT_ESTIMATE, TUNEFFT_MEASURE};
    for (int i = 0; i < COUNT(efforts); i++) {
        const plan_report later = plan_and_verify((tunefft_plan_options){.effort = efforts[i]});
        ck_assert_int_eq(later.origin, TUNEFFT_ORIGIN_STORE);
        ck_assert_str_eq(later.recipe, searched.recipe);
        ck_assert_int_eq(later.counts.programs, given.counts.programs);
        ck_assert_int_eq(later.counts.launches, given.counts.launches);
    }
}
END_TEST

START_TEST(a_second_search_goes_on_where_the_first_stopped)
{
    first.sound_trials = second.sound_trials = 3;
    run_search(&first, problem);
    ck_assert_uint_eq(first.result.complete, 0);
    ck_assert_uint_eq(first.result.stored, 1);
    const plan_report between = estimate();
    ck_assert_int_eq(between.origin, TUNEFFT_ORIGIN_STORE);
    ck_assert_str_eq(between.recipe, first.result.recipe);

    run_search(&second, problem);
    ck_assert_int_gt(second.announced.count, 0);
    for (int i = 0; i < second.announced.count; i++) {
        ck_assert_msg(!list_has(&first.tried, second.announced.recipes[i]), "%s was tried twice",
                      second.announced.recipes[i]);
    }
}
END_TEST

START_TEST(a_problem_in_place_borrows_the_winner_out_of_place)
{
    run_search(&first, problem);
    const transform_case test = case_from_text("c2c-f32-64-b256-inplace");
    tunefft_plan *plan = must_plan(shared_context(), &test);
    const tunefft_plan_info info = must_get_info(plan, TUNEFFT_FORWARD);
    ck_assert_int_eq(info.origin, TUNEFFT_ORIGIN_STORE);
    ck_assert_str_eq(info.recipe, first.result.recipe);
    assert_passed(verify_plan(plan, shared_queue(), &test));
    tunefft_plan_destroy(plan);
}
END_TEST

static int note_chains(const tunefft_trial *trial, void *user_data)
{
    recipe_list *chains = user_data;
    if (trial->outcome != TUNEFFT_TRIAL_STARTED && strstr(trial->recipe, " chained")) {
        ck_assert_msg(trial->outcome == TUNEFFT_TRIAL_OK, "%s: %s", trial->recipe, trial->message);
        ck_assert_int_eq(trial->pass, -1);
        if (!list_has(chains, trial->recipe)) {
            snprintf(chains->recipes[chains->count++], RECIPE_BYTES, "%s", trial->recipe);
        }
    }
    return chains->count == 2;
}

/* The problem takes two passes on any device and exceeds its cache. */
START_TEST(a_search_tries_chains_as_a_whole)
{
    static recipe_list chains;
    SKIP_UNLESS(is_planned_as_cpu(), "only a CPU is sure to chain");
    transform_case test = case_from_text("r2c-f32-64x63-b1024");
    test.problem.struct_size = sizeof test.problem;
    const tunefft_tune_options options = {.struct_size = sizeof options,
                                          .effort = TUNEFFT_EXHAUSTIVE,
                                          .on_trial = note_chains,
                                          .user_data = &chains};
    ASSERT_OK(tunefft_tune(shared_context(), &test.problem, &options, NULL));
    ck_assert_int_eq(chains.count, 2);
}
END_TEST

static const fault planning_faults[] = {FAULT_BUILD, FAULT_WORK_GROUP_SIZE, FAULT_RESOURCES};

START_TEST(estimate_falls_back_from_a_recipe_that_fails)
{
    const plan_report preferred = estimate();
    driver_arm(planning_faults[_i]);
    const plan_report fallback = estimate();
    ck_assert(driver_has_faulty_kernel());
    ck_assert_str_ne(fallback.recipe, preferred.recipe);
}
END_TEST

START_TEST(estimate_falls_back_from_a_stored_winner_that_fails)
{
    run_search(&first, problem);
    driver_arm(FAULT_BUILD);
    const plan_report fallback = estimate();
    ck_assert_int_ne(fallback.origin, TUNEFFT_ORIGIN_STORE);
    ck_assert_str_ne(fallback.recipe, first.result.recipe);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, start_afresh, driver_reset);
    tcase_add_loop_test(tests, a_faulty_candidate_is_skipped_and_remembered, 0,
                        COUNT(candidate_faults));
    tcase_add_test(tests, a_wrong_first_choice_is_never_used_again);
    tcase_add_test(tests, a_candidate_that_hangs_is_reported_and_then_avoided);
    tcase_add_test(tests, a_later_context_gets_the_winner_and_times_nothing);
    tcase_add_test(tests, a_second_search_goes_on_where_the_first_stopped);
    tcase_add_test(tests, a_problem_in_place_borrows_the_winner_out_of_place);
    tcase_add_test(tests, a_search_tries_chains_as_a_whole);
    tcase_add_loop_test(tests, estimate_falls_back_from_a_recipe_that_fails, 0,
                        COUNT(planning_faults));
    tcase_add_test(tests, estimate_falls_back_from_a_stored_winner_that_fails);
}

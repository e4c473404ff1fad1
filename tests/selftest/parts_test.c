/* The self-test covers all that the planner has, notices small faults, and finds CUDA and HIP. */
#include "base/numbers.h"
#include "commands.h"
#include "known_faults/disguise.h"
#include "native/double.h"
#include "plan/algorithms/algorithm.h"
#include "plan/model/candidates.h"
#include "planner/profiles.h"
#include "selftest/checks.h"
#include "selftest/sample.h"
#include "subject.h"
#include "support/runner.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static suite_entry subject_from(const char *text)
{
    suite problems;
    ck_assert_int_eq(suite_load(NULL, &(char *){(char *)text}, 1, &problems), STATUS_OK);
    const suite_entry subject = subject_of(problems.entries, CL_DEVICE_TYPE_GPU);
    suite_release(&problems);
    return subject;
}

/* The recipe that the check has on a card that lacks nothing. A refusal would go unseen in the
 * self-test, which skips it. Host arrays are transformed out of place. */
static tf_recipe recipe_of(const check *row)
{
    const suite_entry subject = subject_from(row->problem);
    tf_request request = {
        .facts = profiles[NVIDIA].facts, .family = row->family, .max_scratch_bytes = TF_TOO_LARGE};
    request.facts.max_cluster = 8;
    tf_ranked_recipe best;
    for (int on_host = 0; on_host < 2; on_host++) {
        tunefft_problem problem = subject.problem;
        problem.placement = on_host ? TUNEFFT_OUT_OF_PLACE : problem.placement;
        tunefft_status status =
            subject.pipeline == PIPELINE_CONVOLUTION
                ? tf_problem_from_convolution(&subject.convolution, &request.problem, &(tf_taps){0},
                                              (uint64_t[TUNEFFT_MAX_CONVOLUTION_RANK]){0})
                : tf_problem_from_user(&problem, problem.directions, &request.problem);
        if (status == TUNEFFT_OK && !on_host) {
            status = row->recipe ? tf_recipe_parse(row->recipe, &best.recipe)
                                 : tf_rank_recipes(&request, TF_BREADTH_MODEL, &best, 1, &(int){0});
        }
        tf_schedule schedule;
        ck_assert_msg(status == TUNEFFT_OK && !tf_plan(&request, &best.recipe, &schedule), "%s: %s",
                      row->problem, tunefft_last_error());
        tf_schedule_free(&schedule);
    }
    return best.recipe;
}

static bool has_algorithm(const tf_recipe *recipe, const tf_algorithm *algorithm)
{
    bool found = false;
    for (int i = 0; i < recipe->outline.count; i++) {
        found = found || recipe->outline.steps[i].algorithm == algorithm;
    }
    return found;
}

/* What the model chooses depends on the device, and so does f64. */
START_TEST(every_algorithm_is_forced_in_f32)
{
    for (const tf_algorithm *const *algorithm = tf_algorithms; *algorithm; algorithm++) {
        bool found = false;
        for (const check *row = selftest_checks; row->name && !found; row++) {
            const bool is_forced = row->recipe || row->family == TUNEFFT_FAMILY_STAGED;
            if (is_forced && strstr(row->problem, "-f32-")) {
                const tf_recipe recipe = recipe_of(row);
                found = has_algorithm(&recipe, *algorithm);
            }
        }
        ck_assert_msg(found, "src/cli/selftest/checks.c lacks %s", (*algorithm)->name);
    }
}
END_TEST

START_TEST(every_family_is_forced_in_both_precisions)
{
    const char *precision = _i ? "-f64-" : "-f32-";
    for (unsigned family = 1; family < tf_family_count; family++) {
        bool found = false;
        for (const check *row = selftest_checks; row->name; row++) {
            found = found || (strstr(row->problem, precision) &&
                              (row->recipe ? recipe_of(row).kernels->family == tf_families[family]
                                           : row->family == family));
        }
        ck_assert_msg(found, "src/cli/selftest/checks.c lacks %s", tf_families[family]->name);
    }
}
END_TEST

START_TEST(every_check_has_a_plan)
{
    for (const check *row = selftest_checks; row->name; row++) {
        ck_assert_int_gt(recipe_of(row).outline.count, 0);
    }
}
END_TEST

START_TEST(the_least_faults_are_noticed)
{
    static const char *const problems[] = {"c2c-f64-24-b40", "c2r-f64-6x5-b40", "dct1-f64-9-b40",
                                           "rconv-f64-12-b40",
                                           "r2c-f64-8x6-b40-signal5x4-complexfactor"};
    const suite_entry subject = subject_from(problems[_i]);
    sample data = sample_create(&subject);
    double *output = malloc(data.output_bytes);
    sample_prepare_output(&data, output);
    ck_assert(isinf(sample_error(&data, output)));

    /* The entries are three signals, times the powers of two up to 1024. */
    const size_t scalars = data.entry_scalars;
    const size_t count = subject.problem.batch * scalars;
    for (size_t i = 0; i < count; i++) {
        output[i] =
            ldexp(data.expected[i / scalars % 3 * scalars + i % scalars], (int)(i / scalars % 11));
    }
    ck_assert(sample_error(&data, output) == 0);
    const size_t places[] = {0, 33 * scalars + 1, count};
    for (int i = 0; i < COUNT(places); i++) {
        const double right = output[places[i]];
        output[places[i]] = isnan(right) ? 0 : right + 1e-13;
        ck_assert(sample_error(&data, output) > 1);
        output[places[i]] = right;
    }
    free(output);
    sample_release(&data);
}
END_TEST

void double_fail(const char *text)
{
    ck_abort_msg("%s, after: %s", text, driver.log);
}

static exit_status run_one_check(const char *device)
{
    static char *const words[] = {"cpu rader"};
    return selftest_command.run(&(command_line){device, words, 1}, NULL);
}

/* As the one way that was asked for, and as one among those of OpenCL's device. */
START_TEST(a_makers_own_interface_is_checked)
{
    const bool is_hip = _i % 2;
    const char *device = _i < 2 ? NULL : is_hip ? "hip:0" : "cuda:0";
    SKIP_UNLESS(getenv("TUNEFFT_HOME"), "it needs a TUNEFFT_HOME to write in");
    SKIP_UNLESS(double_can_run(), "the double needs fine-grained shared virtual memory");
    double_reset();
    disguise_put_on(
        &(disguise){.platform = is_hip ? "AMD Accelerated Parallel Processing" : "NVIDIA CUDA"});
    ck_assert_int_eq(run_one_check(device), STATUS_OK);
    ck_assert_ptr_nonnull(strstr(driver.log, "launch"));
    ck_assert_int_eq(driver.live_handles, 0);

    double_reset();
    driver.is_idle = true;
    ck_assert_int_eq(run_one_check(device), STATUS_FAILED);

    double_reset();
    driver.lacks = "lib";
    ck_assert_int_eq(run_one_check(device), device ? STATUS_FAILED : STATUS_OK);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_algorithm_is_forced_in_f32);
    tcase_add_loop_test(tests, every_family_is_forced_in_both_precisions, 0, 2);
    tcase_add_test(tests, every_check_has_a_plan);
    tcase_add_loop_test(tests, the_least_faults_are_noticed, 0, 5);
    tcase_add_loop_test(tests, a_makers_own_interface_is_checked, 0, 4);
}

/* Faults during a search. */
#include "faults/sweep.h"
#include "tunefft_convolution.h"
#include "tunefft_tuning.h"

#include <stdlib.h>

/* A search makes hundreds of calls, most of them in loops whose length the stride does not divide.
 */
enum { STRIDE = 11, SOUND_TRIALS = 2 };

/* The library's clock is this one, so that every round's search takes the same course. A step is
 * long enough for one launch to make a round of timing, and each candidate beats the one before. */
double stepping_clock(void) __asm__("__wrap_tf_seconds");

static double step_seconds;

double stepping_clock(void)
{
    static double now;
    return now += step_seconds;
}

static int observe(const tunefft_trial *trial, void *data)
{
    tunefft_tune_result *seen = data;
    if (trial->outcome == TUNEFFT_TRIAL_STARTED) {
        step_seconds *= 0.9;
        return 0;
    }
    seen->rejected += trial->outcome != TUNEFFT_TRIAL_OK;
    return ++seen->tried - seen->rejected >= SOUND_TRIALS;
}

static void restart_clock(void)
{
    step_seconds = 0.004;
}

static transform_case small_case(void)
{
    transform_case test = case_from_text("c2c-f32-4-b8");
    test.problem.struct_size = sizeof test.problem;
    test.problem.directions = TUNEFFT_FORWARD;
    return test;
}

static bool search(tunefft_context *context)
{
    const transform_case test = small_case();
    tunefft_tune_result seen = {0};
    tunefft_tune_result result = {.struct_size = sizeof result};
    const tunefft_tune_options options = {
        .struct_size = sizeof options, .on_trial = observe, .user_data = &seen};
    const bool has_winner = EXPOSED(tunefft_tune(context, &test.problem, &options, &result));
    /* What a search rejects is never used again, so a failing driver must not cost it many. */
    ASSERT_IN_ROUND(seen.rejected <= 1);
    ASSERT_IN_ROUND(!has_winner || result.after_us > 0);
    assert_passed(verify_case(context, &test));
    return has_winner;
}

/* The budget lets a search try only its first candidate. */
static const tunefft_plan_options measuring = {
    .struct_size = sizeof measuring, .effort = TUNEFFT_MEASURE, .budget_seconds = 1e-9};

static bool measured_plan(tunefft_context *context)
{
    transform_case test = small_case();
    test.options = measuring;
    return attempt_case(context, &test);
}

static bool measured_convolution(tunefft_context *context)
{
    const tunefft_convolution convolution = {sizeof convolution, .rank = 1, .shape = {4},
                                             .batch = 6};
    tunefft_plan *plan = NULL;
    const bool has_plan =
        EXPOSED(tunefft_plan_create_convolution(context, &convolution, &measuring, &plan));
    ASSERT_IN_ROUND(has_plan == (plan != NULL));
    tunefft_plan_destroy(plan);
    return has_plan;
}

static int stop_at_once(const tunefft_trial *trial, void *data)
{
    (void)trial;
    (void)data;
    return 1;
}

/* A probe that has met a fault must not leave a wrong limit in the store. */
static bool probe(tunefft_context *context)
{
    const transform_case test = small_case();
    const tunefft_tune_options options = {.struct_size = sizeof options, .on_trial = stop_at_once};
    const bool has_winner = EXPOSED(tunefft_tune(context, &test.problem, &options, NULL));
    char *table = NULL;
    ASSERT_OK(tunefft_store_export(&table));
    const bool has_limit = strstr(table, "\tlocal_bytes\t") != NULL;
    const bool has_right_limit = strstr(table, "\tlocal_bytes\t\t232448\t") != NULL;
    free(table);
    /* A kernel that has too much local memory fails in just this way. */
    const fault cause = present_fault();
    const bool is_mistakable = cause.error == CL_OUT_OF_RESOURCES && !cause.lasts;
    ASSERT_IN_ROUND(cause.calls ? has_right_limit || !has_limit || is_mistakable : has_limit);
    return has_winner;
}

static const scenario scenarios[] = {
    {"search", search, restart_clock, .stride = STRIDE},
    {"measured plan", measured_plan, restart_clock, .stride = STRIDE},
    {"measured convolution", measured_convolution, restart_clock, .stride = STRIDE},
};

START_TEST(each_call_may_fail)
{
    sweep(&scenarios[_i]);
}
END_TEST

START_TEST(each_call_of_a_probe_may_fail)
{
    driver.hides_local_memory = true;
    sweep(&(scenario){"probe", probe, restart_clock, .stride = STRIDE});
    driver.hides_local_memory = false;
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_call_may_fail, 0, COUNT(scenarios));
    /* It takes a CPU that has the largest size which a probe tries. */
    tunefft_context *context = NULL;
    tunefft_device_info device = {.struct_size = sizeof device};
    tunefft_context_create(NULL, &context);
    tunefft_context_get_device_info(context, &device);
    tunefft_context_destroy(context);
    if (device.type == CL_DEVICE_TYPE_CPU && device.local_bytes >= 227 << 10) {
        tcase_add_test(tests, each_call_of_a_probe_may_fail);
    }
}

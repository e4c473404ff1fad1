/* One candidate, from its build to its record. With the caller's own recipes nothing is recorded.
 */
#include "tuner/search/trials.h"

#include "base/numbers.h"
#include "plan/model/cost.h"
#include "tuner/verify/reference.h"

#include <math.h>
#include <stdlib.h>

enum { SEARCH_ROUNDS = 4, MEASURING_ROUNDS = 20, DUEL_ROUNDS = 9, MAX_REPEATS = 256 };

/* Long enough for the clock, and for the wait at its end not to count. */
static const double round_us = 1500;

/* A challenger must win by this much in three rounds out of four. */
static const double winning_ratio = 0.998;

tunefft_status tf_trial_create(const tf_recipe *recipe, int pass, tf_trial *trial)
{
    *trial = (tf_trial){.recipe = *recipe, .pass = pass};
    return tf_recipe_to_text(recipe, &trial->text);
}

void tf_trial_destroy(tf_trial *trial)
{
    tf_executable_destroy(trial->executable);
    free(trial->text);
    *trial = (tf_trial){0};
}

/* Frames that overlap cannot each hold a pattern of their own. So the search gets a packed input,
 * whose axes are in the same order in memory. */
static void separate_inputs(tf_problem *problem)
{
    if (!tf_problem_input_overlaps(problem)) {
        return;
    }
    const tf_problem given = *problem;
    for (int axis = 0; axis < given.axis_count; axis++) {
        const uint64_t own = tf_magnitude(given.axes[axis].strides[TF_INPUT]);
        uint64_t stride = 1;
        for (int other = 0; other < given.axis_count; other++) {
            const uint64_t theirs = tf_magnitude(given.axes[other].strides[TF_INPUT]);
            const bool is_faster = theirs < own || (theirs == own && other < axis);
            stride *= is_faster ? tf_problem_length(&given, other, TF_INPUT) : 1;
        }
        problem->axes[axis].strides[TF_INPUT] = (int64_t)stride;
    }
}

tunefft_status tf_trials_open(tf_trials *trials)
{
    tf_problem *problem = &trials->request.problem;
    tf_tuner_probe(trials->tuner);
    trials->request.facts.local_bytes = tf_tuner_facts(trials->tuner).local_bytes;
    separate_inputs(problem);
    TF_TRY(tf_tuner_key(problem, &trials->key));
    return tf_testbed_open(trials->tuner->runtime, problem, &trials->testbed);
}

double tf_trial_record_us(const tf_trial_record *record)
{
    const bool has_time = record->outcome == TUNEFFT_TRIAL_OK && record->time_ns > 0;
    return has_time ? 1e-3 * (double)record->time_ns : INFINITY;
}

/* Warms up, and finds how many launches make a round. */
static tunefft_status count_repeats(tf_trials *trials, tf_executable *executable, int launch,
                                    int *repeats)
{
    double time_us = 0;
    TF_TRY(tf_testbed_time(&trials->testbed, executable, launch, 1, &time_us));
    *repeats = (int)fmin(MAX_REPEATS, ceil(round_us / fmax(time_us, 1)));
    return TUNEFFT_OK;
}

/* Whatever else the machine does only ever adds time, so the fastest round is the truest. */
tunefft_status tf_trials_time(tf_trials *trials, tf_executable *executable, int launch,
                              double *least_us)
{
    int repeats = 0;
    TF_TRY(count_repeats(trials, executable, launch, &repeats));
    *least_us = INFINITY;
    for (int round = 0; round < (trials->options->recipes ? MEASURING_ROUNDS : SEARCH_ROUNDS);
         round++) {
        double time_us = 0;
        TF_TRY(tf_testbed_time(&trials->testbed, executable, launch, repeats, &time_us));
        *least_us = time_us > 0 ? fmin(*least_us, time_us) : *least_us;
    }
    return isinf(*least_us) ? TF_FAIL(TUNEFFT_ERROR_OPENCL, "it took no time at all") : TUNEFFT_OK;
}

static tunefft_status examine(tf_trials *trials, tf_trial *trial, double *error)
{
    trial->outcome = TUNEFFT_TRIAL_LAUNCH_FAILED;
    const tunefft_status built = tf_executable_create(trials->tuner->runtime, &trials->request,
                                                      &trial->recipe, &trial->executable);
    if (built == TUNEFFT_ERROR_BUILD) {
        trial->outcome = TUNEFFT_TRIAL_BUILD_FAILED;
    }
    TF_TRY(built);
    TF_TRY(tf_testbed_check(&trials->testbed, trial->executable, trials->options->hang_seconds,
                            error, &trials->hung));
    if (!(*error <= tf_error_bound(&trials->request.problem))) {
        trial->outcome = TUNEFFT_TRIAL_WRONG;
        return TF_FAIL(TUNEFFT_ERROR_OPENCL,
                       "its output is further from the reference than the bound allows");
    }
    const tf_schedule *schedule = &trial->executable->schedule;
    for (int i = 0; i < schedule->launch_count; i++) {
        const int pass = (int)(schedule->launches[i].passes - schedule->passes);
        if (trial->pass == pass || trial->pass == TF_ALL_PASSES) {
            TF_TRY(tf_trials_time(trials, trial->executable, i, &trial->pass_us[pass]));
            trial->time_us += trial->pass_us[pass];
        }
    }
    if (trials->options->recipes && schedule->launch_count > 1) {
        TF_TRY(tf_trials_time(trials, trial->executable, TF_ALL_PASSES, &trial->time_us));
    }
    trial->outcome = TUNEFFT_TRIAL_OK;
    return TUNEFFT_OK;
}

/* Where a whole recipe of several passes fails, there is no telling which pass is to blame. */
static void remember(tf_trials *trials, const tf_trial *trial, const tf_schedule *schedule)
{
    const bool is_ok = trial->outcome == TUNEFFT_TRIAL_OK;
    tf_trial_record record = {trial->outcome, (uint64_t)(1e3 * trial->time_us)};
    if (!is_ok || trial->pass == TF_ALL_PASSES) {
        tf_record(trials->tuner, (tf_candidate){&trials->request, &trial->recipe}, record);
    }
    if (tf_recipe_has_chain(&trial->recipe)) {
        tf_record(trials->tuner, (tf_candidate){&trials->request, &trial->recipe, true}, record);
        return;
    }
    for (int i = 0; i < schedule->pass_count; i++) {
        const tf_pass *pass = &schedule->passes[i];
        if (!tf_shape_is_staged(&pass->shape) &&
            (trial->pass == i ||
             (trial->pass == TF_ALL_PASSES && (is_ok || schedule->pass_count == 1)))) {
            record.time_ns = (uint64_t)(1e3 * trial->pass_us[i]);
            tf_record(
                trials->tuner,
                (tf_candidate){&trials->request, .shape = &pass->shape, .kernel = &pass->kernel},
                record);
        }
    }
}

static void report(tf_trials *trials, const tf_trial *trial, const tf_schedule *schedule,
                   double error, const char *message)
{
    const tf_kernel *kernel =
        &schedule->passes[trial->pass == TF_ALL_PASSES ? 0 : trial->pass].kernel;
    tunefft_trial news = {.struct_size = sizeof news,
                          .recipe = trial->text,
                          .outcome = trial->outcome,
                          .pass = schedule->pass_count == 1 ? 0 : trial->pass,
                          .work_group_size = kernel->work_items,
                          .transforms_per_group = kernel->transforms_per_group,
                          .time_us = trial->time_us,
                          .model_us = tf_pass_cost_us(&trials->request, schedule, trial->pass),
                          .rel_l2_error = error,
                          .best_us = trials->best_us,
                          .message = message};
    const tunefft_tune_options *options = trials->options;
    if (options->on_trial && options->on_trial(&news, options->user_data) != 0) {
        trials->interrupted = true;
    }
}

static tunefft_status run_planned(tf_trials *trials, tf_trial *trial, const tf_schedule *schedule)
{
    tunefft_status status = TUNEFFT_OK;
    double error = 0;
    tf_failure failure = {"the process that compiled it crashed or hung"};
    const char *message = failure.message;
    if (trial->outcome == TUNEFFT_TRIAL_STARTED) {
        /* If the testbed fails too, the device is at fault. Going on would reject every candidate,
         * and for good. */
        TF_TRY(tf_testbed_prepare(&trials->testbed, schedule));
        report(trials, trial, schedule, 0, "");
        status = examine(trials, trial, &error);
        trial->outcome = trials->hung ? TUNEFFT_TRIAL_HUNG : trial->outcome;
        failure = status == TUNEFFT_OK ? (tf_failure){""} : tf_last_failure;
    }
    /* Lack of memory says nothing about the candidate. */
    const bool is_telling = status != TUNEFFT_ERROR_MEMORY && !trials->options->recipes;
    if (is_telling && trial->outcome != TUNEFFT_TRIAL_BUILD_FAILED) {
        remember(trials, trial, schedule);
    }
    trials->tried++;
    if (trial->outcome != TUNEFFT_TRIAL_OK) {
        trials->rejected++;
        tf_log_line(&trials->tuner->runtime->log, "%s: rejected %s: %s", trials->key, trial->text,
                    message);
    }
    report(trials, trial, schedule, error, message);
    /* Nor does a build that Ctrl-C may have spoiled: LLVM deletes its files at that signal. */
    if (is_telling && trial->outcome == TUNEFFT_TRIAL_BUILD_FAILED && !trials->interrupted) {
        remember(trials, trial, schedule);
    }

    if (trials->hung) {
        /* Releasing what a running kernel uses can block, so that is left to the end of the
         * process. */
        trial->executable = NULL;
        return TF_FAIL(TUNEFFT_ERROR_OPENCL, "the candidate \"%s\" hangs on the device",
                       trial->text);
    }
    if (trial->outcome != TUNEFFT_TRIAL_OK) {
        tf_executable_destroy(trial->executable);
        trial->executable = NULL;
        trials->testbed.is_filled = false;
    }
    if (status == TUNEFFT_ERROR_MEMORY) {
        tf_last_failure = failure;
        return status;
    }
    return TUNEFFT_OK;
}

tunefft_status tf_trial_run(tf_trials *trials, tf_trial *trial)
{
    tf_schedule schedule;
    tunefft_status status = tf_plan(&trials->request, &trial->recipe, &schedule);
    if (status != TUNEFFT_OK) {
        /* Over a limit of this request alone, so not worth remembering. */
        trial->outcome = TUNEFFT_TRIAL_BUILD_FAILED;
        return status == TUNEFFT_ERROR_MEMORY ? status : TUNEFFT_OK;
    }
    status = run_planned(trials, trial, &schedule);
    tf_schedule_free(&schedule);
    return status;
}

static int compare_doubles(const void *a, const void *b)
{
    const double x = *(const double *)a;
    const double y = *(const double *)b;
    return (x > y) - (x < y);
}

static double quantile(double *values, int index)
{
    qsort(values, DUEL_ROUNDS, sizeof *values, compare_doubles);
    return values[index];
}

tunefft_status tf_trials_duel(tf_trials *trials, tf_executable *const *pair, double *times_us,
                              bool *second_wins)
{
    double times[2][DUEL_ROUNDS];
    double ratios[DUEL_ROUNDS];
    int repeats = 0;
    TF_TRY(count_repeats(trials, pair[1], TF_ALL_PASSES, &repeats));
    for (int round = 0; round < DUEL_ROUNDS; round++) {
        /* They take turns at going first, since the first one warms the caches for the other. */
        for (int i = 0; i < 2; i++) {
            const int who = (round + i) % 2;
            TF_TRY(tf_testbed_time(&trials->testbed, pair[who], TF_ALL_PASSES, repeats,
                                   &times[who][round]));
        }
        ratios[round] = times[1][round] / times[0][round];
    }
    times_us[0] = quantile(times[0], DUEL_ROUNDS / 2);
    times_us[1] = quantile(times[1], DUEL_ROUNDS / 2);
    *second_wins = quantile(ratios, 3 * DUEL_ROUNDS / 4) < winning_ratio;
    return TUNEFFT_OK;
}

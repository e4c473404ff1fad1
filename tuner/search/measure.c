/* Checks and times the caller's own recipes, and says where the time of each goes. */
#include "plan/families/family.h"
#include "plan/families/gpu.h"
#include "plan/model/cost.h"
#include "tuner/search/trials.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* A launch this close to the copy's speed is bound by memory, whatever the model says. */
static const double memory_bound_share = 0.8;

/* On a CPU, the share of all cores' lanes that hold a transform. */
static double occupancy_of(const tf_launch *launch, const tf_facts *facts)
{
    const tf_pass *pass = launch->passes;
    const double tiles = tf_tiles_per_unit(pass, facts);
    if (facts->is_cpu) {
        return (double)tf_shape_slot_count(&pass->shape, 1, pass->shape.batch) /
               (tiles * facts->units * pass->kernel.transforms_per_group);
    }
    const double groups =
        (double)pass->kernel.family->group_count(launch, facts, pass->shape.batch);
    return fmin(tf_estimate_occupancy(launch, facts).groups, groups / facts->units) *
           pass->kernel.work_items / tf_unit_work_items(facts);
}

static double operations_of(const tf_pass *pass)
{
    double operations = 0;
    for (const tf_stage *stage = pass->stages; stage < pass->stages + pass->stage_count; stage++) {
        operations += stage->butterflies * tf_stage_work(stage, &pass->kernel).arithmetic;
    }
    return operations * (pass->kernel.flags & TF_SPREAD ? pass->kernel.lanes : 1);
}

static tunefft_launch_profile profile(const tf_trials *trials, const tf_trial *trial, int index,
                                      double copy_us)
{
    const tf_facts *facts = &trials->request.facts;
    const tf_schedule *schedule = &trial->executable->schedule;
    const tf_launch *launch = &schedule->launches[index];
    const uint64_t batch = trials->testbed.call.batch;
    const double slices = (double)batch / (double)schedule->slice;
    tunefft_launch_profile found = {.struct_size = sizeof found,
                                    .first_pass = (uint32_t)(launch->passes - schedule->passes),
                                    .pass_count = (uint32_t)launch->pass_count,
                                    .time_us = trial->pass_us[launch->passes - schedule->passes],
                                    .model_us = slices * tf_launch_cost_us(launch, facts),
                                    .occupancy = occupancy_of(launch, facts)};
    for (int i = 0; i < launch->pass_count; i++) {
        const tf_shape *shape = &launch->passes[i].shape;
        const double transforms =
            (double)tf_shape_slot_count(shape, 1, batch) * tf_launch_repeat_count(launch);
        found.operations += transforms * operations_of(&launch->passes[i]);
        found.bytes +=
            transforms * ((i == 0) * tf_transform_bytes(shape, TF_INPUT) +
                          (i == launch->pass_count - 1) * tf_transform_bytes(shape, TF_OUTPUT));
    }
    const double copy_bytes = 2 * (double)tf_problem_data_bytes(&trials->request.problem, TF_INPUT);
    const tf_family *family = launch->passes->kernel.family;
    found.copy_share = found.bytes / found.time_us / (copy_bytes / copy_us);
    found.limit = found.time_us < 2 * slices * tf_model_of(facts)->launch_us ? "launch"
                  : found.copy_share >= memory_bound_share                   ? "memory"
                  : family->find_limit ? family->find_limit(launch, facts)
                                       : "";
    return found;
}

/* A recipe that does not suit the problem gets a report like any other that fails. */
static tunefft_status begin_trial(tf_trials *trials, const char *text, tf_trial *trial)
{
    tf_recipe recipe;
    tf_schedule schedule;
    tunefft_status status = text ? tf_recipe_parse(text, &recipe) : TF_REFUSE("recipe is NULL");
    status = status == TUNEFFT_OK ? tf_plan(&trials->request, &recipe, &schedule) : status;
    if (status == TUNEFFT_OK) {
        tf_schedule_free(&schedule);
        return tf_trial_create(&recipe, TF_ALL_PASSES, trial);
    }
    const tunefft_tune_options *options = trials->options;
    const tf_failure failure = tf_last_failure;
    const tunefft_trial news = {sizeof news, text ? text : "", TUNEFFT_TRIAL_BUILD_FAILED, -1,
                                .message = failure.message};
    trials->tried++;
    trials->rejected++;
    trials->interrupted = options->on_trial && options->on_trial(&news, options->user_data) != 0;
    return TUNEFFT_OK;
}

static tunefft_status measure(tf_trials *trials, tf_trial *trial, tunefft_tune_result *result)
{
    const tunefft_tune_options *options = trials->options;
    TF_TRY(tf_trial_run(trials, trial));
    if (!trial->executable) {
        return TUNEFFT_OK;
    }
    if (trials->best_us == 0 || trial->time_us < trials->best_us) {
        result->after_us = trials->best_us = trial->time_us;
        snprintf(result->recipe, sizeof result->recipe, "%s", trial->text);
    }
    double copy_us = 0;
    TF_TRY(options->on_launch ? tf_trials_time(trials, NULL, TF_COPY, &copy_us) : TUNEFFT_OK);
    for (int i = 0; options->on_launch && i < trial->executable->schedule.launch_count; i++) {
        const tunefft_launch_profile found = profile(trials, trial, i, copy_us);
        options->on_launch(&found, options->user_data);
    }
    return TUNEFFT_OK;
}

tunefft_status tf_tuner_measure(tf_tuner *tuner, const tf_request *request,
                                const tunefft_tune_options *options, tunefft_tune_result *result)
{
    tf_trials trials = {.tuner = tuner, .request = *request, .options = options};
    tunefft_status status = tf_trials_open(&trials);
    for (uint64_t i = 0; status == TUNEFFT_OK && !trials.interrupted && i < options->recipe_count;
         i++) {
        tf_trial trial = {0};
        status = begin_trial(&trials, options->recipes[i], &trial);
        status = status == TUNEFFT_OK && trial.text ? measure(&trials, &trial, result) : status;
        tf_trial_destroy(&trial);
    }
    result->tried = trials.tried;
    result->rejected = trials.rejected;
    result->complete = trials.tried == options->recipe_count;
    /* Releasing what a hung kernel uses, or its queue, can block for ever. */
    if (!trials.hung) {
        tf_testbed_close(&trials.testbed);
    }
    free(trials.key);
    return status;
}

/* The public functions of the search. */
#include "api/handles.h"

#include <math.h>
#include <stdlib.h>

static const double default_budget_seconds = 10;
static const double default_hang_seconds = 30;

/* Only `on_trial` and `user_data` are used. */
static _Thread_local tunefft_tune_options watcher;

tunefft_status tunefft_tune_watch(int (*on_trial)(const tunefft_trial *trial, void *user_data),
                                  void *user_data)
{
    watcher = (tunefft_tune_options){.on_trial = on_trial, .user_data = user_data};
    return TUNEFFT_OK;
}

tunefft_status tf_complete_tune_options(tunefft_tune_options *options)
{
    if ((unsigned)options->effort > TUNEFFT_EXHAUSTIVE) {
        return TF_FAIL(TUNEFFT_ERROR_ARGUMENT,
                       "effort must be TUNEFFT_MEASURE or TUNEFFT_EXHAUSTIVE");
    }
    if ((unsigned)options->family > TUNEFFT_FAMILY_STAGED) {
        return TF_FAIL(TUNEFFT_ERROR_ARGUMENT, "family is %u; its values are 0 to 3",
                       options->family);
    }
    if (!(options->budget_seconds >= 0) || !(options->hang_seconds >= 0)) {
        return TF_FAIL(TUNEFFT_ERROR_ARGUMENT, "%s must be a number of at least 0",
                       options->budget_seconds >= 0 ? "hang_seconds" : "budget_seconds");
    }
    if (options->effort == TUNEFFT_ESTIMATE) {
        options->effort = TUNEFFT_MEASURE;
    }
    if (options->budget_seconds == 0) {
        options->budget_seconds =
            options->effort == TUNEFFT_MEASURE ? default_budget_seconds : INFINITY;
    }
    if (options->hang_seconds == 0) {
        options->hang_seconds = default_hang_seconds;
    }
    if (options->prebuild_jobs == 0 || !options->prebuild) {
        options->prebuild_jobs = 1;
    }
    if (!options->on_trial && !options->prebuild) {
        options->on_trial = watcher.on_trial;
        options->user_data = watcher.user_data;
    }
    return TUNEFFT_OK;
}

static tunefft_status read_request(tunefft_context *context, const tunefft_problem *problem,
                                   tf_request *request)
{
    TF_REQUIRE(context);
    TF_REQUIRE(problem);
    tunefft_problem user;
    TF_TRY(tf_read_struct(problem, "problem", &user, sizeof user));
    *request = (tf_request){0};
    TF_TRY(tf_problem_from_user(&user, user.directions, &request->problem));
    return tf_complete_request(context, &(tunefft_plan_options){0}, request);
}

tunefft_status tunefft_tune(tunefft_context *context, const tunefft_problem *problem,
                            const tunefft_tune_options *options, tunefft_tune_result *result)
{
    tf_request request;
    tunefft_tune_options settings;
    tunefft_tune_result filled = {0};
    TF_TRY(read_request(context, problem, &request));
    TF_TRY(tf_read_struct(options, "options", &settings, sizeof settings));
    TF_TRY(tf_complete_tune_options(&settings));
    if (result) {
        TF_TRY(tf_write_struct(result, "result", &filled, sizeof filled));
    }
    request.family = settings.family;
    TF_TRY(tf_tuner_search(&context->tuner, &request, &settings, &filled));
    return result ? tf_write_struct(result, "result", &filled, sizeof filled) : TUNEFFT_OK;
}

tunefft_status tunefft_tune_reject(tunefft_context *context, const tunefft_problem *problem,
                                   const char *recipe, tunefft_trial_outcome outcome)
{
    TF_REQUIRE(recipe);
    if (outcome <= TUNEFFT_TRIAL_OK || outcome > TUNEFFT_TRIAL_CRASHED) {
        return TF_FAIL(TUNEFFT_ERROR_ARGUMENT, "outcome must be one of the failures");
    }
    tf_request request;
    tf_recipe parsed;
    char *key = NULL;
    TF_TRY(read_request(context, problem, &request));
    TF_TRY(tf_recipe_parse(recipe, &parsed));
    TF_TRY(tf_tuner_key(&request.problem, &key));
    const tf_trial_record record = {.outcome = outcome};
    const bool saved = tf_store_save_trial(context->tuner.store, key, recipe, &record);
    free(key);
    return saved ? TUNEFFT_OK : TF_FAIL(TUNEFFT_ERROR_STORE, "the tuning store cannot be written");
}

/* The public functions of the search. */
#include "api/handles.h"

#include <stdlib.h>

static tunefft_status read_request(tunefft_context *context, const tunefft_problem *problem,
                                   tf_request *request)
{
    TF_REQUIRE(context);
    TF_REQUIRE(problem);
    TF_TRY(tf_enter_driver(&context->runtime));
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
    TF_TRY(tf_write_struct(result, "result", &filled, sizeof filled));
    request.family = settings.family;
    TF_TRY(tf_tuner_search(&context->tuner, &request, &settings, &filled));
    return tf_write_struct(result, "result", &filled, sizeof filled);
}

tunefft_status tunefft_tune_reject(tunefft_context *context, const tunefft_problem *problem,
                                   const char *recipe, tunefft_trial_outcome outcome)
{
    TF_REQUIRE(recipe);
    if (outcome <= TUNEFFT_TRIAL_OK || outcome > TUNEFFT_TRIAL_CRASHED) {
        return TF_REFUSE("outcome must be one of the failures");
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

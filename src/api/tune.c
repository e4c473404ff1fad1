/* The public functions of the search. */
#include "api/handles.h"
#include "tuner/records.h"

static tunefft_status read_problem(const tunefft_problem *problem, tf_request *request)
{
    TF_REQUIRE(problem);
    tunefft_problem user;
    TF_TRY(tf_read_problem(problem, &user));
    return tf_problem_from_user(&user, user.directions, &request->problem);
}

static tunefft_status read_convolution(const tunefft_convolution *convolution, tf_request *request)
{
    tf_taps taps;
    uint64_t output_shape[TUNEFFT_MAX_CONVOLUTION_RANK];
    return tf_read_convolution(convolution, &request->problem, &taps, output_shape);
}

static tunefft_status complete(tunefft_context *context, tf_request *request)
{
    TF_REQUIRE(context);
    TF_TRY(tf_enter_driver(&context->runtime));
    *request = tf_plain_request(request);
    return tf_complete_request(context, &(tunefft_plan_options){0}, request);
}

static tunefft_status tune(tunefft_context *context, tf_request *request,
                           const tunefft_tune_options *options, tunefft_tune_result *result)
{
    tunefft_tune_options settings;
    tunefft_tune_result filled = {0};
    TF_TRY(complete(context, request));
    TF_TRY(tf_read_grown_struct(options, "options", &settings, sizeof settings,
                                offsetof(tunefft_tune_options, recipes)));
    TF_TRY(tf_complete_tune_options(&settings));
    TF_TRY(tf_write_struct(result, "result", &filled, sizeof filled));
    if (!settings.recipes != !settings.recipe_count || (settings.on_launch && !settings.recipes)) {
        return TF_REFUSE("recipes and recipe_count go together, and on_launch needs them");
    }
    request->family = settings.family;
    TF_TRY((settings.recipes ? tf_tuner_measure : tf_tuner_search)(&context->tuner, request,
                                                                   &settings, &filled));
    return tf_write_struct(result, "result", &filled, sizeof filled);
}

static tunefft_status reject(tunefft_context *context, tf_request *request, const char *recipe,
                             tunefft_trial_outcome outcome)
{
    TF_REQUIRE(recipe);
    if (outcome <= TUNEFFT_TRIAL_OK || outcome > TUNEFFT_TRIAL_CRASHED) {
        return TF_REFUSE("outcome must be one of the failures");
    }
    tf_recipe parsed;
    TF_TRY(complete(context, request));
    TF_TRY(tf_recipe_parse(recipe, &parsed));
    return tf_record(&context->tuner, (tf_candidate){request, &parsed}, (tf_trial_record){outcome})
               ? TUNEFFT_OK
               : TF_FAIL(TUNEFFT_ERROR_STORE, "the tuning store cannot be written");
}

tunefft_status tunefft_tune(tunefft_context *context, const tunefft_problem *problem,
                            const tunefft_tune_options *options, tunefft_tune_result *result)
{
    tf_request request = {0};
    TF_TRY(read_problem(problem, &request));
    return tune(context, &request, options, result);
}

tunefft_status tunefft_tune_convolution(tunefft_context *context,
                                        const tunefft_convolution *convolution,
                                        const tunefft_tune_options *options,
                                        tunefft_tune_result *result)
{
    tf_request request = {0};
    TF_TRY(read_convolution(convolution, &request));
    return tune(context, &request, options, result);
}

tunefft_status tunefft_tune_reject(tunefft_context *context, const tunefft_problem *problem,
                                   const char *recipe, tunefft_trial_outcome outcome)
{
    tf_request request = {0};
    TF_TRY(read_problem(problem, &request));
    return reject(context, &request, recipe, outcome);
}

tunefft_status tunefft_tune_reject_convolution(tunefft_context *context,
                                               const tunefft_convolution *convolution,
                                               const char *recipe, tunefft_trial_outcome outcome)
{
    tf_request request = {0};
    TF_TRY(read_convolution(convolution, &request));
    return reject(context, &request, recipe, outcome);
}

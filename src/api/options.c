/* Checks the options of plans and searches, and fills in their defaults. */
#include "api/handles.h"
#include "base/numbers.h"
#include "base/text.h"
#include "plan/families/family.h"

#include <math.h>
#include <string.h>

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
        return TF_REFUSE("effort must be TUNEFFT_MEASURE or TUNEFFT_EXHAUSTIVE");
    }
    if ((unsigned)options->family >= tf_family_count) {
        return TF_REFUSE("family is %u; its values are 0 to %u", options->family,
                         tf_family_count - 1);
    }
    if (!(options->budget_seconds >= 0) || !(options->hang_seconds >= 0)) {
        return TF_REFUSE("%s must be a number of at least 0",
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

tunefft_status tf_read_plan_options(const tunefft_plan_options *user, tunefft_plan_options *options)
{
    return tf_read_grown_struct(user, "options", options, sizeof *options,
                                offsetof(tunefft_plan_options, factor));
}

tunefft_status tf_check_plan_options(const tunefft_plan_options *options)
{
    if ((unsigned)options->effort > TUNEFFT_ADAPTIVE) {
        return TF_REFUSE("effort is %u; its values are 0 to 5", options->effort);
    }
    if (options->effort == TUNEFFT_ADAPTIVE && (options->family || options->recipe)) {
        return TF_REFUSE("%s is given, but the effort TUNEFFT_ADAPTIVE chooses for itself",
                         options->family ? "family" : "recipe");
    }
    if (options->effort == TUNEFFT_INSTANT && options->family != TUNEFFT_FAMILY_ANY &&
        options->family != TUNEFFT_FAMILY_GENERAL) {
        return TF_REFUSE("family is %u, but the effort TUNEFFT_INSTANT takes the general one",
                         options->family);
    }
    tunefft_tune_options search = {.family = options->family,
                                   .budget_seconds = options->budget_seconds};
    return tf_complete_tune_options(&search);
}

tunefft_status tf_refuse_adaptive_callbacks(const tunefft_plan_options *options)
{
    tunefft_plan_options given;
    TF_TRY(tf_read_plan_options(options, &given));
    return given.effort == TUNEFFT_ADAPTIVE && (given.load || given.store || given.factor)
               ? TF_REFUSE("%s is given, but the effort TUNEFFT_ADAPTIVE takes no callbacks",
                           given.load    ? "load"
                           : given.store ? "store"
                                         : "factor")
               : TUNEFFT_OK;
}

static bool is_word(const char *text, const char *word)
{
    return tf_starts_alike(text, word) && !text[strlen(word)];
}

tunefft_status tf_apply_compile_setting(tunefft_effort *effort)
{
    const char *setting = *effort == TUNEFFT_ADAPTIVE ? tf_environment("TUNEFFT_COMPILE") : NULL;
    if (!setting || is_word(setting, "auto")) {
        return TUNEFFT_OK;
    }
    const bool is_never = is_word(setting, "never");
    *effort = is_never ? TUNEFFT_INSTANT : TUNEFFT_ESTIMATE;
    return is_never || is_word(setting, "always")
               ? TUNEFFT_OK
               : TF_REFUSE("TUNEFFT_COMPILE is \"%.40s\"; its values are auto, always and never",
                           setting);
}

tunefft_status tf_complete_request(tunefft_context *context, const tunefft_plan_options *options,
                                   tf_request *request)
{
    TF_TRY(tf_enter_driver(NULL));
    tf_store_refresh(context->tuner.store);
    request->facts = tf_tuner_facts(&context->tuner);
    request->family = options->effort == TUNEFFT_INSTANT ? TUNEFFT_FAMILY_GENERAL : options->family;
    request->max_scratch_bytes = options->max_scratch_bytes
                                     ? options->max_scratch_bytes & ~(uint64_t)TUNEFFT_NO_SCRATCH
                                     : TF_TOO_LARGE;
    TF_TRY(tf_add_callbacks(options, request));
    return tf_check_request(request);
}

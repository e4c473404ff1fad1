/* Each of these picks the library's function for a transform or for a convolution. */
#include "subject.h"

#include "endings.h"
#include "tunefft_convolution.h"

#include <stdlib.h>

suite_entry subject_of(const suite_entry *entry, cl_device_type device_type)
{
    suite_entry subject = *entry;
    subject.problem = suite_fill_working_set(&entry->problem, device_type);
    subject.problem.directions = suite_direction(&subject.problem);
    subject.convolution.batch = subject.problem.batch;
    return subject;
}

void subject_adopt(suite_entry *subject)
{
    if (subject->sphere) {
        endings_make_sphere(&subject->problem, subject->sphere);
    }
}

void subject_release(suite_entry *subject)
{
    free((void *)subject->problem.columns);
}

tunefft_status subject_plan(tunefft_context *context, const suite_entry *subject,
                            tunefft_family family, const char *recipe, tunefft_plan **plan)
{
    const tunefft_plan_options options = {
        .struct_size = sizeof options, .family = family, .recipe = recipe};
    return subject->pipeline == PIPELINE_CONVOLUTION
               ? tunefft_plan_create_convolution(context, &subject->convolution, &options, plan)
               : tunefft_plan_create(context, &subject->problem, &options, plan);
}

tunefft_status subject_tune(tunefft_context *context, const suite_entry *subject,
                            const tunefft_tune_options *options, tunefft_tune_result *result)
{
    return subject->pipeline == PIPELINE_CONVOLUTION
               ? tunefft_tune_convolution(context, &subject->convolution, options, result)
               : tunefft_tune(context, &subject->problem, options, result);
}

tunefft_status subject_reject(tunefft_context *context, const suite_entry *subject,
                              const char *recipe, tunefft_trial_outcome outcome)
{
    return subject->pipeline == PIPELINE_CONVOLUTION
               ? tunefft_tune_reject_convolution(context, &subject->convolution, recipe, outcome)
               : tunefft_tune_reject(context, &subject->problem, recipe, outcome);
}

const char *outcome_name(tunefft_trial_outcome outcome)
{
    static const char *const names[] = {[TUNEFFT_TRIAL_OK] = "ok",
                                        [TUNEFFT_TRIAL_BUILD_FAILED] = "build-failed",
                                        [TUNEFFT_TRIAL_LAUNCH_FAILED] = "launch-failed",
                                        [TUNEFFT_TRIAL_WRONG] = "wrong",
                                        [TUNEFFT_TRIAL_HUNG] = "hung",
                                        [TUNEFFT_TRIAL_CRASHED] = "crashed"};
    return names[outcome];
}

/* What a command works on: a transform or a convolution, with its batch and its one direction. */
#ifndef TF_CLI_SUBJECT_H
#define TF_CLI_SUBJECT_H

#include "suite.h"
#include "tunefft_tuning.h"

/* Fills in the batch and the direction. The functions below take what this gives. */
suite_entry subject_of(const suite_entry *entry, cl_device_type device_type);

/* A subject that has come from another process needs columns of its own, until it is released. */
void subject_adopt(suite_entry *subject);
void subject_release(suite_entry *subject);

tunefft_status subject_plan(tunefft_context *context, const suite_entry *subject,
                            tunefft_family family, const char *recipe, tunefft_plan **plan);
tunefft_status subject_tune(tunefft_context *context, const suite_entry *subject,
                            const tunefft_tune_options *options, tunefft_tune_result *result);
tunefft_status subject_reject(tunefft_context *context, const suite_entry *subject,
                              const char *recipe, tunefft_trial_outcome outcome);

/* As the tables and files of the commands spell it. */
const char *outcome_name(tunefft_trial_outcome outcome);

#endif

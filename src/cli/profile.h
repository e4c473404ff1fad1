/* The part of `tunefft explain` that runs the plan. */
#ifndef TF_CLI_PROFILE_H
#define TF_CLI_PROFILE_H

#include "subject.h"

/* Checks and times the recipe, and prints a table of its launches. Reports a failure. */
bool profile_print(tunefft_context *context, const suite_entry *subject, const char *recipe);

#endif

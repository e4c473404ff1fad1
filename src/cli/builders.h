/* The processes that compile candidates into the kernel cache, where the searching process finds
 * them. Processes, because drivers compile one program at a time in each. */
#ifndef TF_CLI_BUILDERS_H
#define TF_CLI_BUILDERS_H

#include "searcher.h"

enum { MAX_JOBS = 256 };

typedef struct builders builders;

extern const child_role builder_role;

/* Starts `settings->jobs` processes and does not wait for them. The settings are kept. */
builders *builders_start(const search_settings *settings, cl_device_type device_type);

/* Kills the processes. NULL is accepted. */
void builders_stop(builders *pool);

/* Does what tunefft_tune_options asks of `prebuild`. Returns at once after Ctrl-C. */
void builders_build(builders *pool, const suite_entry *subject, const recipe_text *recipes,
                    tunefft_trial_outcome *outcomes, uint32_t count, double seconds_left);

#endif

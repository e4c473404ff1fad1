/* Collects what the library says about each launch, and prints it. */
#include "profile.h"

#include "columns.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct profile {
    tunefft_trial whole;              /* Without its strings. */
    tunefft_launch_profile *launches; /* Their `limit` is static. */
    size_t count;
} profile;

static int take_trial(const tunefft_trial *trial, void *data)
{
    ((profile *)data)->whole = *trial;
    if (trial->outcome > TUNEFFT_TRIAL_OK) {
        report_error("the plan is %s: %s", outcome_name(trial->outcome), trial->message);
    }
    return 0;
}

static void take_launch(const tunefft_launch_profile *launch, void *data)
{
    profile *found = data;
    found->launches = resize_array(found->launches, found->count + 1, sizeof *launch);
    found->launches[found->count++] = *launch;
}

static void write_rows(tf_text *rows, const void *data)
{
    const profile *found = data;
    tf_text_add(rows, "passes\ttime_us\tmodel_us\tMB\tM_operations\tof_copy\toccupancy\tlimit\n");
    for (const tunefft_launch_profile *launch = found->launches;
         launch < found->launches + found->count; launch++) {
        for (uint32_t i = 0; i < launch->pass_count; i++) {
            tf_text_add(rows, "%s%" PRIu32, i ? "+" : "", launch->first_pass + i);
        }
        tf_text_add(rows, "\t%.1f\t%.1f\t%.3f\t%.3f\t%.0f%%\t%.0f%%\t%s\n", launch->time_us,
                    launch->model_us, 1e-6 * launch->bytes, 1e-6 * launch->operations,
                    100 * launch->copy_share, 100 * launch->occupancy,
                    *launch->limit ? launch->limit : "-");
    }
}

bool profile_print(tunefft_context *context, const suite_entry *subject, const char *recipe)
{
    profile found = {0};
    const tunefft_tune_options options = {.struct_size = sizeof options,
                                          .on_trial = take_trial,
                                          .user_data = &found,
                                          .recipes = &recipe,
                                          .recipe_count = 1,
                                          .on_launch = take_launch};
    const bool ok = succeeded(subject_tune(context, subject, &options, NULL)) &&
                    found.whole.outcome == TUNEFFT_TRIAL_OK;
    if (ok) {
        printf("time: %.1f us\nerror: %.1e\n\n", found.whole.time_us, found.whole.rel_l2_error);
        columns_print_from(write_rows, &found, "lrrrrrr");
    }
    free(found.launches);
    return ok;
}

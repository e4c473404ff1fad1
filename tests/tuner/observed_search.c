/* The callbacks that record a search, give one of its candidates a fault, and end it. */
#include "observed_search.h"

#include "transforms/harness.h"

#include <stdio.h>

bool list_has(const recipe_list *list, const char *recipe)
{
    for (int i = 0; i < list->count; i++) {
        if (strcmp(list->recipes[i], recipe) == 0) {
            return true;
        }
    }
    return false;
}

static void list_add(recipe_list *list, const char *recipe)
{
    ck_assert_int_lt(list->count, MAX_RECIPES);
    snprintf(list->recipes[list->count++], RECIPE_BYTES, "%s", recipe);
}

static void prebuild(const char *const *recipes, tunefft_trial_outcome *outcomes, uint32_t count,
                     double seconds_left, void *user_data)
{
    (void)seconds_left;
    observed_search *search = user_data;
    for (uint32_t i = 0; i < count; i++) {
        list_add(&search->announced, recipes[i]);
        outcomes[i] = TUNEFFT_TRIAL_OK;
    }
}

static int on_trial(const tunefft_trial *trial, void *user_data)
{
    observed_search *search = user_data;
    const bool starts = trial->outcome == TUNEFFT_TRIAL_STARTED;
    if (search->candidate_fault != FAULT_NONE) {
        driver_arm(starts ? search->candidate_fault : FAULT_NONE);
    }
    if (starts) {
        list_add(&search->tried, trial->recipe);
        return 0;
    }
    search->passed = trial->outcome == TUNEFFT_TRIAL_OK ? search->passed + 1 : 0;
    if (trial->outcome != TUNEFFT_TRIAL_OK && search->failures++ == 0) {
        snprintf(search->failed_recipe, RECIPE_BYTES, "%s", trial->recipe);
        search->failure = trial->outcome;
        search->failure_has_message = *trial->message != '\0';
    }
    const bool awaits_fault = search->candidate_fault != FAULT_NONE && !driver_has_faulty_kernel();
    return !awaits_fault && search->announced.count > 0 && search->passed >= search->sound_trials;
}

void run_search(observed_search *search, const char *problem)
{
    tunefft_context *context = NULL;
    ASSERT_OK(tunefft_context_create(NULL, &context));
    tunefft_problem parsed = {.struct_size = sizeof parsed};
    ASSERT_OK(tunefft_problem_parse(problem, &parsed));
    const bool will_hang = search->candidate_fault == FAULT_HANG;
    const tunefft_tune_options options = {.struct_size = sizeof options,
                                          .effort = TUNEFFT_EXHAUSTIVE,
                                          .hang_seconds = will_hang ? 5 : 600,
                                          .on_trial = on_trial,
                                          .prebuild = prebuild,
                                          .user_data = search};
    search->result = (tunefft_tune_result){.struct_size = sizeof search->result};
    search->status = tunefft_tune(context, &parsed, &options, &search->result);
    ck_assert_msg(search->status == TUNEFFT_OK || will_hang, "%s", tunefft_last_error());
    tunefft_context_destroy(context);
}

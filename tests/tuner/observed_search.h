/* A search in a context of its own, with a record of what it reported. It ends after a number of
 * candidates rather than of seconds, so a slow machine sees what a fast one does. */
#ifndef TESTS_TUNER_OBSERVED_SEARCH_H
#define TESTS_TUNER_OBSERVED_SEARCH_H

#include "faulty_driver.h"
#include "tunefft_tuning.h"

enum { MAX_RECIPES = 64, RECIPE_BYTES = 2048 };

typedef struct recipe_list {
    int count;
    char recipes[MAX_RECIPES][RECIPE_BYTES];
} recipe_list;

typedef struct observed_search {
    /* Set by the caller. */
    fault candidate_fault; /* For the first kernel that is compiled for a candidate's trial. */
    int sound_trials;      /* It ends after this many have passed, counted from the last failure. */

    tunefft_status status;
    tunefft_tune_result result;
    recipe_list announced; /* To `prebuild`. Rematches of the best recipes are not. */
    recipe_list tried;
    int passed; /* Since the last failure. */
    int failures;
    char failed_recipe[RECIPE_BYTES]; /* Of the first failure. */
    tunefft_trial_outcome failure;
    bool failure_has_message;
} observed_search;

void run_search(observed_search *search, const char *problem);

bool list_has(const recipe_list *list, const char *recipe);

#endif

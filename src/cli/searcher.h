/* The searching process, which calls tunefft_tune(), and the messages that it exchanges with its
 * supervisor:
 *
 *     searcher                          supervisor
 *     READY or FINISHED (no device) ->
 *                                   <-  search_order
 *     TRIAL                         ->
 *                                   <-  a bool: whether to stop
 *     PREBUILD, then recipe_texts   ->
 *                                   <-  as many tunefft_outcomes
 *     FINISHED                      ->  and the next search_order may follow
 */
#ifndef TF_CLI_SEARCHER_H
#define TF_CLI_SEARCHER_H

#include "child.h"
#include "subject.h"

#include <stdbool.h>

typedef struct recipe_text {
    char text[sizeof((tunefft_tune_result *)0)->recipe];
} recipe_text;

typedef struct search_settings {
    const char *device; /* NULL for the default. */
    tunefft_effort effort;
    tunefft_family family;
    double budget_seconds;  /* For each problem. 0: no limit. */
    double timeout_seconds; /* For building one candidate, and again for running it. */
    uint32_t jobs;
} search_settings;

typedef struct search_order {
    suite_entry subject;
    double budget_seconds;
    recipe_text reject; /* What ended the last searching process, or "". */
    tunefft_trial_outcome reject_outcome;
} search_order;

typedef enum search_event {
    SEARCH_READY,
    SEARCH_TRIAL,
    SEARCH_PREBUILD,
    SEARCH_FINISHED
} search_event;

typedef struct search_report {
    search_event event;
    char message[1024]; /* Of a trial or a status. */

    tunefft_device_info device; /* READY */

    tunefft_trial trial; /* TRIAL. Its strings are `recipe` and `message`. */
    recipe_text recipe;

    uint32_t recipe_count; /* PREBUILD */
    double seconds_left;

    tunefft_status status; /* FINISHED */
    tunefft_tune_result result;
} search_report;

extern const child_role searcher_role;

/* Reports a failure. */
bool searcher_start(child *process, const search_settings *settings);

#endif

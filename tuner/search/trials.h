/* Trials: builds a candidate, checks it, times it, and tells the store and the caller. */
#ifndef TF_TUNER_TRIALS_H
#define TF_TUNER_TRIALS_H

#include "tuner/records.h"
#include "tuner/verify/testbed.h"

/* What all the trials of one search share. */
typedef struct tf_trials {
    tf_tuner *tuner;
    tf_request request;
    const tunefft_tune_options *options;
    char *key;
    tf_testbed testbed;
    double best_us;
    uint32_t tried;
    uint32_t rejected;
    bool interrupted;
    bool hung;
} tf_trials;

/* Finds the device's limits, and makes the key and the testbed. The caller releases those two. */
tunefft_status tf_trials_open(tf_trials *trials);

typedef struct tf_trial {
    tf_recipe recipe;
    char *text;
    int pass; /* The one on trial, or TF_ALL_PASSES. */

    tunefft_trial_outcome outcome; /* TUNEFFT_TRIAL_STARTED until there is one. */
    double pass_us[TF_MAX_PASSES];
    double time_us;
    tf_executable *executable; /* If the outcome is OK. */
} tf_trial;

tunefft_status tf_trial_create(const tf_recipe *recipe, int pass, tf_trial *trial);
void tf_trial_destroy(tf_trial *trial);

/* Gives the trial its outcome. A trial that already has a failure as its outcome is only recorded.
 * Fails only if the search cannot go on: the device hangs or is out of memory. */
tunefft_status tf_trial_run(tf_trials *trials, tf_trial *trial);

/* The fastest of several rounds, of one launch, of TF_ALL_PASSES or of TF_COPY. */
tunefft_status tf_trials_time(tf_trials *trials, tf_executable *executable, int launch,
                              double *least_us);

/* Infinite unless the candidate was right. */
double tf_trial_record_us(const tf_trial_record *record);

/* Times two executables in alternating rounds. The second wins only if it is faster in nearly all
 * of them, by more than the clock can tell. `times_us` gets the two medians. */
tunefft_status tf_trials_duel(tf_trials *trials, tf_executable *const *pair, double *times_us,
                              bool *second_wins);

#endif

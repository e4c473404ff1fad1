/* What a search knows and what it should try next.
 *
 * For each promising outline it keeps, pass by pass, the cost model's list of kernels and the times
 * of those that have been tried. So the work is the sum of the lists, and not their product. */
#ifndef TF_TUNER_AGENDA_H
#define TF_TUNER_AGENDA_H

#include "tuner/search/trials.h"

typedef struct tf_agenda tf_agenda;

/* Starts with all that the store remembers. Destroy it whether or not this succeeds. */
tunefft_status tf_agenda_create(const tf_trials *trials, tf_agenda **agenda);
void tf_agenda_destroy(tf_agenda *agenda);

/* Takes the most promising candidate off the agenda. False if none is left for now. */
bool tf_agenda_next(tf_agenda *agenda, tf_recipe *recipe, int *pass);

/* Notes a trial's outcome, whether or not the candidate came from the agenda. */
void tf_agenda_learn(tf_agenda *agenda, const tf_trial *trial);

/* The recipe of the fastest kernels so far, and the sum of their times. False if there is none. */
bool tf_agenda_best(const tf_agenda *agenda, tf_recipe *recipe, double *sum_us);

/* That best recipe was not as fast as its times promised. They are raised to add up to `sum_us`. */
void tf_agenda_demote(tf_agenda *agenda, const tf_recipe *recipe, double sum_us);

#endif

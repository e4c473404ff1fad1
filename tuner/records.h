/* The store's trials, as far as they speak of the kernels that would be compiled now. Each has the
 * fingerprint of its sources, so an edited kernel inherits neither a time nor a rejection. */
#ifndef TF_TUNER_RECORDS_H
#define TF_TUNER_RECORDS_H

#include "tuner/tuner.h"

/* What was tried: a recipe on the request's problem, or else one kernel on a shape. */
typedef struct tf_candidate {
    const tf_request *request;
    const tf_recipe *recipe;
    bool is_for_batch; /* A recipe's record otherwise holds for any batch. */
    const tf_shape *shape;
    const tf_kernel *kernel;
} tf_candidate;

bool tf_recall(tf_tuner *tuner, tf_candidate candidate, tf_trial_record *record);
bool tf_record(tf_tuner *tuner, tf_candidate candidate, tf_trial_record record);

/* What is known of a recipe. One that has not been tried counts as sound. */
tunefft_trial_outcome tf_outcome_of(tf_tuner *tuner, const tf_request *request,
                                    const tf_recipe *recipe);

#endif

/* The part of a search's agenda that is chained recipes. Their passes cannot be timed apart, so
 * each is a candidate as a whole. */
#ifndef TF_TUNER_CHAINS_H
#define TF_TUNER_CHAINS_H

#include "plan/model/candidates.h"
#include "tuner/search/trials.h"

typedef struct tf_chain_entry {
    tf_ranked_recipe ranked;
    double time_us; /* Infinite unless it has been tried and was right. */
    bool is_taken;
} tf_chain_entry;

typedef struct tf_chains {
    const tf_trials *trials;
    double model_ratio; /* Of the model's best chain to its best recipe without one. */
    int count;
    int room;
    tf_chain_entry *entries;
} tf_chains;

/* Lists up to `length` variants of the outlines, with all that the store remembers of them. The
 * caller frees `entries`, whether or not this succeeds. */
tunefft_status tf_chains_fill(const tf_trials *trials, const tf_ranked_recipe *outlines, int count,
                              tf_breadth breadth, int length, tf_chains *chains);

/* NULL if none has a time. */
tf_chain_entry *tf_chains_fastest(const tf_chains *chains);

/* The untried one that the model likes best, or NULL. `*promise` is the time to be hoped for, as a
 * multiple of `best_us`. */
tf_chain_entry *tf_chains_next(const tf_chains *chains, double best_us, double *promise);

void tf_chains_learn(tf_chains *chains, const tf_trial *trial);

#endif

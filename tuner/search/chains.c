/* The cost model proposes the kernels of a chain. It knows little about the best lag or limit on
 * registers, so those are varied around whichever chain is fastest. */
#include "tuner/search/chains.h"

#include <math.h>
#include <stdlib.h>

/* Beyond the model's list, for the variations. */
enum { SPARE_ENTRIES = 32, MAX_LAG_MIB = 32 };

static tf_chain_entry *find(const tf_chains *chains, const tf_recipe *recipe)
{
    for (int i = 0; i < chains->count; i++) {
        if (tf_recipe_equals(&chains->entries[i].ranked.recipe, recipe)) {
            return &chains->entries[i];
        }
    }
    return NULL;
}

/* Returns the recipe's entry, new or not, or NULL if there is no room. */
static tf_chain_entry *add(tf_chains *chains, const tf_recipe *recipe, double cost_us)
{
    tf_chain_entry *entry = find(chains, recipe);
    if (!entry && chains->count < chains->room) {
        tf_trial_record record;
        entry = &chains->entries[chains->count++];
        entry->ranked = (tf_ranked_recipe){cost_us, *recipe};
        entry->is_taken = tf_recall(
            chains->trials->tuner, (tf_candidate){&chains->trials->request, recipe, true}, &record);
        entry->time_us = tf_trial_record_us(&record);
    }
    return entry;
}

static void vary(tf_chains *chains, const tf_recipe *recipe)
{
    tf_recipe nearer = *recipe;
    tf_recipe further = *recipe;
    tf_recipe unlimited = *recipe;
    for (int i = 1; i < recipe->kernel_count; i++) {
        const uint32_t lag = recipe->kernels[i].lag_mib;
        nearer.kernels[i].lag_mib = lag - lag / 2;
        further.kernels[i].lag_mib = lag < MAX_LAG_MIB ? lag + lag / 2 : lag;
        if (recipe->kernels[i].is_chained) {
            unlimited.kernels[i - 1].max_registers = 0;
        }
    }
    const double cost_us = chains->entries[0].ranked.cost_us;
    add(chains, &nearer, cost_us);
    add(chains, &further, cost_us);
    add(chains, &unlimited, cost_us);
}

tunefft_status tf_chains_fill(const tf_trials *trials, const tf_ranked_recipe *outlines, int count,
                              tf_breadth breadth, int length, tf_chains *chains)
{
    *chains = (tf_chains){.trials = trials, .model_ratio = 1, .room = length + SPARE_ENTRIES};
    chains->entries = calloc((size_t)chains->room, sizeof *chains->entries);
    tf_ranked_recipe *all = calloc(2 * (size_t)length, sizeof *all);
    if (!chains->entries || !all) {
        free(all);
        return TF_OUT_OF_MEMORY();
    }
    tf_ranked_recipe *own = all + length;
    int listed = 0;
    for (int i = 0; i < count; i++) {
        const int variants = tf_rank_chains(&trials->request, &outlines[i], breadth, own, length);
        for (int k = 0; k < variants; k++) {
            /* Variants of one outline are alike, so the further ones count as slower. */
            own[k].cost_us *= 1 + 0.015 * sqrt(k);
            listed = tf_insert_ranked(&own[k], sizeof *own, all, listed, length);
        }
    }
    for (int i = 0; i < listed; i++) {
        add(chains, &all[i].recipe, all[i].cost_us);
    }
    chains->model_ratio = listed > 0 ? all[0].cost_us / outlines[0].cost_us : 1;
    free(all);
    return TUNEFFT_OK;
}

tf_chain_entry *tf_chains_fastest(const tf_chains *chains)
{
    tf_chain_entry *best = NULL;
    for (int i = 0; i < chains->count; i++) {
        best = chains->entries[i].time_us < (best ? best->time_us : INFINITY) ? &chains->entries[i]
                                                                              : best;
    }
    return best;
}

tf_chain_entry *tf_chains_next(const tf_chains *chains, double best_us, double *promise)
{
    tf_chain_entry *next = NULL;
    int taken = 0;
    for (int i = 0; i < chains->count; i++) {
        tf_chain_entry *entry = &chains->entries[i];
        taken += entry->is_taken;
        if (!entry->is_taken && (!next || entry->ranked.cost_us < next->ranked.cost_us)) {
            next = entry;
        }
    }
    if (next) {
        const tf_chain_entry *fastest = tf_chains_fastest(chains);
        const double standing = fastest ? fastest->time_us / best_us : sqrt(chains->model_ratio);
        *promise = standing * next->ranked.cost_us / chains->entries[0].ranked.cost_us *
                   (1 + 0.001 * taken);
    }
    return next;
}

void tf_chains_learn(tf_chains *chains, const tf_trial *trial)
{
    tf_chain_entry *entry =
        add(chains, &trial->recipe, chains->count ? chains->entries[0].ranked.cost_us : 1);
    if (entry) {
        entry->is_taken = true;
        entry->time_us = trial->outcome == TUNEFFT_TRIAL_OK ? trial->time_us : INFINITY;
    }
    if (entry && entry == tf_chains_fastest(chains)) {
        vary(chains, &trial->recipe);
    }
}

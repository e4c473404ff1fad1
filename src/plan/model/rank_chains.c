/* Generates chained variants of a recipe. Chained kernels share their work-group size and the
 * unit's registers and local memory, so each pass's best kernel alone may not be the best here. */
#include "base/numbers.h"
#include "plan/families/gpu.h"
#include "plan/model/candidates.h"
#include "plan/model/cost.h"

#include <stdlib.h>

enum { KERNELS_PER_PASS = 128, MAX_MATCHES = 6 };

static const int matches_by_breadth[] = {2, 4, MAX_MATCHES};

/* What hides the time that a tile takes: about all that a GPU has under way in one pass. */
static const uint32_t usual_lag_mib = 10;

typedef struct linking {
    const tf_request *request;
    tf_breadth breadth;
    const tf_schedule *schedule;
    int first;
    int length;
    tf_ranked_recipe entry; /* The base, and the cost of its passes outside the chain. */
    int kernel_counts[TF_MAX_CHAIN];
    tf_ranked_kernel kernels[TF_MAX_CHAIN][KERNELS_PER_PASS];
    tf_kernel chosen[TF_MAX_CHAIN];
    tf_pass passes[TF_MAX_CHAIN];
    tf_ranked_recipe *ranked;
    int count;
    int room;
} linking;

static bool can_share(const tf_kernel *a, const tf_kernel *b)
{
    return a->work_items == b->work_items && a->lanes == b->lanes;
}

static double slices(const linking *state)
{
    return (double)tf_problem_batch(&state->request->problem) / (double)state->schedule->slice;
}

static void submit(linking *state)
{
    const tf_facts *facts = &state->request->facts;
    tf_ranked_recipe entry = state->entry;
    for (int i = 0; i < state->length; i++) {
        tf_kernel *kernel = &entry.recipe.kernels[state->first + i];
        *kernel = state->chosen[i];
        kernel->max_registers = 0;
        kernel->is_chained = i > 0;
        kernel->lag_mib = i > 0 && !kernel->family->has_lanes ? usual_lag_mib : 0;
        state->passes[i] =
            (tf_pass){.shape = state->schedule->passes[state->first + i].shape, .kernel = *kernel};
        if (tf_pass_list_stages(&state->passes[i]) || tf_pass_fit(&state->passes[i], facts)) {
            return;
        }
    }
    tf_launch chain;
    if (tf_launch_chain(state->passes, state->length, facts, &chain) == NULL) {
        state->passes->kernel.max_registers = tf_register_limit(&chain, facts, 0);
        entry.recipe.kernels[state->first] = state->passes->kernel;
        entry.cost_us += slices(state) * tf_launch_cost_us(&chain, facts);
        state->count =
            tf_insert_ranked(&entry, sizeof entry, state->ranked, state->count, state->room);
    }
}

/* Tries every combination of each pass's best few kernels that go with `model`. */
static void try_matches(linking *state, const tf_kernel *model)
{
    int matches[TF_MAX_CHAIN][MAX_MATCHES] = {{0}};
    int counts[TF_MAX_CHAIN] = {0};
    int combinations = 1;
    for (int i = 0; i < state->length; i++) {
        const int wanted = matches_by_breadth[state->breadth];
        for (int k = 0; k < state->kernel_counts[i] && counts[i] < wanted; k++) {
            if (can_share(&state->kernels[i][k].kernel, model)) {
                matches[i][counts[i]++] = k;
            }
        }
        combinations *= counts[i];
    }
    /* Counts through them like an odometer. */
    int picks[TF_MAX_CHAIN] = {0};
    for (int combination = 0; combination < combinations; combination++) {
        for (int i = 0; i < state->length; i++) {
            state->chosen[i] = state->kernels[i][matches[i][picks[i]]].kernel;
        }
        submit(state);
        for (int i = 0; i < state->length && ++picks[i] == counts[i]; i++) {
            picks[i] = 0;
        }
    }
}

/* A section must fit the cache several times over, and the data must not fit it anyway. */
static bool is_worth_chaining(const linking *state)
{
    const tf_facts *facts = &state->request->facts;
    uint64_t bytes = 0;
    const uint64_t sections =
        state->schedule->slice *
        tf_chain_sections(&state->schedule->passes[state->first], state->length, &bytes);
    return bytes <= facts->chain_cache_bytes / (facts->is_cpu ? 1 : 5) &&
           bytes * sections > facts->chain_cache_bytes &&
           sections >= (facts->is_cpu ? facts->units : 1);
}

static void try_run(linking *state, const tf_ranked_recipe *base)
{
    const tf_request *request = state->request;
    state->entry = *base;
    for (int i = 0; i < state->length; i++) {
        const tf_launch *alone = &state->schedule->launches[state->first + i];
        state->entry.cost_us -= slices(state) * tf_launch_cost_us(alone, &request->facts);
        state->kernel_counts[i] =
            tf_rank_kernels(request, base->recipe.kernels[0].family, &alone->passes->shape,
                            state->breadth, state->kernels[i], KERNELS_PER_PASS);
    }
    const tf_ranked_kernel *models = state->kernels[0];
    for (int k = 0; k < state->kernel_counts[0]; k++) {
        int earlier = 0;
        while (!can_share(&models[earlier].kernel, &models[k].kernel)) {
            earlier++;
        }
        if (earlier == k) {
            try_matches(state, &models[k].kernel);
        }
    }
}

int tf_rank_chains(const tf_request *request, const tf_ranked_recipe *base, tf_breadth breadth,
                   tf_ranked_recipe *ranked, int room)
{
    const tf_recipe *recipe = &base->recipe;
    tf_schedule schedule;
    if (recipe->kernel_count < 2 || !recipe->kernels[0].family->link ||
        recipe->kernels[0].family->has_lanes != request->facts.is_cpu ||
        request->facts.chain_cache_bytes == 0 ||
        tf_plan(request, recipe, &schedule) != TUNEFFT_OK) {
        return 0;
    }
    linking *state = schedule.pass_count == recipe->kernel_count ? malloc(sizeof *state) : NULL;
    int count = 0;
    if (state) {
        *state = (linking){.request = request,
                           .breadth = breadth,
                           .schedule = &schedule,
                           .ranked = ranked,
                           .room = room};
        for (state->length = 2; state->length <= TF_MAX_CHAIN; state->length++) {
            for (state->first = 0; state->first + state->length <= schedule.pass_count;
                 state->first++) {
                if (is_worth_chaining(state)) {
                    try_run(state, base);
                }
            }
        }
        count = state->count;
    }
    free(state);
    tf_schedule_free(&schedule);
    return count;
}

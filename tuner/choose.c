/* Chooses a recipe without timing anything. The sources, in order:
 *
 *     the user's store, the shipped table, the cost model,
 *     the cost model for ever smaller devices, in case this one has less than it says.
 *
 * On CUDA and HIP, what either of the first two has timed there comes before what they have timed
 * through OpenCL, which has no clusters.
 *
 * A recipe that does not fit the request, has been rejected or fails to build is passed over. If
 * that leaves none, those that the driver once refused get another try: the fault may have been
 * the driver's, and a problem must not become impossible for good. */
#include "base/numbers.h"
#include "plan/families/family.h"
#include "plan/model/candidates.h"
#include "plan/model/cost.h"
#include "tuner/records.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MODEL_RECIPES = 2, CHAINED_OUTLINES = 4 };

static const double negligible_loss = 1.02;

/* An outline that costs more than this over the best does not catch up by chaining its passes. */
static const double hopeless_loss = 1.4;

/* The devices that the cost model plans for in turn. The first is the device as it is known, and
 * the second has only what OpenCL's standard queries promise. The rest have at most this much. */
static const struct {
    uint32_t local_bytes;
    uint32_t work_items;
} safety_levels[] = {{UINT32_MAX, UINT32_MAX},
                     {UINT32_MAX, UINT32_MAX},
                     {32 << 10, 256},
                     {8 << 10, 32},
                     {4 << 10, 1}};

typedef struct chooser {
    tf_tuner *tuner;
    const tf_request *request;
    const char *key;
    const char *winner_key;
    tf_executable **executable;
    bool retries_refusals;
} chooser;

tunefft_status tf_tuner_open(tf_runtime *runtime, tf_tuner *tuner)
{
    const tunefft_device_info *info = &runtime->device;
    const tf_store_device device = {info->vendor,
                                    info->name,
                                    info->driver,
                                    runtime->quirks.architecture,
                                    runtime->quirks.product,
                                    runtime->interface};
    tuner->runtime = runtime;
    atomic_init(&tuner->probed_local_bytes, 0);
    return tf_store_create(&device, &runtime->log, &tuner->store);
}

void tf_tuner_close(tf_tuner *tuner)
{
    if (tuner->store) {
        tf_store_destroy(tuner->store);
    }
}

tunefft_status tf_tuner_key(const tf_problem *problem, char **key)
{
    tf_text text = {0};
    tf_problem_write_key(problem, &text);
    return tf_text_finish(&text, key);
}

tunefft_status tf_tuner_winner_key(const tf_request *request, char **key)
{
    const tf_family *family = tf_families[request->family];
    tf_text text = {0};
    tf_problem_write_key(&request->problem, &text);
    tf_text_add(&text, "%s%s%s", family ? "~" : "", family ? family->name : "",
                request->max_scratch_bytes == TF_TOO_LARGE ? "" : "~capped");
    return tf_text_finish(&text, key);
}

tf_search_depth tf_tuner_depth(tf_tuner *tuner, const tf_request *request)
{
    char *key = NULL;
    tf_winner winner;
    const bool found =
        tf_tuner_winner_key(request, &key) == TUNEFFT_OK &&
        tf_store_find_winner(tuner->store, key, tf_problem_batch_class(&request->problem), &winner);
    free(key);
    return found ? winner.depth : TF_SEARCH_INTERRUPTED;
}

static bool may_use(const chooser *state, const tf_recipe *recipe)
{
    const tunefft_trial_outcome outcome = tf_outcome_of(state->tuner, state->request, recipe);
    const bool was_refused =
        outcome == TUNEFFT_TRIAL_BUILD_FAILED || outcome == TUNEFFT_TRIAL_LAUNCH_FAILED;
    return outcome == TUNEFFT_TRIAL_OK || (was_refused && state->retries_refusals);
}

static tunefft_status try_recipe(const chooser *state, const tf_recipe *recipe)
{
    char *text = NULL;
    TF_TRY(tf_recipe_to_text(recipe, &text));
    const tf_runtime *runtime = state->tuner->runtime;
    const tunefft_status status =
        may_use(state, recipe)
            ? tf_executable_create(runtime, state->request, recipe, state->executable)
            : TF_FAIL(TUNEFFT_ERROR_UNSUPPORTED,
                      "recipe: a search has seen it fail on this device");
    if (status != TUNEFFT_OK) {
        tf_log_line(&runtime->log, "%s: passing over %s: %s", state->key, text,
                    tunefft_last_error());
    }
    free(text);
    return status;
}

typedef bool (*winner_finder)(tf_store *, const char *, int, tf_winner *);

/* In place and packed, a problem has the passes that it has out of place, and may borrow its
 * winner. A lone real transform may not, as that could take more scratch than its data has. */
static bool find_out_of_place(const chooser *state, winner_finder find, int batch_class,
                              tf_winner *winner)
{
    const tf_problem *problem = &state->request->problem;
    tf_text key = {0};
    const bool has_winner = (problem->kind == TF_C2C || tf_problem_batch(problem) > 1) &&
                            tf_problem_write_key_out_of_place(problem, &key) && !key.failed &&
                            find(state->tuner->store, key.data, batch_class, winner);
    free(key.data);
    return has_winner;
}

static bool try_winner(const chooser *state, winner_finder find, bool borrows)
{
    tf_winner winner;
    tf_recipe recipe;
    const int batch_class = tf_problem_batch_class(&state->request->problem);
    if (!find(state->tuner->store, state->winner_key, batch_class, &winner) &&
        (strcmp(state->winner_key, state->key) == 0 ||
         !find(state->tuner->store, state->key, batch_class, &winner)) &&
        !find_out_of_place(state, find, batch_class, &winner)) {
        return false;
    }
    if (winner.is_borrowed != borrows) {
        return false;
    }
    if (tf_recipe_parse(winner.recipe, &recipe) != TUNEFFT_OK) {
        tf_log_line(&state->tuner->runtime->log, "%s: passing over %s", state->key,
                    tunefft_last_error());
        return false;
    }
    return try_recipe(state, &recipe) == TUNEFFT_OK;
}

/* The cheapest of these recipes and of their variants with chains. */
static tf_ranked_recipe with_chains(const tf_request *request, const tf_ranked_recipe *ranked,
                                    int count)
{
    tf_ranked_recipe best = ranked[0];
    for (int i = 0; i < count && ranked[i].cost_us <= hopeless_loss * ranked[0].cost_us; i++) {
        tf_ranked_recipe chain;
        if (tf_rank_chains(request, &ranked[i], TF_BREADTH_MODEL, &chain, 1) == 1 &&
            chain.cost_us < best.cost_us) {
            best = chain;
        }
    }
    return best;
}

static double cost_us(const tf_request *request, const tf_recipe *recipe)
{
    tf_schedule schedule;
    if (tf_plan(request, recipe, &schedule) != TUNEFFT_OK) {
        return INFINITY;
    }
    const double total_us = tf_pass_cost_us(request, &schedule, TF_ALL_PASSES);
    tf_schedule_free(&schedule);
    return total_us;
}

/* So that a changed batch seldom compiles, it takes the recipe of the nearest power of 4 where that
 * costs next to nothing. General kernels are the same for all recipes. */
static tf_recipe share_recipe(const tf_request *request, const tf_recipe *best)
{
    const uint64_t batch = tf_problem_batch(&request->problem);
    const uint64_t round_batch = UINT64_C(1) << ((unsigned)(tf_log2(batch) + 1) / 2 * 2);
    tf_request round = *request;
    tf_ranked_recipe ranked[CHAINED_OUTLINES];
    int count = 0;
    round.problem.axes[round.problem.axis_count - 1].length = round_batch;
    if (batch == round_batch || tf_family_for(request)->is_general ||
        !tf_problem_is_within_limits(&round.problem) ||
        tf_rank_recipes(&round, TF_BREADTH_MODEL, ranked, CHAINED_OUTLINES, &count) != TUNEFFT_OK) {
        return *best;
    }
    const tf_ranked_recipe shared = with_chains(&round, ranked, count);
    return cost_us(request, &shared.recipe) < negligible_loss * cost_us(request, best)
               ? shared.recipe
               : *best;
}

/* False also if that is the base, which is still to be tried. */
static bool try_refined(const chooser *state, const tf_ranked_recipe *base, int count)
{
    const tf_ranked_recipe best = with_chains(state->request, base, count);
    const tf_recipe recipe = share_recipe(state->request, &best.recipe);
    return !tf_recipe_equals(&recipe, &base->recipe) && try_recipe(state, &recipe) == TUNEFFT_OK;
}

/* Returns false if the level has nothing new to offer. */
static bool lower_facts(tf_tuner *tuner, int level, tf_facts *facts)
{
    const tf_runtime *runtime = tuner->runtime;
    const tf_facts known = *facts;
    if (level > 0) {
        /* The request's local memory is without the callbacks' share, which must stay theirs. */
        const uint32_t hidden = tf_tuner_facts(tuner).local_bytes - runtime->facts.local_bytes;
        facts->local_bytes -= known.local_bytes >= hidden + (4 << 10) ? hidden : 0;
        facts->max_work_items = runtime->quirks.reported_work_items;
        facts->grants_all_local = false;
    }
    /* By now a maker's option or attribute may be what the driver refuses. */
    facts->has_ptx = known.has_ptx && level < 2;
    facts->least_simd_width = level < 2 ? known.least_simd_width : 0;
    facts->loses_unroll_hints = known.loses_unroll_hints && level < 2;
    facts->local_bytes = (uint32_t)tf_min(facts->local_bytes, safety_levels[level].local_bytes);
    facts->max_work_items =
        (uint32_t)tf_min(facts->max_work_items, safety_levels[level].work_items);
    return level != 1 || facts->max_work_items != known.max_work_items ||
           tf_usable_local_bytes(facts) != tf_usable_local_bytes(&known);
}

static tunefft_status try_model(const chooser *state)
{
    tunefft_status status = TUNEFFT_OK;
    for (int level = 0; level < TF_COUNT(safety_levels); level++) {
        tf_request request = *state->request;
        if (!lower_facts(state->tuner, level, &request.facts)) {
            continue;
        }
        tf_ranked_recipe ranked[CHAINED_OUTLINES];
        int count = 0;
        const tunefft_status ranking =
            tf_rank_recipes(&request, TF_BREADTH_MODEL, ranked, CHAINED_OUTLINES, &count);
        if (ranking != TUNEFFT_OK) {
            return ranking;
        }
        if (level == 0 && try_refined(state, ranked, count)) {
            return TUNEFFT_OK;
        }
        /* The runner-up may be far slower, so it only gets its turn on the smallest device. Nor may
         * it hide that two callbacks clash, by having them in different kernels. */
        const tf_callback *callbacks = request.callbacks;
        const bool is_last_resort = level == TF_COUNT(safety_levels) - 1 &&
                                    !!callbacks[TF_INPUT].source + !!callbacks[TF_OUTPUT].source +
                                            !!callbacks[TF_MIDDLE].source <
                                        2;
        /* The gaps in a tile are not in its recipe, and must keep to the lower limit too. */
        chooser lowered = *state;
        lowered.request = &request;
        for (int i = 0; i < count && i < (is_last_resort ? MODEL_RECIPES : 1); i++) {
            status = try_recipe(&lowered, &ranked[i].recipe);
            if (status == TUNEFFT_OK || status == TUNEFFT_ERROR_MEMORY) {
                return status;
            }
        }
    }
    return status;
}

tunefft_status tf_log_choice(const tf_executable *executable, tunefft_origin origin)
{
    static const char *const names[] = {"the cost model", "a shipped table", "the store"};
    const tf_problem *problem = &executable->problem;
    tf_text key = {0};
    tf_problem_write_key(problem, &key);
    if (!key.failed) {
        tf_log_line(&executable->runtime->log, "%s: %s, from %s, for a batch of %" PRIu64, key.data,
                    executable->recipe, names[origin],
                    problem->axes[problem->axis_count - 1].length);
    }
    free(key.data);
    return TUNEFFT_OK;
}

static tunefft_status try_sources(const chooser *state, bool model_only, tunefft_origin *origin)
{
    const int turns = model_only ? 0 : state->tuner->runtime->interface ? 4 : 2;
    *origin = TUNEFFT_ORIGIN_MODEL;
    for (int turn = 0; turn < turns && *origin == TUNEFFT_ORIGIN_MODEL; turn++) {
        const bool is_shipped = turn % 2 == 1;
        if (try_winner(state, is_shipped ? tf_shipped_find_winner : tf_store_find_winner,
                       turn >= 2)) {
            *origin = is_shipped ? TUNEFFT_ORIGIN_SHIPPED : TUNEFFT_ORIGIN_STORE;
        }
    }
    if (*origin == TUNEFFT_ORIGIN_MODEL) {
        chooser lenient = *state;
        lenient.retries_refusals = true;
        const tunefft_status status = try_model(state);
        TF_TRY(status == TUNEFFT_ERROR_UNSUPPORTED ? try_model(&lenient) : status);
    }
    return state->request->is_draft ? TUNEFFT_OK : tf_log_choice(*state->executable, *origin);
}

tunefft_status tf_tuner_choose(tf_tuner *tuner, const tf_request *request, bool model_only,
                               tf_executable **executable, tunefft_origin *origin)
{
    char *key = NULL;
    char *winner_key = NULL;
    TF_TRY(tf_tuner_key(&request->problem, &key));
    tunefft_status status = tf_tuner_winner_key(request, &winner_key);
    if (status == TUNEFFT_OK) {
        const chooser state = {tuner, request, key, winner_key, executable, false};
        status = try_sources(&state, model_only, origin);
    }
    free(winner_key);
    free(key);
    return status;
}

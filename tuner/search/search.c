/* The search. It starts from the recipe that a plan would get anyway, the incumbent, and goes in
 * waves: take the most promising candidates off the agenda, have them compiled, try them one by
 * one. After each wave the best kernels so far challenge the incumbent, and a winner is saved. */
#include "base/numbers.h"
#include "tuner/search/agenda.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Any larger batch behaves like one of this size. */
#define MAX_TESTBED_BYTES ((uint64_t)512 << 20U)

enum { MAX_WAVE = 64, MAX_INCUMBENT_ATTEMPTS = 4, MAX_CHALLENGES = 3 };

typedef struct search {
    tf_trials trials;
    tf_agenda *agenda;
    char *winner_key;
    double deadline;
    tf_search_depth depth; /* What earlier searches have reached. */
    tf_trial first;        /* The incumbent at the start, */
    tf_trial winner;       /* and whatever has beaten it since. */
    bool is_stored;
    bool is_complete;
    int wave_count;
    tf_trial wave[MAX_WAVE];
} search;

static tf_trial *incumbent(search *state)
{
    return state->winner.executable ? &state->winner : &state->first;
}

static bool must_stop(const search *state)
{
    return state->trials.interrupted || tf_seconds() >= state->deadline;
}

static void save(search *state)
{
    if (!incumbent(state)->executable) {
        return;
    }
    tf_winner winner = {.time_ns = (uint64_t)fmax(1e3 * state->trials.best_us, 1),
                        .depth = state->depth};
    snprintf(winner.recipe, sizeof winner.recipe, "%s", incumbent(state)->text);
    /* In place, a recipe for separated inputs may lack the detour that the real ones need. Its row
     * would never be used, and an export with it could not be imported. */
    state->is_stored =
        tf_recipe_check(state->winner_key, winner.recipe) == TUNEFFT_OK &&
        tf_store_save_winner(state->trials.tuner->store, state->winner_key,
                             tf_problem_batch_class(&state->trials.request.problem), &winner);
}

/* A recipe that fails is remembered, so the next choice is another one. */
static tunefft_status try_incumbent(search *state)
{
    tf_trials *trials = &state->trials;
    for (int i = 0; i < MAX_INCUMBENT_ATTEMPTS && !state->first.executable; i++) {
        tf_executable *chosen = NULL;
        tunefft_origin origin = TUNEFFT_ORIGIN_MODEL;
        const tunefft_status choosing =
            tf_tuner_choose(trials->tuner, &trials->request, false, &chosen, &origin);
        if (choosing != TUNEFFT_OK) {
            /* If the driver takes not even the safest recipe, it will take no other. */
            return choosing == TUNEFFT_ERROR_MEMORY || choosing == TUNEFFT_ERROR_OPENCL
                       ? choosing
                       : TUNEFFT_OK;
        }
        tf_trial_destroy(&state->first);
        const tunefft_status status =
            tf_trial_create(&chosen->schedule.recipe, TF_ALL_PASSES, &state->first);
        tf_executable_destroy(chosen);
        TF_TRY(status);
        TF_TRY(tf_trial_run(trials, &state->first));
        tf_agenda_learn(state->agenda, &state->first);
    }
    trials->best_us = state->first.time_us;
    save(state);
    return TUNEFFT_OK;
}

static tunefft_status fight(search *state, tf_trial *challenger, bool *wins)
{
    tf_trials *trials = &state->trials;
    const tf_trial *holder = incumbent(state);
    if ((holder->executable && strcmp(challenger->text, holder->text) == 0) ||
        tf_outcome_of(trials->tuner, &trials->request, &challenger->recipe) != TUNEFFT_TRIAL_OK) {
        return TUNEFFT_OK;
    }
    TF_TRY(tf_trial_run(trials, challenger));
    if (challenger->executable) {
        tf_executable *const pair[] = {holder->executable ? holder->executable
                                                          : challenger->executable,
                                       challenger->executable};
        double times_us[2];
        TF_TRY(tf_trials_duel(trials, pair, times_us, wins));
        *wins = *wins || !holder->executable;
        trials->best_us = times_us[*wins];
    }
    return TUNEFFT_OK;
}

/* Passes that were timed apart, and at different moments, only suggest a winner. */
static tunefft_status challenge(search *state)
{
    tf_recipe recipe;
    double promised_us = 0;
    for (int i = 0; i < MAX_CHALLENGES && tf_agenda_best(state->agenda, &recipe, &promised_us);
         i++) {
        const double held_us = incumbent(state)->executable ? incumbent(state)->time_us : INFINITY;
        if (promised_us >= 0.999 * held_us || (i > 0 && must_stop(state))) {
            break;
        }
        tf_trial challenger;
        bool wins = false;
        tunefft_status status = tf_trial_create(&recipe, TF_ALL_PASSES, &challenger);
        if (status == TUNEFFT_OK) {
            status = fight(state, &challenger, &wins);
        }
        if (wins) {
            tf_trial_destroy(&state->winner);
            state->winner = challenger;
            save(state);
        } else {
            tf_agenda_demote(state->agenda, &recipe, held_us);
            tf_trial_destroy(&challenger);
        }
        TF_TRY(status);
    }
    return TUNEFFT_OK;
}

static tunefft_status fill_wave(search *state)
{
    const tf_trials *trials = &state->trials;
    const int room = (int)tf_min(trials->options->prebuild_jobs, MAX_WAVE);
    tf_recipe recipe;
    int pass = 0;
    while (state->wave_count < room && tf_agenda_next(state->agenda, &recipe, &pass)) {
        tf_trial *trial = &state->wave[state->wave_count++];
        TF_TRY(tf_trial_create(&recipe, pass, trial));
        if (tf_outcome_of(trials->tuner, &trials->request, &recipe) != TUNEFFT_TRIAL_OK) {
            trial->outcome = TUNEFFT_TRIAL_CRASHED;
            tf_agenda_learn(state->agenda, trial);
            tf_trial_destroy(&state->wave[--state->wave_count]);
        }
    }
    return TUNEFFT_OK;
}

static tunefft_status run_wave(search *state)
{
    const tunefft_tune_options *options = state->trials.options;
    const int count = state->wave_count;
    const char *recipes[MAX_WAVE];
    tunefft_trial_outcome outcomes[MAX_WAVE];
    for (int i = 0; i < count; i++) {
        recipes[i] = state->wave[i].text;
        outcomes[i] = options->prebuild ? TUNEFFT_TRIAL_STARTED : TUNEFFT_TRIAL_OK;
    }
    if (options->prebuild) {
        options->prebuild(recipes, outcomes, (uint32_t)count,
                          fmax(state->deadline - tf_seconds(), 0), options->user_data);
    }
    for (int i = 0; i < count; i++) {
        tf_trial *trial = &state->wave[i];
        const bool is_built = outcomes[i] == TUNEFFT_TRIAL_OK;
        if (outcomes[i] == TUNEFFT_TRIAL_STARTED || (is_built && must_stop(state))) {
            state->is_complete = false;
            continue;
        }
        trial->outcome = is_built ? TUNEFFT_TRIAL_STARTED : outcomes[i];
        TF_TRY(tf_trial_run(&state->trials, trial));
        tf_agenda_learn(state->agenda, trial);
        tf_trial_destroy(trial);
    }
    return TUNEFFT_OK;
}

static void clear_wave(search *state)
{
    while (state->wave_count > 0) {
        tf_trial_destroy(&state->wave[--state->wave_count]);
    }
}

static tunefft_status run_waves(search *state)
{
    TF_TRY(try_incumbent(state));
    state->is_complete = true;
    for (double wave_seconds = 0;;) {
        TF_TRY(challenge(state));
        clear_wave(state);
        TF_TRY(fill_wave(state));
        if (state->wave_count == 0) {
            return TUNEFFT_OK;
        }
        /* A wave that is cut short yields nothing, and its builds would disturb the last duel. */
        const double start = tf_seconds();
        if (must_stop(state) || start + 0.8 * wave_seconds > state->deadline) {
            state->is_complete = false;
            return TUNEFFT_OK;
        }
        TF_TRY(run_wave(state));
        wave_seconds = tf_seconds() - start;
    }
}

static tunefft_status conclude(search *state, tunefft_tune_result *result)
{
    tf_trials *trials = &state->trials;
    const tf_trial *best = incumbent(state);
    if (!best->executable) {
        return TF_FAIL(TUNEFFT_ERROR_UNSUPPORTED,
                       "%s: none of the %u candidates gave the right result", trials->key,
                       trials->tried);
    }
    tf_executable *const pair[] = {
        state->first.executable ? state->first.executable : best->executable, best->executable};
    double times_us[2];
    bool wins = false;
    TF_TRY(tf_trials_duel(trials, pair, times_us, &wins));
    trials->best_us = times_us[1];
    if (state->is_complete && trials->options->effort == TUNEFFT_EXHAUSTIVE) {
        state->depth = TF_SEARCH_EXHAUSTED;
    } else if (!trials->interrupted && state->depth == TF_SEARCH_INTERRUPTED) {
        state->depth = TF_SEARCH_MEASURED;
    }
    save(state);
    *result = (tunefft_tune_result){
        .before_us = state->first.executable ? times_us[best == &state->first] : 0,
        .after_us = times_us[1],
        .tried = trials->tried,
        .rejected = trials->rejected,
        .complete = state->is_complete,
        .stored = state->is_stored};
    snprintf(result->recipe, sizeof result->recipe, "%s", best->text);
    return TUNEFFT_OK;
}

static tunefft_status run(search *state, tunefft_tune_result *result)
{
    tf_trials *trials = &state->trials;
    tf_problem *problem = &trials->request.problem;
    tf_axis *batch = &problem->axes[problem->axis_count - 1];
    const uint64_t entry_bytes = tf_problem_data_bytes(problem, TF_INPUT) / batch->length;
    batch->length = tf_min(batch->length, tf_divide_up(MAX_TESTBED_BYTES, entry_bytes));

    TF_TRY(tf_tuner_winner_key(&trials->request, &state->winner_key));
    state->depth = tf_tuner_depth(trials->tuner, &trials->request);
    TF_TRY(tf_trials_open(trials));
    TF_TRY(tf_agenda_create(trials, &state->agenda));
    TF_TRY(run_waves(state));
    return conclude(state, result);
}

tunefft_status tf_tuner_search(tf_tuner *tuner, const tf_request *request,
                               const tunefft_tune_options *options, tunefft_tune_result *result)
{
    search *state = calloc(1, sizeof *state);
    if (!state) {
        return TF_OUT_OF_MEMORY();
    }
    state->trials = (tf_trials){.tuner = tuner, .request = *request, .options = options};
    state->deadline = tf_seconds() + options->budget_seconds;
    const tunefft_status status = run(state, result);

    /* Releasing what a hung kernel uses, or its queue, can block for ever. */
    if (!state->trials.hung) {
        clear_wave(state);
        tf_trial_destroy(&state->first);
        tf_trial_destroy(&state->winner);
        tf_testbed_close(&state->trials.testbed);
    }
    tf_agenda_destroy(state->agenda);
    free(state->trials.key);
    free(state->winner_key);
    free(state);
    return status;
}

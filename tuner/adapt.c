/* The same call must give the same bits throughout a process. So an adaptive plan starts on the
 * twin of a compiled recipe, whose general kernels do the same arithmetic, and moves only to that
 * one.
 *
 * Mostly the best recipe has a twin. Where it has none, the plan takes the best that has, or else,
 * if that would lose too much, compiles the best at once. Each compile comes when the time lost
 * without it equals its cost, which never takes more than twice as long as knowing the future. */
#include "tuner/adapt.h"

#include "base/numbers.h"
#include "plan/families/general.h"
#include "plan/model/cost.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double compile_us = 1e6; /* For each launch. */

/* The model knows too little of the general kernels and of drivers to promise a smaller loss. They
 * are measured to take about twice as long as compiled ones. */
static const double least_loss_us = 20;
static const double least_loss_share = 1;

/* How often a problem is taken to run, when the choice is for good. */
enum { EXPECTED_RUNS = 50 };

/* The recipes that a plan may run. SAME is the compiled one whose twin GENERAL is. */
typedef enum choice { UNDECIDED, GENERAL, SAME, BEST, CHOICE_COUNT } choice;

typedef struct candidate {
    tf_recipe recipe;
    tunefft_origin origin;
    double run_us;
    double compile_us; /* 0 if its kernels are in a cache. */
} candidate;

struct tf_adaptation {
    const tf_runtime *runtime;
    tf_request request;
    char *callback_source; /* Only the library's own callbacks get here, and they have one. */
    candidate candidates[CHOICE_COUNT];
    atomic_int reached; /* The last choice that has been taken or compiled. */
};

/* What each problem has started on, by its hash. That outlives plans and contexts, which caches
 * drop. Problems that share a place only share their choice. */
static _Atomic unsigned char choices[1U << 20U];

static tunefft_status find_choice(const tf_runtime *runtime, const tf_request *request,
                                  _Atomic unsigned char **place)
{
    const char *callback = request->callbacks[TF_INPUT].source;
    char *key = NULL;
    TF_TRY(tf_tuner_key(&request->problem, &key));
    const uint64_t hash = tf_hash(key) + 3 * tf_hash(runtime->device.name) +
                          5 * tf_hash(callback ? callback : "") +
                          7 * tf_problem_batch(&request->problem);
    *place = &choices[hash % sizeof choices];
    free(key);
    return TUNEFFT_OK;
}

/* Plans a recipe without compiling it: the one of TUNEFFT_ESTIMATE, or the best that has a twin. */
static tunefft_status draft(tf_tuner *tuner, tf_request request, bool needs_twin, candidate *found)
{
    const tf_runtime *runtime = tuner->runtime;
    tf_executable *planned = NULL;
    request.is_draft = true;
    request.needs_twin = needs_twin;
    TF_TRY(tf_tuner_choose(tuner, &request, needs_twin, &planned, &found->origin));
    found->recipe = planned->schedule.recipe;
    found->run_us = tf_pass_cost_us(&request, &planned->schedule, TF_ALL_PASSES);
    int left = planned->schedule.launch_count;
    while (left > 0 && runtime->launcher->has(runtime, &planned->programs[left - 1])) {
        left--;
    }
    found->compile_us = left * compile_us;
    tf_executable_destroy(planned);
    return TUNEFFT_OK;
}

/* Fails as unsupported if the general kernels cannot serve the request. */
static tunefft_status list_candidates(tf_tuner *tuner, const tf_request *request, candidate *all)
{
    candidate *general = &all[GENERAL];
    TF_TRY(draft(tuner, *request, false, &all[BEST]));
    all[SAME] = all[BEST];
    if (!tf_find_twin_recipe(request, &all[SAME].recipe, &general->recipe)) {
        TF_TRY(draft(tuner, *request, true, &all[SAME]));
        if (!tf_find_twin_recipe(request, &all[SAME].recipe, &general->recipe)) {
            return TF_FAIL(TUNEFFT_ERROR_UNSUPPORTED, "no recipe has a general twin");
        }
    }
    tf_schedule schedule;
    TF_TRY(tf_plan(request, &general->recipe, &schedule));
    general->run_us = fmax(tf_pass_cost_us(request, &schedule, TF_ALL_PASSES),
                           all[SAME].run_us * (1 + least_loss_share) + least_loss_us);
    tf_schedule_free(&schedule);
    return TUNEFFT_OK;
}

/* Whoever has tuned a problem wants the winner. */
static choice choose(const candidate *all)
{
    const candidate *best = &all[BEST];
    const double loss_us =
        fmax(all[GENERAL].run_us - best->run_us, EXPECTED_RUNS * (all[SAME].run_us - best->run_us));
    if (best->origin == TUNEFFT_ORIGIN_STORE || loss_us >= best->compile_us) {
        return BEST;
    }
    return all[SAME].compile_us == 0 ? SAME : GENERAL;
}

static tunefft_status start(tf_tuner *tuner, tf_adaptation *state, tf_executable **executable,
                            tunefft_origin *origin)
{
    const tf_request *request = &state->request;
    _Atomic unsigned char *place = NULL;
    TF_TRY(find_choice(tuner->runtime, request, &place));
    unsigned char chosen = UNDECIDED;
    if (request->is_eager) {
        atomic_compare_exchange_strong(place, &chosen, BEST);
    }
    const tunefft_status status = *place == BEST
                                      ? TUNEFFT_ERROR_UNSUPPORTED
                                      : list_candidates(tuner, request, state->candidates);
    TF_TRY(status == TUNEFFT_ERROR_UNSUPPORTED ? TUNEFFT_OK : status);
    const choice wanted = status == TUNEFFT_OK ? choose(state->candidates) : BEST;
    chosen = UNDECIDED;
    atomic_compare_exchange_strong(place, &chosen, (unsigned char)wanted);
    state->reached = status == TUNEFFT_OK ? (int)*place : BEST;
    if (state->reached != BEST) {
        const candidate *first = &state->candidates[state->reached];
        const tunefft_status built =
            tf_executable_create(tuner->runtime, request, &first->recipe, executable);
        *origin = state->candidates[SAME].origin;
        if (built == TUNEFFT_OK || built == TUNEFFT_ERROR_MEMORY) {
            return built == TUNEFFT_OK ? tf_log_choice(*executable, *origin) : built;
        }
        tf_log_line(&tuner->runtime->log, "compiling at once: %s", tunefft_last_error());
        *place = BEST;
        state->reached = BEST;
    }
    return tf_tuner_choose(tuner, request, false, executable, origin);
}

tunefft_status tf_adaptation_begin(tf_tuner *tuner, const tf_request *request,
                                   tf_executable **executable, tunefft_origin *origin,
                                   tf_adaptation **adaptation)
{
    const char *source = request->callbacks[TF_INPUT].source;
    tf_adaptation *state = calloc(1, sizeof *state);
    if (!state || (source && !(state->callback_source = strdup(source)))) {
        free(state);
        return TF_OUT_OF_MEMORY();
    }
    state->runtime = tuner->runtime;
    state->request = *request;
    for (tf_callback *own = state->request.callbacks; own < state->request.callbacks + 2; own++) {
        own->source = own->source ? state->callback_source : NULL;
    }
    const tunefft_status status = start(tuner, state, executable, origin);
    if (status == TUNEFFT_OK && state->reached != BEST) {
        *adaptation = state;
    } else {
        tf_adaptation_destroy(state);
    }
    return status;
}

/* The best recipe is compiled only for the cache, from which the next process starts on it. */
void tf_adapt(tf_adaptation *adaptation, tf_executable *executable, bool is_due,
              const tf_sample *sample)
{
    int reached = adaptation->reached;
    if (reached == BEST) {
        return;
    }
    const candidate *now = &adaptation->candidates[reached];
    const candidate *next = now + 1;
    const double runs =
        (double)executable->entries_run / (double)tf_problem_batch(&executable->problem);
    const bool pays = runs * (now->run_us - next->run_us) > next->compile_us;
    if (!(pays || (is_due && reached == GENERAL)) ||
        !atomic_compare_exchange_strong(&adaptation->reached, &reached, reached + 1)) {
        return;
    }
    const tf_log *log = &adaptation->runtime->log;
    tf_executable *compiled = NULL;
    bool is_same = false;
    tunefft_status status =
        tf_executable_create(adaptation->runtime, &adaptation->request, &next->recipe, &compiled);
    if (status == TUNEFFT_OK && reached == GENERAL) {
        status = tf_have_same_bits(executable, compiled, sample, &is_same);
    }
    if (status != TUNEFFT_OK) {
        tf_log_line(log, "staying on %s: %s", executable->recipe, tunefft_last_error());
    } else if (is_same) {
        tf_log_line(log, "moving to %s", compiled->recipe);
        executable->successor = compiled;
        return;
    } else {
        tf_log_line(log, "compiled %s for later processes, as it rounds differently",
                    compiled->recipe);
    }
    tf_executable_destroy(compiled);
}

void tf_adaptation_destroy(tf_adaptation *adaptation)
{
    if (adaptation) {
        free(adaptation->callback_source);
        free(adaptation);
    }
}

/* An outline is first tried as a whole. Once one recipe of it has proved right, that is its base,
 * and every later candidate is the base with one kernel replaced: so a failure has only one
 * suspect.
 *
 * A candidate's promise is the time that its outline would take with it, as a multiple of the best
 * time so far. Measurements go into that where there are some, and the cost model elsewhere. */
#include "tuner/search/agenda.h"

#include "base/numbers.h"
#include "tuner/search/chains.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_OUTLINES = 20, MAX_BASE_ATTEMPTS = 8, RANKED_PER_KEPT = 6 };

typedef struct effort {
    tf_breadth breadth;
    int outlines;
    int kernels;          /* For each pass, and as many chains. */
    double worst_promise; /* Candidates beyond this are never tried. */
} effort;

static const effort measure = {TF_BREADTH_MEASURE, 8, 64, 1.4};
static const effort exhaustive = {TF_BREADTH_EXHAUSTIVE, MAX_OUTLINES - 2, 256, 2.0};

/* The model's errors go together for kernels with the same radices, so each further one counts as
 * this much slower. That makes the first candidates differ from each other. */
static const double sameness_penalty = 0.012;

typedef struct entry {
    tf_kernel kernel;
    double model_us;
    double time_us; /* Infinite unless it has been tried and was right. */
    bool is_taken;
} entry;

typedef struct pass_list {
    int pass; /* Its place among all passes, staged ones included. */
    int count;
    entry *entries;
} pass_list;

typedef struct line {
    tf_recipe base;
    double model_ratio;
    bool is_proven;
    bool is_on_trial;
    int attempts;
    double staged_us; /* The time of the passes that have no list. */
    pass_list lists[TF_MAX_PASSES];
} line;

struct tf_agenda {
    const tf_trials *trials;
    const effort *effort;
    int count;
    line lines[MAX_OUTLINES];
    tf_chains chains;
};

static int by_cost(const void *a, const void *b)
{
    const double x = ((const tf_ranked_kernel *)a)->cost_us;
    const double y = ((const tf_ranked_kernel *)b)->cost_us;
    return (x > y) - (x < y);
}

static void add_entry(const tf_agenda *agenda, pass_list *list, const tf_shape *shape,
                      tf_ranked_kernel ranked)
{
    tf_trial_record record;
    const tf_candidate candidate = {&agenda->trials->request, .shape = shape,
                                    .kernel = &ranked.kernel};
    const bool is_known = tf_recall(agenda->trials->tuner, candidate, &record);
    list->entries[list->count++] =
        (entry){ranked.kernel, ranked.cost_us, tf_trial_record_us(&record), is_known};
}

/* The pass's own kernel comes first. `length` is the most that the list may hold. */
static tunefft_status fill_list(const tf_agenda *agenda, const tf_pass *pass, int length,
                                pass_list *list)
{
    const int room = RANKED_PER_KEPT * length;
    tf_ranked_kernel *ranked = calloc((size_t)room, sizeof *ranked);
    list->entries = calloc((size_t)length, sizeof *list->entries);
    if (!ranked || !list->entries) {
        free(ranked);
        return TF_OUT_OF_MEMORY();
    }
    const int count = tf_rank_kernels(&agenda->trials->request, pass->kernel.family, &pass->shape,
                                      agenda->effort->breadth, ranked, room);
    for (int i = count - 1; i >= 0; i--) {
        int alike = 0;
        for (int j = 0; j < i; j++) {
            alike += tf_kernel_has_same_radices(&ranked[i].kernel, &ranked[j].kernel);
        }
        ranked[i].cost_us *= 1 + sameness_penalty * sqrt(alike) * 2;
    }
    qsort(ranked, (size_t)count, sizeof *ranked, by_cost);

    add_entry(agenda, list, &pass->shape, (tf_ranked_kernel){ranked[0].cost_us, pass->kernel});
    for (int i = 0; i < count && list->count < length; i++) {
        if (!tf_kernel_equals(&ranked[i].kernel, &pass->kernel)) {
            add_entry(agenda, list, &pass->shape, ranked[i]);
        }
    }
    free(ranked);
    return TUNEFFT_OK;
}

static const entry *fastest(const pass_list *list)
{
    const entry *best = &list->entries[0];
    for (int i = 1; i < list->count; i++) {
        best = list->entries[i].time_us < best->time_us ? &list->entries[i] : best;
    }
    return best;
}

static double line_time_us(const line *outline)
{
    double sum = outline->is_proven ? outline->staged_us : INFINITY;
    for (int k = 0; k < outline->base.kernel_count; k++) {
        sum += fastest(&outline->lists[k])->time_us;
    }
    return sum;
}

/* Looks up what became of the base as a whole. */
static tunefft_trial_outcome recall_base(const tf_agenda *agenda, const line *outline)
{
    tf_trial_record record;
    tf_recall(agenda->trials->tuner, (tf_candidate){&agenda->trials->request, &outline->base},
              &record);
    return record.outcome;
}

/* Moves on to the next kernel in every list, until the base is one that has not failed. */
static void choose_base(const tf_agenda *agenda, line *outline)
{
    for (; outline->attempts < MAX_BASE_ATTEMPTS; outline->attempts++) {
        bool all_timed = outline->staged_us == 0;
        for (int k = 0; k < outline->base.kernel_count; k++) {
            const pass_list *list = &outline->lists[k];
            const entry *chosen = &list->entries[outline->attempts % list->count];
            outline->base.kernels[k] = chosen->kernel;
            all_timed = all_timed && isfinite(chosen->time_us);
        }
        const tunefft_trial_outcome outcome = recall_base(agenda, outline);
        if (outcome <= TUNEFFT_TRIAL_OK) {
            outline->is_proven = all_timed;
            return;
        }
    }
}

static tunefft_status add_line(tf_agenda *agenda, const tf_recipe *recipe, double model_ratio,
                               int length)
{
    tf_schedule schedule;
    if (tf_plan(&agenda->trials->request, recipe, &schedule) != TUNEFFT_OK) {
        return TUNEFFT_OK;
    }
    line *outline = &agenda->lines[agenda->count++];
    *outline = (line){.base = *recipe, .model_ratio = model_ratio};
    tunefft_status status = TUNEFFT_OK;
    for (int i = 0, k = 0; status == TUNEFFT_OK && i < schedule.pass_count; i++) {
        if (tf_shape_is_staged(&schedule.passes[i].shape)) {
            outline->staged_us = INFINITY;
        } else {
            outline->lists[k].pass = i;
            status = fill_list(agenda, &schedule.passes[i], length, &outline->lists[k++]);
        }
    }
    tf_schedule_free(&schedule);
    if (status == TUNEFFT_OK) {
        choose_base(agenda, outline);
    }
    return status;
}

/* The model ranks a family that was not written for this kind of device last. On a device that we
 * have never seen it may be wrong, so that family's best recipe gets one trial, at the end. */
static tunefft_status add_foreign_family(tf_agenda *agenda)
{
    tf_request request = agenda->trials->request;
    tf_ranked_recipe ranked;
    int count = 0;
    if (request.family != TUNEFFT_FAMILY_ANY) {
        return TUNEFFT_OK;
    }
    request.family = request.facts.is_cpu ? TUNEFFT_FAMILY_GPU : TUNEFFT_FAMILY_CPU;
    return tf_rank_recipes(&request, TF_BREADTH_MODEL, &ranked, 1, &count) == TUNEFFT_OK
               ? add_line(agenda, &ranked.recipe, agenda->effort->worst_promise, MAX_BASE_ATTEMPTS)
               : TUNEFFT_OK;
}

tunefft_status tf_agenda_create(const tf_trials *trials, tf_agenda **agenda)
{
    *agenda = calloc(1, sizeof **agenda);
    tf_ranked_recipe *ranked = calloc(MAX_OUTLINES, sizeof *ranked);
    if (!*agenda || !ranked) {
        free(ranked);
        return TF_OUT_OF_MEMORY();
    }
    const effort *level = trials->options->effort == TUNEFFT_EXHAUSTIVE ? &exhaustive : &measure;
    (*agenda)->trials = trials;
    (*agenda)->effort = level;
    int count = 0;
    tunefft_status status =
        tf_rank_recipes(&trials->request, level->breadth, ranked, level->outlines, &count);
    for (int i = 0; status == TUNEFFT_OK && i < count; i++) {
        /* The model compares outlines less well than kernels, so its verdict counts for less. */
        const double ratio = sqrt(ranked[i].cost_us / ranked[0].cost_us);
        if (ratio <= level->worst_promise) {
            status = add_line(*agenda, &ranked[i].recipe, ratio, level->kernels);
        }
    }
    if (status == TUNEFFT_OK) {
        status = tf_chains_fill(trials, ranked, count, level->breadth, level->kernels,
                                &(*agenda)->chains);
    }
    free(ranked);
    return status == TUNEFFT_OK ? add_foreign_family(*agenda) : status;
}

void tf_agenda_destroy(tf_agenda *agenda)
{
    if (!agenda) {
        return;
    }
    free(agenda->chains.entries);
    for (int i = 0; i < agenda->count; i++) {
        for (int k = 0; k < TF_MAX_PASSES; k++) {
            free(agenda->lines[i].lists[k].entries);
        }
    }
    free(agenda);
}

static const line *best_line(const tf_agenda *agenda)
{
    const line *best = &agenda->lines[0];
    for (int i = 1; i < agenda->count; i++) {
        best = line_time_us(&agenda->lines[i]) < line_time_us(best) ? &agenda->lines[i] : best;
    }
    return best;
}

typedef struct choice {
    double promise;
    line *outline;
    int kernel; /* -1 for the base as a whole. */
    entry *candidate;
} choice;

static void consider_line(line *outline, double best_us, choice *chosen)
{
    if (!outline->is_proven) {
        /* Until an outline has a time, it is unknown, so it comes before most kernels. */
        const double promise =
            outline->model_ratio < 1.25 ? 0.8 * outline->model_ratio : outline->model_ratio;
        if (!outline->is_on_trial && outline->attempts < MAX_BASE_ATTEMPTS &&
            promise <= chosen->promise) {
            *chosen = (choice){promise, outline, -1, NULL};
        }
        return;
    }
    for (int k = 0; k < outline->base.kernel_count; k++) {
        const pass_list *list = &outline->lists[k];
        int i = 0;
        while (i < list->count && list->entries[i].is_taken) {
            i++;
        }
        if (i < list->count) {
            const double promise = line_time_us(outline) / best_us * list->entries[i].model_us /
                                   list->entries[0].model_us * (1 + 0.001 * i);
            *chosen = promise < chosen->promise ? (choice){promise, outline, k, &list->entries[i]}
                                                : *chosen;
        }
    }
}

bool tf_agenda_next(tf_agenda *agenda, tf_recipe *recipe, int *pass)
{
    choice chosen = {.promise = agenda->effort->worst_promise};
    double best_us = 0;
    tf_agenda_best(agenda, recipe, &best_us);
    for (int i = agenda->count - 1; i >= 0; i--) {
        consider_line(&agenda->lines[i], best_us, &chosen);
    }
    *pass = TF_ALL_PASSES;
    double promise = 0;
    tf_chain_entry *chain = tf_chains_next(&agenda->chains, best_us, &promise);
    if (chain && promise < chosen.promise) {
        chain->is_taken = true;
        *recipe = chain->ranked.recipe;
        return true;
    }
    if (!chosen.outline) {
        return false;
    }
    *recipe = chosen.outline->base;
    if (chosen.candidate) {
        chosen.candidate->is_taken = true;
        recipe->kernels[chosen.kernel] = chosen.candidate->kernel;
        *pass = chosen.outline->lists[chosen.kernel].pass;
    } else {
        chosen.outline->is_on_trial = true;
    }
    return true;
}

static entry *find_entry(const pass_list *list, const tf_kernel *kernel)
{
    for (int i = 0; i < list->count; i++) {
        if (tf_kernel_equals(&list->entries[i].kernel, kernel)) {
            return &list->entries[i];
        }
    }
    return NULL;
}

static void learn_line(const tf_agenda *agenda, line *outline, const tf_trial *trial)
{
    const bool is_ok = trial->outcome == TUNEFFT_TRIAL_OK;
    bool is_base = trial->pass == TF_ALL_PASSES && !outline->is_proven;
    double listed_us = 0;
    for (int k = 0; k < outline->base.kernel_count; k++) {
        const int pass = outline->lists[k].pass;
        entry *tried = find_entry(&outline->lists[k], &trial->recipe.kernels[k]);
        is_base = is_base && tf_kernel_equals(&trial->recipe.kernels[k], &outline->base.kernels[k]);
        listed_us += trial->pass_us[pass];
        if (tried && is_ok && (trial->pass == pass || trial->pass == TF_ALL_PASSES)) {
            tried->time_us = trial->pass_us[pass];
            tried->is_taken = true;
        }
    }
    if (is_base && is_ok) {
        outline->is_proven = true;
        outline->staged_us = fmax(trial->time_us - listed_us, 0);
    } else if (is_base) {
        outline->is_on_trial = false;
        outline->attempts++;
        choose_base(agenda, outline);
    }
}

void tf_agenda_learn(tf_agenda *agenda, const tf_trial *trial)
{
    if (tf_recipe_has_chain(&trial->recipe)) {
        tf_chains_learn(&agenda->chains, trial);
        return;
    }
    for (int i = 0; i < agenda->count; i++) {
        if (tf_outline_equals(&agenda->lines[i].base.outline, &trial->recipe.outline)) {
            learn_line(agenda, &agenda->lines[i], trial);
        }
    }
}

bool tf_agenda_best(const tf_agenda *agenda, tf_recipe *recipe, double *sum_us)
{
    const line *best = best_line(agenda);
    *recipe = best->base;
    for (int k = 0; k < recipe->kernel_count; k++) {
        recipe->kernels[k] = fastest(&best->lists[k])->kernel;
    }
    *sum_us = line_time_us(best);
    const tf_chain_entry *chain = tf_chains_fastest(&agenda->chains);
    if (chain && chain->time_us < *sum_us) {
        *recipe = chain->ranked.recipe;
        *sum_us = chain->time_us;
    }
    return isfinite(*sum_us);
}

void tf_agenda_demote(tf_agenda *agenda, const tf_recipe *recipe, double sum_us)
{
    if (tf_recipe_has_chain(recipe)) {
        tf_chains_fastest(&agenda->chains)->time_us = sum_us;
        return;
    }
    for (int i = 0; i < agenda->count; i++) {
        line *outline = &agenda->lines[i];
        const double factor = sum_us / line_time_us(outline);
        if (!tf_outline_equals(&outline->base.outline, &recipe->outline) || !(factor > 1)) {
            continue;
        }
        outline->staged_us = outline->staged_us > 0 ? outline->staged_us * factor : 0;
        for (int k = 0; k < recipe->kernel_count; k++) {
            entry *tried = find_entry(&outline->lists[k], &recipe->kernels[k]);
            if (tried) {
                tried->time_us *= factor;
            }
        }
    }
}

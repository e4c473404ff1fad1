/* Generates variants of a recipe in which passes share a launch. Their kernels then also share the
 * work-group size and the unit's registers and local memory, and joined ones need tiles that hold
 * the same data. So each pass's best kernel alone may not be the best here. */
#include "base/numbers.h"
#include "plan/families/gpu.h"
#include "plan/model/candidates.h"
#include "plan/model/cost.h"

#include <stdlib.h>

enum { KERNELS_PER_PASS = 64, MAX_SIZES = 12, MAX_MATCHES = 4, SECTOR_BYTES = 32 };

/* The bytes of a work-group's part of a chunk that are worth trying, if there is a choice. */
enum { TINY_PART_BYTES = 2 << 10, SMALL_PART_BYTES = 10 << 10, LARGE_PART_BYTES = 48 << 10 };

static const int sizes_by_breadth[] = {5, 8, MAX_SIZES};
static const int matches_by_breadth[] = {2, 3, MAX_MATCHES};

/* What hides the time that a tile takes: about all that a GPU has under way in one pass. */
static const uint32_t usual_lag_mib = 8;

typedef struct linking {
    const tf_request *request;
    tf_breadth breadth;
    tf_schedule schedule;
    int first;
    int length;
    bool joins;
    tf_ranked_recipe entry; /* The base, and the cost of its passes outside the chain. */
    tf_pass patterns[TF_MAX_CHAIN];
    tf_pass passes[TF_MAX_CHAIN];
    tf_ranked_recipe *ranked;
    int count;
    int room;
} linking;

static double slices(const linking *state)
{
    return (double)tf_problem_batch(&state->request->problem) / (double)state->schedule.slice;
}

static void submit(linking *state, const tf_kernel *const *chosen, int length)
{
    const tf_facts *facts = &state->request->facts;
    tf_ranked_recipe entry = state->entry;
    for (int i = 0; i < length; i++) {
        tf_kernel *kernel = &entry.recipe.kernels[state->first + i];
        *kernel = *chosen[i];
        kernel->max_registers = 0;
        kernel->is_chained = i > 0;
        kernel->is_joined = i > 0 && state->joins;
        kernel->lag_mib = i > 0 && !state->joins && !kernel->family->has_lanes ? usual_lag_mib : 0;
        state->passes[i] = (tf_pass){.shape = state->patterns[i].shape, .kernel = *kernel};
        if (tf_pass_list_stages(&state->passes[i]) || tf_pass_fit(&state->passes[i], facts)) {
            return;
        }
    }
    tf_launch chain;
    if (tf_launch_chain(state->passes, length, facts, &chain) == NULL) {
        state->passes->kernel.max_registers = tf_register_limit(&chain, facts, 0);
        entry.recipe.kernels[state->first] = state->passes->kernel;
        entry.cost_us += slices(state) * tf_launch_cost_us(&chain, facts);
        state->count =
            tf_insert_ranked(&entry, sizeof entry, state->ranked, state->count, state->room);
    }
}

/* Tries every combination of each pass's best few kernels with the size of `model`. */
static void try_size(linking *state, const tf_kernel *model)
{
    tf_ranked_kernel matches[TF_MAX_CHAIN][MAX_MATCHES];
    int counts[TF_MAX_CHAIN] = {0};
    int combinations = 1;
    const int length = state->length;
    for (int i = 0; i < length; i++) {
        state->patterns[i].kernel.work_items = model->work_items;
        state->patterns[i].kernel.lanes = model->lanes;
        counts[i] = tf_rank_kernels_like(state->request, &state->patterns[i], state->breadth,
                                         matches[i], matches_by_breadth[state->breadth]);
        if (counts[i] == 0) {
            return;
        }
        combinations *= counts[i];
    }
    for (int combination = 0; combination < combinations; combination++) {
        const tf_kernel *chosen[TF_MAX_CHAIN] = {NULL};
        for (int i = 0, rest = combination; i < length; rest /= counts[i++]) {
            chosen[i] = &matches[i][rest % counts[i]].kernel;
        }
        submit(state, chosen, length);
    }
}

/* Tries the sizes of the passes' best kernels. `transforms` are those of joined passes, or NULL. */
static void try_sizes(linking *state, const uint64_t *transforms)
{
    tf_ranked_kernel kernels[TF_MAX_CHAIN][KERNELS_PER_PASS];
    int counts[TF_MAX_CHAIN] = {0};
    state->joins = transforms != NULL;
    for (int i = 0; i < state->length; i++) {
        const tf_pass *alone = &state->schedule.passes[state->first + i];
        tf_pass *pattern = &state->patterns[i];
        *pattern = (tf_pass){alone->shape, {alone->kernel.family}};
        if (transforms) {
            pattern->kernel.transforms_per_group = (uint32_t)tf_min(transforms[i], TF_MAX_GROUP);
            pattern->link.caching[TF_INPUT] = i > 0 ? TF_CACHING_LOCAL : TF_CACHING_NORMAL;
            pattern->link.caching[TF_OUTPUT] =
                i < state->length - 1 ? TF_CACHING_LOCAL : TF_CACHING_NORMAL;
        }
        counts[i] = tf_rank_kernels_like(state->request, pattern, state->breadth, kernels[i],
                                         KERNELS_PER_PASS);
    }
    const tf_kernel *tried[MAX_SIZES];
    int count = 0;
    for (int k = 0; k < KERNELS_PER_PASS; k++) {
        for (int i = 0; i < state->length && count < sizes_by_breadth[state->breadth]; i++) {
            bool is_new = k < counts[i];
            for (int j = 0; is_new && j < count; j++) {
                is_new = tried[j]->work_items != kernels[i][k].kernel.work_items ||
                         tried[j]->lanes != kernels[i][k].kernel.lanes;
            }
            if (is_new) {
                try_size(state, tried[count++] = &kernels[i][k].kernel);
            }
        }
    }
}

/* A work-group takes `count` sections, or a cluster of `groups` takes one. */
static void try_joining(linking *state, const tf_sections *sections, const uint64_t *slots,
                        uint64_t count, uint64_t groups)
{
    const tf_facts *facts = &state->request->facts;
    const uint64_t bytes = sections->bytes * count / groups;
    const uint64_t chunks = sections->count * state->schedule.slice / count;
    const bool leaves_units_idle = chunks * groups < 4 * (uint64_t)facts->units;
    const bool is_small = bytes < (leaves_units_idle ? TINY_PART_BYTES : SMALL_PART_BYTES);
    if (bytes > tf_usable_local_bytes(facts) || chunks == 0 ||
        (count > 1 && bytes > LARGE_PART_BYTES) ||
        (is_small && (groups > 1 || !leaves_units_idle))) {
        return;
    }
    uint64_t transforms[TF_MAX_CHAIN];
    for (int i = 0; i < state->length; i++) {
        const tf_shape *shape = &state->schedule.passes[state->first + i].shape;
        const bool has_columns = (i == 0 && tf_shape_has_columns(shape, TF_INPUT)) ||
                                 (i > 0 && tf_shape_has_columns(shape, TF_OUTPUT));
        const uint64_t multiple =
            groups > 1 && has_columns ? SECTOR_BYTES / 2 / tf_scalar_bytes(shape->precision) : 1;
        transforms[i] = tf_divide_up(slots[i] * count, groups * multiple) * multiple;
    }
    try_sizes(state, transforms);
}

/* A section must fit the cache several times over. A CPU gains only if the data does not. */
static bool is_worth_chaining(const linking *state, const tf_sections *sections)
{
    const tf_facts *facts = &state->request->facts;
    const uint64_t count = state->schedule.slice * sections->count;
    return facts->is_cpu ? sections->bytes <= facts->chain_cache_bytes && count >= facts->units &&
                               sections->bytes * count > facts->chain_cache_bytes
                         : sections->bytes <= facts->chain_cache_bytes / 5;
}

static void try_run(linking *state, const tf_ranked_recipe *base, const tf_launch *launches)
{
    static const uint64_t clusters[] = {2, 3, 4, 6, 8, 12, 16};
    const tf_facts *facts = &state->request->facts;
    state->entry = *base;
    state->first = (int)(launches->passes - state->schedule.passes);
    for (int i = 0; i < state->length; i++) {
        if (launches[i].pass_count > 1) {
            return;
        }
        state->entry.cost_us -= slices(state) * tf_launch_cost_us(&launches[i], facts);
        state->passes[i] = *launches[i].passes;
        state->passes[i].kernel.transforms_per_group = 0; /* For the smallest sections. */
    }
    const tf_sections sections = tf_find_sections(state->passes, state->length);
    const bool has_lanes = state->passes->kernel.family->has_lanes;
    if (sections.bytes == 0) {
        return;
    }
    uint64_t slots[TF_MAX_CHAIN];
    for (int i = 0; i < state->length; i++) {
        slots[i] = tf_section_slots(state->passes, &sections, i, 1, 1);
    }
    if (has_lanes == facts->is_cpu && is_worth_chaining(state, &sections)) {
        try_sizes(state, NULL);
    }
    for (uint64_t count = 1; !has_lanes && count <= TF_MAX_GROUP; count *= 2) {
        try_joining(state, &sections, slots, count, 1);
    }
    for (int i = 0; !has_lanes && i < TF_COUNT(clusters) && clusters[i] <= facts->max_cluster;
         i++) {
        try_joining(state, &sections, slots, 1, clusters[i]);
    }
}

/* Links one more run of passes. */
static void try_runs(linking *state, const tf_ranked_recipe *base)
{
    tf_schedule *schedule = &state->schedule;
    if (tf_plan(state->request, &base->recipe, schedule) != TUNEFFT_OK) {
        return;
    }
    for (state->length = 2;
         state->length <= TF_MAX_CHAIN && schedule->pass_count == base->recipe.kernel_count;
         state->length++) {
        for (int i = 0; i + state->length <= schedule->launch_count; i++) {
            try_run(state, base, &schedule->launches[i]);
        }
    }
    tf_schedule_free(schedule);
}

int tf_rank_chains(const tf_request *request, const tf_ranked_recipe *base, tf_breadth breadth,
                   tf_ranked_recipe *ranked, int room)
{
    const bool can_link = base->recipe.kernel_count > 1 && base->recipe.kernels[0].family->link;
    linking *state = can_link ? malloc(sizeof *state) : NULL;
    if (!state) {
        return 0;
    }
    *state = (linking){.request = request, .breadth = breadth, .ranked = ranked, .room = room};
    tf_ranked_recipe best = *base;
    try_runs(state, &best);
    while (state->count > 0 && ranked[0].cost_us < best.cost_us) {
        best = ranked[0];
        try_runs(state, &best);
    }
    const int count = state->count;
    free(state);
    return count;
}

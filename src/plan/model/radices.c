/* A branch-and-bound search over the factorisations of a length, by a rough cost per point. The
 * full cost model then looks at only the few that come out on top. */
#include "plan/model/candidates.h"

#include "plan/factors.h"

#include <math.h>

typedef struct search {
    int radix_count;
    uint32_t radices[TF_MAX_RADIX]; /* The divisors of the length, falling. */
    double costs[TF_MAX_RADIX];
    double least_cost_per_bit;
    tf_radix_set *sets;
    int count;
    int room;
} search;

/* Instructions per point: the butterfly, a stage's twiddles and exchange, and the spills. */
static double radix_cost(uint32_t radix, uint32_t comfortable)
{
    const double excess = fmax(0, (double)radix / comfortable - 1);
    return (tf_radix_operations(radix) + 10.0) / radix + 12 + 8 * excess;
}

static void extend(search *state, tf_radix_set *set, uint32_t rest, int first)
{
    const double cost = set->cost;
    if (state->count == state->room &&
        cost + state->least_cost_per_bit * log2(rest) >= state->sets[state->room - 1].cost) {
        return;
    }
    if (rest == 1) {
        state->count = tf_insert_ranked(set, sizeof *set, state->sets, state->count, state->room);
        return;
    }
    for (int i = first; i < state->radix_count && set->count < TF_MAX_RADICES; i++) {
        if (rest % state->radices[i] == 0) {
            set->radices[set->count++] = state->radices[i];
            set->cost = cost + state->costs[i];
            extend(state, set, rest / state->radices[i], i);
            set->count--;
        }
    }
}

int tf_list_radix_sets(uint64_t length, uint32_t comfortable, uint32_t largest, tf_radix_set *sets,
                       int room)
{
    if (length == 1) {
        sets[0] = (tf_radix_set){.count = 1, .radices = {1}};
        return 1;
    }
    search state = {.least_cost_per_bit = INFINITY, .sets = sets, .room = room};
    for (uint32_t radix = largest; radix >= 2; radix--) {
        if (length % radix == 0) {
            const double cost = radix_cost(radix, comfortable);
            state.radices[state.radix_count] = radix;
            state.costs[state.radix_count++] = cost;
            state.least_cost_per_bit = fmin(state.least_cost_per_bit, cost / log2(radix));
        }
    }
    tf_radix_set set = {0};
    if (length <= UINT32_MAX) {
        extend(&state, &set, (uint32_t)length, 0);
    }
    return state.count;
}

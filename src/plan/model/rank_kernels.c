/* Generates kernels for a shape, from the outside in: vector width, radices, their order, flags,
 * transforms per group, work-group size. The family chooses all but the radices. Each kernel goes
 * to the cost model, and the best stay. */
#include "base/numbers.h"
#include "plan/families/general.h"
#include "plan/model/candidates.h"
#include "plan/model/cost.h"

#include <string.h>

enum { MAX_SETS = 32 };

static const int sets_by_breadth[] = {4, 12, MAX_SETS};
static const int sets_per_axis_by_breadth[] = {2, 3, 4};

int tf_insert_ranked(const void *entry, size_t bytes, void *ranked, int count, int room)
{
    char *list = ranked;
    int place = count;
    while (place > 0 && *(double *)(list + (size_t)(place - 1) * bytes) > *(const double *)entry) {
        place--;
    }
    if (place < room) {
        count += count < room;
        char *target = list + (size_t)place * bytes;
        memmove(target + bytes, target, (size_t)(count - 1 - place) * bytes);
        memcpy(target, entry, bytes);
    }
    return count;
}

void tf_ranking_keep(tf_ranking *state)
{
    const tf_launch launch = tf_launch_of(&state->pass);
    const tf_ranked_kernel entry = {tf_launch_cost_us(&launch, state->facts), state->pass.kernel};
    state->count = tf_insert_ranked(&entry, sizeof entry, state->ranked, state->count, state->room);
}

void tf_ranking_try_flags(tf_ranking *state, unsigned usual, unsigned optional,
                          void (*try_tiles)(tf_ranking *state))
{
    tf_kernel *kernel = &state->pass.kernel;
    const unsigned outer = kernel->flags;
    optional &= ~outer;
    for (unsigned toggled = optional;; toggled = (toggled - 1) & optional) {
        kernel->flags = (outer | usual) ^ toggled;
        if (tf_pass_list_stages(&state->pass) == NULL) {
            try_tiles(state);
        }
        if (toggled == 0) {
            break;
        }
    }
    kernel->flags = outer;
}

static void try_radices_as_they_are(tf_ranking *state)
{
    tf_pass *pass = &state->pass;
    tf_kernel twin;
    if (tf_pass_list_stages(pass) == NULL &&
        (!state->needs_twin ||
         tf_find_twin_kernel(&pass->shape, &pass->kernel, state->facts, &twin))) {
        state->try_flags(state);
    }
}

/* Tries the radices falling; then rising; then with the smallest second, so that both ends, which
 * touch device memory, are large. */
static void try_orders(tf_ranking *state, const tf_radix_set *set)
{
    tf_kernel *kernel = &state->pass.kernel;
    const int n = set->count;
    const bool varied = set->radices[0] != set->radices[n - 1];
    const int orders = !varied || state->breadth == TF_BREADTH_MODEL     ? 1
                       : n > 2 && set->radices[1] != set->radices[n - 1] ? 3
                                                                         : 2;
    kernel->radix_count = n;
    for (int order = 0; order < orders; order++) {
        for (int i = 0; i < n; i++) {
            const int from[] = {i, n - 1 - i, i == 0 ? 0 : n - i};
            kernel->radices[i] = set->radices[from[order]];
        }
        try_radices_as_they_are(state);
    }
}

/* Chooses a radix set for this axis and each one after it. */
static void try_radices(tf_ranking *state, int axis, int used)
{
    const tf_shape *shape = &state->pass.shape;
    tf_kernel *kernel = &state->pass.kernel;
    if (axis == shape->rank) {
        kernel->radix_count = used;
        try_radices_as_they_are(state);
        return;
    }
    const uint64_t spread = kernel->flags & TF_SPREAD ? kernel->lanes : 1;
    const int room =
        (shape->rank == 1 ? sets_by_breadth : sets_per_axis_by_breadth)[state->breadth];
    tf_radix_set sets[MAX_SETS];
    const int count =
        tf_list_radix_sets(tf_shape_fft_length(shape, axis) / spread, state->comfortable_radix,
                           state->largest_radix, sets, room);
    for (int i = 0; i < count; i++) {
        if (shape->rank == 1) {
            try_orders(state, &sets[i]);
        } else if (used + sets[i].count <= TF_MAX_RADICES) {
            memcpy(&kernel->radices[used], sets[i].radices,
                   (size_t)sets[i].count * sizeof(uint32_t));
            try_radices(state, axis + 1, used + sets[i].count);
        }
    }
}

void tf_ranking_try_radices(tf_ranking *state, uint32_t lanes, unsigned flags)
{
    tf_kernel *kernel = &state->pass.kernel;
    if (state->wanted.lanes > 0 && lanes != state->wanted.lanes) {
        return;
    }
    flags |= tf_shape_needs_relay_in(&state->pass.shape) && !kernel->family->is_general
                 ? TF_RELAY_IN
                 : 0;
    *kernel =
        (tf_kernel){.family = kernel->family, .work_items = 1, .lanes = lanes, .flags = flags};
    try_radices(state, 0, 0);
}

int tf_rank_kernels_like(const tf_request *request, const tf_pass *pattern, tf_breadth breadth,
                         tf_ranked_kernel *ranked, int room)
{
    const tf_family *family = pattern->kernel.family;
    tf_ranking state = {&request->facts,
                        pattern->kernel,
                        breadth,
                        request->needs_twin,
                        request->needs_twin ? TF_MAX_GENERAL_RADIX : TF_MAX_RADIX,
                        .pass = {pattern->shape, {family}, .link = pattern->link},
                        .ranked = ranked,
                        .room = room};
    family->list_kernels(&state);
    return state.count;
}

int tf_rank_kernels(const tf_request *request, const tf_family *family, const tf_shape *shape,
                    tf_breadth breadth, tf_ranked_kernel *ranked, int room)
{
    const tf_pass pattern = {*shape, {family, .work_items = request->work_items}};
    return tf_rank_kernels_like(request, &pattern, breadth, ranked, room);
}

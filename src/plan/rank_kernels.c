/* Generates kernels for a shape, from the outside in: family and vector width, radices, their
 * order, flags, transforms per group, work-group size. Each goes to the cost model, and the best
 * stay. */
#include "base/numbers.h"
#include "plan/candidates.h"
#include "plan/cost.h"
#include "plan/occupancy.h"
#include "plan/radices.h"

#include <string.h>

enum { MAX_SETS = 32, MAX_USEFUL_WORK_ITEMS = 1024, MAX_SPILLED_REGISTERS = 12 };

static const int sets_by_breadth[] = {4, 12, MAX_SETS};
static const int sets_per_axis_by_breadth[] = {2, 3, 4};

typedef struct ranking {
    const tf_facts *facts;
    uint32_t work_items; /* The request's. */
    tf_breadth breadth;
    tf_pass pass; /* Its kernel is the one being put together. */
    tf_ranked_kernel *ranked;
    int count;
    int room;
} ranking;

static bool is_snippet(const tf_pass *pass)
{
    return pass->shape.sides[TF_INPUT].storage == TF_STORAGE_REGISTERS;
}

static void keep(ranking *state)
{
    const double cost_us = tf_launch_cost_us(&state->pass, state->facts);
    if (state->count == state->room && cost_us >= state->ranked[state->room - 1].cost_us) {
        return;
    }
    int i = state->count < state->room ? state->count++ : state->room - 1;
    for (; i > 0 && state->ranked[i - 1].cost_us > cost_us; i--) {
        state->ranked[i] = state->ranked[i - 1];
    }
    state->ranked[i] = (tf_ranked_kernel){state->pass.kernel, cost_us};
}

static void submit(ranking *state)
{
    tf_pass *pass = &state->pass;
    if (tf_pass_fit(pass, state->facts) != NULL) {
        return;
    }
    pass->kernel.max_registers = tf_register_limit(pass, state->facts, 0);
    keep(state);
    /* One more group at a time may be worth a few spills. */
    pass->kernel.max_registers = tf_register_limit(pass, state->facts, 1);
    if (state->breadth != TF_BREADTH_MODEL && pass->kernel.max_registers > 0 &&
        tf_estimate_occupancy(pass, state->facts).spilled_registers < MAX_SPILLED_REGISTERS) {
        keep(state);
    }
}

/* A good size gives each work-item a whole number of one stage's butterflies. */
static void try_work_items(ranking *state)
{
    tf_pass *pass = &state->pass;
    if (state->work_items > 0) {
        pass->kernel.work_items = state->work_items;
        submit(state);
        return;
    }
    const uint32_t warp = state->facts->warp_size;
    const uint64_t limit = tf_min(state->facts->max_work_items, MAX_USEFUL_WORK_ITEMS);
    uint64_t tried = 0; /* One bit for each number of warps. */
    for (int i = 0; i < pass->stage_count; i++) {
        const tf_stage *stage = &pass->stages[i];
        const uint64_t tasks = (uint64_t)pass->kernel.transforms_per_group * stage->butterflies;
        const bool is_relay = stage->radix == 1 && stage->points > 1;
        for (uint32_t rounds = 1; !is_relay && (rounds == 1 || rounds * stage->radix <= 32);
             rounds++) {
            const uint64_t items =
                tf_min(tf_divide_up(tasks, (uint64_t)rounds * warp) * warp, limit);
            const uint64_t bit = (uint64_t)1 << (items / warp % 64);
            if (!(tried & bit)) {
                tried |= bit;
                pass->kernel.work_items = (uint32_t)items;
                submit(state);
            }
        }
    }
}

static void try_tiles(ranking *state)
{
    static const uint32_t slot_counts[] = {1, 2, 3, 4, 5, 6, 8, 12, 16, 24, 32, 64, 128, 256};
    enum { FEW_POINTS = 256, AMPLE_POINTS = 8192 };
    tf_pass *pass = &state->pass;
    tf_kernel *kernel = &pass->kernel;
    if (tf_pass_list_stages(pass) != NULL) {
        return;
    }
    const bool is_gpu = kernel->family == TUNEFFT_FAMILY_GPU;
    const bool columns = tf_shape_has_columns(&pass->shape, TF_INPUT) ||
                         tf_shape_has_columns(&pass->shape, TF_OUTPUT);
    const uint32_t width = kernel->flags & TF_SPREAD ? 1 : kernel->lanes;
    const uint64_t available =
        is_snippet(pass) ? 1 : tf_shape_slot_count(&pass->shape, width, pass->shape.batch);
    const uint64_t points = pass->stages[pass->stage_count / 2].points;
    const uint64_t few = tf_min(FEW_POINTS, tf_min(state->facts->max_work_items, available / 2));
    for (int i = 0; i < TF_COUNT(slot_counts); i++) {
        const uint32_t slots = slot_counts[i];
        /* Columns need whole cache lines. Rows only need enough work for a group. */
        const bool enough = columns ? slots * width > 32 : !is_gpu;
        if (i > 0 &&
            (slots >= 2 * available || (enough && (!is_gpu || slots * points > AMPLE_POINTS)) ||
             (!columns && slots * points > AMPLE_POINTS))) {
            break;
        }
        if ((columns && !tf_is_power_of_two(slots)) || (is_gpu && slots * points < few)) {
            continue;
        }
        kernel->transforms_per_group = slots * width;
        (is_gpu ? try_work_items : submit)(state);
    }
}

/* The relays worth trying: a GPU's where a butterfly stage would touch short runs of a row, and a
 * CPU's wherever rows have to go into lanes. Both may also help where a map scatters the accesses.
 */
static unsigned useful_relays(const ranking *state)
{
    const tf_pass *pass = &state->pass;
    const tf_kernel *kernel = &pass->kernel;
    const bool is_gpu = kernel->family == TUNEFFT_FAMILY_GPU;
    unsigned relays = 0;
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        const tf_stage *stage = &pass->stages[end == TF_INPUT ? 0 : pass->stage_count - 1];
        const bool rows = !tf_shape_has_columns(&pass->shape, end);
        const bool is_piecemeal = stage->held > 1 && tf_stage_run_bytes(pass, end) < 256;
        const bool useful =
            is_gpu ? (rows && is_piecemeal) || is_snippet(pass)
                   : kernel->lanes > 1 && (rows || state->breadth == TF_BREADTH_EXHAUSTIVE);
        relays |= useful ? (end == TF_INPUT ? TF_RELAY_IN : TF_RELAY_OUT) : 0;
    }
    return relays;
}

static bool exceeds_cache(const ranking *state)
{
    const tf_shape *shape = &state->pass.shape;
    const double transforms = (double)tf_shape_slot_count(shape, 1, shape->batch);
    return 2 * transforms * tf_transform_bytes(shape, TF_INPUT) >
           (double)state->facts->units * state->facts->local_bytes;
}

static void try_flags(ranking *state)
{
    tf_kernel *kernel = &state->pass.kernel;
    const unsigned outer = kernel->flags;
    if (tf_pass_list_stages(&state->pass) != NULL) {
        return;
    }
    const bool is_gpu = kernel->family == TUNEFFT_FAMILY_GPU;
    const bool has_twiddles = kernel->radix_count > state->pass.shape.rank;
    const unsigned prefetch = kernel->lanes > 1 ? TF_PREFETCH : 0;
    const unsigned usual = is_gpu                 ? TF_PAD | (has_twiddles ? TF_POWERS : 0)
                           : exceeds_cache(state) ? prefetch
                                                  : 0;
    unsigned optional = outer & TF_SPREAD ? 0 : useful_relays(state);
    if (state->breadth != TF_BREADTH_MODEL) {
        optional |= prefetch;
        optional |=
            has_twiddles && (is_gpu || state->breadth == TF_BREADTH_EXHAUSTIVE) ? TF_POWERS : 0;
    }
    if (state->breadth == TF_BREADTH_EXHAUSTIVE && is_gpu && state->pass.stage_count > 1) {
        optional |= TF_PAD;
    }
    optional &= ~outer;
    /* Every subset of the optional flags. */
    for (unsigned toggled = optional;; toggled = (toggled - 1) & optional) {
        kernel->flags = (outer | usual) ^ toggled;
        try_tiles(state);
        if (toggled == 0) {
            break;
        }
    }
    kernel->flags = outer;
}

/* Tries the radices falling; then rising; then with the smallest second, so that both ends, which
 * touch device memory, are large. */
static void try_orders(ranking *state, const tf_radix_set *set)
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
        try_flags(state);
    }
}

/* Chooses a radix set for this axis and each one after it. */
static void try_radices(ranking *state, int axis, int used)
{
    const tf_shape *shape = &state->pass.shape;
    tf_kernel *kernel = &state->pass.kernel;
    if (axis == shape->rank) {
        kernel->radix_count = used;
        try_flags(state);
        return;
    }
    uint32_t comfortable = state->facts->is_cpu ? state->facts->unit_registers / 2 : 8;
    if (kernel->family == TUNEFFT_FAMILY_GPU) {
        comfortable = shape->precision == TUNEFFT_F64 ? 16 : 24;
        /* A point takes two registers, and about as many again for all else. */
        const uint32_t most = state->facts->item_registers / 4;
        comfortable = most ? (uint32_t)tf_min(comfortable, most) : comfortable;
    }
    const uint64_t spread = kernel->flags & TF_SPREAD ? kernel->lanes : 1;
    const int room =
        (shape->rank == 1 ? sets_by_breadth : sets_per_axis_by_breadth)[state->breadth];
    tf_radix_set sets[MAX_SETS];
    const int count =
        tf_list_radix_sets(tf_shape_fft_length(shape, axis) / spread, comfortable, sets, room);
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

static void try_kind(ranking *state, tunefft_family family, uint32_t lanes, unsigned flags)
{
    flags |= tf_shape_needs_relay_in(&state->pass.shape) ? TF_RELAY_IN : 0;
    state->pass.kernel =
        (tf_kernel){.family = family, .work_items = 1, .lanes = lanes, .flags = flags};
    try_radices(state, 0, 0);
}

int tf_rank_kernels(const tf_request *request, const tf_shape *shape, tf_breadth breadth,
                    tf_ranked_kernel *ranked, int room)
{
    const tf_facts *facts = &request->facts;
    ranking state = {
        facts, request->work_items, breadth, {.shape = *shape, .link.pass_count = 1}, ranked, 0,
        room};
    const tunefft_family native = facts->is_cpu ? TUNEFFT_FAMILY_CPU : TUNEFFT_FAMILY_GPU;
    const tunefft_family family = request->family ? request->family : native;
    if (family == TUNEFFT_FAMILY_GPU) {
        try_kind(&state, family, 1, 0);
        return state.count;
    }

    const uint64_t native_lanes = facts->vector_bytes / tf_scalar_bytes(shape->precision);
    const uint32_t widest =
        (uint32_t)tf_min(tf_max(native_lanes, 1) << (breadth != TF_BREADTH_MODEL), 16);
    for (uint32_t lanes = widest; lanes >= 1; lanes /= 2) {
        if (lanes == 1 || lanes * 2 >= native_lanes || state.count == 0) {
            try_kind(&state, family, lanes, 0);
        }
        if (lanes > 1 && shape->rank == 1 && shape->axes[0].length % lanes == 0) {
            try_kind(&state, family, lanes, TF_SPREAD);
        }
    }
    return state.count;
}

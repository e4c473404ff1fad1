/* The CPU family: a single work-item loops over a tile, with a transform in each lane of its
 * vectors. See kernels/cpu/. */
#include "base/numbers.h"
#include "plan/model/candidates.h"
#include "plan/model/cost.h"

/* Enough work-groups for the cores to even out their loads, and no more. In a chain each has a
 * place in the ring, which is only worth having if it is used many times. */
enum { GROUPS_PER_UNIT = 32, MAX_GROUPS = 16384, RING_PLACES_PER_UNIT = 4 };

/* ---- Passes and chains ---- */

/* Whether kernels/cpu/rows.cl can do the relay of one side. */
static bool relays_rows(const tf_pass *pass, tf_end end)
{
    const tf_side *side = &pass->shape.sides[end];
    return pass->kernel.lanes > 1 && (pass->kernel.flags & tf_relay_flag(end)) &&
           (side->format != TF_FORMAT_SEPARATE || side->view.kind > TF_VIEW_PADDED) &&
           !side->fold && (!side->bound || pass->shape.point_weight == 1) &&
           tf_pass_run_points(pass, end) > 1;
}

static bool can_spread(const tf_pass *pass, uint32_t points)
{
    const tf_shape *shape = &pass->shape;
    const uint32_t lanes = pass->kernel.lanes;
    const bool stores_twice = points % lanes != 0 || shape->kind == TF_R2C;
    const bool has_pairs = tf_shape_is_paired(shape) && (shape->kind == TF_R2C || points % 2 == 0);
    return lanes > 1 && points >= lanes &&
           !(stores_twice && tf_side_is_strict(&shape->sides[TF_OUTPUT])) && shape->rank == 1 &&
           (shape->kind == TF_C2C || has_pairs) && shape->method == &tf_dft &&
           shape->twist == TF_TWIST_NONE && !(pass->kernel.flags & (TF_RELAY_IN | TF_RELAY_OUT));
}

/* The lanes are joined after the last butterflies, and so before a stage that untangles. */
static void spread(tf_pass *pass, uint32_t points)
{
    tf_stage *last = tf_pass_add_move(pass, points);
    last->joins_lanes = true;
    if (last[-1].untangles) {
        const tf_stage joining = *last;
        *last = last[-1];
        last[-1] = joining;
    }
    if (pass->shape.kind != TF_C2C) {
        tf_stage *pairs = last->untangles ? last : pass->stages;
        pairs->spreads_pairs = true;
        pairs->points = points;
        pairs->butterflies = (points + 1) / 2;
    }
}

static const char *arrange(tf_pass *pass)
{
    if (pass->kernel.flags & TF_SPREAD) {
        const uint32_t points = (uint32_t)(pass->shape.axes[0].length / pass->kernel.lanes);
        if (!can_spread(pass, points)) {
            return "\"spread\" needs a plain pass of one axis that is complex or of even length, "
                   "no "
                   "relay, and at least the vector width squared in complex points; a store "
                   "callback and an inverse real pass allow fewer lengths";
        }
        spread(pass, points);
    }
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        tf_stage *stage = &pass->stages[end == TF_INPUT ? 0 : pass->stage_count - 1];
        stage->slots_first = tf_shape_has_columns(&pass->shape, end);
        stage->moves_rows = relays_rows(pass, end);
    }
    return NULL;
}

static const char *link_chain(tf_launch *chain, tf_pass *passes, uint64_t chunk_bytes,
                              const tf_facts *facts)
{
    (void)passes;
    (void)chunk_bytes;
    chain->ring_chunks = RING_PLACES_PER_UNIT * (uint32_t)tf_max(facts->units, 1);
    return NULL;
}

static uint64_t group_count(const tf_launch *launch, const tf_facts *facts, uint64_t batch)
{
    const uint64_t enough = facts->max_loop_turns > 0
                                ? UINT64_MAX
                                : tf_min((uint64_t)GROUPS_PER_UNIT * facts->units, MAX_GROUPS);
    return launch->pass_count > 1
               ? tf_min(tf_launch_chunk_count(launch, batch), launch->ring_chunks)
               : tf_min(tf_pass_tile_count(launch->passes, batch), enough);
}

static void list_files(const tf_stage *stage, const char **files)
{
    files[0] = "stages/maps.cl";
    files[1] = "cpu/prefetch.cl";
    if (stage->moves_rows || stage->joins_lanes || stage->spreads_pairs) {
        files[2] = stage->moves_rows    ? "cpu/rows.cl"
                   : stage->joins_lanes ? "cpu/spread.cl"
                                        : "cpu/spread_pairs.cl";
    } else {
        files[2] = tf_stage_file(stage);
        files[3] = "cpu/stage.cl";
    }
}

/* ---- Candidates ---- */

static uint64_t max_points(const tf_facts *facts, uint64_t pair_bytes)
{
    return tf_usable_local_bytes(facts) / pair_bytes / 2;
}

/* Columns need whole cache lines. Rows gain nothing from a second slot. */
static void try_tiles(tf_ranking *state)
{
    tf_pass *pass = &state->pass;
    const tf_shape *shape = &pass->shape;
    const bool columns =
        tf_shape_has_columns(shape, TF_INPUT) || tf_shape_has_columns(shape, TF_OUTPUT);
    const uint32_t width = pass->kernel.flags & TF_SPREAD ? 1 : pass->kernel.lanes;
    const uint64_t available = tf_shape_slot_count(shape, width, shape->batch);
    for (uint32_t slots = 1;
         slots == 1 || (columns && slots < 2 * available && slots * width <= 32); slots *= 2) {
        pass->kernel.transforms_per_group = slots * width;
        if (tf_pass_fit(pass, state->facts) == NULL) {
            tf_ranking_keep(state);
        }
    }
}

/* A relay is worth trying wherever rows have to go into lanes. */
static void try_flags(tf_ranking *state)
{
    const tf_shape *shape = &state->pass.shape;
    const tf_kernel *kernel = &state->pass.kernel;
    const bool is_exhaustive = state->breadth == TF_BREADTH_EXHAUSTIVE;
    const unsigned prefetch = kernel->lanes > 1 ? TF_PREFETCH : 0;
    unsigned optional = state->breadth != TF_BREADTH_MODEL ? prefetch : 0;
    optional |= is_exhaustive && kernel->radix_count > shape->rank ? TF_POWERS : 0;
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        const bool may_relay = kernel->lanes > 1 && !(kernel->flags & TF_SPREAD);
        optional |= may_relay && (is_exhaustive || !tf_shape_has_columns(shape, end))
                        ? tf_relay_flag(end)
                        : 0;
    }
    const double transforms = (double)tf_shape_slot_count(shape, 1, shape->batch);
    const bool exceeds_cache = 2 * transforms * tf_transform_bytes(shape, TF_INPUT) >
                               (double)state->facts->units * state->facts->local_bytes;
    tf_ranking_try_flags(state, exceeds_cache ? prefetch : 0, optional, try_tiles);
}

static void list_kernels(tf_ranking *state)
{
    const tf_shape *shape = &state->pass.shape;
    const uint64_t native_lanes = state->facts->vector_bytes / tf_scalar_bytes(shape->precision);
    const uint64_t widest = tf_max(native_lanes, 1) << (state->breadth != TF_BREADTH_MODEL);
    state->comfortable_radix = state->facts->is_cpu ? state->facts->unit_registers / 2 : 8;
    state->try_flags = try_flags;
    for (uint32_t lanes = (uint32_t)tf_min(widest, 16); lanes >= 1; lanes /= 2) {
        if (lanes == 1 || lanes * 2 >= native_lanes || state->count == 0) {
            tf_ranking_try_radices(state, lanes, 0);
        }
        if (lanes > 1 && shape->rank == 1 && shape->axes[0].length % lanes == 0) {
            tf_ranking_try_radices(state, lanes, TF_SPREAD);
        }
    }
}

const tf_family tf_cpu_family = {.name = "cpu",
                                 .has_lanes = true,
                                 .alternates = true,
                                 .list_kernels = list_kernels,
                                 .max_points = max_points,
                                 .cost_us = tf_cpu_cost_us,
                                 .find_limit = tf_cpu_limit,
                                 .arrange = arrange,
                                 .link = link_chain,
                                 .chunk_bytes = 64 << 10,
                                 .group_count = group_count,
                                 .list_files = list_files,
                                 .chain_file = "cpu/chain.cl"};

/* Each length is planned as if it were alone. Then the first passes of all rows become one launch,
 * the second passes another, and so on, as far as they use the same kernel and the same buffers.
 *
 * The tables of such a launch are a tf_part for each work-group, and then those of each length's
 * pass: see kernels/general/ragged.cl. */
#include "runtime/ragged.h"

#include "base/numbers.h"
#include "plan/model/candidates.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 256 };

/* The rows of one length. */
typedef struct bundle {
    const tf_row *rows;
    uint64_t count;
    double scale;
    tf_schedule schedule;
    uint64_t scratch_start; /* In bytes. Each slice of each row has scratch of its own. */
    struct {
        int launch;
        uint64_t first_part, table_start; /* The latter in bytes, from behind the parts. */
    } places[TF_MAX_PASSES];
} bundle;

typedef struct merger {
    tf_request request;
    const tf_ragged *ragged;
    uint64_t bundle_count;
    bundle *bundles;
    tf_executable *executable;
    tf_table_block blocks[TF_MAX_PASSES]; /* By launch. */
} merger;

static uint64_t aligned(uint64_t bytes)
{
    return tf_multiply(tf_divide_up(bytes, ALIGNMENT), ALIGNMENT);
}

static tunefft_status plan_bundle(void *job, uint64_t index)
{
    const merger *state = job;
    bundle *own = &state->bundles[index];
    tf_request request = state->request;
    tf_ranked_recipe best;
    int count = 0;
    TF_TRY(tf_ragged_get_row(state->ragged, own->rows, &request.problem, &own->scale));
    memcpy(request.problem.storage, state->request.problem.storage, sizeof request.problem.storage);
    memcpy(request.problem.callback_element_bytes, state->request.problem.callback_element_bytes,
           sizeof request.problem.callback_element_bytes);
    request.facts.units = 1; /* The other rows keep the other units busy. */
    TF_TRY(tf_rank_recipes(&request, TF_BREADTH_MODEL, &best, 1, &count));
    return tf_plan(&request, &best.recipe, &own->schedule);
}

/* Whether the two have the same program and the same arguments. */
static bool can_share_launch(const tf_pass *a, const tf_pass *b)
{
    const bool is_staged = tf_shape_is_staged(&a->shape) || tf_shape_is_staged(&b->shape);
    bool can =
        a->wide_indices == b->wide_indices && (!is_staged || a->shape.method == b->shape.method);
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        const tf_side *left = &a->shape.sides[end];
        const tf_side *right = &b->shape.sides[end];
        can = can && left->buffer == right->buffer && left->origin == right->origin &&
              left->imag_shift == right->imag_shift && left->storage == right->storage &&
              tf_side_is_plain(left) == tf_side_is_plain(right);
    }
    return can;
}

static uint64_t slice_count(const merger *state, const bundle *own)
{
    return tf_divide_up(tf_problem_batch(&state->request.problem), own->schedule.slice);
}

static uint64_t group_count(const merger *state, const bundle *own, int pass)
{
    const tf_launch *launch = &own->schedule.launches[pass];
    return launch->passes->kernel.family->group_count(launch, &state->request.facts,
                                                      own->schedule.slice);
}

/* Gives a pass its place in one of the launches from `first` on, or in a new one. */
static tunefft_status place_pass(merger *state, bundle *own, int index, int first)
{
    tf_schedule *merged = &state->executable->schedule;
    const tf_pass *pass = &own->schedule.passes[index];
    int launch = first;
    while (launch < merged->launch_count && !can_share_launch(&merged->passes[launch], pass)) {
        launch++;
    }
    if (launch == TF_MAX_PASSES) {
        return TF_FAIL(TUNEFFT_ERROR_UNSUPPORTED, "lengths: they need more than %d launches",
                       TF_MAX_PASSES);
    }
    if (launch == merged->launch_count) {
        merged->passes[launch] = *pass;
        merged->launches[launch] = tf_launch_of(&merged->passes[launch]);
        merged->pass_count = ++merged->launch_count;
    }
    uint64_t *parts = &state->executable->part_counts[launch];
    own->places[index].launch = launch;
    own->places[index].first_part = *parts;
    own->places[index].table_start = state->blocks[launch].bytes;
    *parts += own->count * slice_count(state, own) * group_count(state, own, index);
    state->blocks[launch].bytes += aligned(tf_table_bytes(pass));
    return TUNEFFT_OK;
}

static uint64_t part_bytes(const merger *state, int launch)
{
    return aligned(tf_multiply(state->executable->part_counts[launch], sizeof(tf_part)));
}

static tunefft_status merge(merger *state)
{
    tf_schedule *merged = &state->executable->schedule;
    for (int index = 0; index < TF_MAX_PASSES; index++) {
        const int first = merged->launch_count;
        for (bundle *own = state->bundles; own < state->bundles + state->bundle_count; own++) {
            TF_TRY(index < own->schedule.pass_count ? place_pass(state, own, index, first)
                                                    : TUNEFFT_OK);
        }
    }
    for (bundle *own = state->bundles; own < state->bundles + state->bundle_count; own++) {
        own->scratch_start = merged->scratch_bytes;
        merged->scratch_bytes =
            tf_add(merged->scratch_bytes, tf_multiply(own->count * slice_count(state, own),
                                                      aligned(own->schedule.scratch_bytes)));
    }
    if (merged->scratch_bytes > tf_scratch_limit(&state->request)) {
        return TF_FAIL(TUNEFFT_ERROR_UNSUPPORTED,
                       "the rows need %" PRIu64 " bytes of scratch, but max_scratch_bytes and the "
                       "device's memory allow %" PRIu64,
                       merged->scratch_bytes, tf_scratch_limit(&state->request));
    }
    for (int launch = 0; launch < merged->launch_count; launch++) {
        tf_table_block *block = &state->blocks[launch];
        block->bytes = tf_add(block->bytes, part_bytes(state, launch));
        if (block->bytes > state->request.facts.max_buffer_bytes) {
            return TF_FAIL(TUNEFFT_ERROR_MEMORY,
                           "lengths: their tables need %" PRIu64
                           " bytes, but the device's memory allows %" PRIu64 " in one buffer",
                           block->bytes, state->request.facts.max_buffer_bytes);
        }
        block->data = calloc(block->bytes, 1);
        TF_TRY(block->data ? TUNEFFT_OK : TF_OUT_OF_MEMORY());
    }
    return TUNEFFT_OK;
}

/* The scalars from the start of a side's buffer to one slice of one row. */
static tf_long find_offset(const merger *state, const bundle *own, const tf_side *side,
                           uint64_t row, uint64_t slice)
{
    const tf_problem *whole = &state->request.problem;
    const tf_schedule *schedule = &own->schedule;
    if (side->buffer == TF_BUFFER_WORK || side->buffer == TF_BUFFER_TEMP) {
        const uint64_t bytes = own->scratch_start + (row * slice_count(state, own) + slice) *
                                                        aligned(schedule->scratch_bytes);
        const uint64_t scalars =
            bytes / tf_scalar_bytes(whole->precision) +
            (side->buffer == TF_BUFFER_TEMP) * schedule->slice * schedule->work_scalars;
        return (tf_long)scalars;
    }
    const uint64_t entry = slice * schedule->slice * (uint64_t)whole->axes[1].strides[side->origin];
    return (tf_long)(own->rows[row].offsets[side->origin] + entry) *
           tf_problem_width(whole, side->origin);
}

static tunefft_status fill_bundle(void *job, uint64_t index)
{
    const merger *state = job;
    const bundle *own = &state->bundles[index];
    const uint64_t slices = slice_count(state, own);
    for (int i = 0; i < own->schedule.pass_count; i++) {
        const tf_pass *pass = &own->schedule.passes[i];
        const tf_side *sides = pass->shape.sides;
        char *data = state->blocks[own->places[i].launch].data;
        const uint64_t start =
            part_bytes(state, own->places[i].launch) + own->places[i].table_start;
        const uint64_t groups = group_count(state, own, i);
        tf_part *parts = (tf_part *)data + own->places[i].first_part;
        for (uint64_t k = 0; k < own->count * slices * groups; k++) {
            const uint64_t row = k / groups / slices;
            const uint64_t slice = k / groups % slices;
            parts[k] = (tf_part){(tf_long)(start / (2 * tf_scalar_bytes(pass->shape.precision))),
                                 find_offset(state, own, &sides[TF_INPUT], row, slice),
                                 find_offset(state, own, &sides[TF_OUTPUT], row, slice),
                                 (tf_long)(slice * own->schedule.slice),
                                 (tf_long)own->schedule.slice,
                                 (tf_long)(k % groups),
                                 (tf_long)groups};
        }
        TF_TRY(tf_fill_tables(pass, own->scale, data + start));
    }
    return TUNEFFT_OK;
}

static tunefft_status build(merger *state)
{
    const tf_row *rows = state->ragged->rows;
    state->bundle_count = 1;
    for (uint64_t i = 1; i < state->ragged->count; i++) {
        state->bundle_count += rows[i].length != rows[i - 1].length;
    }
    tf_schedule *merged = &state->executable->schedule;
    merged->slice = tf_problem_batch(&state->request.problem);
    merged->passes = calloc(TF_MAX_PASSES, sizeof *merged->passes);
    state->bundles = calloc(state->bundle_count, sizeof *state->bundles);
    if (!merged->passes || !state->bundles) {
        return TF_OUT_OF_MEMORY();
    }
    bundle *own = state->bundles;
    for (uint64_t i = 0; i < state->ragged->count; i++) {
        own += i > 0 && rows[i].length != rows[i - 1].length;
        own->rows = own->count++ ? own->rows : &rows[i];
    }
    TF_TRY(tf_try_each(plan_bundle, state, state->bundle_count));
    merged->recipe = state->bundles->schedule.recipe;
    TF_TRY(merge(state));
    TF_TRY(tf_try_each(fill_bundle, state, state->bundle_count));
    return tf_executable_build(state->executable, &state->request, state->blocks);
}

tunefft_status tf_executable_create_ragged(const tf_runtime *runtime, const tf_request *request,
                                           const tf_ragged *ragged, tf_executable **executable)
{
    merger state = {*request, ragged};
    TF_TRY(tf_executable_begin(runtime, &request->problem, executable));
    state.executable = *executable;
    const tunefft_status status = build(&state);
    for (uint64_t i = 0; state.bundles && i < state.bundle_count; i++) {
        tf_schedule_free(&state.bundles[i].schedule);
    }
    for (int i = 0; i < TF_MAX_PASSES; i++) {
        free(state.blocks[i].data);
    }
    free(state.bundles);
    return tf_executable_end(status, executable);
}

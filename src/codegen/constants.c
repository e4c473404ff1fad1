/* Each constant that the kernel of a launch receives: its name, its value and its meaning. The file
 * of kernels/ that a meaning names has the whole story. `tunefft explain --source` prints them. */
#include "base/numbers.h"
#include "base/roots.h"
#include "codegen/emit.h"
#include "plan/factors.h"
#include "plan/families/family.h"
#include "plan/families/gpu.h"

#include <inttypes.h>

#define TABLE(name) (int64_t) pass->tables[name].start
#define EMIT(prefix, constants, scope)                                                             \
    tf_emit_constants(source, prefix, constants, TF_COUNT(constants), scope)

/* ---- A launch ---- */

static void write_lanes(tf_text *text, const tf_scope *scope)
{
    for (uint32_t lane = 0; lane < scope->pass->kernel.lanes; lane++) {
        tf_text_add(text, "%sF(%" PRIu32 ", x)", lane ? ", " : "", lane);
    }
}

static void write_sqrt_half(tf_text *text, const tf_scope *scope)
{
    tf_write_scalar(text, tf_root_of_unity(1, 8).re, scope->pass->shape.precision);
}

static void write_table_space(tf_text *text, const tf_scope *scope)
{
    const bool is_snippet = scope->pass->shape.sides[TF_INPUT].storage == TF_STORAGE_REGISTERS;
    tf_text_add(text, is_snippet ? "constant" : "global");
}

/* Empty unless it is a chain, since a general kernel's source must not depend on its slots. */
static void write_links(tf_text *text, const tf_scope *scope)
{
    for (int i = 0; scope->launch->pass_count > 1 && i < scope->launch->pass_count; i++) {
        const tf_link *link = &scope->pass[i].link;
        tf_text_add(text,
                    "EACH(%d, %" PRIu64 ", %" PRIu32 ", %" PRIu32 ", %" PRIu64 ", %" PRIu64
                    ", %" PRIu32 ") ",
                    i, link->chunk_slots, link->chunk_tiles, scope->pass[i].slots,
                    link->ring_steps[TF_INPUT], link->ring_steps[TF_OUTPUT], link->slot_bytes);
    }
}

static int64_t callback_memory(const tf_scope *scope, tf_array array)
{
    const bool has_one = tf_side_with_callback(scope->launch, array);
    return (int64_t)tf_max(has_one ? tf_divide_up(scope->callbacks[array].local_bytes, 128) : 0, 1);
}

static int64_t largest_radix(const tf_launch *launch)
{
    uint64_t largest = launch->passes->kernel.family->is_general ? TF_MAX_GENERAL_RADIX : 1;
    for (const tf_pass *pass = launch->passes; pass < launch->passes + launch->pass_count; pass++) {
        for (int i = 0; i < pass->stage_count; i++) {
            largest = tf_max(largest, pass->stages[i].radix);
        }
    }
    return (int64_t)largest;
}

void tf_emit_launch_constants(tf_source *source, const tf_scope *scope)
{
    const tf_launch *launch = scope->launch;
    const tf_pass *pass = launch->passes;
    bool has_factor = false;
    bool is_listed = false;
    for (const tf_pass *each = pass; each < pass + launch->pass_count; each++) {
        has_factor |= each->shape.filter.factor != TF_FACTOR_OWN;
        is_listed |= each->shape.sides[TF_INPUT].box > 0 || each->shape.sides[TF_OUTPUT].box > 0;
    }
    const bool has_ptx = scope->facts->has_ptx;
    const tf_constant constants[] = {
        {"WORK_ITEMS", pass->kernel.work_items, "in a work-group"},
        {"MAX_REGISTERS", has_ptx ? pass->kernel.max_registers : 0, "the compiler's limit, or 0"},
        {"SIMD_WIDTH", tf_simd_width(launch, scope->facts), "what the compiler is asked for, or 0"},
        {"LANES", pass->kernel.lanes, "the numbers in a real_t"},
        {"EACH_LANE(F, x)", 0, "for each lane", write_lanes},
        {"IS_F64", pass->shape.precision == TUNEFFT_F64, "scalar_t is double"},
        {"SQRT_HALF", 0, "a scalar_t", write_sqrt_half},
        {"TABLE", 0, "the address space of tables", write_table_space},
        {"TILE_CELLS", launch->tile_cells, "the complex_t in local memory"},
        {"LARGEST_RADIX", largest_radix(launch), "a loop is only unrolled up to a literal"},
        {"IS_GENERAL", pass->is_general, "the pass's constants are read at run time"},
        {"LOOPS_OVER_TILES", pass->kernel.family->has_lanes || pass->kernel.lanes > 1,
         "a work-group takes a range of tiles"},
        {"SKIPS_EMPTY_TILES", !scope->facts->is_cpu,
         "a work-group may skip all its barriers, which PoCL miscompiles"},
        {"USES_PTX", has_ptx && !pass->is_general, "NVIDIA's inline assembly controls the caches"},
        {"PINS_VALUES", pass->pins_values, "see pinned() in math/complex.cl"},
        {"HAS_CALLBACK",
         tf_side_with_callback(launch, TF_INPUT) || tf_side_with_callback(launch, TF_OUTPUT),
         "at either end"},
        {"LOAD_CALLBACK(side, index)", 0, "calls it, and gives a pair_t", tf_write_load},
        {"STORE_CALLBACK(side, index, z)", 0, "calls it with a pair_t", tf_write_store},
        {"FACTOR_CALLBACK(index, z)", 0, "both at once", tf_write_factor},
        {"TAKES_ARGUMENTS", tf_takes_arguments(scope), "a callback has a tunefft_element"},
        /* These three keep what is rare out of the general kernels that lack it. */
        {"HAS_FACTOR", has_factor, "a pass is the middle of an operator"},
        {"HAS_FACTOR_FUNCTION", tf_side_with_callback(launch, TF_MIDDLE) != NULL, "and calls one"},
        {"HAS_LISTED_SIDE", is_listed, "see io/storage.cl"},
        {"INPUT_CALLBACK_MEMORY", callback_memory(scope, TF_INPUT), "local, in ulong16"},
        {"OUTPUT_CALLBACK_MEMORY", callback_memory(scope, TF_OUTPUT), "likewise"},
        {"PASS_COUNT", launch->pass_count, "more than 1 in a chain: see gpu/chain.cl"},
        {"CLUSTER", launch->cluster, "not 0 if the passes are joined: see gpu/join.cl"},
        {"CHUNK_TURNS", launch->chunk_turns, "the most tiles that a pass has in a chunk"},
        {"LAG", launch->lag_turns, "the turns from one pass to the next"},
        {"RING_CHUNKS", launch->ring_chunks, "the places in the ring, or 0 without one"},
        {"LINKS(EACH)", 0, "pass, a chunk's slots and tiles, a tile's slots, steps, bytes",
         write_links},
    };
    EMIT("", constants, scope);
}

/* ---- A pass ---- */

static void write_later_stages(tf_text *text, const tf_scope *scope)
{
    for (int i = 1; i < scope->pass->stage_count; i++) {
        tf_text_add(text, "EACH(%d) ", scope->first_stage + i);
    }
}

static void write_method(tf_text *text, const tf_scope *scope)
{
    tf_text_add(text, "%s", scope->pass->shape.method->name);
}

static void write_exchange(tf_text *text, const tf_scope *scope)
{
    const tf_exchange *layout = &scope->pass->link.exchanges[scope->end];
    tf_text_add(text, "%" PRIu32 ", %" PRIu32 ", %" PRIu32 ", %" PRIu32, layout->row, layout->rows,
                layout->columns, layout->pitch);
}

static int64_t gap_of(tf_held held, uint64_t whole)
{
    return held.start < held.length ? (int64_t)(whole - held.length) : 0;
}

/* Each name starts with INPUT_ or OUTPUT_. Strides count scalars, or elements behind a view. */
static void emit_side_constants(tf_source *source, const tf_scope *scope)
{
    const tf_pass *pass = scope->pass;
    const tf_end end = scope->end;
    const tf_side *side = &pass->shape.sides[end];
    const tf_view *view = &side->view;
    const tf_side_steps steps = tf_side_steps_of(pass, end);
    const uint64_t spread = pass->kernel.flags & TF_SPREAD ? pass->kernel.lanes : 1;
    const bool is_compiled = !pass->is_general;
    const tf_constant constants[] = {
        {"FORMAT", steps.format, "a tf_format"},
        {"STORAGE", side->storage, "a tf_storage"},
        {"CACHING", pass->link.caching[end], "a tf_caching"},
        {"EXCHANGE", 0, "the fields of an exchange_t", write_exchange},
        {"IS_PLAIN", tf_side_is_plain(side), "an ordinary array without a view"},
        {"AXES(AXIS)", 0, "points inside, length or 0 for the outermost, stride", tf_write_axes},
        {"LANE_STRIDE", steps.lane, "from one lane to the next",
         is_compiled && pass->slot_width > 1 ? tf_write_lane_stride : NULL},
        {"BOUND", (int64_t)side->bound, "0, or see io/element.cl"},
        {"FOLD", (int64_t)side->fold, "likewise"},
        {"FOLD_STRIDE", steps.fold, "between the elements of a folded side"},
        {"JOINS", steps.joins, "a point is two reals that move one by one"},
        {"JOIN_STEP", steps.join, "from the first of them to the second"},
        {"VIEW", side->view.kind, "a tf_view_kind: see io/views.cl"},
        {"VIEW_LENGTH", view->kind > TF_VIEW_PADDED ? (int64_t)view->length : 0,
         "the L of its row"},
        {"VIEW_STRIDE", tf_view_stored(view) > 1 ? view->stride : 0, "along that, in scalars"},
        {"IS_PRUNED", view->held.length > 0, "memory has only part of it"},
        {"HELD_START", (int64_t)view->held.start, "the elements that it starts with",
         is_compiled && view->is_loose ? tf_write_view_length : NULL},
        {"HELD_GAP", gap_of(view->held, view->length), "from those to the rest"},
        {"BLOCK", (int64_t)view->block, "0, or the length of overlapping blocks"},
        {"HOP", (int64_t)view->hop, "from one to the next"},
        {"LEAD", (int64_t)view->lead, "from the first to the row's start"},
        {"BOX", (int64_t)tf_max(side->box, 1), "the elements around listed columns"},
        {"ROOTS_TABLE", TABLE(TF_TABLE_INPUT_ROOTS + end), "where the view's powers of w start"},
        {"CHIRP_TABLE", TABLE(TF_TABLE_INPUT_CHIRP + end), "see math/filters.cl"},
        {"CHIRP_LENGTH", (int64_t)tf_max(tf_shape_chirp_points(&pass->shape, end), 1),
         "before the padding"},
        /* Only a pass that prefetches or is general gets the last four. */
        {"STRIDE", steps.point, "between the points of its last axis"},
        {"CELLS", (int64_t)(tf_shape_side_points(&pass->shape, end) / spread), "of a slot"},
        {"TILE_STRIDE", 0, "to the next tile", tf_write_tile_stride},
        {"IS_BLOCK", !tf_shape_has_columns(&pass->shape, end), "the transforms are rows"},
    };
    tf_emit_constants(source, end == TF_INPUT ? "INPUT_" : "OUTPUT_", constants,
                      TF_COUNT(constants) -
                          (pass->kernel.flags & TF_PREFETCH || pass->is_general ? 0 : 4),
                      scope);
}

void tf_emit_pass_constants(tf_source *source, tf_scope scope)
{
    const tf_pass *pass = scope.pass;
    const tf_shape *shape = &pass->shape;
    const tf_side *in = &shape->sides[TF_INPUT];
    const tf_side *out = &shape->sides[TF_OUTPUT];
    const int64_t last_length = (int64_t)tf_max(shape->axes[shape->rank - 1].length, 1);
    const int64_t real_length = tf_shape_is_paired(shape) ? 2 * last_length
                                : shape->kind == TF_C2C   ? 2
                                                          : last_length;
    const bool is_staged = tf_shape_is_staged(shape);
    const bool are_even =
        tf_side_steps_of(pass, TF_INPUT).are_even && tf_side_steps_of(pass, TF_OUTPUT).are_even;
    const bool reads_reals = in->format == TF_FORMAT_REAL || shape->kind == TF_R2C;
    const bool spreads = pass->kernel.flags & TF_SPREAD;
    const tf_constant constants[] = {
        {"PASS", pass - scope.launch->passes, "its number in the launch"},
        {"STAGE_COUNT", pass->stage_count, "of the pass"},
        {"FIRST_STAGE", scope.first_stage, "its number in the launch"},
        {"LATER_STAGES(EACH)", 0, "the other numbers", write_later_stages},
        {"SLOTS", pass->slots, "in a tile: see io/location.cl"},
        {"SLOT_WIDTH", pass->slot_width, "the transforms in a slot"},
        {"LOOP_COUNT", shape->loop_count, "around the transforms"},
        {"LOOPS(LOOP)", 0, "depth, length, both strides, weight, is digit", tf_write_loops},
        {"MIRROR_AXES(AXIS)", 0, "the lengths of the slower axes", tf_write_mirror_axes},
        {"LANE_WEIGHT", (int64_t)tf_pass_lane_weight(pass), "the step in position between lanes"},
        {"LANES_ARE_DIGITS", spreads || shape->loops[0].is_digit, "they are parts of one row"},
        {"POINT_WEIGHT", (int64_t)shape->point_weight, "see io/element.cl"},
        {"OUTPUT_FOLD_PERIOD", (int64_t)tf_max(out->fold_period, 1), "see write_element() there"},
        {"EVEN_STRIDES", are_even, "on all sides of TF_FORMAT_ADJACENT"},
        {"IS_SINE", in->view.is_sine || out->view.is_sine, "the views make a DST"},
        {"IS_ORTHOGONAL", in->view.is_orthogonal || out->view.is_orthogonal, "and weight its ends"},
        {"CONJUGATES_INPUT", shape->is_first && !reads_reals, "in an inverse transform"},
        {"SCALES_OUTPUT", shape->is_last, "it is the last pass"},
        {"OVERWRITES_INPUT", in->buffer == out->buffer, "it works in place"},
        {"PREFETCHES", (pass->kernel.flags & TF_PREFETCH) != 0, "see cpu/prefetch.cl"},
        {"TWIDDLE_POWERS", (pass->kernel.flags & TF_POWERS) != 0, "see math/roots.cl"},
        {"REAL_LENGTH", real_length, "of a real transform's signal"},
        {"HOLDS_BACK_ZERO", shape->method->keeps_zero, "as Rader's algorithm does"},
        {"SPARE_CELLS", pass->spare_cells, "where those elements wait in the tile"},
        {"HAS_USER_FILTER", shape->filter.points > 0, "a convolution's filter is no table"},
        {"FILTER_STEP", shape->filter.points > 0 ? (int64_t)shape->filter.step : 1,
         "between its bins"},
        {"FACTOR", shape->filter.factor, "a tf_factor"},
        {"FACTOR_HELD_START", (int64_t)shape->filter.held.start, "0, or as in io/views.cl"},
        {"FACTOR_HELD_GAP", gap_of(shape->filter.held, shape->filter.bins), "likewise"},
        {"FILTER_TABLE", TABLE(TF_TABLE_FILTER),
         "where a table starts: the spectrum to convolve with"},
        {"FINE_ROOTS_TABLE", TABLE(TF_TABLE_FINE_ROOTS), "see math/roots.cl"},
        {"COARSE_ROOTS_TABLE", TABLE(TF_TABLE_COARSE_ROOTS), "likewise"},
        {"FINE_BITS", pass->fine_bits, "likewise"},
        {"STEP_ROOTS_TABLE", TABLE(TF_TABLE_STEP_ROOTS), "see twist() there"},
        {"TABLED_POSITIONS", (int64_t)pass->tabled_positions, "the length of its rows, or 0"},
        {"LANE_ROOTS_TABLE", TABLE(TF_TABLE_LANE_ROOTS), "a real_t of each part for each point"},
        {"REAL_ROOTS_TABLE", TABLE(TF_TABLE_REAL_ROOTS), "the w of math/real.cl"},
        {"POWERS_TABLE", TABLE(TF_TABLE_POWERS), "of Rader's generator"},
        {"LOGARITHMS_TABLE", TABLE(TF_TABLE_LOGARITHMS), "the inverse permutation"},
        /* Only a staged pass gets the last four. */
        {"METHOD", 0, "the step of stages/staged.cl", write_method},
        {"STAGED_LENGTH", (int64_t)shape->axes[0].length, "of a transform"},
        {"TASKS", (int64_t)pass->tasks, "the work-items for each"},
        {"ROOT_ORDER", (int64_t)shape->root_order, "of long_root()"},
    };
    tf_emit_constants(source, "", constants, TF_COUNT(constants) - (is_staged ? 0 : 4), &scope);
    if (pass->kernel.family->is_general) {
        const tf_constant general[] = {
            {"SLOT_CELLS", pass->stages->layout.pitch, "see general/tile.cl"},
            {"SWEEPS_TABLE", TABLE(TF_TABLE_SWEEPS), "see general/pass.cl"}};
        EMIT("", general, NULL);
    }
    for (scope.end = TF_INPUT; scope.end <= TF_OUTPUT; scope.end++) {
        emit_side_constants(source, &scope);
    }
}

/* ---- A stage, and a butterfly ---- */

void tf_emit_stage_constants(tf_source *source, const tf_scope *scope, int index)
{
    const tf_pass *pass = scope->pass;
    const tf_stage *stage = &pass->stages[index];
    const tf_twiddle_steps steps = tf_stage_twiddle_steps(stage, &pass->kernel);
    const tf_constant constants[] = {
        {"STAGE", scope->first_stage + index, "its number in the launch"},
        {"STAGE_INDEX", index, "and in the pass"},
        {"READS_MEMORY", index == 0, "and not the tile"},
        {"WRITES_MEMORY", index == pass->stage_count - 1, "likewise"},
        {"READS_TILE", index > 0 || tf_side_is_local(pass, TF_INPUT),
         "or an exchange in its place"},
        {"READ_MAP", stage->maps[TF_INPUT], "a tf_map"},
        {"WRITE_MAP", stage->maps[TF_OUTPUT], "a tf_map"},
        {"POINTS", stage->points, "of a transform: see stages/butterflies.cl"},
        {"LENGTH", stage->length, "of the stage's axis"},
        {"INNER", stage->inner, "the points of the faster axes"},
        {"RADIX", stage->radix, "of a butterfly"},
        {"SPAN", stage->span, "the length of the transforms that it joins"},
        {"BUTTERFLIES", stage->butterflies, "the tasks of a transform"},
        {"HELD", stage->held, "the values of a task"},
        {"SLOTS_FIRST", stage->slots_first, "neighbouring tasks go across the slots"},
        {"RUN", (int64_t)tf_pass_run_points(pass, index > 0), "the points side by side in memory"},
        {"UNTANGLES", stage->untangles, "see stages/real_pairs.cl"},
        {"TANGLES", stage->tangles, "likewise"},
        {"HALVED", stage->halved, "the input is real and of odd length"},
        {"CONVOLVES", stage->convolves, "it ends one transform and starts the next"},
        {"TWISTS_BEFORE", stage->twist == TF_TWIST_BEFORE,
         "the twiddles between passes come first"},
        {"TWISTS_AFTER", stage->twist == TF_TWIST_AFTER, "or last"},
        {"TWIDDLES_TABLE", (int64_t)stage->twiddles_table, "where the stage's own start"},
        {"TWIDDLE_K_STEP", steps.k, "from one k to the next"},
        {"TWIDDLE_ROW_STEP", steps.row, "from one q to the next"},
    };
    EMIT("", constants, scope);
    /* READ_LAYOUT and WRITE_LAYOUT: base, pitch, block and gap, as in stages/tile.cl. */
    for (int writes = 0; writes < 2; writes++) {
        const tf_layout *layout = &stage[writes || index == 0 ? 0 : -1].layout;
        tf_text_add(tf_define(source, "%s_LAYOUT", writes ? "WRITE" : "READ"),
                    "%" PRIu32 ", %" PRIu32 ", %" PRIu32 ", %" PRIu32, layout->base, layout->pitch,
                    layout->block, layout->gap);
    }
}

void tf_emit_radix_constants(tf_source *source, uint32_t radix, tunefft_precision precision)
{
    const uint32_t rows = tf_radix_rows(radix);
    const tf_constant constants[] = {{"RADIX", radix, "the length of the butterfly"},
                                     {"ROWS", rows, "see math/dft_composite.cl"},
                                     {"COLUMNS", radix / rows, "likewise"},
                                     {"COPRIME", tf_gcd(rows, radix / rows) == 1, "these two"}};
    EMIT("", constants, NULL);
    /* ROOTS: exp(-2 pi i k / RADIX) for each k. */
    tf_text *text = tf_define(source, "ROOTS");
    for (uint32_t k = 0; k < radix; k++) {
        const tf_complex root = tf_root_of_unity(k, radix);
        tf_text_add(text, "%s(pair_t)(", k ? ", " : "");
        tf_write_scalar(text, root.re, precision);
        tf_text_add(text, ", ");
        tf_write_scalar(text, root.im, precision);
        tf_text_add(text, ")");
    }
}

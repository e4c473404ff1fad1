/* Turns the stages of a general pass into sweeps: see kernels/general/pass.cl.
 *
 * A compiled stage moves its points to where the next one wants them. A sweep leaves them in the
 * cells that it has read. So this file follows the points through the stages, and tells each task
 * in which cells it finds its own. */
#include "base/numbers.h"
#include "codegen/emit.h"
#include "plan/families/general.h"

#include <stdlib.h>
#include <string.h>

typedef struct tracker {
    const tf_pass *pass;
    tf_sweep *next;
    uint16_t *next_entry;
    uint16_t *cells; /* Where each point lies by now. */
    uint16_t *other; /* Room for the same. */
} tracker;

enum { ENTRY_SHORTS = sizeof(tf_pair_entry) / sizeof(uint16_t), ENOUGH_SLOTS = 8 };

static void *entries_of(tf_sweep *sweep)
{
    return (uint16_t *)sweep + sweep->entries;
}

static tf_sweep *add_sweep(tracker *state, tf_sweep_kind kind, uint64_t tasks)
{
    const tf_pass *pass = state->pass;
    const bool slots_first = kind == TF_SWEEP_READ ? tf_shape_has_columns(&pass->shape, TF_INPUT)
                             : kind == TF_SWEEP_WRITE
                                 ? tf_shape_has_columns(&pass->shape, TF_OUTPUT)
                                 : pass->slots >= ENOUGH_SLOTS;
    tf_sweep *sweep = state->next++;
    *sweep = (tf_sweep){kind, (unsigned)tasks, (unsigned)(state->next_entry - (uint16_t *)sweep),
                        slots_first,
                        (unsigned)tf_divide_up(1U << 31U, slots_first ? pass->slots : tasks)};
    state->next_entry +=
        ENTRY_SHORTS * (kind <= TF_SWEEP_WRITE ? tf_divide_up(tasks, ENTRY_SHORTS) : tasks);
    return sweep;
}

static void add_points(tracker *state, tf_sweep_kind kind, const uint16_t *cells, uint64_t points)
{
    memcpy(entries_of(add_sweep(state, kind, points)), cells, points * sizeof *cells);
}

static void swap_cells(uint16_t *a, uint16_t *b)
{
    const uint16_t first = *a;
    *a = *b;
    *b = first;
}

/* Which of the two lists is the current one. */
static void swap_lists(tracker *state)
{
    uint16_t *cells = state->other;
    state->other = state->cells;
    state->cells = cells;
}

/* A halved stage leaves cells unused. They are followed too, as if they held the upper bins. */
static void move_points(tracker *state, const tf_stage *stage)
{
    const uint32_t count = stage->points / stage->radix;
    const size_t read_step = (size_t)stage->length / stage->radix * stage->inner;
    const size_t write_step = (size_t)stage->span * stage->inner;
    for (uint32_t number = 0; number < count; number++) {
        const tf_butterfly place =
            tf_place_butterfly(number, stage->points, stage->length, stage->inner, stage->radix,
                               stage->span, false, false);
        for (uint32_t q = 0; q < stage->radix; q++) {
            state->other[place.first_write + q * write_step] =
                state->cells[place.first_read + q * read_step];
        }
    }
    const uint32_t joined = stage->span * stage->radix;
    for (uint32_t point = 0; stage->halved && point < stage->points; point++) {
        const uint32_t bin = point % joined;
        const uint32_t k = bin % stage->span;
        if (k > 0 && 2 * k < stage->span && 2 * bin > joined) {
            swap_cells(&state->other[point], &state->other[point - bin + joined - bin]);
        }
    }
    swap_lists(state);
}

static void add_butterfly_sweep(tracker *state, tf_sweep_kind kind, const tf_stage *stage)
{
    const tf_twiddle_steps steps = tf_stage_twiddle_steps(stage, &state->pass->kernel);
    const size_t read_step = (size_t)stage->length / stage->radix * stage->inner;
    tf_sweep *sweep = add_sweep(state, kind, stage->butterflies);
    sweep->radix = stage->radix;
    sweep->cell_step = (unsigned)(state->cells[read_step] - state->cells[0]);
    sweep->is_halved = stage->halved;
    sweep->twiddles_table = stage->span > 1 ? (unsigned)stage->twiddles_table : 0;
    sweep->twiddle_row_step = steps.row;
    tf_butterfly_entry *entries = entries_of(sweep);
    for (uint32_t number = 0; number < stage->butterflies; number++) {
        const tf_butterfly place =
            tf_place_butterfly(number, stage->points, stage->length, stage->inner, stage->radix,
                               stage->span, stage->halved, false);
        const uint16_t *cells = state->cells + place.first_read;
        entries[number] = (tf_butterfly_entry){cells[0], cells[(stage->radix - 1) * read_step],
                                               (uint16_t)(place.k * steps.k)};
    }
}

static void add_butterflies(tracker *state, const tf_stage *stage)
{
    if (stage->radix == 1) {
        return;
    }
    if (stage->twist == TF_TWIST_BEFORE) {
        add_butterfly_sweep(state, TF_SWEEP_TWIST, stage);
    }
    add_butterfly_sweep(state, TF_SWEEP_BUTTERFLIES, stage);
    if (stage->twist == TF_TWIST_AFTER) {
        add_butterfly_sweep(state, TF_SWEEP_TWIST, stage);
    }
    move_points(state, stage);
}

static uint32_t mirror_row(const tf_shape *shape, uint32_t row)
{
    const uint32_t inner = shape->rank > 1 ? (uint32_t)shape->axes[shape->rank - 2].length : 1;
    const uint32_t outer = shape->rank > 2 ? (uint32_t)shape->axes[0].length : 1;
    return (outer - row / inner) % outer * inner + (inner - row % inner) % inner;
}

/* The cell of a bin from 0 to `half` of a real spectrum's row. Those that other rows' tasks read as
 * well are in spare cells, and so cannot be overwritten. */
static uint16_t cell_of_bin(const tracker *state, const uint16_t *cells, uint32_t row, uint32_t bin,
                            uint32_t half)
{
    const tf_shape *shape = &state->pass->shape;
    const bool is_last = bin == half;
    if (bin > 0 && !is_last && 2 * bin != half) {
        return cells[row * half + bin];
    }
    const uint32_t owner = is_last && shape->kind == TF_R2C ? mirror_row(shape, row) : row;
    return (uint16_t)(state->pass->spare_cells + 1 + TF_SPARES_PER_ROW * owner +
                      (bin == 0 || is_last ? is_last : 2));
}

/* `cells` are those of the complex transform that stands for the real one. */
static void add_pairs(tracker *state, tf_sweep_kind kind, const uint16_t *cells)
{
    const tf_shape *shape = &state->pass->shape;
    const uint32_t half = (uint32_t)shape->axes[shape->rank - 1].length;
    const uint32_t rows = tf_general_rows(shape);
    tf_pair_entry *entry = entries_of(add_sweep(state, kind, (uint64_t)rows * (half / 2 + 1)));
    for (uint32_t row = 0; row < rows; row++) {
        const uint32_t mirror = mirror_row(shape, row);
        for (uint32_t k = 0; 2 * k <= half; k++, entry++) {
            const uint16_t own = cells[row * half + k];
            const uint16_t bin = cell_of_bin(state, cells, row, k, half);
            *entry =
                kind == TF_SWEEP_TANGLE
                    ? (tf_pair_entry){bin, cell_of_bin(state, cells, mirror, half - k, half), own}
                    : (tf_pair_entry){own, cells[mirror * half + (k ? half - k : 0)],
                                      kind == TF_SWEEP_UNTANGLE ? bin : own};
            entry->k = (uint16_t)k;
        }
    }
}

static void add_hartley(tracker *state, tf_end end)
{
    const uint32_t length = state->pass->stages->points;
    tf_pair_entry *entries = entries_of(add_sweep(state, TF_SWEEP_HARTLEY, length / 2 + 1));
    for (uint32_t k = 0; 2 * k < length; k++) {
        const uint16_t pair[] = {state->cells[k], state->cells[k ? length - k : 0]};
        entries[k] =
            (tf_pair_entry){pair[0], pair[end == TF_INPUT], pair[end == TF_OUTPUT], (uint16_t)k};
    }
}

static void add_relay(tracker *state, tf_end end, const uint16_t *cells)
{
    const tf_shape *shape = &state->pass->shape;
    const uint32_t points = (uint32_t)tf_shape_side_points(shape, end);
    const uint32_t half = (uint32_t)shape->axes[shape->rank - 1].length;
    const bool has_bins = tf_shape_is_paired(shape) && shape->kind == (end ? TF_R2C : TF_C2R);
    uint16_t *entry = entries_of(add_sweep(state, end ? TF_SWEEP_WRITE : TF_SWEEP_READ, points));
    for (uint32_t row = 0; has_bins && row < tf_general_rows(shape); row++) {
        for (uint32_t bin = 0; bin <= half; bin++) {
            *entry++ = cell_of_bin(state, cells, row, bin, half);
        }
    }
    if (!has_bins) {
        memcpy(entry, cells, points * sizeof *cells);
    }
}

/* The twist of a real pass, which has one axis. */
static void add_twist_of_bins(tracker *state, const uint16_t *cells)
{
    const uint32_t half = (uint32_t)state->pass->shape.axes[0].length;
    if (state->pass->shape.twist == TF_TWIST_NONE) {
        return;
    }
    tf_sweep *sweep = add_sweep(state, TF_SWEEP_TWIST, half + 1);
    tf_butterfly_entry *entries = entries_of(sweep);
    sweep->radix = 1;
    for (uint32_t bin = 0; bin <= half; bin++) {
        const uint16_t cell = cell_of_bin(state, cells, 0, bin, half);
        entries[bin] = (tf_butterfly_entry){cell, cell, 0};
    }
}

static void add_opening(tracker *state, const uint32_t *powers)
{
    const tf_shape *shape = &state->pass->shape;
    const tf_map map = shape->method->maps[TF_INPUT];
    const uint64_t length = tf_shape_fft_length(shape, 0);
    const uint16_t *cells = map == TF_MAP_PERMUTE ? state->other : state->cells;
    state->other[0] = (uint16_t)state->pass->spare_cells;
    for (uint64_t point = 0; map == TF_MAP_PERMUTE && point < length; point++) {
        state->other[powers[point]] = state->cells[point];
    }
    add_relay(state, TF_INPUT, cells);
    if (shape->kind == TF_C2R && tf_shape_is_paired(shape)) {
        add_twist_of_bins(state, cells);
        add_pairs(state, TF_SWEEP_TANGLE, cells);
    } else if (shape->kind == TF_C2R) {
        add_hartley(state, TF_INPUT);
    }
    if (map == TF_MAP_CHIRP) {
        add_points(state, TF_SWEEP_CHIRP, cells, length);
    }
}

static void add_closing(tracker *state, const uint32_t *logarithms)
{
    const tf_shape *shape = &state->pass->shape;
    const tf_map map = shape->method->maps[TF_OUTPUT];
    const uint64_t length = shape->axes[0].length;
    if (map != TF_MAP_NONE) {
        add_points(state, TF_SWEEP_TURN_BACK, state->cells, length - (map == TF_MAP_UNPERMUTE));
    }
    if (map == TF_MAP_UNPERMUTE) {
        state->other[0] = (uint16_t)state->pass->spare_cells;
        for (uint64_t point = 1; point < length; point++) {
            state->other[point] = state->cells[logarithms[point]];
        }
        swap_lists(state);
    }
    if (shape->kind == TF_R2C && tf_shape_is_paired(shape)) {
        add_pairs(state, TF_SWEEP_UNTANGLE, state->cells);
        add_twist_of_bins(state, state->cells);
    } else if (shape->kind == TF_C2R && !tf_shape_is_paired(shape)) {
        add_hartley(state, TF_OUTPUT);
    }
    add_relay(state, TF_OUTPUT, state->cells);
}

tunefft_status tf_fill_sweeps(const tf_pass *pass, const uint32_t *powers,
                              const uint32_t *logarithms, tf_sweep *sweeps)
{
    const size_t room = pass->stages->layout.pitch;
    uint16_t *lists = calloc(2 * room, sizeof *lists);
    if (!lists) {
        return TF_OUT_OF_MEMORY();
    }
    tracker state = {pass, sweeps, (uint16_t *)(sweeps + tf_general_sweep_limit(pass)), lists,
                     lists + room};
    tf_general_lay_out(&pass->kernel, lists);
    add_opening(&state, powers);
    for (const tf_stage *stage = pass->stages; stage < pass->stages + pass->stage_count; stage++) {
        if (stage->untangles && stage->tangles) {
            add_pairs(&state, TF_SWEEP_FILTER_PAIRS, state.cells);
        }
        add_butterflies(&state, stage);
        if (stage->convolves) {
            tf_stage back = *stage;
            back.span = 1;
            add_points(&state, TF_SWEEP_FILTER, state.cells, stage->points);
            add_butterflies(&state, &back);
        }
    }
    add_closing(&state, logarithms);
    free(lists);
    return TUNEFFT_OK;
}

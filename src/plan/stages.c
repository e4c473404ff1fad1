/* Turns a shape and a list of radices into the stages of a fused kernel. In full:
 *
 *     relay in, tangle, [chirp or permute] butterflies ... convolve ... butterflies [chirp],
 *     unpermute, untangle, relay out
 *
 * A map rides on a butterfly stage where it can, and gets a stage of radix 1 where it cannot. */
#include "base/numbers.h"
#include "plan/factors.h"
#include "plan/pass.h"

/* Each axis's stretch of the kernel's radices. */
typedef struct axis_radices {
    uint32_t radices[TF_MAX_RADICES];
    int count;
    uint32_t length;
    uint32_t inner;
} axis_radices;

typedef struct builder {
    tf_pass *pass;
    uint32_t points;
    tf_map pending; /* For the next stage to read through. */
    bool halved;
} builder;

uint32_t tf_stage_used_span(const tf_stage *stage)
{
    return stage->halved ? (stage->span + 1) / 2 : stage->span;
}

static tf_stage *add_stage(builder *state, tf_stage stage)
{
    tf_pass *pass = state->pass;
    stage.runner = pass->kernel.family == TUNEFFT_FAMILY_GPU ? TF_RUN_GPU : TF_RUN_CPU;
    stage.butterflies = stage.points / (stage.radix * stage.span) * tf_stage_used_span(&stage);
    stage.held = stage.radix;
    stage.operations = tf_radix_operations(stage.radix);
    stage.maps[TF_INPUT] = state->pending;
    state->pending = TF_MAP_NONE;
    pass->stages[pass->stage_count] = stage;
    return &pass->stages[pass->stage_count++];
}

static tf_stage *add_move(builder *state, uint64_t points)
{
    const uint32_t n = (uint32_t)points;
    return add_stage(state,
                     (tf_stage){.points = n, .length = n, .inner = 1, .radix = 1, .span = 1});
}

/* `points` is what the stage writes. */
static void add_real_stage(builder *state, tf_kind kind, uint64_t points)
{
    const tf_shape *shape = &state->pass->shape;
    const uint32_t half = (uint32_t)shape->axes[shape->rank - 1].length;
    tf_stage *stage = add_move(state, points);
    stage->pairs = kind;
    stage->butterflies = stage->points / (half + (kind == TF_R2C)) * (half / 2 + 1);
    stage->held = 2;
}

/* Adds the stages `first` to `end - 1` of an axis. */
static void add_butterflies(builder *state, const axis_radices *axis, int first, int end)
{
    uint32_t span = 1;
    for (int i = 0; i < end && i < axis->count; span *= axis->radices[i++]) {
        if (i >= first) {
            add_stage(state, (tf_stage){.points = state->points,
                                        .length = axis->length,
                                        .inner = axis->inner,
                                        .radix = axis->radices[i],
                                        .span = span,
                                        .halved = state->halved});
        }
    }
}

/* Stages of different axes commute. Those of the slowest axis touch the longest runs of memory, so
 * one of them comes first and the others last. */
static void add_transform(builder *state, const axis_radices *axes, int rank)
{
    add_butterflies(state, &axes[0], 0, 1);
    for (int axis = rank - 1; axis > 0; axis--) {
        add_butterflies(state, &axes[axis], 0, axes[axis].count);
    }
    add_butterflies(state, &axes[0], 1, axes[0].count);
}

/* The second transform of a convolution has the radices in reverse, as it starts with the last.
 * Pairs of reals need a stage in between, since their bins mix with their mirror images. */
static void add_convolution(builder *state, const axis_radices *axis)
{
    axis_radices back = *axis;
    for (int i = 0; i < axis->count; i++) {
        back.radices[i] = axis->radices[axis->count - 1 - i];
    }
    const bool has_pairs = state->pass->shape.method == TF_METHOD_CONVOLVE_PAIRS;
    if (has_pairs) {
        add_real_stage(state, TF_R2R, state->points);
    } else {
        state->pass->stages[state->pass->stage_count - 1].convolves = true;
    }
    add_butterflies(state, &back, has_pairs ? 0 : 1, back.count);
}

/* Deals the radices out to the axes. Returns the points of a transform, or 0 if they do not fit. */
static uint32_t deal_radices(const tf_pass *pass, axis_radices *axes)
{
    const tf_kernel *kernel = &pass->kernel;
    const uint64_t spread = kernel->flags & TF_SPREAD ? kernel->lanes : 1;
    uint64_t points = 1;
    int used = 0;
    for (int axis = 0; axis < pass->shape.rank; axis++) {
        const uint64_t length = tf_shape_fft_length(&pass->shape, axis);
        const int first = used;
        uint64_t product = spread;
        while (used < kernel->radix_count && (product < length || used == first)) {
            if (kernel->radices[used] == 1 && length > 1) {
                return 0;
            }
            axes[axis].radices[axes[axis].count++] = kernel->radices[used];
            product *= kernel->radices[used++];
        }
        points = tf_multiply(points, length / spread);
        if (used == first || product != length || points > TF_MAX_TILE_POINTS) {
            return 0;
        }
        axes[axis].length = (uint32_t)(length / spread);
        axes[axis].inner = 1;
    }
    for (int axis = pass->shape.rank - 2; axis >= 0; axis--) {
        axes[axis].inner = axes[axis + 1].inner * axes[axis + 1].length;
    }
    return used == kernel->radix_count ? (uint32_t)points : 0;
}

static void add_opening(builder *state)
{
    const tf_shape *shape = &state->pass->shape;
    if (state->pass->kernel.flags & TF_RELAY_IN) {
        add_move(state, tf_shape_side_points(shape, TF_INPUT));
    }
    if (shape->kind == TF_C2R && state->halved) {
        state->pending = TF_MAP_HARTLEY;
    } else if (shape->kind == TF_C2R) {
        add_real_stage(state, shape->kind, tf_shape_side_points(shape, TF_OUTPUT));
    }
    const bool chirps = shape->method == TF_METHOD_BLUESTEIN || shape->method == TF_METHOD_CHIRP_IN;
    if (chirps || shape->method == TF_METHOD_RADER) {
        state->pending = chirps ? TF_MAP_CHIRP : TF_MAP_PERMUTE;
    }
}

static void add_closing(builder *state)
{
    tf_pass *pass = state->pass;
    const tf_shape *shape = &pass->shape;
    tf_stage *last = &pass->stages[pass->stage_count - 1];
    if (shape->method == TF_METHOD_BLUESTEIN || shape->method == TF_METHOD_CHIRP_OUT) {
        last->maps[TF_OUTPUT] = TF_MAP_CHIRP;
    } else if (shape->method == TF_METHOD_RADER) {
        state->pending = TF_MAP_UNPERMUTE;
        add_move(state, shape->axes[0].length);
    } else if (shape->kind == TF_C2R && state->halved) {
        last->maps[TF_OUTPUT] = TF_MAP_HARTLEY;
    }
    if (shape->kind == TF_R2C && !state->halved) {
        add_real_stage(state, shape->kind, tf_shape_side_points(shape, TF_OUTPUT));
    }
    if (pass->kernel.flags & TF_RELAY_OUT) {
        tf_stage *relay = add_move(state, tf_shape_side_points(shape, TF_OUTPUT));
        relay->gathers_view =
            pass->kernel.family == TUNEFFT_FAMILY_GPU && tf_shape_scatters_row(shape);
        relay->butterflies *= relay->gathers_view ? 2 : 1;
    }
    if (pass->kernel.flags & TF_SPREAD) {
        add_move(state, state->points)->runner = TF_RUN_CPU_SPREAD;
    }
}

uint64_t tf_pass_run_points(const tf_pass *pass, tf_end end)
{
    const tf_shape *shape = &pass->shape;
    uint64_t run = 1;
    for (int axis = shape->rank - 1; axis >= 0; axis--) {
        if (shape->axes[axis].strides[end] != (int64_t)run * tf_side_width(&shape->sides[end])) {
            break;
        }
        run *= tf_shape_side_length(shape, axis, end);
    }
    return run;
}

/* Whether kernels/cpu_rows.cl can do the relay of one side. */
static bool relays_rows(const tf_pass *pass, tf_end end)
{
    const tf_side *side = &pass->shape.sides[end];
    const unsigned relay = end == TF_INPUT ? TF_RELAY_IN : TF_RELAY_OUT;
    return pass->kernel.lanes > 1 && (pass->kernel.flags & relay) &&
           (side->format != TF_SEPARATE || side->view.kind > TF_VIEW_PADDED) && !side->fold &&
           (!side->bound || pass->shape.point_weight == 1) && tf_pass_run_points(pass, end) > 1;
}

static void orient_stages(tf_pass *pass)
{
    const bool columns[2] = {tf_shape_has_columns(&pass->shape, TF_INPUT),
                             tf_shape_has_columns(&pass->shape, TF_OUTPUT)};
    for (int i = 0; i < pass->stage_count; i++) {
        /* Work-items that go across the slots all want the same twiddles, which is cheap. */
        pass->stages[i].slots_first =
            pass->kernel.family == TUNEFFT_FAMILY_GPU && (columns[TF_INPUT] || columns[TF_OUTPUT]);
    }
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        tf_stage *stage = &pass->stages[end == TF_INPUT ? 0 : pass->stage_count - 1];
        stage->slots_first = columns[end];
        if (relays_rows(pass, end)) {
            stage->runner = TF_RUN_CPU_ROWS;
        }
    }
}

static bool can_spread(const tf_pass *pass, uint32_t points)
{
    const tf_shape *shape = &pass->shape;
    const uint32_t lanes = pass->kernel.lanes;
    const bool stores_twice = points % lanes != 0;
    return lanes > 1 && points >= lanes &&
           !(stores_twice && tf_side_is_strict(&shape->sides[TF_OUTPUT])) && shape->rank == 1 &&
           shape->kind == TF_C2C && shape->method == TF_METHOD_DFT &&
           shape->twist == TF_TWIST_NONE && !(pass->kernel.flags & (TF_RELAY_IN | TF_RELAY_OUT));
}

bool tf_shape_needs_relay_in(const tf_shape *shape)
{
    const tf_side *input = &shape->sides[TF_INPUT];
    return (tf_side_is_strict(input) && shape->kind == TF_C2R) ||
           (input->storage == TF_STORAGE_REGISTERS && shape->method == TF_METHOD_RADER);
}

const char *tf_pass_list_stages(tf_pass *pass)
{
    const tf_shape *shape = &pass->shape;
    axis_radices axes[TF_MAX_FUSED_AXES] = {0};
    builder state = {.pass = pass,
                     .points = deal_radices(pass, axes),
                     .halved = shape->kind != TF_C2C && !tf_shape_is_paired(shape)};
    if (state.points == 0) {
        return "its radices do not multiply to the lengths of the pass";
    }
    if ((pass->kernel.flags & TF_SPREAD) && !can_spread(pass, state.points)) {
        return "\"spread\" needs a plain complex pass of one axis, no relay, and a length of at "
               "least the vector width squared, or before a callback a multiple of that";
    }
    if (tf_shape_needs_relay_in(shape) && !(pass->kernel.flags & TF_RELAY_IN)) {
        return "without \"relay-in\" it would call the callback twice for some elements";
    }
    if ((pass->kernel.flags & TF_RELAY_IN) && pass->kernel.lanes == 1 &&
        shape->sides[TF_INPUT].bound) {
        return "\"relay-in\" would read the padding of a convolution, which is not in memory";
    }

    pass->stage_count = 0;
    add_opening(&state);
    tf_stage *first_butterflies = &pass->stages[pass->stage_count];
    add_transform(&state, axes, shape->rank);
    if (shape->method == TF_METHOD_RADER || shape->method == TF_METHOD_BLUESTEIN ||
        shape->method == TF_METHOD_CONVOLVE || shape->method == TF_METHOD_CONVOLVE_PAIRS) {
        add_convolution(&state, &axes[0]);
    }
    tf_stage *last_butterflies = &pass->stages[pass->stage_count - 1];
    (shape->twist == TF_TWIST_BEFORE ? first_butterflies : last_butterflies)->twist = shape->twist;
    add_closing(&state);
    orient_stages(pass);
    return NULL;
}

/* Turns a shape and a list of radices into the stages of a fused kernel. In full:
 *
 *     relay in and twist, tangle, [chirp or permute] butterflies ... convolve ...
 *     butterflies [chirp], unpermute, untangle, twist and relay out
 *
 * A map rides on a butterfly stage where it can, and gets a stage of radix 1 where it cannot. */
#include "base/numbers.h"
#include "plan/factors.h"
#include "plan/families/family.h"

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

tf_stage *tf_pass_add_move(tf_pass *pass, uint64_t points)
{
    return add_move(&(builder){.pass = pass}, points);
}

/* `points` is what the stage writes. */
static void add_real_stage(builder *state, bool untangles, bool tangles, uint64_t points)
{
    const tf_shape *shape = &state->pass->shape;
    const uint32_t half = (uint32_t)shape->axes[shape->rank - 1].length;
    tf_stage *stage = add_move(state, points);
    stage->untangles = untangles;
    stage->tangles = tangles;
    stage->butterflies = stage->points / (half + !tangles) * (half / 2 + 1);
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
    const bool has_pairs = state->pass->shape.method->has_pairs;
    if (has_pairs) {
        add_real_stage(state, true, true, state->points);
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

/* The twist of a real pass is on its bins, so it has a stage of its own, which is a relay too. */
static void add_relay(builder *state, tf_end end)
{
    const tf_shape *shape = &state->pass->shape;
    const tf_twist own = end == TF_INPUT ? TF_TWIST_BEFORE : TF_TWIST_AFTER;
    const bool twists = shape->kind != TF_C2C && shape->twist == own;
    if (twists || (state->pass->kernel.flags & (end == TF_INPUT ? TF_RELAY_IN : TF_RELAY_OUT))) {
        add_move(state, tf_shape_side_points(shape, end))->twist = twists ? own : TF_TWIST_NONE;
    }
}

static void add_opening(builder *state)
{
    const tf_shape *shape = &state->pass->shape;
    add_relay(state, TF_INPUT);
    if (shape->kind == TF_C2R && state->halved) {
        state->pending = TF_MAP_HARTLEY;
    } else if (shape->kind == TF_C2R) {
        add_real_stage(state, false, true, tf_shape_side_points(shape, TF_OUTPUT));
    }
    const tf_map map = shape->method->maps[TF_INPUT];
    state->pending = map != TF_MAP_NONE ? map : state->pending;
}

static void add_closing(builder *state)
{
    tf_pass *pass = state->pass;
    const tf_shape *shape = &pass->shape;
    tf_stage *last = &pass->stages[pass->stage_count - 1];
    const tf_map map = shape->method->maps[TF_OUTPUT];
    if (shape->method->gathers_last) {
        state->pending = map;
        add_move(state, shape->axes[0].length);
    } else {
        last->maps[TF_OUTPUT] =
            !map && shape->kind == TF_C2R && state->halved ? TF_MAP_HARTLEY : map;
    }
    if (shape->kind == TF_R2C && !state->halved) {
        add_real_stage(state, true, false, tf_shape_side_points(shape, TF_OUTPUT));
    }
    add_relay(state, TF_OUTPUT);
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

bool tf_shape_needs_relay_in(const tf_shape *shape)
{
    const tf_side *input = &shape->sides[TF_INPUT];
    return (tf_side_is_strict(input) && shape->kind == TF_C2R) ||
           (input->storage == TF_STORAGE_REGISTERS && shape->method->keeps_zero);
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
    if (tf_shape_needs_relay_in(shape) && !(pass->kernel.flags & TF_RELAY_IN) &&
        !pass->kernel.family->is_general) {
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
    if (shape->method->convolves) {
        add_convolution(&state, &axes[0]);
    }
    /* The twist is along the first axis. */
    tf_stage *last_butterflies = axes[0].count > 1 || shape->rank == 1
                                     ? &pass->stages[pass->stage_count - 1]
                                     : first_butterflies;
    if (shape->kind == TF_C2C) {
        (shape->twist == TF_TWIST_BEFORE ? first_butterflies : last_butterflies)->twist =
            shape->twist;
    }
    add_closing(&state);
    return pass->kernel.family->arrange(pass);
}

/* Draws a random valid case. Each feature is drawn without regard to the others, and only then made
 * to agree with what the headers rule out, so that any few of them meet now and then.
 *
 * Each draw is a statement of its own, since C leaves the order of arguments and initialisers open
 * and a seed must give the same case with every compiler. */
#include "support/convolution_reference.h"
#include "support/random_layout.h"
#include "support/random_spectral.h"

enum { MAX_ELEMENTS = 1 << 18, MAX_CONVOLVED_ELEMENTS = 1 << 17 };

typedef struct generator {
    random_stream stream;
    unsigned features;
} generator;

static bool draws(generator *state, unsigned feature, unsigned percent)
{
    return random_chance(&state->stream, percent) && (state->features & feature);
}

/* ---- The shape ------------------------------------------------------------------------------- */

static bool is_prime(uint64_t number)
{
    for (uint64_t factor = 2; factor * factor <= number; factor++) {
        if (number % factor == 0) {
            return false;
        }
    }
    return true;
}

static uint64_t draw_smooth(random_stream *stream, uint64_t limit)
{
    static const uint64_t factors[] = {2, 2, 2, 2, 3, 3, 5, 5, 7, 11, 13};
    uint64_t length = 1;
    while (2 * length <= limit) {
        const uint64_t index = random_between(stream, 0, sizeof factors / sizeof *factors - 1);
        length *= length * factors[index] <= limit ? factors[index] : 2;
    }
    return length;
}

static uint64_t floor_log2(uint64_t number)
{
    return 63 - (uint64_t)__builtin_clzll(number);
}

/* The order of magnitude is drawn first, so that short lengths are as common as long ones. */
static uint64_t draw_length(random_stream *stream, uint64_t limit, bool power_of_two)
{
    if (limit < 2 || random_chance(stream, 8)) {
        return 1;
    }
    const uint64_t ceiling = UINT64_C(1) << random_between(stream, 1, floor_log2(limit));
    const uint64_t sort = random_between(stream, 1, 100);
    if (power_of_two || sort <= 20) {
        return ceiling;
    }
    if (sort <= 65) {
        return draw_smooth(stream, ceiling);
    }
    uint64_t length = random_between(stream, ceiling / 2 + 1, ceiling);
    while (sort <= 82 && !is_prime(length)) {
        length--;
    }
    return length;
}

/* The staged family needs a power of two, which types I of cosine and sine transforms miss by 1. */
static uint64_t draw_axis(random_stream *stream, const transform_case *test, uint32_t axis,
                          uint64_t limit)
{
    const bool is_transformed = axis_is_transformed(&test->problem, axis);
    const bool is_staged = is_transformed && test->options.family == TUNEFFT_FAMILY_STAGED;
    const tunefft_kind kind = kind_along(&test->problem, axis);
    const uint64_t length = draw_length(stream, limit, is_staged);
    if (is_transformed && kind == TUNEFFT_DCT1 && (is_staged || length == 1)) {
        return length + 1;
    }
    return is_staged && kind == TUNEFFT_DST1 && length > 1 ? length - 1 : length;
}

static void draw_shape(random_stream *stream, transform_case *test)
{
    tunefft_problem *problem = &test->problem;
    if (random_chance(stream, 75)) {
        const uint64_t most = random_chance(stream, 25) ? 70 : 6;
        problem->batch = random_between(stream, 1, most);
    }
    uint32_t order[TUNEFFT_MAX_RANK] = {0};
    uint64_t room =
        test->filter.exists ? (uint64_t)MAX_CONVOLVED_ELEMENTS >> problem->rank : MAX_ELEMENTS;
    room /= problem->batch != 0 ? problem->batch : 1;
    draw_order(stream, problem->rank, true, order);
    for (uint32_t i = 0; i < problem->rank; i++) {
        /* Each axis that is still to come keeps room for a length of about 3. */
        const uint64_t share = room >> (3 * (problem->rank - 1 - i) / 2);
        const uint64_t limit = share < 4 && room >= 4 ? 4 : share;
        problem->shape[order[i]] = draw_axis(stream, test, order[i], limit);
        room /= problem->shape[order[i]];
    }
}

/* ---- What is computed ------------------------------------------------------------------------ */

static tunefft_kind draw_real_kind(random_stream *stream)
{
    return (tunefft_kind)random_between(stream, TUNEFFT_DCT1, TUNEFFT_FROM_HALFCOMPLEX);
}

/* Halves have a narrow range, so no scale is above 1. */
static void draw_scaling(random_stream *stream, tunefft_problem *problem)
{
    problem->norm = (tunefft_norm)random_between(stream, TUNEFFT_NORM_BACKWARD, TUNEFFT_NORM_NONE);
    if (random_chance(stream, 15)) {
        problem->forward_scale = (double)random_between(stream, 1, 999) / 1000;
    }
    if (random_chance(stream, 15)) {
        problem->inverse_scale = (double)random_between(stream, 1, 999) / -1000;
    }
}

static void draw_transform(generator *state, transform_case *test)
{
    static const uint32_t ranks[] = {1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 4, 5, 6, 7, 8};
    random_stream *stream = &state->stream;
    tunefft_problem *problem = &test->problem;
    problem->rank = ranks[random_between(stream, 0, sizeof ranks / sizeof *ranks - 1)];
    if (random_chance(stream, 30 + 7 * problem->rank)) {
        problem->axes = (uint32_t)random_between(stream, 1, (1U << problem->rank) - 1);
    }
    if (draws(state, REAL_TO_REAL, 25)) {
        problem->kind = draw_real_kind(stream);
        const bool mixed = random_chance(stream, 50);
        for (uint32_t axis = 0; mixed && axis < problem->rank; axis++) {
            problem->axis_kinds[axis] = draw_real_kind(stream);
        }
    }
    /* Mostly one direction, which halves the compiling and so doubles the problems that fit. */
    if (random_chance(stream, 90)) {
        problem->directions = random_chance(stream, 50) ? TUNEFFT_FORWARD : TUNEFFT_INVERSE;
    }
    draw_shape(stream, test);
    draw_scaling(stream, problem);
}

static void draw_convolution(random_stream *stream, transform_case *test)
{
    tunefft_problem *problem = &test->problem;
    case_filter *filter = &test->filter;
    filter->exists = true;
    filter->operation = (tunefft_convolution_operation)random_chance(stream, 50);
    filter->per_entry = random_chance(stream, 50);
    filter->mode =
        (tunefft_convolution_mode)random_between(stream, TUNEFFT_MODE_CIRCULAR, TUNEFFT_MODE_VALID);
    if (filter->mode == TUNEFFT_MODE_FULL || filter->mode == TUNEFFT_MODE_VALID) {
        problem->placement = TUNEFFT_OUT_OF_PLACE;
    }
    if (test->options.family == TUNEFFT_FAMILY_STAGED) {
        test->options.family = TUNEFFT_FAMILY_ANY;
    }
    problem->directions = TUNEFFT_FORWARD;
    problem->rank = (uint32_t)random_between(stream, 1, TUNEFFT_MAX_CONVOLUTION_RANK);
    draw_shape(stream, test);

    const bool may_be_longer =
        filter->mode == TUNEFFT_MODE_FULL || filter->mode == TUNEFFT_MODE_SAME;
    for (uint32_t axis = 0; axis < problem->rank; axis++) {
        filter->shape[axis] =
            draw_length(stream, problem->shape[axis] * (may_be_longer ? 2 : 1), false);
    }
    if (case_layout(test, SIDE_SPECTRUM).points < FEWEST_OUTPUTS) {
        problem->batch += 4 * FEWEST_OUTPUTS;
    }
}

/* ---- How the data is reached ----------------------------------------------------------------- */

static counted draw_callback(generator *state)
{
    const counted sort = random_chance(&state->stream, 60) ? COUNTED : COUNTED_UNSIZED;
    return draws(state, CALLBACKS, 25) ? sort : NOT_COUNTED;
}

static void draw_storage(generator *state, transform_case *test)
{
    tunefft_problem *problem = &test->problem;
    if (problem->precision == TUNEFFT_F32) {
        problem->signal_storage = (tunefft_storage)draws(state, HALF_STORAGE, 30);
        problem->spectrum_storage = (tunefft_storage)draws(state, HALF_STORAGE, 30);
    }
    const bool in_place = problem->placement == TUNEFFT_IN_PLACE;
    if (in_place && test->filter.exists) {
        problem->spectrum_storage = problem->signal_storage;
    }
    if (is_on_host(test->memory)) {
        return;
    }
    test->load = draw_callback(state);
    test->store = draw_callback(state);
    if ((test->load || test->store) && problem->directions == TUNEFFT_BOTH_DIRECTIONS) {
        problem->directions = TUNEFFT_INVERSE;
    }
    /* Without sizes the library could not tell where such an output starts. */
    if (in_place && (test->filter.exists || problem->signal_storage != problem->spectrum_storage)) {
        test->load = test->load ? COUNTED : NOT_COUNTED;
        test->store = test->store ? COUNTED : NOT_COUNTED;
    }
}

/* The entries of the input share elements, as the frames of a spectrogram do. */
static void draw_frames(random_stream *stream, transform_case *test)
{
    tunefft_problem *problem = &test->problem;
    if (problem->directions != TUNEFFT_BOTH_DIRECTIONS && !problem->factor && !problem->columns &&
        !(test->filter.exists && problem->placement == TUNEFFT_IN_PLACE)) {
        const bool forward = problem->directions == TUNEFFT_FORWARD;
        *(forward ? &problem->signal_distance : &problem->spectrum_distance) =
            (int64_t)random_between(stream, 1, problem->shape[problem->rank - 1]);
        test->list = 0;
        test->takes_element = false;
    }
}

/* From about one entry of the batch to about all of it. */
static uint64_t draw_part_bytes(random_stream *stream, const transform_case *test)
{
    const layout shape = case_layout(test, SIDE_SIGNAL);
    const uint64_t entries = random_between(stream, 1, shape.lengths[0]);
    return 8 * shape.transforms * shape.points / shape.lengths[0] * entries;
}

static void draw_host_call(generator *state, transform_case *test)
{
    random_stream *stream = &state->stream;
    const tunefft_problem *problem = &test->problem;
    const bool in_place = problem->placement == TUNEFFT_IN_PLACE;
    const bool is_full = !problem->signal_storage && !problem->spectrum_storage;
    if (random_chance(stream, 50)) {
        test->slice_bytes = draw_part_bytes(stream, test) / 2 + 1;
    }
    if (draws(state, OVERLAPS, 40) && test->filter.exists && (is_full || !in_place)) {
        test->overlap = FILTER_IN_OUTPUT;
    } else if (draws(state, OVERLAPS, 30) && !in_place) {
        test->overlap = INPUT_IN_OUTPUT;
    }
    /* No output of a list may touch another entry's input. */
    const bool can_list =
        !test->filter.exists && !test->overlap && !problem->signal_format &&
        !problem->spectrum_format &&
        (!in_place || (problem->signal_storage == problem->spectrum_storage &&
                       !problem->signal_distance && !problem->spectrum_distance &&
                       !problem->signal_strides[0] && !problem->spectrum_strides[0]));
    if (random_chance(stream, 40) && can_list && problem->batch > 0) {
        test->list = random_between(stream, 1, problem->batch);
        while (problem->batch % test->list != 0) {
            test->list++;
        }
    }
}

static void draw_enqueue(generator *state, transform_case *test)
{
    random_stream *stream = &state->stream;
    const uint64_t batch = test->problem.batch;
    if (draws(state, SCRATCH_LIMITS, 35)) {
        test->may_lift_scratch_limit = true;
        test->options.max_scratch_bytes =
            random_chance(stream, 20) ? TUNEFFT_NO_SCRATCH : draw_part_bytes(stream, test);
    }
    if (batch > 1 && random_chance(stream, 30)) {
        const bool pools =
            test->filter.exists && case_layout(test, SIDE_SPECTRUM).points < FEWEST_OUTPUTS;
        test->batch = random_between(stream, pools ? 2 * FEWEST_OUTPUTS : 1, batch - 1);
    }
    test->sub_buffers = random_chance(stream, 30);
    test->own_scratch = random_chance(stream, 50);
}

static void draw_launch(generator *state, transform_case *test)
{
    random_stream *stream = &state->stream;
    if (random_chance(stream, 60)) {
        test->signal_offset = random_between(stream, 0, 9);
        test->spectrum_offset = random_between(stream, 0, 9);
        test->imag_offset = random_between(stream, 0, 9);
        test->filter.offset = random_between(stream, 0, 9);
    }
    test->planes_share_buffer = random_chance(stream, 50);
    test->omit_output = random_chance(stream, 50);
    (is_on_host(test->memory) ? draw_host_call : draw_enqueue)(state, test);
    if (draws(state, OVERLAPS, 12)) {
        draw_frames(stream, test);
    }
}

transform_case case_from_seed(uint64_t seed, unsigned features)
{
    static const tunefft_family families[] = {
        TUNEFFT_FAMILY_ANY, TUNEFFT_FAMILY_ANY,   TUNEFFT_FAMILY_ANY, TUNEFFT_FAMILY_ANY,
        TUNEFFT_FAMILY_GPU, TUNEFFT_FAMILY_GPU,   TUNEFFT_FAMILY_GPU, TUNEFFT_FAMILY_GPU,
        TUNEFFT_FAMILY_CPU, TUNEFFT_FAMILY_STAGED};
    /* The data has the same seed, and must not be drawn from the same numbers. */
    generator state = {{seed ^ 0x5555555555555555U}, features};
    random_stream *stream = &state.stream;
    transform_case test = {.seed = seed};
    tunefft_problem *problem = &test.problem;

    if (draws(&state, HOST_ARRAYS, 30)) {
        test.memory = random_chance(stream, 25) ? PINNED_ON_HOST : ON_HOST;
    } else {
        test.options.family =
            families[random_between(stream, 0, sizeof families / sizeof *families - 1)];
    }
    problem->kind = random_chance(stream, 50) ? TUNEFFT_REAL : TUNEFFT_COMPLEX;
    problem->precision = random_chance(stream, 30) ? TUNEFFT_F64 : TUNEFFT_F32;
    problem->placement = random_chance(stream, 45) ? TUNEFFT_IN_PLACE : TUNEFFT_OUT_OF_PLACE;
    if (draws(&state, CONVOLUTIONS, 20)) {
        draw_convolution(stream, &test);
    } else {
        /* Numbers of their own, so that a seed without the feature gives the same case. */
        random_stream spectral = {~seed};
        draw_transform(&state, &test);
        if ((features & ONLY_SPECTRAL) || ((features & SPECTRAL) && random_chance(&spectral, 30))) {
            draw_spectral(&spectral, &test);
        }
    }
    draw_layouts(stream, &test);
    draw_storage(&state, &test);
    draw_launch(&state, &test);
    settle_spectral(&test);
    if (draws(&state, POINTERS, 30) && test.memory == IN_BUFFERS) {
        test.memory = IN_SVM;
    }
    if (random_chance(stream, 15) && test.options.family == TUNEFFT_FAMILY_ANY) {
        make_instant(&test);
    }
    return test;
}

void make_instant(transform_case *test)
{
    test->options.family = TUNEFFT_FAMILY_ANY;
    test->options.effort = TUNEFFT_INSTANT;
    test->may_lift_scratch_limit = true;
}

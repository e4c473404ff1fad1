/* Draws a random valid case. Each draw is a statement of its own, since C leaves the order of
 * arguments and initialisers open and a seed must give the same case with every compiler. */
#include "support/case.h"
#include "support/layout.h"
#include "support/random.h"

enum { MAX_ELEMENTS = 1 << 18, MAX_AXES = TUNEFFT_MAX_RANK + 1 };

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

static void draw_order(random_stream *stream, uint32_t count, bool shuffled, uint32_t *order)
{
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t other = shuffled ? random_between(stream, 0, i) : i;
        order[i] = order[other];
        order[other] = i;
    }
}

static void draw_shape(random_stream *stream, tunefft_problem *problem, bool powers_of_two)
{
    static const uint32_t ranks[] = {1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 4, 5, 6, 7, 8};
    problem->rank = ranks[random_between(stream, 0, sizeof ranks / sizeof *ranks - 1)];
    if (random_chance(stream, 30 + 7 * problem->rank)) {
        problem->axes = (uint32_t)random_between(stream, 1, (1U << problem->rank) - 1);
    }
    if (random_chance(stream, 75)) {
        const uint64_t most = random_chance(stream, 25) ? 70 : 6;
        problem->batch = random_between(stream, 1, most);
    }

    uint32_t order[MAX_AXES] = {0};
    uint64_t room = MAX_ELEMENTS / (problem->batch != 0 ? problem->batch : 1);
    draw_order(stream, problem->rank, true, order);
    for (uint32_t i = 0; i < problem->rank; i++) {
        /* Each axis that is still to come keeps room for a length of about 3. */
        const uint64_t share = room >> (3 * (problem->rank - 1 - i) / 2);
        const uint64_t limit = share < 4 && room >= 4 ? 4 : share;
        const bool power_of_two = powers_of_two && axis_is_transformed(problem, order[i]);
        problem->shape[order[i]] = draw_length(stream, limit, power_of_two);
        room /= problem->shape[order[i]];
    }
}

/* ---- The layouts ----------------------------------------------------------------------------- */

/* Nests the axes in some order, so that no two elements meet. Axis 0 is the batch here. */
static void draw_strides(random_stream *stream, tunefft_problem *problem, side which)
{
    int64_t *strides = which == SIDE_SIGNAL ? problem->signal_strides : problem->spectrum_strides;
    int64_t *distance =
        which == SIDE_SIGNAL ? &problem->signal_distance : &problem->spectrum_distance;
    const uint32_t count = problem->rank + 1;
    const bool batch_fastest = random_chance(stream, 20);
    const bool shuffled = !batch_fastest && random_chance(stream, 50);
    const unsigned gap_percent = random_chance(stream, 60) ? 200 / (count + 2) : 0;
    const unsigned negative_percent = random_chance(stream, 30) ? 50 : 0;
    uint32_t order[MAX_AXES] = {0};
    draw_order(stream, count, shuffled, order);

    int64_t stride = 1;
    for (uint32_t i = count; i-- > 0;) {
        const uint32_t axis = batch_fastest ? (i + 1) % count : order[i];
        if (random_chance(stream, gap_percent)) {
            stride += (int64_t)random_between(stream, 1, 3);
        }
        const int64_t sign = random_chance(stream, negative_percent) ? -1 : 1;
        *(axis == 0 ? distance : &strides[axis - 1]) = sign * stride;
        const uint64_t length = axis == 0 ? problem->batch : side_length(problem, which, axis - 1);
        stride *= length != 0 ? (int64_t)length : 1;
    }
    /* Where the batch is the slowest axis, the default distance must do as well. */
    const bool padded = problem->kind == TUNEFFT_REAL && problem->placement == TUNEFFT_IN_PLACE;
    if (!batch_fastest && order[0] == 0 && !padded && random_chance(stream, 40)) {
        *distance = 0;
    }
}

/* Puts the signal where its spectrum is, as most callers in place do. */
static void overlay_signal(tunefft_problem *problem)
{
    const bool real = problem->kind == TUNEFFT_REAL;
    const int64_t factor = real ? 2 : 1;
    for (uint32_t axis = 0; axis < problem->rank; axis++) {
        const bool halved = real && axis == last_transformed_axis(problem);
        problem->signal_strides[axis] = problem->spectrum_strides[axis] * (halved ? 1 : factor);
    }
    problem->signal_distance = problem->spectrum_distance * factor;
}

static bool can_overlay(const tunefft_problem *problem)
{
    return problem->kind == TUNEFFT_COMPLEX ||
           problem->spectrum_strides[last_transformed_axis(problem)] == 1;
}

static void draw_layouts(random_stream *stream, tunefft_problem *problem)
{
    const bool in_place = problem->placement == TUNEFFT_IN_PLACE;
    const bool alike = random_chance(stream, in_place ? 65 : 25);
    if (random_chance(stream, 65)) {
        draw_strides(stream, problem, SIDE_SPECTRUM);
    }
    if (alike && can_overlay(problem)) {
        overlay_signal(problem);
    } else if (!alike && random_chance(stream, 65)) {
        draw_strides(stream, problem, SIDE_SIGNAL);
    }
}

/* A real signal has no planes, and in place both sides have one format. */
static void draw_formats(random_stream *stream, tunefft_problem *problem)
{
    if (problem->kind == TUNEFFT_COMPLEX && random_chance(stream, 25)) {
        problem->signal_format = TUNEFFT_PLANAR;
    }
    if (problem->placement == TUNEFFT_IN_PLACE) {
        problem->spectrum_format = problem->signal_format;
    } else if (random_chance(stream, 25)) {
        problem->spectrum_format = TUNEFFT_PLANAR;
    }
}

/* ---- The rest -------------------------------------------------------------------------------- */

static void draw_scaling(random_stream *stream, tunefft_problem *problem)
{
    problem->norm = (tunefft_norm)random_between(stream, TUNEFFT_NORM_BACKWARD, TUNEFFT_NORM_NONE);
    if (random_chance(stream, 15)) {
        problem->forward_scale = (double)random_between(stream, 1, 999) / 100;
    }
    if (random_chance(stream, 15)) {
        problem->inverse_scale = (double)random_between(stream, 1, 999) / -1000;
    }
}

static void draw_launch(random_stream *stream, transform_case *test)
{
    if (test->problem.batch > 1 && random_chance(stream, 30)) {
        test->batch = random_between(stream, 1, test->problem.batch - 1);
    }
    if (random_chance(stream, 60)) {
        test->signal_offset = random_between(stream, 0, 9);
        test->spectrum_offset = random_between(stream, 0, 9);
        test->imag_offset = random_between(stream, 0, 9);
    }
    test->planes_share_buffer = random_chance(stream, 50);
    test->sub_buffers = random_chance(stream, 30);
    test->omit_output = random_chance(stream, 50);
    test->own_scratch = random_chance(stream, 50);
}

transform_case case_from_seed(uint64_t seed)
{
    static const tunefft_family families[] = {
        TUNEFFT_FAMILY_ANY, TUNEFFT_FAMILY_ANY,   TUNEFFT_FAMILY_ANY, TUNEFFT_FAMILY_ANY,
        TUNEFFT_FAMILY_GPU, TUNEFFT_FAMILY_GPU,   TUNEFFT_FAMILY_GPU, TUNEFFT_FAMILY_GPU,
        TUNEFFT_FAMILY_CPU, TUNEFFT_FAMILY_STAGED};
    /* The data has the same seed, and must not be drawn from the same numbers. */
    random_stream stream = {~seed};
    transform_case test = {.seed = seed};
    tunefft_problem *problem = &test.problem;

    test.options.family =
        families[random_between(&stream, 0, sizeof families / sizeof *families - 1)];
    problem->kind = random_chance(&stream, 50) ? TUNEFFT_REAL : TUNEFFT_COMPLEX;
    problem->precision = random_chance(&stream, 40) ? TUNEFFT_F64 : TUNEFFT_F32;
    problem->placement = random_chance(&stream, 40) ? TUNEFFT_IN_PLACE : TUNEFFT_OUT_OF_PLACE;
    /* Mostly one direction, which halves the compiling and so doubles the problems that fit. */
    if (random_chance(&stream, 90)) {
        problem->directions = random_chance(&stream, 50) ? TUNEFFT_FORWARD : TUNEFFT_INVERSE;
    }
    draw_shape(&stream, problem, test.options.family == TUNEFFT_FAMILY_STAGED);
    draw_layouts(&stream, problem);
    draw_formats(&stream, problem);
    draw_scaling(&stream, problem);
    draw_launch(&stream, &test);
    return test;
}

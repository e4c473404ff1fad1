/* Draws strides and formats. */
#include "support/random_layout.h"

#include "support/spectral_reference.h"

enum { MAX_AXES = TUNEFFT_MAX_RANK + 1 };

void draw_order(random_stream *stream, uint32_t count, bool shuffled, uint32_t *order)
{
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t other = shuffled ? random_between(stream, 0, i) : i;
        order[i] = order[other];
        order[other] = i;
    }
}

/* Nests the axes in some order, so that no two elements meet. Axis 0 is the batch here. */
static void draw_strides(random_stream *stream, transform_case *test, side which, bool is_shared)
{
    tunefft_problem *problem = &test->problem;
    const tunefft_problem own = case_side_problem(test, which);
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
        const uint64_t length =
            axis == 0 ? problem->batch
                      : (is_shared ? shared_length : side_length)(&own, which, axis - 1);
        stride *= length != 0 ? (int64_t)length : 1;
    }
    /* Where the batch is the slowest axis, the default distance must do as well. */
    const bool padded = own.kind == TUNEFFT_REAL && problem->placement == TUNEFFT_IN_PLACE;
    if (!batch_fastest && order[0] == 0 && !padded && !is_shared && random_chance(stream, 40)) {
        *distance = 0;
    }
}

/* Puts the signal where its spectrum is, as most callers in place do. */
static void overlay_signal(tunefft_problem *problem, bool real)
{
    const int64_t factor = real ? 2 : 1;
    for (uint32_t axis = 0; axis < problem->rank; axis++) {
        const bool halved = real && axis == last_transformed_axis(problem);
        problem->signal_strides[axis] = problem->spectrum_strides[axis] * (halved ? 1 : factor);
    }
    problem->signal_distance = problem->spectrum_distance * factor;
}

/* Only a complex side of a transform has planes, and in place both sides have one format. */
static void draw_formats(random_stream *stream, tunefft_problem *problem)
{
    if (problem->kind == TUNEFFT_COMPLEX && random_chance(stream, 25)) {
        problem->signal_format = TUNEFFT_PLANAR;
    }
    if (problem->placement == TUNEFFT_IN_PLACE) {
        problem->spectrum_format = problem->signal_format;
    } else if (!is_real_to_real(problem) && random_chance(stream, 25)) {
        problem->spectrum_format = TUNEFFT_PLANAR;
    }
}

void draw_layouts(random_stream *stream, transform_case *test)
{
    tunefft_problem *problem = &test->problem;
    const bool convolves = test->filter.exists;
    const bool is_halved = problem->kind == TUNEFFT_REAL && !convolves;
    const bool in_place = problem->placement == TUNEFFT_IN_PLACE;
    const bool alike = convolves ? in_place
                                 : random_chance(stream, in_place ? 65 : 25) && !problem->factor &&
                                       !problem->columns;
    if (random_chance(stream, 65)) {
        draw_strides(stream, test, SIDE_SPECTRUM, alike && is_spectral(problem));
    }
    if (alike && (!is_halved || problem->spectrum_strides[last_transformed_axis(problem)] == 1)) {
        overlay_signal(problem, is_halved);
    } else if (!alike && random_chance(stream, 65)) {
        draw_strides(stream, test, SIDE_SIGNAL, false);
    }
    if (!convolves) {
        draw_formats(stream, problem);
    }
}

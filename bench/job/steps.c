/* The dense transforms of a job, and the boxes that it holds of their arrays. */
#include "steps.h"

#include "endings.h"

#include <stdlib.h>
#include <string.h>

static size_t sphere_elements(const job *work)
{
    tunefft_problem problem = work->problem;
    size_t elements = 0;
    endings_make_sphere(&problem, work->sphere);
    for (uint32_t i = 0; i < problem.column_count; i++) {
        elements += problem.columns[i].length;
    }
    free((void *)problem.columns);
    return elements;
}

static box make_box(const job *work, const tunefft_problem *problem, bool is_signal)
{
    box side = {{1, 1, 1}, {1, 1, 1}, {1, 1, 1}, is_signal && work->real ? 1 : 2, 1};
    side.is_sphere = !is_signal && work->sphere > 0;
    for (uint32_t axis = 0; axis < problem->rank; axis++) {
        const size_t i = BOX_RANK - problem->rank + axis;
        const bool is_halved = !is_signal && work->real && i == BOX_RANK - 1;
        const size_t length =
            (is_signal ? problem->signal_lengths : problem->spectrum_lengths)[axis];
        const tunefft_part part =
            (is_signal ? problem->signal_parts : problem->spectrum_parts)[axis];
        const bool at_ends = !is_halved && (part ? part == TUNEFFT_PART_ENDS : !is_signal);
        side.whole[i] = is_halved ? problem->shape[axis] / 2 + 1 : problem->shape[axis];
        side.held[i] = side.is_sphere ? (work->sphere - 1) / 2 * 2 + 1
                       : length       ? length
                                      : side.whole[i];
        side.start[i] =
            at_ends && side.held[i] < side.whole[i] ? (side.held[i] + 1) / 2 : side.held[i];
        side.is_pruned |= side.held[i] < side.whole[i] || side.is_sphere;
        side.elements *= side.held[i];
    }
    side.elements = side.is_sphere ? sphere_elements(work) : side.elements;
    return side;
}

static step make_step(const job *work, tunefft_problem problem, bool inverse)
{
    job resized = *work;
    memcpy(resized.problem.shape, problem.shape, sizeof problem.shape);
    problem.directions = inverse ? TUNEFFT_INVERSE : TUNEFFT_FORWARD;
    return (step){job_transform(&resized, inverse),
                  problem,
                  {make_box(work, &problem, !inverse), make_box(work, &problem, inverse)}};
}

int job_steps(const job *work, step *steps)
{
    tunefft_problem problem = work->problem;
    const bool resamples = work->pipeline == PIPELINE_RESAMPLE;
    /* It leaves out the highest frequency of an even length, which has no sign. */
    for (uint32_t axis = 0; resamples && axis < problem.rank; axis++) {
        const uint64_t odd = (problem.shape[axis] - 1) / 2 * 2 + 1;
        problem.spectrum_lengths[axis] = axis == problem.rank - 1 ? odd / 2 + 1 : odd;
    }
    steps[0] = make_step(work, problem, work->inverse);
    for (uint32_t axis = 0; resamples && axis < problem.rank; axis++) {
        problem.shape[axis] *= 2;
    }
    steps[1] = make_step(work, problem, !work->inverse);
    return work->pipeline != PIPELINE_NONE || problem.factor ? 2 : 1;
}

const char *steps_refusal(const job *work)
{
    if (work->in_place || work->half || work->real_to_real || work->problem.rank > BOX_RANK ||
        work->problem.factor == TUNEFFT_FACTOR_COMPLEX || (work->sphere && work->real)) {
        return "what is pruned or multiplied is timed out of place, in f32 or f64, on at most "
               "three "
               "Fourier axes, with a real factor, and on a sphere only if it is complex";
    }
    step steps[2];
    job_steps(work, steps);
    const box *signal = &steps->sides[work->inverse];
    const box *spectrum = &steps->sides[!work->inverse];
    const size_t last = BOX_RANK - 1;
    if (work->problem.factor && steps->sides[1].is_pruned) {
        return "an operator is timed with a whole factor";
    }
    bool is_symmetric = true;
    for (size_t i = 0; i < last; i++) {
        is_symmetric &= spectrum->held[i] == spectrum->whole[i] ||
                        2 * spectrum->start[i] == spectrum->held[i] + 1;
    }
    return work->real && (!is_symmetric || signal->whole[last] % 2 || signal->held[last] % 2 ||
                          signal->start[last] < signal->held[last])
               ? "real data is timed in rows of even length that are pruned to their start, and "
                 "with an odd number of wavenumbers across them"
               : NULL;
}

static size_t place_at(const box *side, const int64_t *wavenumbers, bool in_box)
{
    size_t place = 0;
    for (int i = 0; i < BOX_RANK; i++) {
        const size_t length = (in_box ? side->held : side->whole)[i];
        place =
            place * length + (size_t)(wavenumbers[i] + (wavenumbers[i] < 0 ? (int64_t)length : 0));
    }
    return place;
}

static void place_sphere(const job *work, const box *side, bool in_box, size_t *places)
{
    tunefft_problem problem = work->problem;
    endings_make_sphere(&problem, work->sphere);
    for (uint32_t i = 0; i < problem.column_count; i++) {
        int64_t wavenumbers[BOX_RANK] = {0};
        for (uint32_t axis = 0; axis < problem.rank; axis++) {
            wavenumbers[BOX_RANK - problem.rank + axis] = problem.columns[i].wavenumbers[axis];
        }
        for (uint32_t k = 0; k < problem.columns[i].length; k++, wavenumbers[BOX_RANK - 1]++) {
            *places++ = place_at(side, wavenumbers, in_box);
        }
    }
    free((void *)problem.columns);
}

size_t *box_places(const job *work, const box *side, bool in_box)
{
    size_t *places = resize_array(NULL, side->elements, sizeof *places);
    if (side->is_sphere) {
        place_sphere(work, side, in_box, places);
        return places;
    }
    for (size_t element = 0; element < side->elements; element++) {
        int64_t wavenumbers[BOX_RANK];
        size_t rest = element;
        for (int i = BOX_RANK - 1; i >= 0; rest /= side->held[i--]) {
            const size_t index = rest % side->held[i];
            wavenumbers[i] = (int64_t)index - (index < side->start[i] ? 0 : (int64_t)side->held[i]);
        }
        places[element] = place_at(side, wavenumbers, in_box);
    }
    return places;
}

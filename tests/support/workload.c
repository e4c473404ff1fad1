/* Lays a case out in guarded memory, and fills it. */
#include "support/workload.h"

#include <math.h>
#include <stdlib.h>

#include "support/counting.h"
#include "support/random.h"

static bool is_in_place(const workload *work)
{
    return work->test.problem.placement == TUNEFFT_IN_PLACE;
}

static size_t full_scalar_bytes(const workload *work)
{
    return work->test.problem.precision == TUNEFFT_F64 ? 8 : 4;
}

/* ---- Placing the planes ---------------------------------------------------------------------- */

static int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

/* Makes room for a plane of each of two sides, which have the same origin. */
static plane claim(workload *work, int index, const placed_side *first, const placed_side *second,
                   uint64_t offset)
{
    const placed_side *sides[] = {first, second};
    int64_t below = 0;
    int64_t end = 0;
    int64_t unit = 0;
    for (int i = 0; i < 2; i++) {
        const layout *shape = &sides[i]->shape;
        const int64_t bytes = (int64_t)sides[i]->scalar_bytes;
        below = larger(below, -shape->lowest * bytes);
        end = larger(end, (shape->highest + 1) * bytes);
        unit = larger(unit, bytes * (is_on_host(work->test.memory) ? 1 : shape->element_scalars));
    }
    const size_t smallest = sides[first->scalar_bytes > second->scalar_bytes]->scalar_bytes;
    return (plane){index, arena_claim(&work->arenas[index], smallest, -below, end,
                                      (int64_t)offset * unit, unit)};
}

/* A callback gets one index for both planes. */
static void place_imag(workload *work, placed_side *placed, const placed_side *sharer,
                       int own_arena, uint64_t real_offset)
{
    const transform_case *test = &work->test;
    if (!placed->shape.is_planar) {
        placed->imag = placed->real;
        placed->imag.origin += (int64_t)placed->scalar_bytes;
    } else if (test->load || test->store) {
        placed->imag = claim(work, own_arena, placed, sharer, real_offset);
    } else {
        const int index = test->planes_share_buffer ? placed->real.arena : own_arena;
        placed->imag = claim(work, index, placed, sharer, test->imag_offset);
    }
}

/* Makes room for a plane that starts about halfway into the output. */
static plane claim_in_output(workload *work, const placed_side *placed, uint64_t offset)
{
    const placed_side *target = &work->target;
    arena *memory = &work->arenas[target->real.arena];
    const int64_t used = memory->used;
    memory->used -=
        (target->shape.highest - target->shape.lowest + 2) / 2 * (int64_t)target->scalar_bytes;
    const plane part = claim(work, target->real.arena, placed, placed, offset);
    memory->used = larger(memory->used, used);
    return part;
}

static void place_sides(workload *work)
{
    const transform_case *test = &work->test;
    const bool forward = work->direction == TUNEFFT_FORWARD;
    placed_side *source = &work->source;
    placed_side *target = &work->target;
    const uint64_t offsets[] = {is_in_place(work) ? test->spectrum_offset : test->signal_offset,
                                test->spectrum_offset};
    const int from = forward ? SIDE_SIGNAL : SIDE_SPECTRUM;
    const int to = forward ? SIDE_SPECTRUM : SIDE_SIGNAL;
    const placed_side *sharer = is_in_place(work) ? source : target;

    target->real =
        claim(work, ARENA_SIGNAL + (is_in_place(work) ? 0 : to), target, sharer, offsets[to]);
    if (is_in_place(work)) {
        source->real = target->real;
    } else if (test->overlap == INPUT_IN_OUTPUT) {
        source->real = claim_in_output(work, source, offsets[from]);
    } else {
        source->real = claim(work, ARENA_SIGNAL + from, source, source, offsets[from]);
    }
    place_imag(work, target, sharer, ARENA_SIGNAL_IMAG + to, offsets[to]);
    if (is_in_place(work) && source->shape.is_planar) {
        source->imag = target->imag;
    } else {
        place_imag(work, source, source, ARENA_SIGNAL_IMAG + from, offsets[from]);
    }
}

static void place_filter(workload *work)
{
    placed_side *filter = &work->filter;
    const uint64_t offset = work->test.filter.offset;
    *filter = (placed_side){.shape = case_filter_layout(&work->test),
                            .scalar_bytes = full_scalar_bytes(work)};
    filter->real = work->test.overlap == FILTER_IN_OUTPUT
                       ? claim_in_output(work, filter, offset)
                       : claim(work, ARENA_FILTER, filter, filter, offset);
    place_imag(work, filter, filter, ARENA_FILTER, 0);
}

/* ---- Filling them ---------------------------------------------------------------------------- */

static void set(workload *work, const placed_side *placed, plane part, uint64_t index, double value)
{
    arena_set(&work->arenas[part.arena], placed->scalar_bytes, place_of(placed, part, index),
              value);
}

static void fill(workload *work, const placed_side *placed, uint64_t seed, double magnitude)
{
    random_stream stream = {seed};
    magnitude = magnitude != 0 ? magnitude : 1;
    for (uint64_t i = 0; i < element_count(placed); i++) {
        set(work, placed, placed->real, i, magnitude * random_to_sample(random_bits(&stream)));
        if (placed->shape.is_complex) {
            set(work, placed, placed->imag, i, magnitude * random_to_sample(random_bits(&stream)));
        }
    }
    /* Errors are not pooled over the batch, so that one wrong transform cannot hide. That is fair
     * as long as no output is tiny beside its input. An inverse real transform drops part of a
     * random spectrum, and of a short one it could drop nearly all, so the first element, which it
     * always keeps, stays away from zero. */
    for (uint64_t i = 0; i < element_count(placed); i += placed->shape.points) {
        const double real = random_to_sample(random_bits(&stream));
        set(work, placed, placed->real, i, magnitude * (real + copysign(1, real)) / 2);
    }
}

/* Elements may share their memory, so their values are known only once all are written. */
static wide_complex *read_back(const workload *work, const placed_side *placed)
{
    wide_complex *values = allocate(element_count(placed), sizeof *values);
    for (uint64_t i = 0; i < element_count(placed); i++) {
        values[i].real = arena_get_input(&work->arenas[placed->real.arena], placed->scalar_bytes,
                                         place_of(placed, placed->real, i));
        if (placed->shape.is_complex) {
            values[i].imag =
                arena_get_input(&work->arenas[placed->imag.arena], placed->scalar_bytes,
                                place_of(placed, placed->imag, i));
        }
    }
    return values;
}

/* Completes a workload that has its direction, its case and its two layouts. */
static void lay_out_and_fill(workload *work, uint64_t scratch_bytes)
{
    const transform_case *test = &work->test;
    const bool forward = work->direction == TUNEFFT_FORWARD;
    work->source.scalar_bytes = case_scalar_bytes(test, forward ? SIDE_SIGNAL : SIDE_SPECTRUM);
    work->target.scalar_bytes = case_scalar_bytes(test, forward ? SIDE_SPECTRUM : SIDE_SIGNAL);
    place_sides(work);
    if (test->filter.exists || test->problem.factor) {
        place_filter(work);
    }
    arena_claim(&work->arenas[ARENA_SCRATCH], full_scalar_bytes(work), 0, (int64_t)scratch_bytes, 0,
                1);
    for (int i = 0; i < ARENAS; i++) {
        if (work->arenas[i].used != 0) {
            arena_poison(&work->arenas[i]);
        }
    }
    fill(work, &work->filter, ~test->seed, test->filter_magnitude);
    fill(work, &work->source, test->seed, test->input_magnitude);
    work->taps = read_back(work, &work->filter);
    work->values = read_back(work, &work->source);
}

/* ---- Handing them over ----------------------------------------------------------------------- */

uint64_t workload_offset(const workload *work, const placed_side *placed, plane part)
{
    return (uint64_t)((part.origin - work->arenas[part.arena].buffer_start) /
                      (placed->shape.element_scalars * (int64_t)placed->scalar_bytes));
}

static cl_mem locate(const workload *work, const placed_side *placed, plane part, uint64_t *offset)
{
    *offset = workload_offset(work, placed, part);
    return work->arenas[part.arena].buffer;
}

static void set_arguments(workload *work)
{
    const placed_side *source = &work->source;
    const placed_side *target = &work->target;
    const bool omit = is_in_place(work) && work->test.omit_output;
    tunefft_enqueue_options *options = &work->options;
    options->struct_size = sizeof *options;
    options->batch = work->test.batch;
    options->factor = work->test.problem.factor ? work->arenas[ARENA_FILTER].buffer : NULL;
    options->scratch = work->arenas[ARENA_SCRATCH].buffer;

    work->input = locate(work, source, source->real, &options->input_offset);
    if (!omit) {
        work->output = locate(work, target, target->real, &options->output_offset);
    }
    if (source->shape.is_planar) {
        options->input_imag = locate(work, source, source->imag, &options->input_imag_offset);
    }
    if (target->shape.is_planar && !omit) {
        options->output_imag = locate(work, target, target->imag, &options->output_imag_offset);
    }
}

static bool create(workload *work, cl_command_queue queue, uint64_t scratch_bytes, verdict *result)
{
    lay_out_and_fill(work, scratch_bytes);
    const tunefft_factor factor = work->test.problem.factor;
    const bool has_array = factor == TUNEFFT_FACTOR_REAL || factor == TUNEFFT_FACTOR_COMPLEX;
    cl_int error = CL_SUCCESS;
    work->queue = queue;
    for (int i = 0; i < ARENAS && error == CL_SUCCESS; i++) {
        if (work->arenas[i].used != 0) {
            /* Scratch and a factor have no offset, so only a sub-buffer has a guard before it. */
            const bool as_sub_buffer =
                work->test.sub_buffers || i == ARENA_SCRATCH || (i == ARENA_FILTER && has_array);
            error = arena_upload(&work->arenas[i], work->test.memory, queue, as_sub_buffer);
        }
    }
    if (error == CL_SUCCESS) {
        set_arguments(work);
        error = counting_begin(work);
    }
    return error == CL_SUCCESS || verdict_fail(result, "OpenCL error %d creating buffers", error);
}

static workload begin(const transform_case *test, tunefft_direction direction)
{
    const bool forward = direction == TUNEFFT_FORWARD;
    return (workload){.direction = direction,
                      .test = *test,
                      .source.shape = case_layout(test, forward ? SIDE_SIGNAL : SIDE_SPECTRUM),
                      .target.shape = case_layout(test, forward ? SIDE_SPECTRUM : SIDE_SIGNAL)};
}

bool workload_create(workload *work, cl_command_queue queue, const transform_case *test,
                     tunefft_direction direction, uint64_t scratch_bytes, verdict *result)
{
    *work = begin(test, direction);
    return create(work, queue, scratch_bytes, result);
}

bool workload_create_between(workload *work, cl_command_queue queue, const transform_case *test,
                             const layout *source, const layout *target, uint64_t scratch_bytes,
                             verdict *result)
{
    *work = (workload){.direction = TUNEFFT_FORWARD, .test = *test};
    work->source.shape = *source;
    work->target.shape = *target;
    return create(work, queue, scratch_bytes, result);
}

bool workload_create_on_host(workload *work, tunefft_context *context, const transform_case *test,
                             tunefft_direction direction, verdict *result)
{
    *work = begin(test, direction);
    lay_out_and_fill(work, 0);
    tunefft_context *pinner = test->memory == PINNED_ON_HOST ? context : NULL;
    for (int i = 0; i < ARENAS && result->ok; i++) {
        if (work->arenas[i].used != 0) {
            verdict_take_status(result, arena_make_array(&work->arenas[i], pinner));
        }
    }
    return result->ok;
}

void workload_release(workload *work)
{
    counting_release(work);
    for (int i = 0; i < ARENAS; i++) {
        arena_release(&work->arenas[i]);
    }
    free(work->values);
    free(work->taps);
    work->values = work->taps = NULL;
}

/* Lays a case out in guarded buffers, fills them, and judges what comes back. */
#include "support/workload.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "support/half.h"
#include "support/random.h"

static const char *const arena_names[ARENAS] = {"signal", "spectrum", "signal's imaginary",
                                                "spectrum's imaginary", "scratch"};

static uint64_t element_count(const placed_side *placed)
{
    return placed->shape.transforms * placed->shape.points;
}

static bool is_in_place(const workload *work)
{
    return work->test.problem.placement == TUNEFFT_IN_PLACE;
}

/* ---- Placing the planes ---------------------------------------------------------------------- */

/* Makes room for a plane that both layouts use, with `offset` in elements of the first. */
static plane claim(workload *work, int index, const layout *first, const layout *second,
                   uint64_t offset)
{
    const int64_t lowest = first->lowest < second->lowest ? first->lowest : second->lowest;
    const int64_t highest = first->highest > second->highest ? first->highest : second->highest;
    const int64_t unit = first->element_scalars;
    return (plane){
        index, arena_claim(&work->arenas[index], lowest, highest, (int64_t)offset * unit, unit)};
}

static void place_imag(workload *work, placed_side *placed, const layout *sharer, int own_arena)
{
    if (placed->shape.is_planar) {
        const int index = work->test.planes_share_buffer ? placed->real.arena : own_arena;
        placed->imag = claim(work, index, &placed->shape, sharer, work->test.imag_offset);
    } else {
        placed->imag = (plane){placed->real.arena, placed->real.origin + 1};
    }
}

static void place_sides(workload *work, placed_side *signal, placed_side *spectrum)
{
    const transform_case *test = &work->test;
    if (is_in_place(work)) {
        signal->real =
            claim(work, ARENA_SIGNAL, &spectrum->shape, &signal->shape, test->spectrum_offset);
        spectrum->real = signal->real;
    } else {
        signal->real =
            claim(work, ARENA_SIGNAL, &signal->shape, &signal->shape, test->signal_offset);
        spectrum->real =
            claim(work, ARENA_SPECTRUM, &spectrum->shape, &spectrum->shape, test->spectrum_offset);
    }

    if (is_in_place(work)) {
        place_imag(work, signal, &spectrum->shape, ARENA_SIGNAL_IMAG);
        spectrum->imag = signal->imag;
    } else {
        place_imag(work, signal, &signal->shape, ARENA_SIGNAL_IMAG);
        place_imag(work, spectrum, &spectrum->shape, ARENA_SPECTRUM_IMAG);
    }
}

/* ---- Before the transform -------------------------------------------------------------------- */

static double store(workload *work, plane part, int64_t position, double value)
{
    return arena_set(&work->arenas[part.arena], part.origin + position, value);
}

static void fill_input(workload *work)
{
    const placed_side *source = &work->source;
    random_stream stream = {work->test.seed};
    work->values = allocate(element_count(source), sizeof *work->values);
    for (uint64_t i = 0; i < element_count(source); i++) {
        const int64_t position = layout_position(&source->shape, i);
        double real = random_to_sample(random_bits(&stream));
        /* Errors are not pooled over the batch, so that one wrong transform cannot hide. That is
         * fair as long as no output is tiny beside its input. An inverse real transform drops part
         * of a random spectrum, and of a short one it could drop nearly all, so the first element,
         * which it always keeps, stays away from zero. */
        if (i % source->shape.points == 0) {
            real = (real + copysign(1, real)) / 2;
        }
        work->values[i].real = store(work, source->real, position, real);
        if (source->shape.is_complex) {
            const double imag = random_to_sample(random_bits(&stream));
            work->values[i].imag = store(work, source->imag, position, imag);
        }
    }
}

static bool upload(workload *work, cl_command_queue queue, verdict *result)
{
    cl_context context = NULL;
    cl_int error =
        clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), (void *)&context, NULL);
    for (int i = 0; i < ARENAS && error == CL_SUCCESS; i++) {
        if (work->arenas[i].used != 0) {
            /* Scratch has no offset, so only a sub-buffer can have a guard zone before it. */
            const bool as_sub_buffer = work->test.sub_buffers || i == ARENA_SCRATCH;
            error = arena_upload(&work->arenas[i], context, as_sub_buffer);
        }
    }
    return error == CL_SUCCESS || verdict_fail(result, "OpenCL error %d creating buffers", error);
}

static cl_mem locate(const workload *work, const placed_side *placed, plane part, uint64_t *offset)
{
    const arena *memory = &work->arenas[part.arena];
    *offset = (uint64_t)((part.origin - memory->buffer_start) / placed->shape.element_scalars);
    return memory->buffer;
}

static void set_arguments(workload *work)
{
    const placed_side *source = &work->source;
    const placed_side *target = &work->target;
    const bool omit = is_in_place(work) && work->test.omit_output;
    tunefft_enqueue_options *options = &work->options;
    options->struct_size = sizeof *options;
    options->batch = work->test.batch;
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

static size_t scalar_bytes_of(const tunefft_problem *problem, tunefft_storage storage)
{
    if (storage == TUNEFFT_STORAGE_F16) {
        return 2;
    }
    return problem->precision == TUNEFFT_F64 ? 8 : 4;
}

/* Completes a workload that has its direction, its case and its two layouts. */
static bool create(workload *work, cl_command_queue queue, uint64_t scratch_bytes, verdict *result)
{
    const tunefft_problem *problem = &work->test.problem;
    const size_t scalar_bytes = scalar_bytes_of(problem, TUNEFFT_STORAGE_FULL);
    const bool forward = work->direction == TUNEFFT_FORWARD;
    const tunefft_storage storages[ARENAS] = {problem->signal_storage, problem->spectrum_storage,
                                              problem->signal_storage, problem->spectrum_storage};
    for (int i = 0; i < ARENAS; i++) {
        work->arenas[i].scalar_bytes = scalar_bytes_of(problem, storages[i]);
    }
    place_sides(work, forward ? &work->source : &work->target,
                forward ? &work->target : &work->source);
    work->arenas[ARENA_SCRATCH].used = (int64_t)((scratch_bytes + scalar_bytes - 1) / scalar_bytes);
    for (int i = 0; i < ARENAS; i++) {
        if (work->arenas[i].used != 0) {
            arena_poison(&work->arenas[i]);
        }
    }
    fill_input(work);
    if (!upload(work, queue, result)) {
        return false;
    }
    set_arguments(work);
    return true;
}

bool workload_create(workload *work, cl_command_queue queue, const transform_case *test,
                     tunefft_direction direction, uint64_t scratch_bytes, verdict *result)
{
    const bool forward = direction == TUNEFFT_FORWARD;
    const layout signal = layout_of(&test->problem, SIDE_SIGNAL, test->batch);
    const layout spectrum = layout_of(&test->problem, SIDE_SPECTRUM, test->batch);
    *work = (workload){.direction = direction, .test = *test};
    work->source.shape = forward ? signal : spectrum;
    work->target.shape = forward ? spectrum : signal;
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

tunefft_status workload_enqueue(const workload *work, const tunefft_plan *plan,
                                cl_command_queue queue, cl_event wait, cl_event *event)
{
    return tunefft_enqueue(plan, work->direction, queue, work->input, work->output, &work->options,
                           wait != NULL ? 1 : 0, wait != NULL ? &wait : NULL, event);
}

/* ---- After the transform --------------------------------------------------------------------- */

static bool download(workload *work, cl_command_queue queue, verdict *result)
{
    cl_int error = CL_SUCCESS;
    for (int i = 0; i < ARENAS && error == CL_SUCCESS; i++) {
        if (work->arenas[i].used != 0) {
            error = arena_download(&work->arenas[i], queue);
        }
    }
    return error == CL_SUCCESS || verdict_fail(result, "OpenCL error %d reading buffers", error);
}

static wide_complex load_output(const workload *work, uint64_t index)
{
    const placed_side *target = &work->target;
    const int64_t position = layout_position(&target->shape, index);
    wide_complex value = {0};
    value.real = arena_get(&work->arenas[target->real.arena], target->real.origin + position);
    if (target->shape.is_complex) {
        value.imag = arena_get(&work->arenas[target->imag.arena], target->imag.origin + position);
    }
    return value;
}

/* Of the numbers that round to a stored half, the one nearest to the expected value. */
static long double before_rounding(long double stored, long double expected)
{
    if (!isfinite(stored)) {
        return stored;
    }
    const long double reach = ldexpl(0.5L, half_ulp_exponent((double)stored));
    return fminl(fmaxl(expected, stored - reach), stored + reach);
}

static void check_accuracy(const workload *work, const wide_complex *expected, double bound,
                           verdict *result)
{
    const uint64_t points = work->target.shape.points;
    const bool is_half = work->arenas[work->target.real.arena].scalar_bytes == 2;
    wide_complex *actual = allocate(points, sizeof *actual);
    for (uint64_t transform = 0; transform < work->target.shape.transforms; transform++) {
        for (uint64_t i = 0; i < points; i++) {
            actual[i] = load_output(work, transform * points + i);
            if (is_half) {
                const wide_complex wanted = expected[transform * points + i];
                actual[i].real = before_rounding(actual[i].real, wanted.real);
                actual[i].imag = before_rounding(actual[i].imag, wanted.imag);
            }
        }
        const double error = relative_error(actual, expected + transform * points, points);
        verdict_take_error(result, error, bound, transform);
    }
    free(actual);
}

static void excuse_side(workload *work, const placed_side *placed)
{
    for (uint64_t i = 0; i < element_count(placed); i++) {
        const int64_t position = layout_position(&placed->shape, i);
        arena_excuse(&work->arenas[placed->real.arena], placed->real.origin + position);
        if (placed->shape.is_complex) {
            arena_excuse(&work->arenas[placed->imag.arena], placed->imag.origin + position);
        }
    }
}

static void excuse_scratch(arena *scratch)
{
    for (int64_t i = 0; i < scratch->used; i++) {
        arena_excuse(scratch, scratch->buffer_start + i);
    }
}

static bool check_no_change(const workload *work, verdict *result)
{
    for (int i = 0; i < ARENAS; i++) {
        int64_t scalar = 0;
        if (work->arenas[i].used != 0 && arena_find_change(&work->arenas[i], &scalar)) {
            verdict_fail(result,
                         "scalar %" PRId64 " of %" PRId64 " in the %s buffer was written, but is "
                         "input, a gap or a guard",
                         scalar, work->arenas[i].used, arena_names[i]);
        }
    }
    return result->ok;
}

bool workload_compare(workload *work, cl_command_queue queue, const wide_complex *expected,
                      double bound, verdict *result)
{
    if (!download(work, queue, result)) {
        return false;
    }
    check_accuracy(work, expected, bound, result);
    excuse_side(work, &work->target);
    if (is_in_place(work)) {
        excuse_side(work, &work->source);
    }
    excuse_scratch(&work->arenas[ARENA_SCRATCH]);
    return check_no_change(work, result);
}

bool workload_check(workload *work, cl_command_queue queue, verdict *result)
{
    const transform_case *test = &work->test;
    wide_complex *expected =
        reference_transform(&test->problem, work->direction, test->batch, work->values);
    workload_compare(work, queue, expected, accuracy_bound(&test->problem), result);
    free(expected);
    return result->ok;
}

bool workload_check_untouched(workload *work, cl_command_queue queue, verdict *result)
{
    return download(work, queue, result) && check_no_change(work, result);
}

void workload_release(workload *work)
{
    for (int i = 0; i < ARENAS; i++) {
        arena_release(&work->arenas[i]);
    }
    free(work->values);
    work->values = NULL;
}

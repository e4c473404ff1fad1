/* Judges what a launch has left in a workload's memory. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/convolution_reference.h"
#include "support/counting.h"
#include "support/half.h"
#include "support/spectral_reference.h"

static const char *const arena_names[ARENAS] = {"signal",
                                                "spectrum",
                                                "signal's imaginary",
                                                "spectrum's imaginary",
                                                "filter",
                                                "filter's spectrum",
                                                "scratch"};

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

/* Of the numbers that round to a stored half, it gives the one nearest to the expected value. */
static long double load_output(const workload *work, plane part, uint64_t index,
                               long double expected)
{
    const placed_side *target = &work->target;
    const double stored =
        arena_get(&work->arenas[part.arena], target->scalar_bytes, place_of(target, part, index));
    if (target->scalar_bytes != 2 || !isfinite(stored)) {
        return stored;
    }
    const long double reach = ldexpl(0.5L, half_ulp_exponent(stored));
    return fminl(fmaxl(expected, stored - reach), stored + reach);
}

static void check_accuracy(const workload *work, const wide_complex *expected, double bound,
                           verdict *result)
{
    const placed_side *target = &work->target;
    const bool pools = (work->test.filter.exists || is_spectral(&work->test.problem)) &&
                       target->shape.points < FEWEST_OUTPUTS;
    const uint64_t points = pools ? element_count(target) : target->shape.points;
    wide_complex *actual = allocate(points, sizeof *actual);
    for (uint64_t first = 0; first < element_count(target); first += points) {
        for (uint64_t i = 0; i < points; i++) {
            const wide_complex wanted = expected[first + i];
            actual[i].real = load_output(work, target->real, first + i, wanted.real);
            if (target->shape.is_complex) {
                actual[i].imag = load_output(work, target->imag, first + i, wanted.imag);
            }
        }
        verdict_take_error(result, relative_error(actual, expected + first, points), bound,
                           first / points);
    }
    free(actual);
}

static void digest_plane(const workload *work, plane part, verdict *result)
{
    const placed_side *target = &work->target;
    for (uint64_t i = 0; i < element_count(target); i++) {
        uint64_t bits = 0;
        memcpy(&bits, work->arenas[part.arena].after + place_of(target, part, i),
               target->scalar_bytes);
        result->digest = (result->digest ^ result->digest >> 32U) * 0x9e3779b97f4a7c15U + bits;
    }
}

static void excuse_side(workload *work, const placed_side *placed)
{
    for (uint64_t i = 0; i < element_count(placed); i++) {
        arena_excuse(&work->arenas[placed->real.arena], placed->scalar_bytes,
                     place_of(placed, placed->real, i));
        if (placed->shape.is_complex) {
            arena_excuse(&work->arenas[placed->imag.arena], placed->scalar_bytes,
                         place_of(placed, placed->imag, i));
        }
    }
}

static bool check_no_change(const workload *work, verdict *result)
{
    for (int i = 0; i < ARENAS; i++) {
        const arena *memory = &work->arenas[i];
        int64_t scalar = 0;
        if (memory->used != 0 && arena_find_change(memory, &scalar)) {
            verdict_fail(result,
                         "scalar %" PRId64 " of %" PRId64 " in the %s buffer was written, but is "
                         "input, a gap or a guard",
                         scalar, memory->used / (int64_t)memory->scalar_bytes, arena_names[i]);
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
    digest_plane(work, work->target.real, result);
    if (work->target.shape.is_complex) {
        digest_plane(work, work->target.imag, result);
    }
    excuse_side(work, &work->target);
    if (work->test.problem.placement != TUNEFFT_OUT_OF_PLACE) {
        excuse_side(work, &work->source);
    }
    arena *scratch = &work->arenas[ARENA_SCRATCH];
    if (scratch->used != 0) {
        arena_excuse(scratch, (size_t)scratch->used, scratch->buffer_start);
    }
    return check_no_change(work, result);
}

bool workload_check(workload *work, cl_command_queue queue, verdict *result)
{
    const transform_case *test = &work->test;
    wide_complex *expected = NULL;
    double bound = 0;
    if (test->filter.exists) {
        const tunefft_convolution convolution = case_convolution(test);
        expected = reference_convolution(&convolution, work->source.shape.transforms, work->values,
                                         work->taps);
        bound = convolution_bound(&convolution);
    } else if (is_spectral(&test->problem)) {
        const reference_factor factor = {work->taps, element_count(&work->filter)};
        expected = reference_spectral(&test->problem, work->direction, test->batch, work->values,
                                      factor, &bound);
    } else {
        expected = reference_transform(&test->problem, work->direction, test->batch, work->values);
        bound = accuracy_bound(&test->problem);
    }
    counting_end(work, queue, expected, result);
    workload_compare(work, queue, expected, bound, result);
    free(expected);
    return result->ok;
}

bool workload_check_untouched(workload *work, cl_command_queue queue, verdict *result)
{
    return download(work, queue, result) && check_no_change(work, result);
}

/* Lays convolutions out with the means of tests/support: the input is a signal, and the output a
 * spectrum. */
#include "convolution_case.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/random.h"

/* A few outputs can all be small by chance, beside errors that are not. So where an entry has fewer
 * than this, the error is taken over the whole batch. */
enum { FEWEST_OUTPUTS = 16, MOST_RANDOM_POINTS = 1 << 16 };

typedef enum array { INPUT, FILTER, OUTPUT } array;

/* A problem whose two sides both have the shape and the element of that array. */
static tunefft_problem problem_like(const tunefft_convolution *convolution, array which)
{
    tunefft_problem problem = {.rank = convolution->rank, .placement = convolution->placement};
    problem.kind = convolution->kind == TUNEFFT_REAL ? TUNEFFT_HARTLEY : TUNEFFT_COMPLEX;
    problem.batch = which != FILTER || convolution->filter_per_entry ? convolution->batch : 1;
    for (uint32_t axis = 0; axis < convolution->rank; axis++) {
        const uint64_t lengths[] = {convolution->shape[axis], filter_length(convolution, axis),
                                    output_length(convolution, axis)};
        problem.shape[axis] = lengths[which];
    }
    return problem;
}

static layout layout_of_array(const tunefft_convolution *convolution, array which, uint64_t batch)
{
    tunefft_problem problem = problem_like(convolution, which);
    if (which != FILTER) {
        const bool input = which == INPUT;
        memcpy(problem.signal_strides,
               input ? convolution->input_strides : convolution->output_strides,
               sizeof convolution->input_strides);
        problem.signal_distance =
            input ? convolution->input_distance : convolution->output_distance;
    }
    return layout_of(&problem, SIDE_SIGNAL, batch);
}

/* ---- Cases ----------------------------------------------------------------------------------- */

/* Completes a case that has its kind, precision, placement, mode and sizes. */
static void apply_traits(convolution_case *test, unsigned traits)
{
    tunefft_convolution *convolution = &test->convolution;
    convolution->struct_size = sizeof *convolution;
    convolution->operation = traits & CORRELATE ? TUNEFFT_CORRELATE : TUNEFFT_CONVOLVE;
    convolution->filter_per_entry = (traits & PER_ENTRY) != 0;
    convolution->input_storage = traits & HALF_INPUT ? TUNEFFT_STORAGE_F16 : TUNEFFT_STORAGE_FULL;
    convolution->output_storage = traits & HALF_OUTPUT ? TUNEFFT_STORAGE_F16 : TUNEFFT_STORAGE_FULL;

    tunefft_problem input = problem_like(convolution, INPUT);
    tunefft_problem output = problem_like(convolution, OUTPUT);
    lay_out(&input, traits);
    lay_out(&output, traits);
    memcpy(convolution->input_strides, input.signal_strides, sizeof convolution->input_strides);
    memcpy(convolution->output_strides, output.spectrum_strides, sizeof convolution->input_strides);
    convolution->input_distance = input.signal_distance;
    convolution->output_distance = output.spectrum_distance;

    test->traits = traits;
    test->launch.options.family = family_from_traits(traits);
    test->launch.problem = input;
    test->launch.problem.kind = convolution->kind;
    test->launch.problem.precision = convolution->precision;
    test->launch.problem.signal_storage = convolution->input_storage;
    test->launch.problem.spectrum_storage = convolution->output_storage;
}

convolution_case convolution_from_row(const convolution_row *row)
{
    const tunefft_problem input = case_from_text(row->problem).problem;
    convolution_case test = {.convolution = {.kind = input.kind,
                                             .precision = input.precision,
                                             .mode = row->mode,
                                             .rank = input.rank,
                                             .batch = input.batch,
                                             .placement = input.placement},
                             .launch.options.max_scratch_bytes = row->max_scratch_bytes};
    memcpy(test.convolution.shape, input.shape, sizeof test.convolution.shape);
    memcpy(test.convolution.filter_shape, row->filter_shape, sizeof row->filter_shape);
    apply_traits(&test, row->traits);
    return test;
}

/* The order of magnitude is drawn first, so that short lengths are as common as long ones. */
static uint64_t draw_length(random_stream *stream, uint64_t limit)
{
    const uint64_t bits = random_between(stream, 0, 63 - (uint64_t)__builtin_clzll(limit));
    const uint64_t low = UINT64_C(1) << bits;
    const uint64_t length = random_between(stream, low, 2 * low < limit ? 2 * low : limit);
    return random_chance(stream, 20) ? low : length;
}

static void draw_sizes(random_stream *stream, tunefft_convolution *convolution)
{
    const bool any_filter =
        convolution->mode == TUNEFFT_MODE_FULL || convolution->mode == TUNEFFT_MODE_SAME;
    convolution->rank = (uint32_t)random_between(stream, 1, TUNEFFT_MAX_CONVOLUTION_RANK);
    const uint64_t first = random_between(stream, 0, convolution->rank - 1);
    uint64_t room = MOST_RANDOM_POINTS;
    uint64_t outputs = 1;
    for (uint32_t i = 0; i < convolution->rank; i++) {
        const uint32_t axis = (uint32_t)(first + i) % convolution->rank;
        const uint64_t limit = (room >> 2 * (convolution->rank - 1 - i)) + 1;
        const uint64_t length = draw_length(stream, limit);
        convolution->shape[axis] = length;
        convolution->filter_shape[axis] = draw_length(stream, any_filter ? 2 * length : length);
        room /= any_filter ? 2 * length : length;
        outputs *= output_length(convolution, axis);
    }
    convolution->batch = random_between(stream, 1, 7);
    convolution->batch += outputs < FEWEST_OUTPUTS ? 2 * FEWEST_OUTPUTS : 0;
}

convolution_case convolution_from_seed(uint64_t seed)
{
    static const unsigned families[] = {0, GPU, CPU};
    static const unsigned others[] = {CORRELATE, PER_ENTRY, GAPS, REVERSED, COLUMNS, UNSIZED};
    random_stream stream = {~seed};
    convolution_case test = {.launch.seed = seed};
    tunefft_convolution *convolution = &test.convolution;
    convolution->kind = random_chance(&stream, 50) ? TUNEFFT_REAL : TUNEFFT_COMPLEX;
    convolution->precision = random_chance(&stream, 30) ? TUNEFFT_F64 : TUNEFFT_F32;
    convolution->mode = (tunefft_convolution_mode)random_between(&stream, TUNEFFT_MODE_CIRCULAR,
                                                                 TUNEFFT_MODE_VALID);
    if (convolution->mode == TUNEFFT_MODE_CIRCULAR || convolution->mode == TUNEFFT_MODE_SAME) {
        convolution->placement = (tunefft_placement)random_chance(&stream, 50);
    }
    draw_sizes(&stream, convolution);

    unsigned traits = families[random_between(&stream, 0, COUNT(families) - 1)];
    for (int i = 0; i < COUNT(others); i++) {
        traits |= random_chance(&stream, 35) ? others[i] : 0;
    }
    if (convolution->placement == TUNEFFT_IN_PLACE) {
        traits &= ~(unsigned)UNSIZED;
    }
    apply_traits(&test, traits);
    return test;
}

/* ---- Running --------------------------------------------------------------------------------- */

tunefft_status plan_convolution(const convolution_case *test, tunefft_plan **plan)
{
    tunefft_plan_options options = test->launch.options;
    options.struct_size = sizeof options;
    return tunefft_plan_create_convolution(shared_context(), &test->convolution, &options, plan);
}

/* The filter is the workload's input, and its spectrum is held as the workload's scratch. */
static void transform_filter(const tunefft_plan *plan, const convolution_case *test,
                             workload *filter, verdict *result)
{
    const layout shape = layout_of_array(&test->convolution, FILTER, 0);
    const uint64_t bytes = must_get_info(plan, TUNEFFT_FORWARD).filter_spectrum_bytes;
    const transform_case data = {
        .problem = {.precision = test->convolution.precision, .placement = TUNEFFT_IN_PLACE},
        .seed = ~test->launch.seed,
        .spectrum_offset = test->launch.signal_offset,
        .sub_buffers = test->launch.sub_buffers};
    ck_assert_uint_gt(bytes, 0);
    ck_assert(
        workload_create_between(filter, shared_queue(), &data, &shape, &shape, bytes, result));
    arena *spectrum = &filter->arenas[ARENA_SCRATCH];
    verdict_take_status(result, tunefft_enqueue_filter(plan, shared_queue(), filter->input,
                                                       filter->options.input_offset,
                                                       spectrum->buffer, 0, NULL, NULL));

    /* From here on the spectrum must keep its bits too. */
    const size_t start = (size_t)spectrum->buffer_start * spectrum->scalar_bytes;
    ASSERT_CL(arena_download(spectrum, shared_queue()));
    memcpy(spectrum->before + start, spectrum->after + start, bytes);
}

static void launch_and_check(const tunefft_plan *plan, const convolution_case *test,
                             verdict *result)
{
    const tunefft_convolution *convolution = &test->convolution;
    const layout input = layout_of_array(convolution, INPUT, test->launch.batch);
    layout output = layout_of_array(convolution, OUTPUT, test->launch.batch);
    if (output.points < FEWEST_OUTPUTS) {
        output.points *= output.transforms;
        output.transforms = 1;
    }
    const uint64_t scratch_bytes =
        test->launch.own_scratch ? must_get_info(plan, TUNEFFT_FORWARD).scratch_bytes : 0;
    workload filter;
    workload work;
    transform_filter(plan, test, &filter, result);
    ck_assert(workload_create_between(&work, shared_queue(), &test->launch, &input, &output,
                                      scratch_bytes, result));
    counting_begin(&work);
    verdict_take_status(result, tunefft_enqueue_convolution(plan, shared_queue(), work.input,
                                                            filter.options.scratch, work.output,
                                                            &work.options, 0, NULL, NULL));

    wide_complex *expected =
        reference_convolution(convolution, input.transforms, work.values, filter.values);
    counting_end(&work, expected, result);
    workload_compare(&work, shared_queue(), expected, convolution_bound(convolution), result);
    if (result->ok && !workload_check_untouched(&filter, shared_queue(), result)) {
        *result = (verdict){.message = "the filter, its spectrum or a guard of theirs was written"};
    }
    free(expected);
    workload_release(&work);
    workload_release(&filter);
}

static void assert_about(const convolution_case *test, const char *recipe, const verdict *result)
{
    static const char *const modes[] = {"circular", "full", "same", "valid"};
    const uint64_t *filter = test->convolution.filter_shape;
    ck_assert_msg(result->ok,
                  "%s, %s with filter %" PRIu64 ",%" PRIu64 ",%" PRIu64 ", traits %#x: %s [%s]",
                  case_describe(&test->launch).text, modes[test->convolution.mode], filter[0],
                  filter[1], filter[2], test->traits, result->message, recipe);
}

void assert_convolution(const convolution_case *test, counted_sides counted)
{
    const tunefft_convolution *convolution = &test->convolution;
    const layout element = layout_of_array(convolution, INPUT, 0);
    convolution_case own = *test;
    counting callbacks;
    counting_attach(&callbacks, counted, !(test->traits & UNSIZED), convolution->precision,
                    &element, &element, &own.launch.options);

    tunefft_plan *plan = NULL;
    verdict result = {.ok = true};
    if (!device_has(convolution->precision)) {
        ck_assert_int_eq(plan_convolution(&own, &plan), TUNEFFT_ERROR_UNSUPPORTED);
        return;
    }
    verdict_take_status(&result, plan_convolution(&own, &plan));
    assert_about(&own, "no plan", &result);
    const tunefft_plan_info info = must_get_info(plan, TUNEFFT_FORWARD);
    assert_sliced(plan, TUNEFFT_FORWARD, own.launch.options.max_scratch_bytes);
    if ((test->traits & ONE_PASS) && info.pass_count != 1) {
        verdict_fail(&result, "%" PRIu32 " passes", info.pass_count);
    }

    launch_and_check(plan, &own, &result);
    assert_about(&own, info.recipe, &result);
    own.launch = awkward_launch(&own.launch);
    launch_and_check(plan, &own, &result);
    assert_about(&own, info.recipe, &result);
    tunefft_plan_destroy(plan);
}

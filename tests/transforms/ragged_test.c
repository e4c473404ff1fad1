/* Ragged batches: each row must be what it would be alone, and nothing else may be written. */
#include "harness.h"
#include "support/random.h"
#include "tunefft_ragged.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_ROWS = 24, SIGNAL = 0, SPECTRUM = 1 };

typedef struct ragged_case {
    tunefft_problem problem;
    uint64_t count;
    uint64_t lengths[MAX_ROWS];
    uint64_t offsets[2][MAX_ROWS];
    bool is_packed; /* The offsets and distances are the defaults, and are not passed. */
    uint64_t launch_batch;
} ragged_case;

static uint64_t width_of(const tunefft_problem *problem, int which)
{
    return problem->kind == TUNEFFT_COMPLEX || (problem->kind == TUNEFFT_REAL && which) ? 2 : 1;
}

static uint64_t elements_of(const tunefft_problem *problem, int which, uint64_t length)
{
    return problem->kind == TUNEFFT_REAL && which == SPECTRUM ? length / 2 + 1 : length;
}

/* Either each entry has all its rows together, or the entries of each point are neighbours. */
static void draw_places(random_stream *stream, ragged_case *test)
{
    tunefft_problem *problem = &test->problem;
    const bool in_place = problem->placement == TUNEFFT_IN_PLACE;
    const bool is_padded = in_place && problem->kind == TUNEFFT_REAL;
    const bool is_woven = !test->is_packed && !is_padded && random_chance(stream, 40);
    const uint64_t stride = is_woven ? problem->batch : 1;
    uint64_t ends[2] = {0, 0};
    for (uint64_t i = 0; i < test->count; i++) {
        const uint64_t row = test->is_packed ? i : test->count - 1 - i;
        for (int which = SPECTRUM; which >= SIGNAL; which--) {
            ends[which] += test->is_packed ? 0 : random_between(stream, 0, 3);
            test->offsets[which][row] = ends[which];
            ends[which] += elements_of(problem, which, test->lengths[row]) * stride;
        }
        if (in_place) {
            test->offsets[SIGNAL][row] = test->offsets[SPECTRUM][row] * (is_padded ? 2 : 1);
            ends[SIGNAL] = ends[SPECTRUM] * (is_padded ? 2 : 1);
        }
    }
    problem->signal_strides[0] = problem->spectrum_strides[0] = (int64_t)stride;
    problem->signal_distance = is_woven ? 1 : (int64_t)ends[SIGNAL];
    problem->spectrum_distance = is_woven ? 1 : (int64_t)ends[SPECTRUM];
}

static ragged_case draw_case(uint64_t seed)
{
    static const tunefft_kind kinds[] = {TUNEFFT_COMPLEX, TUNEFFT_REAL, TUNEFFT_REAL, TUNEFFT_DCT2};
    random_stream stream = {seed};
    ragged_case test = {{.struct_size = sizeof test.problem, .rank = 1}};
    test.problem.kind = kinds[seed % COUNT(kinds)];
    test.problem.precision = test.problem.kind != TUNEFFT_DCT2 && random_chance(&stream, 40);
    test.problem.placement = random_chance(&stream, 40);
    test.problem.norm = (tunefft_norm)random_between(&stream, 0, TUNEFFT_NORM_NONE);
    test.problem.batch = random_between(&stream, 1, random_chance(&stream, 30) ? 20 : 3);
    test.launch_batch = random_between(&stream, 0, test.problem.batch);
    test.is_packed = random_chance(&stream, 30);
    test.count = random_between(&stream, 1, MAX_ROWS);
    for (uint64_t i = 0; i < test.count; i++) {
        const uint64_t most = random_chance(&stream, 8) ? 14000 : 300;
        const bool repeats = i > 0 && random_chance(&stream, 20);
        test.lengths[i] = repeats ? test.lengths[i / 2] : random_between(&stream, 1, most);
    }
    draw_places(&stream, &test);
    return test;
}

static tunefft_status plan_ragged(const ragged_case *test, tunefft_plan **plan)
{
    tunefft_problem problem = test->problem;
    tunefft_rows rows = {sizeof rows, test->count, test->lengths};
    if (test->is_packed) {
        problem.signal_distance = problem.spectrum_distance = 0;
    } else {
        rows.signal_offsets = test->offsets[SIGNAL];
        rows.spectrum_offsets = test->offsets[SPECTRUM];
    }
    return tunefft_plan_create_ragged(shared_context(), &problem, &rows, NULL, plan);
}

/* The scalar at which an element starts. */
static uint64_t scalar_of(const ragged_case *test, int which, uint64_t row, uint64_t entry,
                          uint64_t element)
{
    const tunefft_problem *problem = &test->problem;
    const int64_t distance = which ? problem->spectrum_distance : problem->signal_distance;
    return width_of(problem, which) * (test->offsets[which][row] + entry * (uint64_t)distance +
                                       element * (uint64_t)problem->signal_strides[0]);
}

static double scalar_at(const ragged_case *test, const void *data, uint64_t index)
{
    return test->problem.precision ? ((const double *)data)[index] : ((const float *)data)[index];
}

/* The entries of one row, one after the other. Free the result. */
static wide_complex *gather_row(const ragged_case *test, int which, uint64_t row, uint64_t batch,
                                const void *data)
{
    const uint64_t elements = elements_of(&test->problem, which, test->lengths[row]);
    wide_complex *values = allocate(batch * elements, sizeof *values);
    for (uint64_t i = 0; i < batch * elements; i++) {
        const uint64_t index = scalar_of(test, which, row, i / elements, i % elements);
        values[i].real = scalar_at(test, data, index);
        values[i].imag =
            width_of(&test->problem, which) == 2 ? scalar_at(test, data, index + 1) : 0;
    }
    return values;
}

/* Also undoes in `after` what the row may have changed. */
static void check_row(const ragged_case *test, int source, uint64_t row, const char *before,
                      char *after)
{
    const uint64_t batch = test->launch_batch ? test->launch_batch : test->problem.batch;
    const tunefft_problem alone = {sizeof alone,
                                   test->problem.kind,
                                   test->problem.precision,
                                   .rank = 1,
                                   .shape = {test->lengths[row]},
                                   .batch = batch,
                                   .norm = test->problem.norm};
    wide_complex *input = gather_row(test, source, row, batch, before);
    wide_complex *actual = gather_row(test, !source, row, batch, after);
    wide_complex *expected =
        reference_transform(&alone, source ? TUNEFFT_INVERSE : TUNEFFT_FORWARD, 0, input);
    const double error =
        relative_error(actual, expected, batch * elements_of(&alone, !source, test->lengths[row]));
    ck_assert_msg(error <= accuracy_bound(&alone), "the row of length %d is off by %g",
                  (int)test->lengths[row], error);
    free(input);
    free(actual);
    free(expected);

    const size_t scalar_bytes = alone.precision ? sizeof(double) : sizeof(float);
    for (int which = SIGNAL; which <= SPECTRUM; which++) {
        const uint64_t elements = elements_of(&alone, which, test->lengths[row]);
        for (uint64_t i = 0; (which != source || test->problem.placement) && i < batch * elements;
             i++) {
            const size_t at =
                scalar_bytes * scalar_of(test, which, row, i / elements, i % elements);
            memcpy(after + at, before + at, scalar_bytes * width_of(&alone, which));
        }
    }
}

static void check_direction(const ragged_case *test, const tunefft_plan *plan, int source)
{
    uint64_t scalars = 0;
    for (uint64_t i = 0; i < 2 * test->count; i++) {
        const uint64_t last = test->problem.batch - 1;
        const uint64_t end = scalar_of(test, (int)(i % 2), i / 2, last, test->lengths[i / 2] + 2);
        scalars = end > scalars ? end : scalars;
    }
    const size_t bytes = scalars * (test->problem.precision ? sizeof(double) : sizeof(float));
    void *before = allocate(bytes, 1);
    void *after = allocate(bytes, 1);
    for (uint64_t i = 0; i < scalars; i++) {
        const double sample = random_to_sample(random_at(1, i));
        if (test->problem.precision) {
            ((double *)before)[i] = sample;
        } else {
            ((float *)before)[i] = (float)sample;
        }
    }
    cl_mem input = must_create_buffer(bytes, before);
    cl_mem output = test->problem.placement ? input : must_create_buffer(bytes, before);
    const tunefft_enqueue_options options = {sizeof options, .batch = test->launch_batch};
    ASSERT_OK(tunefft_enqueue(plan, source ? TUNEFFT_INVERSE : TUNEFFT_FORWARD, shared_queue(),
                              input, output, &options, 0, NULL, NULL));
    ASSERT_CL(clEnqueueReadBuffer(shared_queue(), output, CL_TRUE, 0, bytes, after, 0, NULL, NULL));
    for (uint64_t row = 0; row < test->count; row++) {
        check_row(test, source, row, before, after);
    }
    ck_assert_msg(memcmp(before, after, bytes) == 0, "something between the rows was written");
    if (output != input) {
        clReleaseMemObject(output);
    }
    clReleaseMemObject(input);
    free(before);
    free(after);
}

START_TEST(each_row_matches_fftw)
{
    const ragged_case test = draw_case((uint64_t)_i);
    tunefft_plan *plan = NULL;
    SKIP_UNLESS(!test.problem.precision || shared_device().has_f64, "the device has no fp64");
    ASSERT_OK(plan_ragged(&test, &plan));
    check_direction(&test, plan, SIGNAL);
    check_direction(&test, plan, SPECTRUM);
    ASSERT_OK(tunefft_plan_destroy(plan));
}
END_TEST

START_TEST(many_lengths_share_a_few_launches)
{
    enum { ROWS = 400 };
    uint64_t lengths[ROWS];
    for (uint64_t i = 0; i < ROWS; i++) {
        lengths[i] = 20 + 4 * i;
    }
    const tunefft_problem problem = {sizeof problem, TUNEFFT_REAL, .rank = 1, .batch = 8};
    const tunefft_rows rows = {sizeof rows, ROWS, lengths};
    tunefft_context *context = NULL;
    tunefft_plan *plan = NULL;
    ASSERT_OK(tunefft_context_create_for_profile("h100", &context));
    ASSERT_OK(tunefft_plan_create_ragged(context, &problem, &rows, NULL, &plan));
    ck_assert_uint_eq(must_get_info(plan, TUNEFFT_FORWARD).pass_count, 1);
    ASSERT_OK(tunefft_plan_destroy(plan));
    ASSERT_OK(tunefft_context_destroy(context));
}
END_TEST

static void assert_refused(ragged_case test, const char *words)
{
    tunefft_plan *plan = NULL;
    ASSERT_REFUSED(plan_ragged(&test, &plan), TUNEFFT_ERROR_ARGUMENT, words);
    ck_assert_ptr_null(plan);
}

START_TEST(rows_that_cannot_be_right_are_refused)
{
    const ragged_case sound = {
        {sizeof(tunefft_problem), .rank = 1, .batch = 2}, 2, {8, 5}, {{0, 8}, {0, 8}}};
    ragged_case test;
#define REFUSED_WITH(change, words) (test = sound, (change), assert_refused(test, words))
    REFUSED_WITH(test.count = 0, "count is 0");
    REFUSED_WITH(test.count = TUNEFFT_MAX_ROWS + 1, "count is");
    REFUSED_WITH(test.lengths[1] = 0, "lengths[1] is 0");
    REFUSED_WITH(test.problem.shape[0] = 8, "shape[0] must be 0");
    REFUSED_WITH(test.problem.signal_distance = -13, "signal_distance is negative");
    REFUSED_WITH(test.offsets[SPECTRUM][1] = 7, "spectrum_offsets: row 0 reaches into row 1");
    REFUSED_WITH(test.problem.spectrum_distance = 12, "row 0, with its batch, reaches into row 1");
    REFUSED_WITH(test.offsets[SIGNAL][1] = UINT64_MAX,
                 "signal_offsets, lengths and batch overflow");
    REFUSED_WITH((test.problem.kind = TUNEFFT_DCT1, test.lengths[1] = 1), "row 1: ");
    REFUSED_WITH((test.problem.placement = TUNEFFT_IN_PLACE, test.problem.batch = 1,
                  test.offsets[SIGNAL][1] = 9),
                 "must name the same byte");

    tunefft_plan *plan = NULL;
    cl_mem whole = must_create_buffer(26 * sizeof(cl_float2), NULL);
    cl_mem lacking = must_create_buffer(25 * sizeof(cl_float2), NULL);
    ASSERT_OK(plan_ragged(&sound, &plan));
    ASSERT_REFUSED(
        tunefft_enqueue(plan, TUNEFFT_FORWARD, shared_queue(), whole, lacking, NULL, 0, NULL, NULL),
        TUNEFFT_ERROR_ARGUMENT, "output is too small");
    clReleaseMemObject(whole);
    clReleaseMemObject(lacking);
    ASSERT_OK(tunefft_plan_destroy(plan));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_row_matches_fftw, 0, is_full_run() ? 400 : 24);
    tcase_add_test(tests, many_lengths_share_a_few_launches);
    tcase_add_test(tests, rows_that_cannot_be_right_are_refused);
}

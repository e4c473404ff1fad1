/* Pruned transforms, columns, spectral operators and blocks, against a dense reference. */
#include "convolution_case.h"

#include "tunefft_host.h"
#include "tunefft_ragged.h"
#include "tunefft_tuning.h"

START_TEST(random_cases_match_the_dense_reference)
{
    const transform_case test = case_from_seed((uint64_t)_i, SPECTRAL_FEATURES);
    assert_case(&test);
}
END_TEST

/* Ways to multiply that the model would not pick for a small problem. */
static const struct {
    case_row row;
    tunefft_factor factor;
} operators[] = {
    {{"c2c-f32-48-b3", 0, "convolve:6x8 [gpu r6 w8 t8] [gpu r4.2 w8 t4] [gpu r6 w8 t8]"},
     TUNEFFT_FACTOR_FUNCTION},
    {{"c2c-f32-48x4-b3", 0,
      "direct:4+convolve:6x8+direct:4 [cpu r4 v1 t1] [cpu r6 v4 t4] [cpu r8 v4 t4] [cpu r6 v4 t4] "
      "[cpu r4 v1 t1]"},
     TUNEFFT_FACTOR_COMPLEX},
    {{"r2c-f32-16-b5", 0, "convolve:16 [gpu r4.2 w8 t2]"}, TUNEFFT_FACTOR_FUNCTION},
    {{"r2c-f32-16-b5", 0, "convolve:16 [cpu r4.2 v4 t4]"}, TUNEFFT_FACTOR_COMPLEX},
    {{"dct2-f32-16-b6", 0,
      "direct:16+convolve:1+direct:16 [gpu r4.2 w16 t2] [gpu r1 w16 t32 joined] [gpu r4.2 w16 t2 "
      "joined]"},
     TUNEFFT_FACTOR_FUNCTION},
    {{"c2r-f32-16-b6", 0,
      "direct:16+convolve:1+direct:16 [gpu r4.2 w16 t2] [gpu r1 w16 t32 joined] [gpu r4.2 w16 t2 "
      "joined]"},
     TUNEFFT_FACTOR_REAL},
};

START_TEST(each_way_to_multiply_is_right)
{
    transform_case test = case_from_row(&operators[_i].row);
    test.problem.factor = operators[_i].factor;
    test.problem.directions = test.problem.directions ? test.problem.directions : TUNEFFT_FORWARD;
    test.options.recipe = operators[_i].row.recipe;
    assert_case(&test);
}
END_TEST

static const struct {
    convolution_row row;
    const char *recipe; /* Without one, the model must choose blocks. */
} streams[] = {
    {{"r2c-f32-200000", TUNEFFT_MODE_SAME, {101}}},
    {{"c2c-f32-1000-b3", TUNEFFT_MODE_FULL, {40}, PER_ENTRY}, "overlap:128 [gpu r16.8 w16 t2]"},
    {{"r2c-f32-1001-b3", TUNEFFT_MODE_VALID, {33}, CORRELATE | COLUMNS},
     "overlap:96 [cpu r8.6 v4 t4]"},
    {{"r2c-f32-1001-b2", TUNEFFT_MODE_SAME, {20}, PER_ENTRY | REVERSED},
     "overlap:8x8 [gpu r8 w8 t8] [gpu r8 w8 t8] [gpu r8 w8 t8]"},
    {{"c2c-f32-999", TUNEFFT_MODE_SAME, {64}, CORRELATE | HALF_OUTPUT},
     "overlap:160 [general r16.10 v4 t4]"},
};

START_TEST(a_long_stream_is_filtered_in_blocks)
{
    transform_case test = convolution_from_row(&streams[_i].row);
    test.options.recipe = streams[_i].recipe;
    test.store = _i == 1 ? COUNTED : NOT_COUNTED;
    test.takes_element = true;
    tunefft_plan *plan = must_plan(shared_context(), &test);
    ck_assert_ptr_nonnull(strstr(must_get_info(plan, TUNEFFT_FORWARD).recipe, "overlap:"));
    assert_passed(verify_plan(plan, shared_queue(), &test));
    tunefft_plan_destroy(plan);
}
END_TEST

static uint64_t scratch_on_an_h100(tunefft_problem problem)
{
    tunefft_context *context = NULL;
    tunefft_plan *plan = NULL;
    ASSERT_OK(tunefft_context_create_for_profile("h100", &context));
    ASSERT_OK(tunefft_plan_create(context, &problem, NULL, &plan));
    const uint64_t bytes = must_get_info(plan, problem.directions).scratch_bytes;
    tunefft_plan_destroy(plan);
    tunefft_context_destroy(context);
    return bytes;
}

START_TEST(an_input_that_may_be_overwritten_saves_the_scratch)
{
    tunefft_problem problem = case_from_text("c2r-f32-500x1000").problem;
    ck_assert_uint_ge(scratch_on_an_h100(problem), sizeof(float) * 500 * 1000);
    problem.placement = TUNEFFT_OVERWRITE_INPUT;
    ck_assert_uint_eq(scratch_on_an_h100(problem), 0);
}
END_TEST

START_TEST(the_padding_is_not_stored)
{
    tunefft_problem problem = case_from_text("r2c-f32-512x512x512").problem;
    problem.factor = TUNEFFT_FACTOR_REAL;
    problem.signal_lengths[0] = problem.signal_lengths[1] = problem.signal_lengths[2] = 256;
    /* Half of the spectrum, and a few counters. */
    ck_assert_uint_lt(scratch_on_an_h100(problem), 2 * sizeof(float) * 256 * 512 * 258);
}
END_TEST

static const tunefft_column cross[] = {{{0, -2}, 5}, {{1, 0}, 1}, {{-1, 0}, 1}, {{0, 14}, 1}};

/* The search runs the box with a plain array, and the plan then finds its winner. */
START_TEST(an_operator_on_columns_can_be_tuned)
{
    transform_case test = case_from_text("c2c-f32-8x16-b3");
    test.problem.directions = TUNEFFT_INVERSE;
    test.problem.factor = TUNEFFT_FACTOR_FUNCTION;
    test.problem.columns = cross;
    test.problem.column_count = 3;
    const tunefft_tune_options options = {.struct_size = sizeof options, .budget_seconds = 0.01};
    ASSERT_OK(tunefft_tune(shared_context(), &test.problem, &options, NULL));
    tunefft_plan *plan = must_plan(shared_context(), &test);
    ck_assert_int_eq(must_get_info(plan, TUNEFFT_INVERSE).origin, TUNEFFT_ORIGIN_STORE);
    assert_passed(verify_plan(plan, shared_queue(), &test));
    tunefft_plan_destroy(plan);
}
END_TEST

#define PLANE .rank = 2, .shape = {8, 16}

static const struct {
    tunefft_problem problem;
    const char *cause;
} refused[] = {
    {{PLANE, .signal_lengths = {9}}, "signal_lengths[0]"},
    {{PLANE, .kind = TUNEFFT_REAL, .spectrum_lengths = {8, 10}}, "spectrum_lengths[1]"},
    {{PLANE, .axes = 2, .signal_lengths = {4}}, "not transformed"},
    {{PLANE, .spectrum_parts = {0, (tunefft_part)3}}, "spectrum_parts[1]"},
    {{PLANE, .factor = (tunefft_factor)4}, "factor"},
    {{PLANE, .factor = TUNEFFT_FACTOR_FUNCTION}, "TUNEFFT_FACTOR_FUNCTION"},
    {{PLANE, .factor = TUNEFFT_FACTOR_COMPLEX, .kind = TUNEFFT_DCT2}, "factor is complex"},
    {{PLANE, .factor = TUNEFFT_FACTOR_REAL, .spectrum_strides = {-16, 1}}, "negative"},
    {{PLANE, .factor = TUNEFFT_FACTOR_REAL, .spectrum_format = TUNEFFT_PLANAR}, "spectrum_format"},
    {{.rank = 4, .shape = {2, 2, 2, 2}, .factor = TUNEFFT_FACTOR_REAL}, "at most 3"},
    {{PLANE, .columns = cross}, "column_count"},
    {{PLANE, .columns = cross, .column_count = 4}, "columns[3] repeats"},
    {{PLANE, .columns = cross, .column_count = 3, .kind = TUNEFFT_REAL}, "halved axis"},
    {{PLANE, .columns = cross, .column_count = 3, .axes = 1}, "all transformed"},
    {{PLANE, .columns = cross, .column_count = 3, .spectrum_strides = {16, 1}}, "no strides"},
    {{PLANE, .columns = cross, .column_count = 3, .batch = 2, .spectrum_distance = 6},
     "spectrum_distance"},
    {{PLANE, .columns = cross, .column_count = 3, .placement = TUNEFFT_IN_PLACE}, "placement"},
    {{PLANE, .columns = cross, .column_count = 3, .factor = TUNEFFT_FACTOR_REAL}, "directions"},
    {{.rank = 2, .shape = {8, 4}, .columns = cross, .column_count = 1}, "longer than its axis"},
};

START_TEST(a_wrong_description_is_refused)
{
    tunefft_problem problem = refused[_i].problem;
    tunefft_plan *plan = NULL;
    problem.struct_size = sizeof problem;
    ASSERT_REFUSED(tunefft_plan_create(shared_context(), &problem, NULL, &plan),
                   TUNEFFT_ERROR_ARGUMENT, refused[_i].cause);
}
END_TEST

START_TEST(overlapping_frames_have_no_coordinates)
{
    transform_case test = case_from_text("c2c-f32-16-b4");
    test.problem.directions = TUNEFFT_FORWARD;
    test.problem.signal_distance = 8;
    test.load = COUNTED;
    test.takes_element = true;
    assert_plan_refused(&test, TUNEFFT_ERROR_ARGUMENT, "coordinates");
}
END_TEST

START_TEST(a_launch_needs_a_factor_of_the_right_size)
{
    transform_case test = short_case();
    test.problem.factor = TUNEFFT_FACTOR_REAL;
    test.problem.directions = TUNEFFT_FORWARD;
    tunefft_plan *plan = must_plan(shared_context(), &test);
    workload work;
    must_create_workload(&work, shared_queue(), &test);
    cl_mem small = must_create_buffer(sizeof(float) * (test.problem.shape[0] - 1), NULL);
    const cl_mem factors[] = {NULL, small, work.output};
    static const char *const causes[] = {"factor is NULL", "factor is too small",
                                         "factor overlaps"};
    for (int i = 0; i < COUNT(factors); i++) {
        work.options.factor = factors[i];
        work.options.output_offset = 0;
        ASSERT_REFUSED(workload_enqueue(&work, plan, shared_queue(), NULL, NULL),
                       TUNEFFT_ERROR_ARGUMENT, causes[i]);
    }
    assert_untouched(&work, shared_queue());
    clReleaseMemObject(small);
    tunefft_plan_destroy(plan);
}
END_TEST

/* The real parts are elements 0 to 6 and 100 to 106 of the buffer. */
START_TEST(the_planes_of_columns_may_interleave_but_not_overlap)
{
    const tunefft_problem problem = {sizeof problem,
                                     PLANE,
                                     .columns = cross,
                                     .column_count = 3,
                                     .batch = 2,
                                     .directions = TUNEFFT_FORWARD,
                                     .spectrum_format = TUNEFFT_PLANAR,
                                     .spectrum_distance = 100};
    tunefft_plan *plan = NULL;
    ASSERT_OK(tunefft_plan_create(shared_context(), &problem, NULL, &plan));
    float data[2][2 * 8 * 16] = {{1, 2}, {3, 4}};
    cl_mem input = must_create_buffer(sizeof data, data);
    cl_mem output = must_create_buffer(sizeof data, NULL);
    tunefft_enqueue_options options = {sizeof options, .output_imag = output};
    static const uint64_t overlapping[] = {6, 94, 100, 106};
    for (int i = 0; i < COUNT(overlapping); i++) {
        options.output_imag_offset = overlapping[i];
        ASSERT_REFUSED(tunefft_enqueue(plan, TUNEFFT_FORWARD, shared_queue(), input, output,
                                       &options, 0, NULL, NULL),
                       TUNEFFT_ERROR_ARGUMENT, "output_imag overlaps output");
    }
    options.output_imag_offset = 7;
    ASSERT_OK(tunefft_enqueue(plan, TUNEFFT_FORWARD, shared_queue(), input, output, &options, 0,
                              NULL, NULL));
    float planes[2][100];
    ASSERT_CL(clEnqueueReadBuffer(shared_queue(), output, CL_TRUE, 0, sizeof planes, planes, 0,
                                  NULL, NULL));
    for (int entry = 0; entry < 2; entry++) {
        for (int i = 0; i < 14; i++) {
            ck_assert_float_eq(planes[entry][i], data[entry][i / 7]);
        }
    }
    clReleaseMemObject(input);
    clReleaseMemObject(output);
    tunefft_plan_destroy(plan);
}
END_TEST

START_TEST(other_calls_refuse_what_they_cannot_do)
{
    float data[2 * 8 * 16] = {0};
    tunefft_problem problem = {sizeof problem, PLANE, .columns = cross, .column_count = 3};
    ASSERT_REFUSED(tunefft_transform(shared_context(), &problem, TUNEFFT_FORWARD, data, data, NULL),
                   TUNEFFT_ERROR_ARGUMENT, "needs a plan");
    problem =
        (tunefft_problem){sizeof problem, .rank = 1, .shape = {16}, .factor = TUNEFFT_FACTOR_REAL};
    ASSERT_REFUSED(tunefft_transform(shared_context(), &problem, TUNEFFT_FORWARD, data, data, NULL),
                   TUNEFFT_ERROR_ARGUMENT, "factor is NULL");
    const uint64_t lengths[] = {16};
    const tunefft_rows rows = {.struct_size = sizeof rows, .count = 1, .lengths = lengths};
    tunefft_plan *plan = NULL;
    ASSERT_REFUSED(tunefft_plan_create_ragged(shared_context(), &problem, &rows, NULL, &plan),
                   TUNEFFT_ERROR_ARGUMENT, "ragged");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, random_cases_match_the_dense_reference, 0, is_full_run() ? 600 : 16);
    tcase_add_loop_test(tests, each_way_to_multiply_is_right, 0, COUNT(operators));
    tcase_add_loop_test(tests, a_long_stream_is_filtered_in_blocks, 0, COUNT(streams));
    tcase_add_test(tests, an_input_that_may_be_overwritten_saves_the_scratch);
    tcase_add_test(tests, the_padding_is_not_stored);
    tcase_add_test(tests, an_operator_on_columns_can_be_tuned);
    tcase_add_loop_test(tests, a_wrong_description_is_refused, 0, COUNT(refused));
    tcase_add_test(tests, overlapping_frames_have_no_coordinates);
    tcase_add_test(tests, a_launch_needs_a_factor_of_the_right_size);
    tcase_add_test(tests, the_planes_of_columns_may_interleave_but_not_overlap);
    tcase_add_test(tests, other_calls_refuse_what_they_cannot_do);
}

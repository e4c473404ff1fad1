/* Convolution and correlation against direct sums, or against FFTW where those take too long. */
#include "convolution_case.h"

static const convolution_row rows[] = {
    /* One axis in one pass: each mode, with odd and even filters. */
    {"c2c-f32-256-b7-inplace", TUNEFFT_MODE_CIRCULAR, {0}, GPU | ONE_PASS, 0},
    {"r2c-f32-120-b7", TUNEFFT_MODE_CIRCULAR, {9}, CPU | ONE_PASS | CORRELATE | PER_ENTRY, 0},
    {"r2c-f32-100-b7", TUNEFFT_MODE_FULL, {14}, GPU | ONE_PASS | GAPS, 0},
    {"c2c-f64-50-b7", TUNEFFT_MODE_SAME, {8}, CPU | ONE_PASS | CORRELATE | REVERSED, 0},
    {"c2c-f32-101-b7", TUNEFFT_MODE_VALID, {31}, GPU | ONE_PASS | PER_ENTRY | COLUMNS, 0},
    {"r2c-f32-9-b7-inplace", TUNEFFT_MODE_SAME, {40}, ONE_PASS | HALF_INPUT | HALF_OUTPUT, 0},
    /* A prime, and several passes in slices. */
    {"c2c-f32-263-b3", TUNEFFT_MODE_CIRCULAR, {0}, GPU | CORRELATE, 0},
    {"c2c-f32-131072-b5-inplace", TUNEFFT_MODE_CIRCULAR, {77}, GPU | PER_ENTRY, 2200000},
    /* Several axes. */
    {"r2c-f32-20x30-b3", TUNEFFT_MODE_SAME, {5, 4}, GPU | CORRELATE, 0},
    {"c2c-f32-6x1x5-b3", TUNEFFT_MODE_FULL, {2, 3, 7}, CPU | PER_ENTRY, 0},

    /* Only in a full run. */
    {"c2c-f32-4096-b3", TUNEFFT_MODE_CIRCULAR, {0}, GPU | ONE_PASS, 0},
    {"r2c-f32-4096-b3-inplace", TUNEFFT_MODE_CIRCULAR, {0}, GPU | ONE_PASS, 0},
    {"r2c-f64-45-b7", TUNEFFT_MODE_CIRCULAR, {0}, GPU | ONE_PASS, 0},
    {"r2c-f32-1000-b5", TUNEFFT_MODE_FULL, {1000}, CPU | ONE_PASS, 0},
    {"c2c-f32-7-b5", TUNEFFT_MODE_FULL, {50}, ONE_PASS | CORRELATE, 0},
    {"r2c-f32-40-b77", TUNEFFT_MODE_VALID, {0}, ONE_PASS | CORRELATE, 0},
    {"r2c-f32-40-b5", TUNEFFT_MODE_SAME, {1}, ONE_PASS, 0},
    {"c2c-f32-1-b77", TUNEFFT_MODE_CIRCULAR, {0}, PER_ENTRY, 0},
    {"r2c-f32-1x1-b77", TUNEFFT_MODE_FULL, {0}, 0, 0},
    {"r2c-f32-2-b77", TUNEFFT_MODE_CIRCULAR, {0}, 0, 0},
    {"c2c-f32-127-b5", TUNEFFT_MODE_CIRCULAR, {0}, CPU, 0},
    {"r2c-f32-127-b5-inplace", TUNEFFT_MODE_CIRCULAR, {0}, GPU, 0},
    {"r2c-f64-526-b3", TUNEFFT_MODE_CIRCULAR, {100}, CORRELATE, 0},
    {"c2c-f32-100003", TUNEFFT_MODE_CIRCULAR, {0}, 0, 0},
    {"r2c-f32-100003", TUNEFFT_MODE_CIRCULAR, {11}, GPU, 0},
    {"r2c-f32-262144-inplace", TUNEFFT_MODE_CIRCULAR, {0}, GPU, 0},
    {"r2c-f32-151875-b2", TUNEFFT_MODE_CIRCULAR, {0}, CPU | CORRELATE, 0},
    {"r2c-f32-200000-b2", TUNEFFT_MODE_FULL, {999}, GPU | GAPS, 0},
    {"c2c-f64-100000", TUNEFFT_MODE_VALID, {50000}, CPU | CORRELATE, 0},
    {"r2c-f32-100x120-b5", TUNEFFT_MODE_SAME, {9, 9}, PER_ENTRY, 180000},
    {"r2c-f32-250x384-inplace", TUNEFFT_MODE_CIRCULAR, {0}, GPU, 0},
    {"c2c-f32-263x12-b2", TUNEFFT_MODE_CIRCULAR, {5, 5}, GPU, 0},
    {"r2c-f32-12x263-b2", TUNEFFT_MODE_CIRCULAR, {5, 5}, CORRELATE, 0},
    {"r2c-f32-127x1-b3", TUNEFFT_MODE_CIRCULAR, {0}, 0, 0},
    {"c2c-f32-100000x3", TUNEFFT_MODE_SAME, {30, 2}, GPU, 0},
    {"r2c-f32-3x100000", TUNEFFT_MODE_VALID, {2, 30}, GPU, 0},
    {"r2c-f32-2x70001x2", TUNEFFT_MODE_CIRCULAR, {2, 5, 1}, GPU, 0},
    {"r2c-f64-11x9x7-b2", TUNEFFT_MODE_VALID, {2, 9, 4}, GAPS | REVERSED, 0},
    {"c2c-f32-16x16x16-b2-inplace", TUNEFFT_MODE_CIRCULAR, {0}, GPU | CORRELATE, 0},
    {"r2c-f32-5x4x3-b2-inplace", TUNEFFT_MODE_SAME, {8, 9, 10}, CPU | GAPS, 0},
    {"c2c-f32-30x20-b3", TUNEFFT_MODE_FULL, {3, 3}, HALF_OUTPUT, 0},
};
enum { DEFAULT_ROWS = 10 };

START_TEST(chosen_convolutions_are_right)
{
    const transform_case test = convolution_from_row(&rows[_i]);
    assert_both_launches(&test);
    if (rows[_i].traits & ONE_PASS) {
        tunefft_plan *plan = must_plan(shared_context(), &test);
        ck_assert_uint_eq(must_get_info(plan, TUNEFFT_FORWARD).pass_count, 1);
        tunefft_plan_destroy(plan);
    }
}
END_TEST

/* The factors multiply to half the padded length. */
static const struct {
    convolution_row row;
    const char *recipe;
} long_reals[] = {
    {{"r2c-f32-240-b3-inplace", TUNEFFT_MODE_CIRCULAR, {0}, PER_ENTRY, 0},
     "convolve:12x10 [gpu r4.3 w8 t4] [gpu r10 w4 t4] [gpu r12 w8 t3 relay-in relay-out]"},
    {{"r2c-f32-217-b5", TUNEFFT_MODE_FULL, {40}, CORRELATE | GAPS, 0},
     "convolve:8x16 [cpu r4.2 v4 t8] [cpu r4.4 v4 t4] [cpu r8 v4 t4]"},
    {{"r2c-f64-240-b2", TUNEFFT_MODE_CIRCULAR, {33}, REVERSED, 0},
     "convolve:3x5x8 [gpu r3 w8 t8] [gpu r5 w8 t8] [gpu r8 w4 t4] [gpu r5 w8 t8] [gpu r3 w8 t8]"},
    {{"r2c-f32-240-b7", TUNEFFT_MODE_CIRCULAR, {9}, COLUMNS | HALF_INPUT | HALF_OUTPUT, 0},
     "convolve:2x60 [cpu r2 v4 t4] [cpu r6.10 v4 t4] [cpu r2 v4 t4]"},
    {{"r2c-f32-256-b3", TUNEFFT_MODE_VALID, {30}, 0, 0},
     "convolve:8x16 [general r4.2 v4 t4] [general r4.4 v4 t4] [general r8 v4 t4]"},
    {{"r2c-f64-240-b3", TUNEFFT_MODE_CIRCULAR, {0}, PER_ENTRY, 0},
     "convolve:15x8 [general r5.3 v4 t4] [general r8 v4 t4] [general r3.5 v4 t4]"},
    {{"r2c-f32-512-b3", TUNEFFT_MODE_CIRCULAR, {0}, PER_ENTRY, 0},
     "convolve:16x16 [gpu r4.4 w32 t16] [gpu r4.4 w32 t17 joined] [gpu r4.4 w32 t16 joined]"},
    {{"r2c-f32-65536-b3", TUNEFFT_MODE_CIRCULAR, {100}, 0, 0},
     "convolve:256x128 [cpu r8.8.4 v8 t8] [cpu r8.4.4 v8 t8 chained] [cpu r8.8.4 v8 t8 chained]"},
};

START_TEST(a_long_real_convolution_makes_half_of_the_rows)
{
    transform_case test = convolution_from_row(&long_reals[_i].row);
    test.options.recipe = long_reals[_i].recipe;
    assert_both_launches(&test);
}
END_TEST

/* The 1/N of the transform back must neither make a small filter's spectrum subnormal, nor come so
 * late that a large result overflows before it. */
START_TEST(inputs_and_filters_may_be_near_the_ends_of_the_range)
{
    static const convolution_row shapes[] = {{"r2c-f32-200x200", TUNEFFT_MODE_SAME, {25, 25}, 0, 0},
                                             {"r2c-f32-4000", TUNEFFT_MODE_SAME, {25}, GPU, 0},
                                             {"c2c-f64-4000", TUNEFFT_MODE_SAME, {25}, CPU, 0}};
    static const double magnitudes[][3][2] = {{{1e30, 1e-36}, {1e-36, 1e30}, {1e15, 1e21}},
                                              {{1e300, 1e-307}, {1e-307, 1e300}, {1e150, 1e156}}};
    transform_case test = convolution_from_row(&shapes[_i]);
    tunefft_plan *plan = must_plan(shared_context(), &test);
    for (int i = 0; i < 3; i++) {
        test.input_magnitude = magnitudes[test.problem.precision][i][0];
        test.filter_magnitude = magnitudes[test.problem.precision][i][1];
        assert_passed(verify_plan(plan, shared_queue(), &test));
    }
    tunefft_plan_destroy(plan);
}
END_TEST

START_TEST(the_output_has_the_shape_of_its_mode)
{
    static const uint64_t wanted[][3] = {{10, 7, 1}, {13, 13, 1}, {10, 7, 1}, {7, 1, 1}};
    const convolution_row row = {"r2c-f32-10x7x1", (tunefft_convolution_mode)_i, {4, 7, 1}, 0, 0};
    const transform_case test = convolution_from_row(&row);
    uint64_t shape[3] = {0};
    const tunefft_convolution convolution = case_convolution(&test);
    ASSERT_OK(tunefft_convolution_get_output_shape(&convolution, shape));
    ck_assert_mem_eq(shape, wanted[_i], sizeof shape);
}
END_TEST

/* ---- Refusals -------------------------------------------------------------------------------- */

static const struct {
    const char *argument;
    tunefft_convolution convolution;
} wrong_convolutions[] = {
    {"rank", {.rank = 0}},
    {"rank", {.rank = 4, .shape = {2, 2, 2}}},
    {"shape", {.rank = 2, .shape = {8, 0}}},
    {"kind", {.rank = 1, .shape = {8}, .kind = TUNEFFT_DCT2}},
    {"precision", {.rank = 1, .shape = {8}, .precision = (tunefft_precision)9}},
    {"operation", {.rank = 1, .shape = {8}, .operation = (tunefft_convolution_operation)2}},
    {"mode", {.rank = 1, .shape = {8}, .mode = (tunefft_convolution_mode)4}},
    {"placement", {.rank = 1, .shape = {8}, .placement = (tunefft_placement)3}},
    {"filter_shape", {.rank = 1, .shape = {8}, .filter_shape = {9}}},
    {"filter_shape",
     {.rank = 2, .shape = {8, 8}, .filter_shape = {2, 9}, .mode = TUNEFFT_MODE_VALID}},
    {"place", {.rank = 1, .shape = {8}, .mode = TUNEFFT_MODE_FULL, .placement = TUNEFFT_IN_PLACE}},
    {"place", {.rank = 1, .shape = {8}, .output_strides = {2}, .placement = TUNEFFT_IN_PLACE}},
    {"output_strides", {.rank = 2, .shape = {4, 4}, .output_strides = {3, 1}}},
    {"output_distance", {.rank = 1, .shape = {8}, .batch = 2, .output_distance = 7}},
    {"input_storage",
     {.rank = 1, .shape = {8}, .precision = TUNEFFT_F64, .input_storage = TUNEFFT_STORAGE_F16}},
    {"output_storage", {.rank = 1, .shape = {8}, .output_storage = (tunefft_storage)2}},
    /* Sizes that overflow. */
    {"shape", {.rank = 1, .shape = {8}, .filter_shape = {UINT64_MAX}, .mode = TUNEFFT_MODE_FULL}},
    {"shape", {.rank = 3, .shape = {1U << 30U, 1U << 30U, 1U << 30U}}},
};

START_TEST(a_wrong_convolution_gets_no_plan_and_no_shape)
{
    const char *argument = wrong_convolutions[_i].argument;
    tunefft_convolution wrong = wrong_convolutions[_i].convolution;
    wrong.struct_size = sizeof wrong;
    tunefft_plan *plan = (tunefft_plan *)&plan;
    uint64_t shape[3];
    ASSERT_REFUSED(tunefft_plan_create_convolution(shared_context(), &wrong, NULL, &plan),
                   TUNEFFT_ERROR_ARGUMENT, argument);
    ck_assert_ptr_null(plan);
    ASSERT_REFUSED(tunefft_convolution_get_output_shape(&wrong, shape), TUNEFFT_ERROR_ARGUMENT,
                   argument);
}
END_TEST

START_TEST(in_place_both_sides_need_elements_of_one_known_size)
{
    const unsigned traits = _i == 0 ? HALF_INPUT : 0;
    const convolution_row row = {"c2c-f32-16-inplace", TUNEFFT_MODE_CIRCULAR, {0}, traits, 0};
    const tunefft_callback unsized = {
        .struct_size = sizeof unsized,
        .source = "float2 load(global float2 *in, ulong i, global void *data) { return in[i]; }"};
    transform_case test = convolution_from_row(&row);
    test.options.load = _i == 0 ? NULL : &unsized;
    tunefft_plan *plan = NULL;
    ASSERT_REFUSED(plan_case(shared_context(), &test, &plan), TUNEFFT_ERROR_ARGUMENT, "placement");
}
END_TEST

START_TEST(wrong_buffers_are_refused)
{
    const transform_case test = convolution_from_row(&rows[1]);
    const uint64_t data_bytes = sizeof(float[7][120]);
    tunefft_plan *plan = NULL;
    ASSERT_OK(plan_case(shared_context(), &test, &plan));
    const uint64_t spectrum_bytes = must_get_info(plan, TUNEFFT_FORWARD).filter_spectrum_bytes;
    cl_command_queue queue = shared_queue();
    cl_mem buffers[] = {must_create_buffer(sizeof(float[7][9]), NULL),
                        must_create_buffer(spectrum_bytes, NULL),
                        must_create_buffer(spectrum_bytes - 1, NULL),
                        must_create_buffer(data_bytes, NULL),
                        must_create_buffer(data_bytes - 1, NULL),
                        must_create_buffer(data_bytes + spectrum_bytes, NULL)};
    enum { FILTER, SPECTRUM, SHORT_SPECTRUM, DATA, SHORT_DATA, LARGE };

    ASSERT_REFUSED(
        tunefft_enqueue_filter(plan, queue, buffers[FILTER], 1, buffers[SPECTRUM], 0, NULL, NULL),
        TUNEFFT_ERROR_ARGUMENT, "filter");
    ASSERT_REFUSED(tunefft_enqueue_filter(plan, queue, buffers[FILTER], 0, buffers[SHORT_SPECTRUM],
                                          0, NULL, NULL),
                   TUNEFFT_ERROR_ARGUMENT, "spectrum");
    ASSERT_REFUSED(
        tunefft_enqueue_filter(plan, queue, buffers[LARGE], 0, buffers[LARGE], 0, NULL, NULL),
        TUNEFFT_ERROR_ARGUMENT, "overlap");
    const struct {
        const char *argument;
        cl_mem input, spectrum, output;
    } calls[] = {{"input", buffers[SHORT_DATA], buffers[SPECTRUM], buffers[DATA]},
                 {"output", buffers[DATA], buffers[SPECTRUM], buffers[SHORT_DATA]},
                 {"spectrum", buffers[DATA], buffers[SHORT_SPECTRUM], buffers[LARGE]},
                 {"spectrum", buffers[DATA], NULL, buffers[LARGE]},
                 {"overlap", buffers[DATA], buffers[LARGE], buffers[LARGE]}};
    for (int i = 0; i < COUNT(calls); i++) {
        ASSERT_REFUSED(tunefft_enqueue_convolution(plan, queue, calls[i].input, calls[i].spectrum,
                                                   calls[i].output, NULL, 0, NULL, NULL),
                       TUNEFFT_ERROR_ARGUMENT, calls[i].argument);
    }
    for (int i = 0; i < COUNT(buffers); i++) {
        clReleaseMemObject(buffers[i]);
    }
    tunefft_plan_destroy(plan);
}
END_TEST

START_TEST(plans_of_transforms_and_of_convolutions_are_not_mixed_up)
{
    const transform_case test = convolution_from_row(&rows[1]);
    const transform_case other = short_case();
    tunefft_plan *transform = must_plan(shared_context(), &other);
    tunefft_plan *convolution = NULL;
    ASSERT_OK(plan_case(shared_context(), &test, &convolution));
    cl_command_queue queue = shared_queue();
    cl_mem first = must_create_buffer(1 << 16, NULL);
    cl_mem second = must_create_buffer(1 << 16, NULL);
    cl_mem third = must_create_buffer(1 << 16, NULL);
    tunefft_plan_info info = {.struct_size = sizeof info};

    ASSERT_REFUSED(
        tunefft_enqueue(convolution, TUNEFFT_FORWARD, queue, first, second, NULL, 0, NULL, NULL),
        TUNEFFT_ERROR_ARGUMENT, "convolution");
    ASSERT_REFUSED(tunefft_enqueue_filter(transform, queue, first, 0, second, 0, NULL, NULL),
                   TUNEFFT_ERROR_ARGUMENT, "convolution");
    ASSERT_REFUSED(
        tunefft_enqueue_convolution(transform, queue, first, second, third, NULL, 0, NULL, NULL),
        TUNEFFT_ERROR_ARGUMENT, "convolution");
    ASSERT_REFUSED(tunefft_plan_get_info(convolution, TUNEFFT_INVERSE, &info),
                   TUNEFFT_ERROR_ARGUMENT, "direction");
    ck_assert_uint_eq(must_get_info(transform, TUNEFFT_FORWARD).filter_spectrum_bytes, 0);

    clReleaseMemObject(first);
    clReleaseMemObject(second);
    clReleaseMemObject(third);
    tunefft_plan_destroy(transform);
    tunefft_plan_destroy(convolution);
}
END_TEST

void add_tests(TCase *tests)
{
    const bool full = is_full_run();
    tcase_add_loop_test(tests, chosen_convolutions_are_right, 0, full ? COUNT(rows) : DEFAULT_ROWS);
    tcase_add_loop_test(tests, the_output_has_the_shape_of_its_mode, TUNEFFT_MODE_CIRCULAR,
                        TUNEFFT_MODE_VALID + 1);
    tcase_add_loop_test(tests, a_wrong_convolution_gets_no_plan_and_no_shape, 0,
                        COUNT(wrong_convolutions));
    tcase_add_loop_test(tests, in_place_both_sides_need_elements_of_one_known_size, 0, 2);
    tcase_add_loop_test(tests, a_long_real_convolution_makes_half_of_the_rows, 0,
                        COUNT(long_reals));
    tcase_add_test(tests, wrong_buffers_are_refused);
    tcase_add_test(tests, plans_of_transforms_and_of_convolutions_are_not_mixed_up);
    tcase_add_loop_test(tests, inputs_and_filters_may_be_near_the_ends_of_the_range, 0, 3);
}

/* Half storage. The reference starts from the rounded input, and a stored half may be off by half a
 * unit in its last place beyond the bound for f32. So no pass but the last may round to halves. */
#include "cases.h"
#include "support/half.h"

enum { HALVES = HALF_INPUT | HALF_OUTPUT };

static const case_row rows[] = {
    {"c2c-f16-360-b7-inplace", GPU, NULL, 0},
    {"c2c-f32-48-b7", HALF_INPUT | CPU | PLANAR, NULL, 0},
    {"r2c-f32-120-b7", HALF_OUTPUT | GPU | GAPS, NULL, 0},
    {"c2r-f16-45-b7-inplace", CPU, NULL, 0},
    {"c2c-f16-4096-b3", 0, "split:64x64 [gpu r8.8 w64 t8] [gpu r8.8 w64 t8]", 0},
    {"dct2-f32-12x10-b3-inplace", HALVES | FORWARD_ONLY, NULL, 0},

    /* Only in a full run. */
    {"c2c-f16-1-b5", 0, NULL, 0},
    {"c2c-f16-1024-b5", CPU, NULL, 0},
    {"c2c-f16-1024-b5", GPU | PLANAR | REVERSED, NULL, 0},
    {"c2c-f16-127-b5", COLUMNS, NULL, 0},
    {"c2c-f16-263-b5", GPU, NULL, 0},
    {"c2c-f16-100003", 0, NULL, 0},
    {"c2c-f16-131072-b5-inplace", GPU, NULL, 2200000},
    {"c2c-f32-250x384", HALF_OUTPUT, NULL, 0},
    {"c2c-f16-64-b3", STAGED, NULL, 0},
    {"c2c-f16-8x32-b3-inplace", STAGED, NULL, 0},
    {"r2c-f16-120-b7-inplace", CPU, NULL, 0},
    {"c2r-f32-120-b7", HALF_INPUT | GPU | PLANAR, NULL, 0},
    {"r2c-f16-262144-inplace", GPU, NULL, 0},
    {"c2r-f16-151875", GPU, NULL, 0},
    {"c2r-f16-30x20x12-b3", 0, NULL, 0},
    {"dst1-f32-100-b7", HALF_INPUT, NULL, 0},
};
enum { DEFAULT_ROWS = 6 };

START_TEST(halves_are_the_rounded_results_of_f32)
{
    const transform_case test = case_from_row(&rows[_i]);
    ck_assert(test.problem.signal_storage || test.problem.spectrum_storage);
    assert_both_launches(&test);
}
END_TEST

/* Each output covers the inputs of later transforms. The two sides start at one byte, to which they
 * count in scalars of different sizes. */
START_TEST(in_place_the_two_sides_may_differ_in_storage)
{
    static const case_row mixed[] = {{"c2c-f32-16-b1001-inplace", HALF_INPUT, NULL, 0},
                                     {"r2c-f32-16-b9-inplace", HALF_OUTPUT, NULL, 0},
                                     {"c2r-f32-16-b9-inplace", HALF_OUTPUT, NULL, 0}};
    transform_case test = case_from_row(&mixed[_i]);
    test.spectrum_offset = 8;
    test.load = _i == 2 ? COUNTED : NOT_COUNTED;
    assert_both_launches(&test);
    test.load = NOT_COUNTED;
    test.memory = ON_HOST;
    assert_case(&test);
}
END_TEST

/* A transform of length 1 only converts. */
START_TEST(floats_round_to_the_nearest_even_half)
{
    static const float floats[] = {1,        -2,       1 + 0x1p-11F, 1 + 0x3p-11F, 65504,
                                   -65520.F, 0x1p-24F, 0x3p-25F,     0x1p-14F,     0.1F};
    static const uint16_t wanted[] = {0x3c00, 0xc000, 0x3c00, 0x3c02, 0x7bff,
                                      0xfc00, 0x0001, 0x0002, 0x0400, 0x2e66};
    const transform_case test =
        case_from_row(&(case_row){"c2c-f32-1-b5", HALF_OUTPUT | FORWARD_ONLY, NULL, 0});
    tunefft_plan *plan = must_plan(shared_context(), &test);
    uint16_t halves[COUNT(wanted)] = {0};
    cl_mem input = must_create_buffer(sizeof floats, floats);
    cl_mem output = must_create_buffer(sizeof halves, halves);
    ASSERT_OK(
        tunefft_enqueue(plan, TUNEFFT_FORWARD, shared_queue(), input, output, NULL, 0, NULL, NULL));
    ASSERT_CL(clEnqueueReadBuffer(shared_queue(), output, CL_TRUE, 0, sizeof halves, halves, 0,
                                  NULL, NULL));
    for (int i = 0; i < COUNT(wanted); i++) {
        ck_assert_uint_eq(halves[i], wanted[i]);
        /* The host's conversion, on which the other tests rest. */
        ck_assert(isinf(half_to_double(wanted[i])) || half_from_double(floats[i]) == wanted[i]);
    }

    const tunefft_enqueue_options beyond = {.struct_size = sizeof beyond, .output_offset = 1};
    ASSERT_REFUSED(tunefft_enqueue(plan, TUNEFFT_FORWARD, shared_queue(), input, output, &beyond, 0,
                                   NULL, NULL),
                   TUNEFFT_ERROR_ARGUMENT, "output");
    clReleaseMemObject(input);
    clReleaseMemObject(output);
    tunefft_plan_destroy(plan);
}
END_TEST

START_TEST(sizes_count_two_bytes_for_a_half)
{
    transform_case test = case_from_text("r2c-f16-16-b3");
    uint64_t signal = 0;
    uint64_t spectrum = 0;
    ASSERT_OK(tunefft_problem_get_bytes(&test.problem, &signal, &spectrum));
    ck_assert_uint_eq(signal, 3 * 16 * 2);
    ck_assert_uint_eq(spectrum, 3 * 9 * 4);
    test.problem.signal_storage = TUNEFFT_STORAGE_FULL;
    test.problem.spectrum_format = TUNEFFT_PLANAR;
    ASSERT_OK(tunefft_problem_get_bytes(&test.problem, &signal, &spectrum));
    ck_assert_uint_eq(signal, 3 * 16 * 4);
    ck_assert_uint_eq(spectrum, 3 * 9 * 2);
}
END_TEST

static const tunefft_problem wrong_problems[] = {
    {.rank = 1, .shape = {8}, .precision = TUNEFFT_F64, .signal_storage = TUNEFFT_STORAGE_F16},
    {.rank = 1, .shape = {8}, .precision = TUNEFFT_F64, .spectrum_storage = TUNEFFT_STORAGE_F16},
    {.rank = 1, .shape = {8}, .signal_storage = (tunefft_storage)2},
    {.rank = 1, .shape = {8}, .spectrum_storage = (tunefft_storage)2},
};

START_TEST(wrong_storage_is_refused)
{
    const transform_case test = {.problem = wrong_problems[_i]};
    assert_plan_refused(&test, TUNEFFT_ERROR_ARGUMENT, "storage");
}
END_TEST

void add_tests(TCase *tests)
{
    const bool full = is_full_run();
    tcase_add_loop_test(tests, halves_are_the_rounded_results_of_f32, 0,
                        full ? COUNT(rows) : DEFAULT_ROWS);
    tcase_add_loop_test(tests, in_place_the_two_sides_may_differ_in_storage, 0, 3);
    tcase_add_test(tests, floats_round_to_the_nearest_even_half);
    tcase_add_test(tests, sizes_count_two_bytes_for_a_half);
    tcase_add_loop_test(tests, wrong_storage_is_refused, 0, COUNT(wrong_problems));
}

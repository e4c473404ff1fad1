/* Real transforms with default strides. Their spectra are random, so every inverse also shows that
 * the parts which a real signal cannot have are dropped as NumPy drops them. */
#include <math.h>

#include "harness.h"

static const char *const shapes[] = {
    /* Even and odd. */
    "120-b7", "45-b7",
    /* A prime, and twice a prime. */
    "127-b3", "526-b3",
    /* Several passes, even and odd. */
    "262144", "151875",
    /* Several axes. */
    "12x10x9",

    /* Only in a full run. */
    "1-b5", "2-b77", "3-b1001", "4-b77", "6-b77", "17-b9", "34-b9", "263-b3", "1001-b3", "1009-b3",
    "1024-b5", "4099", "8192-b3", "100003", "200006", "2097152", "64x64-b3", "250x384", "96x96x96",
    "263x30", "30x263", "2x3x2x5x2x3x2x6"};
enum { DEFAULT_SHAPES = 7 };

START_TEST(real_transforms_match_fftw)
{
    const transform_case test = variant_of(TUNEFFT_REAL, shapes, _i);
    assert_case(&test);
}
END_TEST

START_TEST(staged_family_matches_fftw)
{
    transform_case test = case_from_text(_i == 0 ? "r2c-f32-512-b3-inplace" : "r2c-f64-8x32-b3");
    test.problem.directions = TUNEFFT_BOTH_DIRECTIONS;
    test.options.family = TUNEFFT_FAMILY_STAGED;
    assert_case(&test);
}
END_TEST

static const char *const column_shapes[] = {"30x11", "15x11-b2"};

START_TEST(real_transforms_along_a_strided_axis_match_fftw)
{
    transform_case test = variant_of(TUNEFFT_REAL, column_shapes, _i);
    test.problem.axes = 1;
    assert_case(&test);
}
END_TEST

START_TEST(imaginary_parts_of_the_zero_and_nyquist_bins_are_ignored)
{
    /* Bin k holds k i. By the definition of the inverse, x[j] is the sum over k = 1, 2, 3 of
     * -k sin(2 pi j k / 8) / 4, which is what numpy.fft.irfft gives. */
    static const float spectrum[10] = {0, 0, 0, 1, 0, 2, 0, 3, 0, 4};
    const long double root = sqrtl(0.5L);
    const wide_complex expected[8] = {{0, 0}, {-0.5L - root, 0}, {0.5L, 0},  {0.5L - root, 0},
                                      {0, 0}, {root - 0.5L, 0},  {-0.5L, 0}, {0.5L + root, 0}};
    transform_case test = case_from_text("c2r-f32-8");
    test.options.family = _i == 0 ? TUNEFFT_FAMILY_GPU : TUNEFFT_FAMILY_CPU;
    tunefft_plan *plan = must_plan(shared_context(), &test);
    float signal[8] = {0};
    cl_mem input = must_create_buffer(sizeof spectrum, spectrum);
    cl_mem output = must_create_buffer(sizeof signal, signal);

    ASSERT_OK(
        tunefft_enqueue(plan, TUNEFFT_INVERSE, shared_queue(), input, output, NULL, 0, NULL, NULL));
    ASSERT_CL(clEnqueueReadBuffer(shared_queue(), output, CL_TRUE, 0, sizeof signal, signal, 0,
                                  NULL, NULL));
    wide_complex actual[8];
    for (int i = 0; i < 8; i++) {
        actual[i] = (wide_complex){signal[i], 0};
    }
    ck_assert_double_le(relative_error(actual, expected, 8), accuracy_bound(&test.problem));

    clReleaseMemObject(input);
    clReleaseMemObject(output);
    tunefft_plan_destroy(plan);
}
END_TEST

void add_tests(TCase *tests)
{
    const int shape_count = is_full_run() ? COUNT(shapes) : DEFAULT_SHAPES;
    tcase_add_loop_test(tests, real_transforms_match_fftw, 0, shape_count * variant_count());
    tcase_add_loop_test(tests, staged_family_matches_fftw, 0, is_full_run() ? 2 : 1);
    tcase_add_loop_test(tests, real_transforms_along_a_strided_axis_match_fftw, 0,
                        COUNT(column_shapes) * variant_count());
    tcase_add_loop_test(tests, imaginary_parts_of_the_zero_and_nyquist_bins_are_ignored, 0, 2);
}

/* Packed complex transforms: every algorithm in every family. Batches are odd, so that the last
 * work-group or vector is partly empty. */
#include "harness.h"

static const char *const shapes[] = {
    /* One pass. Between them they have every radix up to 13. */
    "2-b131", "360-b7", "1001-b3", "4096-b3",
    /* Primes with a butterfly of their own, alone and as a factor. */
    "17-b37", "61-b9", "92-b5",
    /* Rader: n - 1 is smooth. */
    "127-b5", "1009-b3",
    /* Bluestein: two primes, and 2 * 167. */
    "263-b5", "4099", "334-b3",
    /* Several passes: a smooth length and a prime. */
    "151200-b3", "100003",
    /* Axes that fit on the chip together, and axes that do not. */
    "64x64-b3", "16x16x16", "250x384",

    /* Only in a full run. */
    "1-b5", "3-b1001", "4-b77", "5-b77", "7-b77", "8-b77", "9-b77", "11-b77", "13-b77", "16-b77",
    "19-b9", "23-b9", "29-b9", "31-b9", "37-b9", "41-b9", "43-b9", "47-b9", "53-b9", "59-b9",
    "67-b9", "169-b5", "289-b5", "1000-b5", "1024-b5", "2187-b3", "2401-b3", "3125-b3", "8192-b3",
    "16384-b3", "30030", "65536", "65537", "131074", "1048576", "1594323", "1000003", "4194304",
    "25x25x25", "96x96x96", "127x263", "2x3x2x5x2x3x2x7"};
enum { DEFAULT_SHAPES = 17 };

START_TEST(fused_families_match_fftw)
{
    const transform_case test = variant_of(TUNEFFT_COMPLEX, shapes, _i);
    assert_case(&test);
}
END_TEST

static const char *const staged_problems[] = {"c2c-f32-1024-b3", "c2c-f64-256-b3-inplace",
                                              /* Only in a full run. */
                                              "c2c-f32-2-b5-inplace", "c2c-f64-8x32-b3",
                                              "c2c-f32-1048576-inplace", "c2c-f64-65536"};
enum { DEFAULT_STAGED_PROBLEMS = 2 };

START_TEST(staged_family_matches_fftw)
{
    transform_case test = case_from_text(staged_problems[_i]);
    test.options.family = TUNEFFT_FAMILY_STAGED;
    assert_case(&test);
}
END_TEST

void add_tests(TCase *tests)
{
    const int shape_count = is_full_run() ? COUNT(shapes) : DEFAULT_SHAPES;
    const int staged_count = is_full_run() ? COUNT(staged_problems) : DEFAULT_STAGED_PROBLEMS;
    tcase_add_loop_test(tests, fused_families_match_fftw, 0, shape_count * variant_count());
    tcase_add_loop_test(tests, staged_family_matches_fftw, 0, staged_count);
}

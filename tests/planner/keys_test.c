/* A problem's key in the store says all about it, so that an imported row can be checked. */
#include "base/numbers.h"
#include "plan/model/candidates.h"
#include "support/runner.h"

#include <stdlib.h>

static void assert_key(const tf_problem *problem, const char *expected)
{
    tf_text text = {0};
    char *key = NULL;
    tf_problem_write_key(problem, &text);
    ck_assert_int_eq(tf_text_finish(&text, &key), TUNEFFT_OK);
    ck_assert_str_eq(key, expected);
    free(key);
}

static tf_problem read_key(const char *key)
{
    tf_problem problem;
    ck_assert_msg(tf_problem_read_key(key, &problem) == TUNEFFT_OK, "%s", tunefft_last_error());
    return problem;
}

static const char *const keys[] = {
    "c2r-f64-6x10-inplace",
    "c2c-f16-64",
    "r2c-f32-64-halfin-planarout",
    "c2c-f32-64-planarin-halfout@64:2:1/b:128:64",
    "dct1-f64-9x9",
    "dct2.dst3-f32-8x8",
    "hc2r.dht.r2hc-f16-4x1x5-inplace",
    "conv-f32-64-inplace-from64-to64",
    "conv-f64-8x9x10-from5x5x5-to8x9x10-each",
    "rconv-f32-64x64-halfin-from60x1-to64x61",
    "rconv-f16-64-from50-to60-each@64:-1:2/b:50:128",
    "c2r-f64-12x12-inplace-from7ex4",
    "dct2-f32-8x8-from8x5-to3ex8",
    "r2c-f32-16x16-factor-via9ex5-from8x8-to8x8-each",
    "c2c-f32-16-inplace-complexfactor-planarin-planarout@16:2:2/3:32:32/b:100:100",
    "c2r-f32-4x6-factor",
};

START_TEST(a_key_is_written_as_it_was_read)
{
    const tf_problem problem = read_key(keys[_i]);
    assert_key(&problem, keys[_i]);
}
END_TEST

static const char *const bad_keys[] = {
    "c2c-f64-64-halfin",
    "c2c-f32-64-from64-to64",
    "c2c-f32-64-each",
    "c2c-f32-64-via32",
    "r2c-f32-64-to5e",
    "c2c-f32-2x2x2x2-factor",
    "dct2.dst3-f32-8",
    "dct2.c2c-f32-8x8",
    "conv-f32-64",
    "conv-f32-64-from65-to64",
    "conv-f32-64-from0-to64",
    "conv-f32-8x8-from8-to8",
    "conv-f32-64-planarin-from64-to64",
    "conv-f32-2x2x2x2-from2x2x2x2-to2x2x2x2",
};

START_TEST(a_key_of_no_problem_is_refused)
{
    tf_problem problem;
    ck_assert_int_eq(tf_problem_read_key(bad_keys[_i], &problem), TUNEFFT_ERROR_ARGUMENT);
}
END_TEST

START_TEST(a_packed_convolution_has_no_layout_in_its_key)
{
    static const char key[] = "rconv-f32-16x32-from12x30-to16x32";
    const tunefft_convolution user = {.kind = TUNEFFT_REAL,
                                      .mode = TUNEFFT_MODE_FULL,
                                      .rank = 2,
                                      .shape = {12, 30},
                                      .filter_shape = {5, 3}};
    tf_problem problem;
    tf_taps taps;
    uint64_t output_shape[2];
    ck_assert_int_eq(tf_problem_from_convolution(&user, &problem, &taps, output_shape), TUNEFFT_OK);
    assert_key(&problem, key);
    const tf_problem copy = read_key(key);
    ck_assert(tf_problem_equals(&copy, &problem));
}
END_TEST

START_TEST(a_recipe_is_checked_against_a_convolution)
{
    static const char key[] = "conv-f32-4x8-from3x8-to4x8~gpu";
    static const char legs[] =
        "direct:8+convolve:4+direct:8 [gpu r8 w1 t1] [gpu r4 w1 t1] [gpu r8 w1 t1]";
    ck_assert_msg(tf_recipe_check(key, legs) == TUNEFFT_OK, "%s", tunefft_last_error());
    ck_assert_int_ne(tf_recipe_check("c2c-f32-4x8", legs), TUNEFFT_OK);
    ck_assert_int_ne(tf_recipe_check(key, "direct:8+direct:4 [gpu r8 w1 t1] [gpu r4 w1 t1]"),
                     TUNEFFT_OK);
    ck_assert_int_ne(tf_recipe_check("conv-f32-8-from8-to8", "direct:8 [gpu r8 w1 t1]"),
                     TUNEFFT_OK);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_key_is_written_as_it_was_read, 0, TF_COUNT(keys));
    tcase_add_loop_test(tests, a_key_of_no_problem_is_refused, 0, TF_COUNT(bad_keys));
    tcase_add_test(tests, a_packed_convolution_has_no_layout_in_its_key);
    tcase_add_test(tests, a_recipe_is_checked_against_a_convolution);
}

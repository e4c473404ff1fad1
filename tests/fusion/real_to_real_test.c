/* Cosine, sine, Hartley and halfcomplex transforms against FFTW's r2r. Without FORWARD_ONLY a row
 * checks the inverse too. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "cases.h"

enum { KINDS = 11 };

static const case_row rows[] = {
    /* Each kind. */
    {"dct1-f32-33-b7", GPU, NULL, 0},
    {"dct2-f32-120-b7-inplace", GPU, NULL, 0},
    {"dct3-f64-45-b7", CPU | GAPS | FORWARD_ONLY, NULL, 0},
    {"dct4-f32-64-b7", CPU | REVERSED | FORWARD_ONLY, NULL, 0},
    {"dst1-f64-30-b7-inplace", GPU, NULL, 0},
    {"dst2-f32-127-b5", GPU | FORWARD_ONLY, NULL, 0},
    {"dst3-f32-526-b3", CPU | FORWARD_ONLY, NULL, 0},
    {"dst4-f32-263-b5", GPU | COLUMNS | FORWARD_ONLY, NULL, 0},
    {"dht-f32-12x9-b3", FORWARD_ONLY, NULL, 0},
    {"r2hc-f32-30-b7", CPU, NULL, 0},
    {"hc2r-f32-15-b7-inplace", GPU | FORWARD_ONLY, NULL, 0},
    /* Several passes, and axes so short that they nearly vanish. */
    {"dct2-f32-131072-b3-inplace", GPU | FORWARD_ONLY, NULL, 0},
    {"dst2-f32-2x1x3-b5", ORTHO | FORWARD_ONLY, NULL, 0},
    /* Rows that are stored in memory order, and rows that a CPU transposes. */
    {"dst3-f32-36-b5", FORWARD_ONLY, "direct:36 [gpu r6.3 w8 t2 relay-out]", 0},
    {"dct4-f32-36-b5", FORWARD_ONLY | GAPS, "direct:18 [gpu r6.3 w8 t2 relay-out]", 0},
    {"dst2-f32-36-b9", FORWARD_ONLY, "direct:36 [cpu r6.3 v4 t4 relay-in relay-out]", 0},

    /* Only in a full run. */
    {"dct2-f32-131072-b5-inplace", GPU, NULL, 2200000},
    {"dct2-f32-1024-b5", CPU, NULL, 0},
    {"dct2-f64-250x384", 0, NULL, 0},
    {"dst1-f32-31x15x7-inplace", GPU, NULL, 0},
    {"dct1-f32-65537", GPU | ORTHO, NULL, 0},
    {"dct4-f64-20x9x6-b2", GAPS, NULL, 0},
    {"r2hc-f32-10x9x4-b2-inplace", ORTHO, NULL, 0},
    {"dct4-f32-1x1-b3", 0, NULL, 0},
};
enum { DEFAULT_ROWS = 16 };

START_TEST(chosen_problems_match_fftw)
{
    const transform_case test = case_from_row(&rows[_i]);
    assert_both_launches(&test);
}
END_TEST

/* The shortest, odd, even, Rader, Bluestein, twice a prime, and three with several passes. */
static const char *const shapes[] = {"1-b5",   "2-b77",  "3-b77",  "45-b7",  "120-b7", "127-b5",
                                     "263-b3", "526-b3", "131072", "151875", "100003"};

START_TEST(each_kind_matches_fftw_at_each_sort_of_length)
{
    const tunefft_kind kind = (tunefft_kind)(TUNEFFT_DCT1 + _i % KINDS);
    const int shape = _i / KINDS;
    transform_case test = variant_of(kind, shapes, shape * variant_count() + _i % variant_count());
    test.problem.directions = _i % 3 == 0 ? TUNEFFT_INVERSE : TUNEFFT_FORWARD;
    test.problem.norm = (tunefft_norm)(_i / 2 % 4);
    if (kind == TUNEFFT_DCT1 && test.problem.shape[0] == 1) {
        assert_plan_refused(&test, TUNEFFT_ERROR_ARGUMENT, "shape");
    } else {
        assert_both_launches(&test);
    }
}
END_TEST

START_TEST(axes_may_differ_in_kind_or_be_left_out)
{
    transform_case test = case_from_text("dct2-f32-6x5x7x8-b2");
    test.problem.axes = 0xb;
    test.problem.axis_kinds[0] = TUNEFFT_DST1;
    test.problem.axis_kinds[1] = TUNEFFT_TO_HALFCOMPLEX;
    test.problem.norm = TUNEFFT_NORM_FORWARD;
    test.problem.directions = is_full_run() ? TUNEFFT_BOTH_DIRECTIONS : TUNEFFT_INVERSE;
    assert_both_launches(&test);
}
END_TEST

/* The scale is an argument of the kernel, so these share their programs. */
START_TEST(each_norm_and_scale_holds)
{
    transform_case test = case_from_row(&rows[_i / 4]);
    test.problem.norm = _i % 2 ? TUNEFFT_NORM_NONE : TUNEFFT_NORM_FORWARD;
    test.problem.forward_scale = _i % 4 == 2 ? 0.3 : 0;
    test.problem.inverse_scale = _i % 4 == 3 ? -7 : 0;
    assert_case(&test);
}
END_TEST

/* ---- Orthogonal matrices --------------------------------------------------------------------- */

/* Entry (k, j) is sqrt(2 / p) w(k) w(j) f(pi (k + k_shift) (j + j_shift) / p), where f is the
 * cosine or the sine and p is the length plus `p_shift`. A shifted index of 0 or p has w =
 * sqrt(1/2). */
static const struct {
    tunefft_kind kind;
    double k_shift;
    double j_shift;
    double p_shift;
} matrices[] = {
    {TUNEFFT_DCT1, 0, 0, -1},  {TUNEFFT_DCT2, 0, 0.5, 0},   {TUNEFFT_DST3, 0.5, 1, 0},
    {TUNEFFT_DCT3, 0.5, 0, 0}, {TUNEFFT_DCT4, 0.5, 0.5, 0}, {TUNEFFT_DST1, 1, 1, 1},
    {TUNEFFT_DST2, 1, 0.5, 0}, {TUNEFFT_DST4, 0.5, 0.5, 0},
};
enum { DEFAULT_MATRICES = 3, ORDER = 10 };

static long double entry_of(int matrix, int row, int column)
{
    const long double k = row + matrices[matrix].k_shift;
    const long double j = column + matrices[matrix].j_shift;
    const long double p = ORDER + matrices[matrix].p_shift;
    const long double angle = acosl(-1) * k * j / p;
    const long double squares = (k == 0 || k == p ? 0.5L : 1) * (j == 0 || j == p ? 0.5L : 1);
    const bool is_cosine = matrices[matrix].kind <= TUNEFFT_DCT4;
    return sqrtl(2 * squares / p) * (is_cosine ? cosl(angle) : sinl(angle));
}

/* The inverse is checked against the transpose. */
START_TEST(ortho_gives_the_orthogonal_matrix)
{
    const int matrix = _i / 2;
    const bool forward = _i % 2 == 0;
    const transform_case test = {.problem = {.kind = matrices[matrix].kind,
                                             .rank = 1,
                                             .shape = {ORDER},
                                             .batch = ORDER,
                                             .norm = TUNEFFT_NORM_ORTHO}};
    tunefft_plan *plan = must_plan(shared_context(), &test);
    verdict result = {.ok = true};
    workload work;
    ck_assert(workload_create(&work, shared_queue(), &test,
                              forward ? TUNEFFT_FORWARD : TUNEFFT_INVERSE, 0, &result));
    ASSERT_OK(workload_enqueue(&work, plan, shared_queue(), NULL, NULL));

    wide_complex expected[ORDER * ORDER] = {0};
    for (int i = 0; i < ORDER * ORDER; i++) {
        const int k = i % ORDER;
        for (int j = 0; j < ORDER; j++) {
            const long double entry = forward ? entry_of(matrix, k, j) : entry_of(matrix, j, k);
            expected[i].real += entry * work.values[i - k + j].real;
        }
    }
    workload_compare(&work, shared_queue(), expected, accuracy_bound(&test.problem), &result);
    assert_passed(result);
    workload_release(&work);
    tunefft_plan_destroy(plan);
}
END_TEST

/* ---- The rest -------------------------------------------------------------------------------- */

static const struct {
    const char *argument;
    tunefft_problem problem;
} wrong_problems[] = {
    {"shape", {.kind = TUNEFFT_DCT1, .rank = 1, .shape = {1}}},
    {"shape", {.kind = TUNEFFT_DST1, .rank = 2, .shape = {1, 8}, .axis_kinds = {TUNEFFT_DCT1}}},
    {"kind", {.kind = (tunefft_kind)13, .rank = 1, .shape = {8}}},
    {"axis_kinds", {.kind = TUNEFFT_DCT2, .rank = 1, .shape = {8}, .axis_kinds = {TUNEFFT_REAL}}},
    {"axis_kinds",
     {.kind = TUNEFFT_DCT2, .rank = 1, .shape = {8}, .axis_kinds = {(tunefft_kind)13}}},
    {"axis_kinds",
     {.kind = TUNEFFT_COMPLEX, .rank = 1, .shape = {8}, .axis_kinds = {TUNEFFT_DCT2}}},
    {"signal_format",
     {.kind = TUNEFFT_DCT2, .rank = 1, .shape = {8}, .signal_format = TUNEFFT_PLANAR}},
    {"spectrum_format",
     {.kind = TUNEFFT_DCT2, .rank = 1, .shape = {8}, .spectrum_format = TUNEFFT_PLANAR}},
};

START_TEST(a_wrong_problem_is_refused)
{
    const transform_case test = {.problem = wrong_problems[_i].problem};
    assert_plan_refused(&test, TUNEFFT_ERROR_ARGUMENT, wrong_problems[_i].argument);
}
END_TEST

START_TEST(each_kind_has_a_name_and_unpadded_sides)
{
    static const char *const names[KINDS] = {"dct1", "dct2", "dct3", "dct4", "dst1", "dst2",
                                             "dst3", "dst4", "dht",  "r2hc", "hc2r"};
    char text[64];
    snprintf(text, sizeof text, "%s-f64-4x6-b3-inplace", names[_i]);
    const tunefft_problem problem = case_from_text(text).problem;
    uint64_t signal = 0;
    uint64_t spectrum = 0;
    ck_assert_int_eq(problem.kind, TUNEFFT_DCT1 + _i);
    ASSERT_OK(tunefft_problem_get_bytes(&problem, &signal, &spectrum));
    ck_assert_uint_eq(signal, sizeof(double[3][4][6]));
    ck_assert_uint_eq(spectrum, signal);
}
END_TEST

void add_tests(TCase *tests)
{
    const bool full = is_full_run();
    tcase_add_loop_test(tests, chosen_problems_match_fftw, 0, full ? COUNT(rows) : DEFAULT_ROWS);
    tcase_add_test(tests, axes_may_differ_in_kind_or_be_left_out);
    tcase_add_loop_test(tests, each_norm_and_scale_holds, 0, 4 * (full ? KINDS : 2));
    tcase_add_loop_test(tests, ortho_gives_the_orthogonal_matrix, 0,
                        2 * (full ? COUNT(matrices) : DEFAULT_MATRICES));
    tcase_add_loop_test(tests, a_wrong_problem_is_refused, 0, COUNT(wrong_problems));
    tcase_add_loop_test(tests, each_kind_has_a_name_and_unpadded_sides, 0, KINDS);
    if (full) {
        tcase_add_loop_test(tests, each_kind_matches_fftw_at_each_sort_of_length, 0,
                            KINDS * COUNT(shapes));
    }
}

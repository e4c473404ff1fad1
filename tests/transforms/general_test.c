/* Kernels that serve many shapes, and the lengths that are quick to transform. */
#include "harness.h"

#include <string.h>

/* Callbacks and filters each cost a long compile, so most are left to
 * `tunefft-sweep random COUNT --family general`. */
START_TEST(random_problems_match_fftw)
{
    transform_case test =
        case_from_seed((uint64_t)_i, ALL_FEATURES & ~(unsigned)(CALLBACKS | CONVOLUTIONS));
    make_instant(&test);
    assert_case(&test);
}
END_TEST

static void assert_same_source(tunefft_context *context, const transform_case *a,
                               const transform_case *b)
{
    tunefft_plan *plans[] = {must_plan(context, a), must_plan(context, b)};
    tunefft_pass_info infos[] = {{sizeof *infos}, {sizeof *infos}};
    for (int i = 0; i < 2; i++) {
        ASSERT_OK(tunefft_plan_get_pass_info(plans[i], TUNEFFT_FORWARD, 0, &infos[i]));
    }
    ck_assert_msg(strcmp(infos[0].source, infos[1].source) == 0, "%s has a source of its own",
                  case_describe(b).text);
    ASSERT_OK(tunefft_plan_destroy(plans[0]));
    ASSERT_OK(tunefft_plan_destroy(plans[1]));
}

static tunefft_context *open_profile(const char *name)
{
    tunefft_context *context = NULL;
    ASSERT_OK(name ? tunefft_context_create_for_profile(name, &context)
                   : tunefft_context_create(NULL, &context));
    return context;
}

static const char *const profiles[] = {NULL, "h100", "mi210", "intel-max"};

START_TEST(one_source_serves_all_shapes)
{
    static const char *const others[] = {"c2c-f32-1009-b3-inplace", "r2c-f32-360x77-b5",
                                         "r2c-f32-45-b200000", "c2c-f32-1000000"};
    tunefft_context *context = open_profile(profiles[_i]);
    transform_case first = case_from_text("c2c-f32-64-b9");
    make_instant(&first);
    for (int i = 0; i < COUNT(others); i++) {
        transform_case other = case_from_text(others[i]);
        make_instant(&other);
        assert_same_source(context, &first, &other);
    }
    ASSERT_OK(tunefft_context_destroy(context));
}
END_TEST

START_TEST(a_compiled_kernel_serves_other_distances_and_convolution_lengths)
{
    tunefft_context *context = open_profile(profiles[_i]);
    transform_case tests[] = {case_from_text("c2c-f32-64-b64"), case_from_text("c2c-f32-64-b64")};
    for (int i = 0; i < 2; i++) {
        tests[i].problem.directions = TUNEFFT_FORWARD;
        tests[i].problem.signal_distance = 72 + 8 * i;
    }
    assert_same_source(context, &tests[0], &tests[1]);
    for (int i = 0; i < 2; i++) {
        tests[i] = case_from_text(i ? "c2c-f32-240-b64" : "c2c-f32-233-b64");
        tests[i].filter = (case_filter){true, .mode = TUNEFFT_MODE_FULL, .shape = {i ? 9 : 14}};
    }
    assert_same_source(context, &tests[0], &tests[1]);
    ASSERT_OK(tunefft_context_destroy(context));
}
END_TEST

static bool has_only_small_factors(uint64_t n)
{
    for (uint64_t factor = 2; factor <= 7; factor++) {
        while (n % factor == 0) {
            n /= factor;
        }
    }
    return n == 1;
}

static uint64_t fast_length(uint64_t least, tunefft_kind kind)
{
    uint64_t length = 0;
    ASSERT_OK(tunefft_next_fast_length(least, kind, &length));
    return length;
}

START_TEST(a_fast_length_is_the_next_with_small_factors)
{
    uint64_t next = 0;
    uint64_t next_even = 0;
    for (uint64_t n = 2000; n > 1; n--) {
        next = has_only_small_factors(n) ? n : next;
        next_even = next == n && n % 2 == 0 ? n : next_even;
        ck_assert_uint_eq(fast_length(n, TUNEFFT_COMPLEX), next);
        ck_assert_uint_eq(fast_length(n, TUNEFFT_REAL), next_even);
        ck_assert_uint_eq(fast_length(n + 1, TUNEFFT_DCT1), next + 1);
        ck_assert_uint_eq(fast_length(n - 1, TUNEFFT_DST1), next - 1);
    }
    const uint64_t most = UINT64_C(1) << 48U;
    ck_assert_uint_eq(fast_length(1, TUNEFFT_REAL), 1);
    ck_assert_uint_eq(fast_length(1, TUNEFFT_DCT1), 2);
    ck_assert_uint_eq(fast_length(most - 1, TUNEFFT_COMPLEX), most);
    ck_assert_int_eq(tunefft_next_fast_length(0, TUNEFFT_REAL, &next), TUNEFFT_ERROR_ARGUMENT);
    ck_assert_int_eq(tunefft_next_fast_length(most + 1, TUNEFFT_REAL, &next),
                     TUNEFFT_ERROR_ARGUMENT);
    ck_assert_int_eq(tunefft_next_fast_length(8, (tunefft_kind)99, &next), TUNEFFT_ERROR_ARGUMENT);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, random_problems_match_fftw, 1, 61);
    tcase_add_loop_test(tests, one_source_serves_all_shapes, 0, COUNT(profiles));
    tcase_add_loop_test(tests, a_compiled_kernel_serves_other_distances_and_convolution_lengths, 0,
                        COUNT(profiles));
    tcase_add_test(tests, a_fast_length_is_the_next_with_small_factors);
}

/* The general kernels, which serve every shape, and the lengths that are quick to transform. */
#include "harness.h"

#include <stdlib.h>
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

static char *source_of(tunefft_context *context, const char *problem)
{
    transform_case test = case_from_text(problem);
    make_instant(&test);
    tunefft_plan *plan = must_plan(context, &test);
    tunefft_pass_info info = {.struct_size = sizeof info};
    ASSERT_OK(tunefft_plan_get_pass_info(plan, TUNEFFT_FORWARD, 0, &info));
    char *copy = strdup(info.source);
    ASSERT_OK(tunefft_plan_destroy(plan));
    return copy;
}

static const char *const profiles[] = {NULL, "h100", "mi210", "intel-max"};

START_TEST(one_source_serves_all_shapes)
{
    static const char *const others[] = {"c2c-f32-1009-b3-inplace", "r2c-f32-360x77-b5",
                                         "r2c-f32-45-b200000", "c2c-f32-1000000"};
    tunefft_context *context = NULL;
    ASSERT_OK(profiles[_i] ? tunefft_context_create_for_profile(profiles[_i], &context)
                           : tunefft_context_create(NULL, &context));
    char *first = source_of(context, "c2c-f32-64-b9");
    for (int i = 0; i < COUNT(others); i++) {
        char *other = source_of(context, others[i]);
        ck_assert_msg(strcmp(first, other) == 0, "%s has a source of its own", others[i]);
        free(other);
    }
    free(first);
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
    tcase_add_test(tests, a_fast_length_is_the_next_with_small_factors);
}

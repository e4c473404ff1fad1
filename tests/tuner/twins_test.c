/* A compiled recipe and its general twin must give the same bits, or no plan could move between. */
#include "api/handles.h"
#include "plan/families/general.h"
#include "transforms/harness.h"

#include <stdlib.h>

static tf_request request_for(const transform_case *test)
{
    const tunefft_direction direction =
        test->problem.directions == TUNEFFT_INVERSE ? TUNEFFT_INVERSE : TUNEFFT_FORWARD;
    tf_request request = {.needs_twin = true};
    if (test->filter.exists) {
        const tunefft_convolution convolution = case_convolution(test);
        tf_taps taps;
        uint64_t shape[TUNEFFT_MAX_CONVOLUTION_RANK];
        ASSERT_OK(tf_problem_from_convolution(&convolution, &request.problem, &taps, shape));
    } else {
        ASSERT_OK(tf_problem_from_user(&test->problem, direction, &request.problem));
    }
    ASSERT_OK(tf_complete_request(shared_context(), &(tunefft_plan_options){0}, &request));
    return request;
}

/* With `other`, that recipe takes the place of the twin. */
static void assert_same_bits(const transform_case *test, const char *other, bool expected)
{
    tunefft_context *context = shared_context();
    SKIP_UNLESS(!test->problem.precision || shared_device().has_f64, "the device has no fp64");
    skip_without_general_kernels();
    const tf_request request = request_for(test);
    tf_executable *compiled = NULL;
    tf_executable *general = NULL;
    tunefft_origin origin = TUNEFFT_ORIGIN_MODEL;
    tf_recipe twin;
    ASSERT_OK(tf_tuner_choose(&context->tuner, &request, true, &compiled, &origin));
    ck_assert_msg(tf_find_twin_recipe(&request, &compiled->schedule.recipe, &twin),
                  "%s has no twin", compiled->recipe);
    ASSERT_OK(other ? tf_recipe_parse(other, &twin) : TUNEFFT_OK);
    ASSERT_OK(tf_executable_create(&context->runtime, &request, &twin, &general));
    const tf_sample sample = {.filter_bytes = 16 * (tf_problem_points(&request.problem) + 1) *
                                              tf_problem_batch(&request.problem)};
    bool is_same = !expected;
    ASSERT_OK(tf_have_same_bits(general, compiled, &sample, &is_same));
    ck_assert_msg(is_same == expected, "%s: %s against %s", case_describe(test).text,
                  compiled->recipe, general->recipe);
    tf_executable_destroy(compiled);
    tf_executable_destroy(general);
}

/* Between them they have each kind of sweep. */
static const char *const problems[] = {"c2c-f32-1024-b70",   "c2c-f32-30000",   "r2c-f32-12x20-b99",
                                       "c2r-f32-6x10x8-b99", "r2c-f32-315-b40", "c2r-f32-45-b40",
                                       "c2r-f32-202-b64",    "r2c-f32-20014",   "c2c-f64-167-b40",
                                       "dct2-f32-60-b40"};

START_TEST(a_transform_keeps_its_bits)
{
    const transform_case test = case_from_text(problems[_i]);
    assert_same_bits(&test, NULL, true);
}
END_TEST

START_TEST(a_convolution_keeps_its_bits)
{
    transform_case test = case_from_text(_i ? "r2c-f32-100-b40" : "c2c-f32-100-b40");
    test.filter = (case_filter){true, .mode = TUNEFFT_MODE_FULL, .shape = {21}};
    assert_same_bits(&test, NULL, true);
}
END_TEST

START_TEST(an_operator_keeps_its_bits)
{
    transform_case test = case_from_text(_i == 0 ? "r2c-f32-360-b7" : "c2c-f32-12x20-b3");
    test.problem.factor = _i == 0 ? TUNEFFT_FACTOR_COMPLEX : TUNEFFT_FACTOR_REAL;
    test.problem.spectrum_lengths[0] = 7;
    assert_same_bits(&test, NULL, true);
}
END_TEST

START_TEST(a_random_problem_keeps_its_bits)
{
    const transform_case test =
        case_from_seed((uint64_t)_i, REAL_TO_REAL | HALF_STORAGE | CONVOLUTIONS);
    assert_same_bits(&test, NULL, true);
}
END_TEST

START_TEST(other_arithmetic_is_noticed)
{
    const transform_case test = case_from_text("c2c-f32-1024-b70");
    assert_same_bits(&test, "direct:1024 [cpu r2.2.2.2.4.4.4 v1 t1]", false);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_transform_keeps_its_bits, 0, COUNT(problems));
    tcase_add_loop_test(tests, a_convolution_keeps_its_bits, 0, 2);
    tcase_add_loop_test(tests, an_operator_keeps_its_bits, 0, 2);
    tcase_add_test(tests, other_arithmetic_is_noticed);
    if (is_full_run()) {
        tcase_add_loop_test(tests, a_random_problem_keeps_its_bits, 0, 60);
    }
}

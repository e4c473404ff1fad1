/* The parts of the interface that transform nothing: versions, devices, the text of a problem,
 * sizes, and descriptions of plans. */
#include <pthread.h>
#include <stdio.h>

#include "harness.h"

START_TEST(the_version_is_the_headers)
{
    char expected[32];
    snprintf(expected, sizeof expected, "%d.%d.%d", TUNEFFT_VERSION_MAJOR, TUNEFFT_VERSION_MINOR,
             TUNEFFT_VERSION_PATCH);
    ck_assert_str_eq(tunefft_version(), expected);
}
END_TEST

static void *fail_for_another_reason(void *unused)
{
    tunefft_device_count(NULL);
    return unused;
}

START_TEST(each_thread_has_its_own_message)
{
    pthread_t thread = {0};
    ASSERT_REFUSED(tunefft_problem_get_bytes(NULL, NULL, NULL), TUNEFFT_ERROR_ARGUMENT, "problem");
    ck_assert_int_eq(pthread_create(&thread, NULL, fail_for_another_reason, NULL), 0);
    pthread_join(thread, NULL);
    ck_assert_ptr_nonnull(strstr(tunefft_last_error(), "problem"));
}
END_TEST

/* ---- Devices --------------------------------------------------------------------------------- */

static tunefft_device_info device_chosen_by(tunefft_context_options options)
{
    tunefft_context *context = NULL;
    tunefft_device_info info = {.struct_size = sizeof info};
    options.struct_size = sizeof options;
    ASSERT_OK(tunefft_context_create(&options, &context));
    ASSERT_OK(tunefft_context_get_device_info(context, &info));
    tunefft_context_destroy(context);
    return info;
}

START_TEST(a_device_is_chosen_by_index_name_or_handle)
{
    uint32_t count = 0;
    ASSERT_OK(tunefft_device_count(&count));
    ck_assert_uint_gt(count, 0);
    tunefft_device_info last = {.struct_size = sizeof last};
    ASSERT_REFUSED(tunefft_device_get_info(count, &last), TUNEFFT_ERROR_NO_DEVICE, "index");
    ASSERT_OK(tunefft_device_get_info(count - 1, &last));

    char index[16];
    snprintf(index, sizeof index, "%u", count - 1);
    const tunefft_context_options by_index = {.device_selector = index};
    const tunefft_context_options by_handle = {.device = last.device};
    const tunefft_context_options by_name = {.device_selector = last.name + 1};
    const tunefft_device_info named = device_chosen_by(by_name);
    ck_assert_ptr_eq(device_chosen_by(by_index).device, last.device);
    ck_assert_ptr_eq(device_chosen_by(by_handle).device, last.device);
    ck_assert_str_eq(named.name, last.name);
}
END_TEST

START_TEST(an_unknown_device_is_refused)
{
    const tunefft_context_options options = {.struct_size = sizeof options,
                                             .device_selector = "an abacus"};
    tunefft_context *context = (tunefft_context *)&context;
    ASSERT_REFUSED(tunefft_context_create(&options, &context), TUNEFFT_ERROR_NO_DEVICE, "abacus");
    ck_assert_ptr_null(context);
}
END_TEST

/* ---- Problems -------------------------------------------------------------------------------- */

static const struct {
    const char *text;
    tunefft_problem problem;
} right_texts[] = {
    {"c2c-f32-1024", {.rank = 1, .shape = {1024}}},
    {"c2c-f64-8-b5000000000-inplace",
     {.precision = TUNEFFT_F64,
      .rank = 1,
      .shape = {8},
      .batch = 5000000000,
      .placement = TUNEFFT_IN_PLACE}},
    {"r2c-f32-96x1x7-b2",
     {.kind = TUNEFFT_REAL,
      .rank = 3,
      .shape = {96, 1, 7},
      .batch = 2,
      .directions = TUNEFFT_FORWARD}},
    {"c2r-f32-1x2x3x4x5x6x7x8-inplace",
     {.kind = TUNEFFT_REAL,
      .rank = 8,
      .shape = {1, 2, 3, 4, 5, 6, 7, 8},
      .placement = TUNEFFT_IN_PLACE,
      .directions = TUNEFFT_INVERSE}},
};

START_TEST(a_problem_is_read_from_text)
{
    const transform_case expected = {.problem = right_texts[_i].problem};
    /* What was in the struct before must not survive. */
    transform_case parsed = {.problem = {.struct_size = sizeof parsed.problem, .axes = 1}};
    ASSERT_OK(tunefft_problem_parse(right_texts[_i].text, &parsed.problem));
    const case_text parsed_text = case_describe(&parsed);
    const case_text expected_text = case_describe(&expected);
    ck_assert_str_eq(parsed_text.text, expected_text.text);
}
END_TEST

static const char *const wrong_texts[] = {"",
                                          "c2c",
                                          "c2c-f32",
                                          "c2c-f32-",
                                          "x2y-f32-8",
                                          "c2c-f31-8",
                                          "c2c-f32-0",
                                          "c2c-f32--8",
                                          "c2c-f32-+8",
                                          "c2c-f32- 8",
                                          "c2c-f32-8x",
                                          "c2c-f32-8.5",
                                          "c2c-f32-8-b",
                                          "c2c-f32-8-b0",
                                          "c2c-f32-8-b2-b2",
                                          "c2c-f32-8-inplaces",
                                          "c2c-f32-2x2x2x2x2x2x2x2x2",
                                          "c2c-f32-18446744073709551624"};

START_TEST(wrong_text_is_refused_and_quoted)
{
    tunefft_problem problem = {.struct_size = sizeof problem};
    ASSERT_REFUSED(tunefft_problem_parse(wrong_texts[_i], &problem), TUNEFFT_ERROR_ARGUMENT,
                   wrong_texts[_i]);
}
END_TEST

static uint64_t span_bytes(const tunefft_problem *problem, side which)
{
    const layout shape = layout_of(problem, which, 0);
    const uint64_t scalar_bytes = problem->precision == TUNEFFT_F64 ? 8 : 4;
    return (uint64_t)(shape.highest - shape.lowest + 1) * scalar_bytes;
}

START_TEST(sizes_are_the_spans_of_the_layouts)
{
    for (uint64_t seed = 0; seed < 5000; seed++) {
        transform_case test = case_from_seed(seed, REAL_TO_REAL);
        test.problem.struct_size = sizeof test.problem;
        uint64_t signal = 0;
        uint64_t spectrum = 0;
        const tunefft_status status = tunefft_problem_get_bytes(&test.problem, &signal, &spectrum);
        ck_assert_msg(status == TUNEFFT_OK, "%s: %s", case_describe(&test).text,
                      tunefft_last_error());
        ck_assert_msg(signal == span_bytes(&test.problem, SIDE_SIGNAL) &&
                          spectrum == span_bytes(&test.problem, SIDE_SPECTRUM),
                      "%s: %zu and %zu bytes", case_describe(&test).text, (size_t)signal,
                      (size_t)spectrum);
    }
}
END_TEST

/* ---- Plans ----------------------------------------------------------------------------------- */

START_TEST(a_plan_describes_its_passes)
{
    const transform_case test = scratch_case();
    tunefft_plan *plan = must_plan(shared_context(), &test);
    const uint32_t count = must_get_info(plan, TUNEFFT_INVERSE).pass_count;
    tunefft_pass_info pass = {.struct_size = sizeof pass};
    ck_assert_uint_ge(count, 2);
    for (uint32_t i = 0; i < count; i++) {
        ASSERT_OK(tunefft_plan_get_pass_info(plan, TUNEFFT_INVERSE, i, &pass));
        ck_assert(pass.summary[0] != '\0' && strchr(pass.summary, '\n') == NULL);
        ck_assert_ptr_nonnull(strstr(pass.source, "kernel"));
    }
    ASSERT_REFUSED(tunefft_plan_get_pass_info(plan, TUNEFFT_INVERSE, count, &pass),
                   TUNEFFT_ERROR_ARGUMENT, "index");
    tunefft_plan_destroy(plan);
}
END_TEST

START_TEST(a_plans_recipe_can_be_asked_for_again)
{
    transform_case test = scratch_case();
    test.options.effort = TUNEFFT_MODEL_ONLY;
    tunefft_plan *first = must_plan(shared_context(), &test);
    const tunefft_plan_info chosen = must_get_info(first, TUNEFFT_FORWARD);
    ck_assert_int_eq(chosen.origin, TUNEFFT_ORIGIN_MODEL);

    test.options = (tunefft_plan_options){.recipe = chosen.recipe};
    tunefft_plan *second = must_plan(shared_context(), &test);
    const tunefft_plan_info given = must_get_info(second, TUNEFFT_FORWARD);
    ck_assert_int_eq(given.origin, TUNEFFT_ORIGIN_CALLER);
    ck_assert_str_eq(given.recipe, chosen.recipe);
    tunefft_plan_destroy(first);
    assert_passed(verify_plan(second, shared_queue(), &test));
    tunefft_plan_destroy(second);
}
END_TEST

START_TEST(equal_requests_are_one_problem)
{
    const transform_case plain = short_case();
    const transform_case spelled_out = {
        .problem = {
            .rank = 4, .shape = {3, 1, 3, 16}, .axes = 0xa, .signal_strides = {48, 7, 16, 1}}};
    tunefft_plan *first = must_plan(shared_context(), &plain);
    tunefft_plan *second = must_plan(shared_context(), &spelled_out);
    ck_assert_str_eq(must_get_info(first, TUNEFFT_FORWARD).problem,
                     must_get_info(second, TUNEFFT_FORWARD).problem);
    tunefft_plan_destroy(first);
    tunefft_plan_destroy(second);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_version_is_the_headers);
    tcase_add_test(tests, each_thread_has_its_own_message);
    tcase_add_test(tests, a_device_is_chosen_by_index_name_or_handle);
    tcase_add_test(tests, an_unknown_device_is_refused);
    tcase_add_loop_test(tests, a_problem_is_read_from_text, 0, COUNT(right_texts));
    tcase_add_loop_test(tests, wrong_text_is_refused_and_quoted, 0, COUNT(wrong_texts));
    tcase_add_test(tests, sizes_are_the_spans_of_the_layouts);
    tcase_add_test(tests, a_plan_describes_its_passes);
    tcase_add_test(tests, a_plans_recipe_can_be_asked_for_again);
    tcase_add_test(tests, equal_requests_are_one_problem);
}

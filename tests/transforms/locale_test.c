/* Kernels must not depend on how the caller's locale writes numbers. The build makes the locale
 * from comma.locale and puts it beside this program. */
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

#include "harness.h"

static void assert_decimal_comma(void)
{
    char text[8];
    snprintf(text, sizeof text, "%.1f", 0.5);
    ck_assert_str_eq(text, "0,5");
}

static const char *source_of(const tunefft_plan *plan)
{
    tunefft_pass_info pass = {.struct_size = sizeof pass};
    ASSERT_OK(tunefft_plan_get_pass_info(plan, TUNEFFT_FORWARD, 0, &pass));
    return pass.source;
}

START_TEST(plans_are_right_under_a_decimal_comma)
{
    char folder[4096];
    snprintf(folder, sizeof folder, "%s/locales", program_folder());
    ck_assert_int_eq(setenv("LOCPATH", folder, 1), 0);
    ck_assert_msg(setlocale(LC_NUMERIC, "comma") != NULL, "no locale in %s", folder);
    assert_decimal_comma();

    /* The radices 5 and 7 and this scale all need constants that are not integers. */
    transform_case test = case_from_text("c2c-f32-35-b1500");
    test.problem.forward_scale = 0.37;
    test.options.family = _i == 0 ? TUNEFFT_FAMILY_GPU : TUNEFFT_FAMILY_CPU;
    tunefft_plan *plan = must_plan(shared_context(), &test);
    assert_passed(verify_plan(plan, shared_queue(), &test));
    assert_decimal_comma();

    ck_assert_ptr_nonnull(setlocale(LC_NUMERIC, "C"));
    tunefft_plan *plain = must_plan(shared_context(), &test);
    ck_assert(strcmp(source_of(plan), source_of(plain)) == 0);
    ck_assert_str_eq(must_get_info(plan, TUNEFFT_FORWARD).problem,
                     must_get_info(plain, TUNEFFT_FORWARD).problem);
    tunefft_plan_destroy(plan);
    tunefft_plan_destroy(plain);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, plans_are_right_under_a_decimal_comma, 0, 2);
}

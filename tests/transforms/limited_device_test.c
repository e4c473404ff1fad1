/* A device without fp64, which the shim makes of the real one. */
#include "faults/driver.h"
#include "harness.h"

START_TEST(f64_is_refused)
{
    const transform_case test = case_from_text("c2c-f64-16");
    tunefft_plan *plan = NULL;
    ck_assert(!shared_device().has_f64);
    ASSERT_REFUSED(plan_case(shared_context(), &test, &plan), TUNEFFT_ERROR_UNSUPPORTED,
                   "precision");
}
END_TEST

START_TEST(a_case_in_f64_does_not_pass)
{
    const transform_case test = case_from_text("c2c-f64-16");
    const verdict result = verify_case(shared_context(), &test);
    ck_assert(!result.ok && result.is_skipped);
}
END_TEST

START_TEST(f32_works)
{
    const transform_case test = short_case();
    assert_case(&test);
}
END_TEST

void add_tests(TCase *tests)
{
    driver.hides_f64 = true;
    tcase_add_test(tests, f64_is_refused);
    tcase_add_test(tests, a_case_in_f64_does_not_pass);
    tcase_add_test(tests, f32_works);
}

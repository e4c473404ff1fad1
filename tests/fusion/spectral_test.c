/* Pruned transforms, columns and spectral operators, against a dense reference. */
#include "fusion/cases.h"

START_TEST(random_cases_match_the_dense_reference)
{
    const transform_case test = case_from_seed((uint64_t)_i, SPECTRAL_FEATURES);
    assert_case(&test);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, random_cases_match_the_dense_reference, 0, is_full_run() ? 600 : 30);
}

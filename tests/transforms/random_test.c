/* Random cases with every feature, against FFTW. `tunefft-sweep random 1 --seed SEED` repeats one.
 */
#include "harness.h"

START_TEST(random_problems_match_fftw)
{
    const transform_case test = case_from_seed((uint64_t)_i, ALL_FEATURES);
    assert_case(&test);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, random_problems_match_fftw, 1, 81);
}

/* Check gives each test a process of its own, and so a context of its own. */
#include "suite.h"

#include <stdlib.h>

int main(void)
{
    Suite *suite = suite_create("fftw");
    suite_add_tcase(suite, guru_tests());
    suite_add_tcase(suite, behaviour_tests());
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    const int failures = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}

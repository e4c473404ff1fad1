/* The only calls of Check's runner. */
#include "support/runner.h"

#include <stdlib.h>

enum { TIMEOUT_SECONDS = 300 };

int run_suite(Suite *suite, enum fork_status forking)
{
    SRunner *runner = srunner_create(suite);
    srunner_set_fork_status(runner, forking);
    srunner_run_all(runner, CK_ENV);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

int run_groups(const char *name, const test_group *groups, size_t count, SFun set_up,
               SFun tear_down)
{
    Suite *suite = suite_create(name);
    for (size_t i = 0; i < count; i++) {
        TCase *tests = tcase_create(groups[i].name);
        tcase_add_checked_fixture(tests, set_up, tear_down);
        tcase_set_timeout(tests, TIMEOUT_SECONDS);
        groups[i].add_tests(tests);
        suite_add_tcase(suite, tests);
    }
    return run_suite(suite, CK_FORK);
}

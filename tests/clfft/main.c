/* Runs the C tests of the drop-in. CK_RUN_CASE picks one group. */
#include "fixture.h"

#include <stdlib.h>

static const struct {
    const char *name;
    void (*add_tests)(TCase *tests);
} groups[] = {{"settings", add_settings_tests},
              {"refusals", add_refusal_tests},
              {"lifetime", add_lifetime_tests},
              {"queues", add_queue_tests},
              {"environment", add_environment_tests}};

int main(void)
{
    Suite *suite = suite_create("clfft");
    for (size_t i = 0; i < sizeof groups / sizeof *groups; i++) {
        TCase *tests = tcase_create(groups[i].name);
        tcase_add_checked_fixture(tests, set_up, tear_down);
        tcase_set_timeout(tests, 300);
        groups[i].add_tests(tests);
        suite_add_tcase(suite, tests);
    }
    SRunner *runner = srunner_create(suite);
    srunner_set_fork_status(runner, CK_FORK);
    srunner_run_all(runner, CK_ENV);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

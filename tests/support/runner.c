/* The only calls of Check's runner. */
#include "support/runner.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TIMEOUT_SECONDS = 300, EXIT_SKIPPED = 77 };

/* The suites spell out recipes and families that a small device refuses. Elsewhere such a refusal
 * is a fault, so it is excused only on request. */
static bool is_excused(const char *message)
{
    static const char *const lacks[] = {"has no fp64", "more turns than the device allows",
                                        "larger than the device's local memory",
                                        "cannot compile the general kernels"};
    bool found = false;
    for (int i = 0; getenv("TUNEFFT_TEST_SMALL_DEVICE") && i < COUNT(lacks); i++) {
        found = found || strstr(message, lacks[i]);
    }
    return found;
}

/* Check knows no skipping. A skipped test is a failure to it, so the report is our own. */
int run_suite(Suite *suite, enum fork_status forking)
{
    SRunner *runner = srunner_create(suite);
    srunner_set_fork_status(runner, forking);
    srunner_run_all(runner, getenv("CK_VERBOSITY") ? CK_ENV : CK_SILENT);
    const int unpassed = srunner_ntests_failed(runner);
    const int passed = srunner_ntests_run(runner) - unpassed;
    int skipped = 0;
    TestResult **results = srunner_failures(runner);
    for (int i = 0; i < unpassed; i++) {
        const char *message = tr_msg(results[i]);
        const bool says_so = strncmp(message, SKIPPED, strlen(SKIPPED)) == 0;
        const bool is_skipped =
            tr_rtype(results[i]) == CK_FAILURE && (says_so || is_excused(message));
        const char *verdict_word = says_so ? "" : SKIPPED;
        skipped += is_skipped;
        printf("%s%s (%s:%d)\n", is_skipped ? verdict_word : "FAILED: ", message,
               tr_lfile(results[i]), tr_lno(results[i]));
    }
    printf("%d passed, %d failed, %d skipped\n", passed, unpassed - skipped, skipped);
    free((void *)results);
    srunner_free(runner);
    if (unpassed > skipped) {
        return EXIT_FAILURE;
    }
    return passed > 0 ? EXIT_SUCCESS : EXIT_SKIPPED;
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

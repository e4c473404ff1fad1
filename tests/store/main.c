/* Tests of tuning.db, kernels.db and the text table. Each has a process and a folder of its own. */
#include "fixture.h"

#include <stdlib.h>

static const struct {
    const char *name;
    void (*add_tests)(TCase *tests);
} groups[] = {{"table", add_table_tests},       {"store", add_store_tests},
              {"transfer", add_transfer_tests}, {"shipped", add_shipped_tests},
              {"cache", add_cache_tests},       {"faults", add_fault_tests},
              {"sharing", add_sharing_tests},   {"transform", add_transform_tests}};

int main(void)
{
    Suite *suite = suite_create("store");
    for (int i = 0; i < TF_COUNT(groups); i++) {
        TCase *tests = tcase_create(groups[i].name);
        tcase_add_checked_fixture(tests, enter_new_folder, remove_folder);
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

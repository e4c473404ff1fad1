/* The main() of every suite that has none of its own. */
#include "support/runner.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>

static const char *folder;
static void (*final_clean_up)(void);

const char *program_folder(void)
{
    return folder;
}

void after_all_tests(void (*clean_up)(void))
{
    final_clean_up = clean_up;
}

int main(int argc, char **argv)
{
    (void)argc;
    const char *slash = strrchr(argv[0], '/');
    Suite *suite = suite_create(slash ? slash + 1 : argv[0]);
    folder = dirname(argv[0]);
    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, 0);
    add_tests(tests);
    suite_add_tcase(suite, tests);

    /* CK_FORK=yes helps to find a test that crashes. */
    const int status = run_suite(suite, getenv("CK_FORK") ? CK_FORK_GETENV : CK_NOFORK);
    if (final_clean_up) {
        final_clean_up();
    }
    return status;
}

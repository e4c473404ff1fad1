/* Check gives each test a process of its own, and so a context of its own. */
#include "suite.h"
#include "support/runner.h"

int main(void)
{
    Suite *suite = suite_create("fftw");
    suite_add_tcase(suite, guru_tests());
    suite_add_tcase(suite, behaviour_tests());
    return run_suite(suite, CK_FORK_GETENV);
}

/* tunefft-bench as its user sees it. Each test has a process and a folder of its own. */
#include "expect.h"

int main(void)
{
    static const test_group groups[] = {
        {"calls", add_call_tests}, {"faults", add_fault_tests}, {"libraries", add_library_tests}};
    return run_groups("bench", groups, COUNT(groups), enter_test_folder, leave_test_folder);
}

/* tunefft-bench as its user sees it. Each test has a process and a folder of its own. */
#include "expect.h"
#include "faulty_libraries.h"
#include "parent/benchmark.h"

/* The benchmark of run_with_faults() starts this program again for its workers. */
int main(int argc, char **argv)
{
    if (argc > 1) {
        return (int)benchmark_main(argc, argv, faulty_libraries());
    }
    static const test_group groups[] = {
        {"calls", add_call_tests}, {"faults", add_fault_tests}, {"libraries", add_library_tests}};
    return run_groups("bench", groups, COUNT(groups), enter_test_folder, leave_test_folder);
}

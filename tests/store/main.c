/* Tests of tuning.db, kernels.db and the text table. Each has a process and a folder of its own. */
#include "fixture.h"
#include "support/runner.h"

static const test_group groups[] = {
    {"table", add_table_tests},     {"store", add_store_tests}, {"transfer", add_transfer_tests},
    {"shipped", add_shipped_tests}, {"cache", add_cache_tests}, {"faults", add_fault_tests},
    {"sharing", add_sharing_tests}, {"locks", add_lock_tests},  {"transform", add_transform_tests}};

int main(void)
{
    return run_groups("store", groups, TF_COUNT(groups), enter_new_folder, remove_folder);
}

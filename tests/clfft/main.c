/* Runs the C tests of the drop-in. CK_RUN_CASE picks one group. */
#include "fixture.h"
#include "support/runner.h"

static const test_group groups[] = {{"settings", add_settings_tests},
                                    {"refusals", add_refusal_tests},
                                    {"lifetime", add_lifetime_tests},
                                    {"queues", add_queue_tests},
                                    {"environment", add_environment_tests}};

int main(void)
{
    return run_groups("clfft", groups, sizeof groups / sizeof *groups, set_up, tear_down);
}

/* What a process can do to the library: fork, and run short of address space. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness.h"
#include "tunefft_host.h"
#include "tunefft_tuning.h"

/* Only a call that hangs takes this long. */
enum { PATIENCE_SECONDS = 60 };

static bool names_fork(tunefft_status status)
{
    return status == TUNEFFT_ERROR_UNSUPPORTED && strstr(tunefft_last_error(), "fork");
}

/* Returns the number of the first call that went wrong, from 1. */
static int use_in_child(tunefft_context *context, tunefft_plan *plan, const workload *work,
                        cl_command_queue queue)
{
    const tunefft_problem *problem = &work->test.problem;
    float data[2][2 * 16 * 9] = {0};
    tunefft_context *other_context = NULL;
    tunefft_plan *other_plan = NULL;
    tunefft_plan_info info = {.struct_size = sizeof info};
    void *memory = NULL;
    const bool are_right[] = {
        names_fork(workload_enqueue(work, plan, queue, NULL, NULL)),
        names_fork(tunefft_transform(context, problem, TUNEFFT_FORWARD, data[0], data[1], NULL)),
        names_fork(tunefft_plan_create(context, problem, NULL, &other_plan)),
        names_fork(tunefft_tune(context, problem, NULL, NULL)),
        names_fork(tunefft_host_alloc(context, 1, &memory)),
        names_fork(tunefft_context_create(NULL, &other_context)),
        tunefft_plan_get_info(plan, TUNEFFT_FORWARD, &info) == TUNEFFT_OK};
    for (int i = 0; i < COUNT(are_right); i++) {
        if (!are_right[i]) {
            return i + 1;
        }
    }
    return tunefft_plan_destroy(plan) || tunefft_context_destroy(context) ? 99 : 0;
}

START_TEST(a_child_of_fork_is_told_why_it_has_no_device)
{
    const transform_case test = short_case();
    tunefft_context *context = shared_context();
    cl_command_queue queue = shared_queue();
    tunefft_plan *plan = must_plan(context, &test);
    workload work;
    must_create_workload(&work, queue, &test);
    const pid_t child = fork();
    if (child == 0) {
        alarm(PATIENCE_SECONDS);
        _exit(use_in_child(context, plan, &work, queue));
    }
    int status = -1;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(status, 0);

    ASSERT_OK(workload_enqueue(&work, plan, queue, NULL, NULL));
    assert_transformed(&work, queue);
    tunefft_plan_destroy(plan);
}
END_TEST

static uint64_t address_space_bytes(void)
{
    char line[128] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    ck_assert(file && fgets(line, sizeof line, file));
    fclose(file);
    return strtoull(line, NULL, 10) * (uint64_t)sysconf(_SC_PAGESIZE);
}

/* Each table of this length would fit, but not together with what it takes to compute them. */
START_TEST(tables_that_the_host_cannot_compute_are_refused_before_any_is_made)
{
    const transform_case test = case_from_text("c2c-f32-50000017");
    SKIP_UNLESS(shared_device().max_buffer_bytes >= 1 << 30, "the device is too small");
    struct rlimit old;
    struct rusage before;
    struct rusage after;
    getrlimit(RLIMIT_AS, &old);
    getrusage(RUSAGE_SELF, &before);
    const struct rlimit tight = {address_space_bytes() + ((uint64_t)2 << 30U), old.rlim_max};
    tunefft_plan *plan = NULL;
    setrlimit(RLIMIT_AS, &tight);
    const tunefft_status status = plan_case(shared_context(), &test, &plan);
    setrlimit(RLIMIT_AS, &old);
    ASSERT_REFUSED(status, TUNEFFT_ERROR_MEMORY, "tables");
    getrusage(RUSAGE_SELF, &after);
    const long smallest_table_kib = 50000017L * 8 / 1024;
    ck_assert_int_lt(after.ru_maxrss - before.ru_maxrss, smallest_table_kib / 2);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, tables_that_the_host_cannot_compute_are_refused_before_any_is_made);
    tcase_add_test(tests, a_child_of_fork_is_told_why_it_has_no_device);
}

/* The rounds share one OpenCL context and its programs, so only the first one compiles. */
#include "faults/sweep.h"

#include "faults/heap.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* A lack of memory ends a call. Any other error of the driver sends it looking for another way. */
static const fault faults[] = {
    {.calls = ALLOCATION, .error = 1},
    {.calls = ALLOCATION, .error = 1, .lasts = true},
    {.calls = ANY_OPENCL_CALL, .error = CL_OUT_OF_HOST_MEMORY},
    {.calls = ANY_OPENCL_CALL, .error = CL_OUT_OF_RESOURCES},
    {.calls = ANY_OPENCL_CALL, .error = CL_OUT_OF_RESOURCES, .lasts = true},
    {.calls = RUNNING_KERNEL, .error = CL_OUT_OF_RESOURCES, .lasts = true},
    {.calls = SQLITE_ALLOCATION, .error = 1},
};

static fault present;
static char round_text[256];
/* In memory, since the store syncs every write. */
static char home[] = "/dev/shm/tunefft-faults-XXXXXX";

fault present_fault(void)
{
    return present;
}

const char *present_round(void)
{
    return round_text;
}

static bool is_present(const char *calls)
{
    return present.calls && strcmp(present.calls, calls) == 0;
}

void begin_exposure(void)
{
    tunefft_device_count(NULL); /* Its message replaces that of an earlier fault. */
    fault_suspend(false);
}

static bool suits_fault(tunefft_status status)
{
    const char *message = tunefft_last_error();
    if (is_present(ALLOCATION)) {
        return status == TUNEFFT_ERROR_MEMORY && strstr(message, "out of memory");
    }
    if (is_present(SQLITE_ALLOCATION)) {
        return status == TUNEFFT_ERROR_STORE && strstr(message, home) &&
               !strstr(message, "damaged");
    }
    if (is_present(RUNNING_KERNEL)) {
        return status == TUNEFFT_ERROR_OPENCL && tunefft_last_opencl_error() != CL_SUCCESS;
    }
    const bool lacks_memory = present.error == CL_OUT_OF_HOST_MEMORY;
    return present.calls && tunefft_last_opencl_error() == present.error &&
           status == (lacks_memory ? TUNEFFT_ERROR_MEMORY : TUNEFFT_ERROR_OPENCL) &&
           strstr(message, lacks_memory ? "CL_OUT_OF_HOST_MEMORY" : "CL_OUT_OF_RESOURCES");
}

bool end_exposure(tunefft_status status, const char *call)
{
    fault_suspend(true);
    ck_assert_msg(status == TUNEFFT_OK || suits_fault(status), "%s: %s gave %d: %s", round_text,
                  call, status, tunefft_last_error());
    return status == TUNEFFT_OK;
}

static bool attempt_launch(const tunefft_plan *plan, const transform_case *test,
                           tunefft_direction direction)
{
    cl_command_queue queue = shared_queue();
    workload work;
    verdict result = {.ok = true};
    cl_event done = NULL;
    workload_create(&work, queue, test, direction, 0, &result);
    bool has_run = EXPOSED(workload_enqueue(&work, plan, queue, NULL, &done));
    ASSERT_IN_ROUND(has_run == (done != NULL));
    if (done) {
        has_run = clWaitForEvents(1, &done) == CL_SUCCESS;
        clReleaseEvent(done);
    }
    if (has_run) {
        workload_check(&work, queue, &result);
    }
    ASSERT_CL(clFinish(queue));
    workload_release(&work);
    ck_assert_msg(result.ok, "%s: %s", round_text, result.message);
    return has_run;
}

bool attempt_case(tunefft_context *context, const transform_case *test)
{
    const tunefft_direction directions = test->problem.directions;
    tunefft_plan *plan = NULL;
    const bool has_plan = EXPOSED(plan_case(context, test, &plan));
    ASSERT_IN_ROUND(has_plan == (plan != NULL));
    const bool has_run =
        has_plan &&
        (directions == TUNEFFT_INVERSE || attempt_launch(plan, test, TUNEFFT_FORWARD)) &&
        (directions == TUNEFFT_FORWARD || attempt_launch(plan, test, TUNEFFT_INVERSE));
    ASSERT_IN_ROUND(EXPOSED(tunefft_plan_destroy(plan)));
    return has_run;
}

static int held(const tally *kind)
{
    return kind->taken - kind->released;
}

holdings holdings_now(void)
{
    const heap_use heap = heap_in_use();
    holdings now;
    snprintf(now.text, sizeof now.text,
             "%zu bytes in %ld blocks, %d contexts, %d queues, %d buffers, %d programs, "
             "%d kernels, %d events",
             heap.bytes, heap.blocks, held(&driver.contexts), held(&driver.queues),
             held(&driver.buffers), held(&driver.programs), held(&driver.kernels),
             held(&driver.events));
    return now;
}

static void remove_files(void)
{
    static const char *const names[] = {"tuning.db", "kernels.db"};
    for (int i = 0; i < COUNT(names); i++) {
        char path[sizeof home + 16];
        snprintf(path, sizeof path, "%s/%s", home, names[i]);
        unlink(path);
    }
}

static void remove_home(void)
{
    remove_files();
    rmdir(home);
}

static void prepare_process(void)
{
    if (!driver.reuses_programs) {
        ck_assert_ptr_nonnull(mkdtemp(home));
        setenv("TUNEFFT_HOME", home, 1);
        unsetenv("TUNEFFT_KERNEL_CACHE");
        atexit(remove_home);
        driver.reuses_programs = driver.finishes_at_flush = true;
    }
}

/* Returns whether the fault was reached. */
static bool play_round(const scenario *work, fault chosen)
{
    const tunefft_context_options options = {.struct_size = sizeof options,
                                             .opencl_context = shared_opencl_context()};
    const holdings before = holdings_now();
    tunefft_context *context = NULL;
    snprintf(round_text, sizeof round_text, "%s, failing '%s' with %d %s %d", work->name,
             chosen.calls, chosen.error, chosen.lasts ? "from number" : "at number", chosen.spared);
    remove_files();
    if (work->set_up) {
        work->set_up();
    }
    ASSERT_OK(tunefft_context_create(&options, &context));

    fault_arm(present = chosen);
    fault_suspend(true);
    const bool has_succeeded = work->attempt(context);
    const char *victim = fault_disarm();
    present = (fault){0};
    ASSERT_IN_ROUND(victim || has_succeeded);

    ASSERT_IN_ROUND(work->attempt(context));
    tunefft_context_destroy(context);
    const holdings after = holdings_now();
    ck_assert_msg(strcmp(before.text, after.text) == 0, "%s: %s became %s", round_text, before.text,
                  after.text);
    return victim != NULL;
}

void sweep(const scenario *work)
{
    prepare_process();
    int rounds = 0;
    for (int i = 0; i < COUNT(faults); i++) {
        fault chosen = faults[i];
        if (!work->fails_sqlite && strcmp(chosen.calls, SQLITE_ALLOCATION) == 0) {
            continue;
        }
        /* A lone allocation that fails is the likeliest cause of a leak. */
        const bool spares_none = strcmp(chosen.calls, ALLOCATION) == 0 && !chosen.lasts;
        const int stride = spares_none || is_full_run() || !work->stride ? 1 : work->stride;
        for (chosen.spared = i % stride; play_round(work, chosen); chosen.spared += stride) {
            rounds++;
        }
    }
    ck_assert_int_gt(rounds, 0);
    printf("%s: %d faults\n", work->name, rounds);
}

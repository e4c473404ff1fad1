/* Pointers on the double of the drivers: `test-mpi-native cuda|hip RANDOM_CASES`, on 2 ranks. The
 * double's memory is the host's too, so MPI can take the direct route. */
#include "against_fftw.h"
#include "on_double.h"
#include "random_cases.h"
#include "test_array.h"

#include <stdlib.h>
#include <string.h>

enum { CULPRIT = 1, SHARE_BYTES = 4 * 4 * 2 * 8 };

static tunefft_status create(tunefft_mpi_memory memory, tunefft_mpi_plan **plan)
{
    const tunefft_problem problem = problem_of("c2c-f32-4x4x4");
    const tunefft_mpi_plan_options options = {.struct_size = sizeof options,
                                              .transposed = 1,
                                              .effort = TUNEFFT_INSTANT,
                                              .memory = memory};
    return tunefft_mpi_plan_create(MPI_COMM_WORLD, world.context, &problem, &options, plan);
}

/* The culprit alone passes that stream and that output. */
static tunefft_status call(tunefft_mpi_plan *plan, void *const *good, void *stream, void *output)
{
    const bool errs = world.rank == CULPRIT;
    return tunefft_mpi_transform_stream(plan, TUNEFFT_FORWARD, errs ? stream : NULL, good[0],
                                        errs ? output : good[1], NULL);
}

static void test_refusals(tunefft_mpi_plan *plan, void *const *good, bool is_hip)
{
    static double on_host[SHARE_BYTES / sizeof(double)];
    const tunefft_status refused = TUNEFFT_ERROR_ARGUMENT;
    tunefft_mpi_plan *other = NULL;
    EXPECT_SHARED(create(TUNEFFT_MPI_BUFFERS, &other), refused, 0, "must be TUNEFFT_MPI_NATIVE");
    *driver.log = '\0';
    EXPECT_SHARED(call(plan, good, NULL, on_host), refused, CULPRIT, "output: the array is not");
    EXPECT_SHARED(call(plan, good, NULL, (char *)good[1] + 8), refused, CULPRIT,
                  "output is too small");
    if (!is_hip) {
        EXPECT_SHARED(call(plan, good, &own_context, good[1]), refused, CULPRIT, "another context");
    }
    driver.is_capturing = world.rank == CULPRIT;
    EXPECT_SHARED(call(plan, good, NULL, good[1]), refused, CULPRIT, "capturing a graph");
    driver.is_capturing = false;
    EXPECT_SHARED(
        tunefft_mpi_transform_pointers(plan, TUNEFFT_FORWARD, NULL, good[0], good[1], NULL),
        refused, 0, "the plan's memory is the pointers of CUDA or HIP");
    EXPECT(!strstr(driver.log, "launch"));
}

/* The double runs each command at once, so only its log can show their order. */
static void test_order(tunefft_mpi_plan *plan, void *const *good)
{
    *driver.log = '\0';
    EXPECT_OK(tunefft_mpi_start_stream(plan, TUNEFFT_FORWARD, NULL, good[0], good[1], NULL));
    const char *follows = strstr(driver.log, "record_event await_event");
    EXPECT(follows && follows < strstr(driver.log, "launch") && !strstr(driver.log, "finish"));
    EXPECT_OK(tunefft_mpi_wait(plan));
    *driver.log = '\0';
    EXPECT_OK(call(plan, good, NULL, good[1]));
    const char *waits = strstr(driver.log, "finish");
    EXPECT(waits && waits < strstr(driver.log, "launch") && !strstr(driver.log, "event"));
}

/* The fields of a small batch share every launch, copy and wait. */
static void test_a_batch_adds_no_calls(void)
{
    int calls[2] = {0};
    for (int i = 0; i < 2; i++) {
        const tunefft_problem problem = problem_of(i ? "c2c-f32-4x4x4-b6" : "c2c-f32-4x4x4");
        const tunefft_mpi_plan_options options = {
            .struct_size = sizeof options, .effort = TUNEFFT_INSTANT, .memory = TUNEFFT_MPI_NATIVE};
        void *input = double_allocate((size_t)6 * SHARE_BYTES);
        void *output = double_allocate((size_t)6 * SHARE_BYTES);
        tunefft_mpi_plan *plan = NULL;
        EXPECT_OK(
            tunefft_mpi_plan_create(MPI_COMM_WORLD, world.context, &problem, &options, &plan));
        const int before = driver.calls;
        EXPECT_OK(tunefft_mpi_transform_stream(plan, TUNEFFT_FORWARD, NULL, input, output, NULL));
        calls[i] = driver.calls - before;
        EXPECT_OK(tunefft_mpi_plan_destroy(plan));
    }
    EXPECT(calls[0] > 0 && calls[1] == calls[0]);
}

int main(int argc, char **argv)
{
    EXPECT(argc == 3);
    const bool is_hip = strcmp(argv[1], "hip") == 0;
    if (!double_take_over(is_hip)) {
        return 77;
    }
    EXPECT(world_open_native(is_hip) && world.size == 2);
    void *const good[] = {double_allocate(SHARE_BYTES), double_allocate(SHARE_BYTES)};
    tunefft_mpi_plan *plan = NULL;
    EXPECT_OK(create(TUNEFFT_MPI_NATIVE, &plan));
    test_refusals(plan, good, is_hip);
    test_order(plan, good);
    EXPECT_OK(tunefft_mpi_plan_destroy(plan));
    test_a_batch_adds_no_calls();
    run_random_cases(strtoull(argv[2], NULL, 10), true);
    world_close();
    EXPECT(driver.live_handles == 0);
    return 0;
}

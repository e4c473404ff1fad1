/* Threads that plan and pin memory at once, on a driver that runs each command inside the call that
 * enqueues it. PoCL's `basic` device is one, and hangs if two threads use one queue. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "harness.h"
#include "tunefft_host.h"

enum { THREADS = 5, ROUNDS = 300 };

static pthread_barrier_t together;
static atomic_int successes;

static void *plan_and_pin(void *context)
{
    const transform_case test = short_case();
    for (int round = 0; round < ROUNDS; round++) {
        tunefft_plan *plan = NULL;
        void *memory = NULL;
        pthread_barrier_wait(&together);
        successes += plan_case(context, &test, &plan) == TUNEFFT_OK &&
                     tunefft_host_alloc(context, 4096, &memory) == TUNEFFT_OK;
        tunefft_host_free(context, memory);
        tunefft_plan_destroy(plan);
    }
    return NULL;
}

START_TEST(threads_that_plan_at_once_all_return)
{
    const tunefft_context_options options = {.struct_size = sizeof options,
                                             .device_selector = "basic"};
    tunefft_context *context = NULL;
    const tunefft_status status = tunefft_context_create(&options, &context);
    SKIP_UNLESS(status != TUNEFFT_ERROR_NO_DEVICE, "there is no PoCL with a basic device");
    ASSERT_OK(status);
    pthread_t threads[THREADS];
    pthread_barrier_init(&together, NULL, THREADS);
    for (int i = 0; i < THREADS; i++) {
        ck_assert_int_eq(pthread_create(&threads[i], NULL, plan_and_pin, context), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
    ck_assert_int_eq(successes, THREADS * ROUNDS);
    tunefft_context_destroy(context);
}
END_TEST

void add_tests(TCase *tests)
{
    setenv("POCL_DEVICES", "basic", 1);
    tcase_add_test(tests, threads_that_plan_at_once_all_return);
}

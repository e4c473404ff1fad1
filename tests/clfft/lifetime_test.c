/* Handles, teardown, threads, and what is kept of OpenCL contexts. */
#include "fixture.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

enum { THREADS = 6, ROUNDS = 20 };

static void assert_stale(clfftPlanHandle plan)
{
    clfftPlanHandle copy = 0;
    size_t batch = 0;
    EXPECT(clfftGetPlanBatchSize(plan, &batch), CLFFT_INVALID_PLAN);
    EXPECT(clfftSetPlanBatchSize(plan, 2), CLFFT_INVALID_PLAN);
    EXPECT(clfftCopyPlan(&copy, context, plan), CLFFT_INVALID_PLAN);
    EXPECT(bake(plan), CLFFT_INVALID_PLAN);
    EXPECT(enqueue(plan, queue, NULL), CLFFT_INVALID_PLAN);
    EXPECT(clfftDestroyPlan(&plan), CLFFT_INVALID_PLAN);
}

START_TEST(handles_count_up_and_are_never_reused)
{
    enum { PLANS = 100 };
    for (size_t i = 1; i <= PLANS; i++) {
        ck_assert_uint_eq(new_plan(i), i);
    }
    for (size_t i = 1; i <= PLANS; i += 3) {
        clfftPlanHandle plan = i;
        MUST(clfftDestroyPlan(&plan));
        ck_assert_uint_eq(plan, 0);
    }
    for (size_t i = 1; i <= PLANS; i++) {
        size_t length = i;
        EXPECT(clfftGetPlanLength(i, CLFFT_1D, &length), i % 3 == 1 ? CLFFT_INVALID_PLAN : 0);
        ck_assert_uint_eq(length, i);
    }
    assert_stale(0);
    assert_stale(PLANS);
    ck_assert_uint_eq(new_plan(SHORT_LENGTH), PLANS + 1);
}
END_TEST

START_TEST(one_teardown_ends_every_plan)
{
    const clfftSetupData zeroed = {0};
    MUST(clfftSetup(NULL));
    MUST(clfftSetup(&zeroed));
    const clfftPlanHandle old = new_plan(SHORT_LENGTH);
    MUST(bake(old));
    MUST(clfftTeardown());
    MUST(clfftTeardown());
    const clfftPlanHandle fresh = new_plan(SHORT_LENGTH);
    assert_stale(old);
    assert_transforms(fresh, SHORT_LENGTH, 1);
}
END_TEST

static cl_uint references_of(cl_context counted)
{
    cl_uint count = 0;
    MUST(clGetContextInfo(counted, CL_CONTEXT_REFERENCE_COUNT, sizeof count, &count, NULL));
    return count;
}

static void bake_and_destroy(cl_context owner)
{
    const size_t length = SHORT_LENGTH;
    clfftPlanHandle plan = 0;
    MUST(clfftCreateDefaultPlan(&plan, owner, CLFFT_1D, &length));
    ck_assert_uint_gt(references_of(owner), 1);
    MUST(clfftBakePlan(plan, 0, NULL, NULL, NULL));
    MUST(clfftDestroyPlan(&plan));
}

START_TEST(plans_in_a_loop_compile_once)
{
    bake_and_destroy(context);
    const int builds = driver.builds;
    ck_assert_int_gt(builds, 0);
    for (int i = 0; i < 100; i++) {
        bake_and_destroy(context);
    }
    ck_assert_int_eq(driver.builds, builds);
}
END_TEST

/* A driver's own threads may hold a finished command, and so its context, a little longer. */
static void assert_only_ours(cl_context counted)
{
    const struct timespec pause = {.tv_nsec = 10000000};
    for (int i = 0; i < 1000 && references_of(counted) > 1; i++) {
        nanosleep(&pause, NULL);
    }
    ck_assert_uint_eq(references_of(counted), 1);
}

START_TEST(contexts_do_not_pile_up)
{
    enum { CONTEXTS = 4, KEPT = 2 };
    const clfftPlanHandle live = new_plan(SHORT_LENGTH);
    MUST(bake(live));
    cl_context contexts[CONTEXTS];
    for (int i = 0; i < CONTEXTS; i++) {
        bake_and_destroy(contexts[i] = new_context());
    }
    for (int i = 0; i < CONTEXTS - KEPT; i++) {
        assert_only_ours(contexts[i]);
    }
    assert_transforms(live, SHORT_LENGTH, 1);
    MUST(clfftTeardown());
    for (int i = 0; i < CONTEXTS; i++) {
        assert_only_ours(contexts[i]);
        clReleaseContext(contexts[i]);
    }
}
END_TEST

static void tear_down_late(void)
{
    const int releases = driver.contexts.released;
    if (clfftTeardown() != CLFFT_SUCCESS || driver.contexts.released != releases) {
        _exit(EXIT_FAILURE);
    }
}

START_TEST(a_late_teardown_leaves_the_driver_alone)
{
    atexit(tear_down_late);
    assert_transforms(new_plan(SHORT_LENGTH), SHORT_LENGTH, 1);
    leave_folder();
    exit(EXIT_SUCCESS);
}
END_TEST

static void *plan_and_transform(void *shared)
{
    cl_command_queue own = new_queue(context, 0);
    for (int round = 0; round < ROUNDS; round++) {
        clfftPlanHandle plan = new_plan(SHORT_LENGTH);
        cl_mem data = new_impulse(context, SHORT_LENGTH);
        MUST(enqueue(round % 2 ? *(const clfftPlanHandle *)shared : plan, own, data));
        MUST(clfftDestroyPlan(&plan));
        assert_spectrum(own, data, SHORT_LENGTH, 1);
    }
    clReleaseCommandQueue(own);
    return NULL;
}

static void *bake_until_stale(void *shared)
{
    const clfftPlanHandle plan = *(const clfftPlanHandle *)shared;
    clfftStatus status = CLFFT_SUCCESS;
    for (int round = 1; status == CLFFT_SUCCESS; round++) {
        status = clfftSetPlanScale(plan, CLFFT_FORWARD, (float)round);
        status = status ? status : bake(plan);
    }
    EXPECT(status, CLFFT_INVALID_PLAN);
    return NULL;
}

static void start_threads(pthread_t *threads, void *(*work)(void *), clfftPlanHandle *shared)
{
    for (int i = 0; i < THREADS; i++) {
        MUST(pthread_create(&threads[i], NULL, work, shared));
    }
}

static void join_threads(const pthread_t *threads)
{
    for (int i = 0; i < THREADS; i++) {
        MUST(pthread_join(threads[i], NULL));
    }
}

START_TEST(threads_bake_the_same_shape)
{
    pthread_t threads[THREADS];
    clfftPlanHandle shared = new_plan(SHORT_LENGTH);
    start_threads(threads, plan_and_transform, &shared);
    join_threads(threads);
}
END_TEST

START_TEST(teardown_may_meet_other_threads)
{
    const struct timespec pause = {.tv_nsec = 1000000};
    pthread_t threads[THREADS];
    clfftPlanHandle shared = new_plan(SHORT_LENGTH);
    start_threads(threads, bake_until_stale, &shared);
    while (driver.kernels.taken < ROUNDS) {
        nanosleep(&pause, NULL);
    }
    MUST(clfftTeardown());
    join_threads(threads);
    assert_transforms(new_plan(SHORT_LENGTH), SHORT_LENGTH, 1);
}
END_TEST

void add_lifetime_tests(TCase *tests)
{
    tcase_add_test(tests, handles_count_up_and_are_never_reused);
    tcase_add_test(tests, one_teardown_ends_every_plan);
    tcase_add_test(tests, plans_in_a_loop_compile_once);
    tcase_add_test(tests, contexts_do_not_pile_up);
    tcase_add_exit_test(tests, a_late_teardown_leaves_the_driver_alone, EXIT_SUCCESS);
    tcase_add_test(tests, threads_bake_the_same_shape);
    tcase_add_test(tests, teardown_may_meet_other_threads);
}

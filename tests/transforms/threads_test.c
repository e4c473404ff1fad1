/* Sixteen threads on one context. Each context is new, so that they race to fill its caches. */
#include <pthread.h>
#include <stdio.h>

#include "harness.h"
#include "tunefft_host.h"

enum { THREADS = 16 };

typedef struct worker {
    pthread_t thread;
    int number;
    tunefft_context *context;
    const tunefft_plan *common_plan; /* Or NULL, to plan for itself. */
    cl_command_queue queue;
    transform_case test;
    int rounds;
    verdict result;
} worker;

static tunefft_context *create_context(void)
{
    const tunefft_context_options options = {.struct_size = sizeof options,
                                             .opencl_context = shared_opencl_context(),
                                             .max_cached_plans = 1};
    tunefft_context *context = NULL;
    ASSERT_OK(tunefft_context_create(&options, &context));
    return context;
}

/* A third of the threads share a queue, and the others have their own, in or out of order. */
static void run_workers(void *(*work)(void *), worker model)
{
    worker workers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        workers[i] = model;
        workers[i].number = i;
        workers[i].test.seed = (uint64_t)i;
        workers[i].result.ok = true;
        workers[i].queue =
            i % 3 == 0 ? shared_queue() : create_queue(shared_opencl_context(), i % 3 == 1);
    }
    for (int i = 0; i < THREADS; i++) {
        ck_assert_int_eq(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(workers[i].thread, NULL);
        if (workers[i].queue != shared_queue()) {
            clReleaseCommandQueue(workers[i].queue);
        }
    }
    for (int i = 0; i < THREADS; i++) {
        assert_passed(workers[i].result);
    }
}

static void transform_buffers(worker *self)
{
    tunefft_plan *own = NULL;
    self->test.seed += THREADS;
    if (self->common_plan ||
        verdict_take_status(&self->result, plan_case(self->context, &self->test, &own))) {
        self->result = verify_plan(own ? own : self->common_plan, self->queue, &self->test);
    }
    tunefft_plan_destroy(own);
}

static void *transform_in_rounds(void *argument)
{
    worker *self = argument;
    for (int round = 0; round < self->rounds && self->result.ok; round++) {
        transform_buffers(self);
    }
    return NULL;
}

/* Long transforms overlap on the device, and short ones on the host. */
START_TEST(threads_may_share_a_problem_or_a_plan)
{
    const transform_case tests[] = {short_case(), tiny_scratch_case(), scratch_case()};
    worker model = {.context = create_context(), .test = tests[_i / 2], .rounds = _i < 4 ? 50 : 1};
    model.test.problem.batch = _i < 4 ? model.test.problem.batch : 1;
    tunefft_plan *plan = _i % 2 != 0 ? must_plan(model.context, &model.test) : NULL;
    model.common_plan = plan;
    run_workers(transform_in_rounds, model);
    tunefft_plan_destroy(plan);
    tunefft_context_destroy(model.context);
}
END_TEST

/* Whole and in slices these are two plans, of which the cache has room for one. */
static void transform_arrays(worker *self)
{
    enum { LENGTH = 4, BATCH = 6 };
    typedef cl_float2 array[BATCH][LENGTH];
    const tunefft_problem problem = {sizeof problem, .rank = 1, .shape = {LENGTH}, .batch = BATCH};
    const tunefft_host_options options = {
        sizeof options, .slice_bytes = self->number % 2 ? sizeof(array) / BATCH : 0};
    const cl_float height = (cl_float)(self->test.seed += THREADS);
    const array impulse = {[BATCH - 1] = {{{height, 0}}}};
    void *pinned = NULL;
    if (verdict_take_status(&self->result,
                            tunefft_host_alloc(self->context, sizeof(array), &pinned)) &&
        verdict_take_status(&self->result,
                            tunefft_transform(self->context, &problem, TUNEFFT_FORWARD, impulse,
                                              pinned, &options)) &&
        (*(array *)pinned)[BATCH - 1][LENGTH - 1].s[0] != height) {
        verdict_fail(&self->result, "thread %d has a wrong spectrum", self->number);
    }
    verdict_take_status(&self->result, tunefft_host_free(self->context, pinned));
}

static void refuse(worker *self)
{
    transform_case wrong = self->test;
    tunefft_plan *plan = NULL;
    char expected[32];
    wrong.problem.rank = 100 + (uint32_t)self->number;
    snprintf(expected, sizeof expected, "%u", wrong.problem.rank);
    if (plan_case(self->context, &wrong, &plan) == TUNEFFT_OK ||
        !strstr(tunefft_last_error(), expected)) {
        verdict_fail(&self->result, "thread %d got '%s'", self->number, tunefft_last_error());
    }
}

static void search(worker *self)
{
    worker tuning = *self;
    tuning.test = short_case();
    tuning.test.options.effort = TUNEFFT_MEASURE;
    tuning.test.options.budget_seconds = 1e-9;
    transform_buffers(&tuning);
    self->result = tuning.result;
}

static void *do_everything(void *argument)
{
    static void (*const tasks[])(worker *) = {transform_buffers, transform_arrays, refuse, search};
    worker *self = argument;
    for (int round = 0; round < self->rounds && self->result.ok; round++) {
        tasks[(self->number / 2 + round) % COUNT(tasks)](self);
    }
    return NULL;
}

START_TEST(threads_may_each_do_something_else)
{
    const worker model = {.context = create_context(), .test = tiny_scratch_case(), .rounds = 40};
    run_workers(do_everything, model);
    tunefft_context_destroy(model.context);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, threads_may_share_a_problem_or_a_plan, 0, 6);
    tcase_add_test(tests, threads_may_each_do_something_else);
}

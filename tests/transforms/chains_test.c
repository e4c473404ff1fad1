/* Passes that share a launch. The recipes are spelled out, since the cost model chains only large
 * batches. Chains of the GPU family need a device that allows them, so CTest runs this program
 * under Oclgrind too, with TUNEFFT_TEST_SIMULATED set. */
#include <stdlib.h>

#include "harness.h"
#include "tunefft_host.h"

enum { QUEUES = 4, LAUNCHES = 25 };

typedef struct chained_case {
    const char *problem;
    const char *recipe;
} chained_case;

/* Each batch ends inside a chunk, and is long enough to go round its ring if it has one. */
static const chained_case gpu_cases[] = {
    {"c2c-f64-4096-b19-inplace",
     "split:64x64 [gpu r8.8 w64 t8 pad] [gpu r8.8 w64 t16 pad powers chained]"},
    {"c2c-f64-509-b105",
     "bluestein:32x32 [gpu r8.4 w32 t8] [gpu r8.4 w32 t8 chained] [gpu r8.4 w32 t8 chained]"},
    {"r2c-f32-60x50-b47",
     "direct:50+direct:60 [gpu r5.5 w32 t7 regs64] [gpu r10.6 w32 t4 pad chained lag1]"},
    {"c2r-f64-4000-b37", "split:80x50 [gpu r10.5 w32 t4] [gpu r8.5 w32 t8 chained]"},
    {"c2c-f32-9x64x64-b3", "direct:64+direct:64+direct:9 [gpu r8.8 w64 t8] [gpu r8.8 w64 t8 "
                           "chained lag4] [gpu r9 w64 t64]"},
};

static const chained_case cpu_cases[] = {
    {"c2c-f32-4096-b301-inplace",
     "split:64x64 [cpu r8.8 v8 t16 relay-out prefetch] [cpu r8.8 v8 t8 chained]"},
    {"r2c-f32-3x21x50-b9", "direct:50+direct:21+direct:3 [cpu r5.5 v4 t4 relay-in relay-out] [cpu "
                           "r7.3 v4 t8 chained] [cpu r3 v4 t4]"},
    {"c2r-f64-30x20-b999",
     "direct:20+direct:30 [cpu r6.5 v4 t4] [cpu r10 v4 t4 relay-out chained]"},
    {"r2c-f32-4000-b99", "split:80x50 [cpu r8.5 v8 t8] [cpu r10.5 v8 t8 chained]"},
    {"c2r-f32-3375-b99", "split:75x45 [cpu r9.5 v8 t8] [cpu r15.5 v8 t8 chained]"},
    {"c2c-f64-509-b305",
     "bluestein:32x32 [cpu r8.4 v4 t4] [cpu r8.4 v4 t4 chained] [cpu r8.4 v4 t4 chained]"},
};

static bool is_simulated(void)
{
    return getenv("TUNEFFT_TEST_SIMULATED") != NULL;
}

static transform_case case_of(const chained_case *row)
{
    transform_case test = case_from_text(row->problem);
    if (test.problem.directions == TUNEFFT_BOTH_DIRECTIONS && is_simulated()) {
        test.problem.directions = TUNEFFT_FORWARD;
    }
    test.options.recipe = row->recipe;
    return test;
}

/* The simulator must not refuse chains of the GPU family. */
static tunefft_plan *plan_gpu_chain(const transform_case *test)
{
    tunefft_plan *plan = NULL;
    const tunefft_status status = plan_case(shared_context(), test, &plan);
    SKIP_UNLESS(plan || is_simulated() || !strstr(tunefft_last_error(), "wait for each other"),
                "the device does not allow chains of the GPU family");
    ASSERT_OK(status);
    return plan;
}

START_TEST(gpu_chains_are_right)
{
    transform_case test = case_of(&gpu_cases[_i]);
    test.own_scratch = true;
    tunefft_plan *plan = plan_gpu_chain(&test);
    assert_passed(verify_plan(plan, shared_queue(), &test));
    tunefft_plan_destroy(plan);
}
END_TEST

/* On a queue in order, each launch clears the counters of the one before, which may have had more.
 * On another queue a long chain has them cleared by a command, and a short one needs none. */
START_TEST(gpu_chains_find_their_counters_clear_on_any_queue)
{
    static const chained_case rows[] = {
        {"c2c-f64-1024-b99-inplace", "split:32x32 [gpu r8.4 w32 t8] [gpu r8.4 w32 t8 chained]"},
        {"c2c-f32-8x8-b2", "direct:8+direct:8 [gpu r8 w8 t4] [gpu r8 w8 t2 chained]"}};
    cl_command_queue queue = create_queue(shared_opencl_context(), _i == 1);
    const transform_case tests[] = {case_of(&rows[0]), case_of(&rows[1])};
    tunefft_plan *plans[] = {plan_gpu_chain(&tests[0]), plan_gpu_chain(&tests[1])};
    for (int turn = 0; turn < 4; turn++) {
        assert_passed(verify_plan(plans[turn % 3 > 0], queue, &tests[turn % 3 > 0]));
    }
    ck_assert_uint_eq(must_get_info(plans[1], TUNEFFT_FORWARD).scratch_bytes, 0);
    tunefft_plan_destroy(plans[0]);
    tunefft_plan_destroy(plans[1]);
    clReleaseCommandQueue(queue);
}
END_TEST

static cl_uint references_to(cl_command_queue queue)
{
    cl_uint count = 0;
    ASSERT_CL(clGetCommandQueueInfo(queue, CL_QUEUE_REFERENCE_COUNT, sizeof count, &count, NULL));
    return count;
}

/* A context has counters for 64 queues, and holds each queue that has some. Its cache is too small
 * for the host calls' queues, so each call opens and closes one. */
START_TEST(closed_queues_leave_their_counters_to_others)
{
    const transform_case test = case_of(&(chained_case){
        "c2c-f32-8x8-b2", "direct:8+direct:8 [gpu r8 w8 t4] [gpu r8 w8 t2 chained]"});
    const tunefft_context_options small_cache = {.struct_size = sizeof small_cache,
                                                 .opencl_context = shared_opencl_context(),
                                                 .max_cached_bytes = 1};
    tunefft_context *context = NULL;
    ASSERT_OK(tunefft_context_create(&small_cache, &context));
    tunefft_plan *plan = must_plan(context, &test);
    float data[2][2 * 128] = {{0}};
    const tunefft_host_options options = {
        .struct_size = sizeof options, .slice_bytes = sizeof data, .recipe = test.options.recipe};
    for (int call = 0; call < 64; call++) {
        ASSERT_OK(
            tunefft_transform(context, &test.problem, TUNEFFT_FORWARD, data[0], data[1], &options));
    }
    cl_command_queue queue = create_queue(shared_opencl_context(), false);
    assert_passed(verify_plan(plan, queue, &test));
    const cl_uint while_held = references_to(queue);
    tunefft_plan_destroy(plan);
    tunefft_context_destroy(context);
    ck_assert_uint_eq(references_to(queue), while_held - 1);
    clReleaseCommandQueue(queue);
}
END_TEST

START_TEST(cpu_chains_are_right)
{
    transform_case test = case_of(&cpu_cases[_i]);
    test.own_scratch = true;
    assert_right_at_any_offset(test);
}
END_TEST

/* With no lag, nearly every work-group has to wait. */
START_TEST(chains_on_several_busy_queues_do_not_block_each_other)
{
    const chained_case row = {
        "r2c-f32-65536-b96",
        "split:256x256 [gpu r16.8 w128 t16 pad] [gpu r16.16 w128 t8 pad chained]"};
    const transform_case test = case_of(&row);
    tunefft_plan *plan = plan_gpu_chain(&test);
    cl_command_queue queues[QUEUES];
    workload works[QUEUES];
    for (int i = 0; i < QUEUES; i++) {
        queues[i] = clCreateCommandQueue(shared_opencl_context(), shared_device().device, 0, NULL);
        must_create_workload(&works[i], queues[i], &test);
    }
    for (int i = 0; i < QUEUES * LAUNCHES; i++) {
        ASSERT_OK(workload_enqueue(&works[i % QUEUES], plan, queues[i % QUEUES], NULL, NULL));
        ASSERT_CL(clFlush(queues[i % QUEUES]));
    }
    for (int i = 0; i < QUEUES; i++) {
        assert_transformed(&works[i], queues[i]);
        clReleaseCommandQueue(queues[i]);
    }
    tunefft_plan_destroy(plan);
}
END_TEST

static const chained_case bad_cases[] = {
    {"c2c-f32-64-b4", "direct:64 [cpu r8.8 v4 t4 chained]"},
    {"c2c-f32-4096-b4", "split:64x64 [cpu r8.8 v4 t4] [cpu r8.8 v8 t8 chained]"},
    {"c2c-f32-4096-b4", "split:64x64 [gpu r8.8 w8 t4] [cpu r8.8 v4 t4 chained]"},
    {"c2c-f32-16-b4", "split:2x2x2x2 [cpu r2 v1 t1] [cpu r2 v1 t1 chained] [cpu r2 v1 t1 chained] "
                      "[cpu r2 v1 t1 chained]"},
};

START_TEST(chains_that_cannot_work_are_refused)
{
    const transform_case test = case_of(&bad_cases[_i]);
    tunefft_plan *plan = NULL;
    ASSERT_REFUSED(plan_case(shared_context(), &test, &plan), TUNEFFT_ERROR_UNSUPPORTED, "chain");
}
END_TEST

/* The transforms of this batch lie between each other's elements. */
START_TEST(a_batch_that_has_no_chunks_is_not_chained)
{
    const chained_case row = {"c2c-f32-8x8-b4",
                              "direct:8+direct:8 [cpu r8 v4 t4] [cpu r8 v4 t4 chained]"};
    transform_case test = case_of(&row);
    test.problem.spectrum_strides[0] = 32;
    test.problem.spectrum_strides[1] = 4;
    test.problem.spectrum_distance = 1;
    tunefft_plan *plan = NULL;
    ASSERT_REFUSED(plan_case(shared_context(), &test, &plan), TUNEFFT_ERROR_UNSUPPORTED, "chunks");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, gpu_chains_are_right, 0, COUNT(gpu_cases));
    tcase_add_loop_test(tests, gpu_chains_find_their_counters_clear_on_any_queue, 0, 2);
    if (is_simulated()) {
        tcase_add_test(tests, closed_queues_leave_their_counters_to_others);
    } else {
        tcase_add_loop_test(tests, cpu_chains_are_right, 0, COUNT(cpu_cases));
        tcase_add_test(tests, chains_on_several_busy_queues_do_not_block_each_other);
        tcase_add_loop_test(tests, chains_that_cannot_work_are_refused, 0, COUNT(bad_cases));
        tcase_add_test(tests, a_batch_that_has_no_chunks_is_not_chained);
    }
}

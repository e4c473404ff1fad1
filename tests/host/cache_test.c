/* The cache of plans and buffers behind the host calls. */
#include "transforms/harness.h"
#include "tunefft_host.h"

#include <pthread.h>
#include <time.h>

static tunefft_context *must_create(uint64_t max_plans, uint64_t max_bytes)
{
    const tunefft_context_options options = {.struct_size = sizeof options,
                                             .opencl_context = shared_opencl_context(),
                                             .max_cached_plans = max_plans,
                                             .max_cached_bytes = max_bytes};
    tunefft_context *context = NULL;
    ASSERT_OK(tunefft_context_create(&options, &context));
    return context;
}

static tunefft_host_cache_info info_of(tunefft_context *context)
{
    tunefft_host_cache_info info = {.struct_size = sizeof info};
    ASSERT_OK(tunefft_host_get_cache_info(context, &info));
    return info;
}

/* Each batch is a plan of its own, but they need few kernels between them. */
static transform_case with_batch(uint64_t batch, uint64_t slice_bytes)
{
    transform_case test = case_from_text("c2c-f32-16");
    test.problem.batch = batch;
    test.direction = TUNEFFT_FORWARD;
    test.memory = ON_HOST;
    test.slice_bytes = slice_bytes;
    return test;
}

static bool was_cached(tunefft_context *context, uint64_t batch)
{
    const uint64_t hits = info_of(context).hits;
    const transform_case test = with_batch(batch, 0);
    assert_passed(verify_case(context, &test));
    return info_of(context).hits > hits;
}

START_TEST(the_plan_that_was_used_longest_ago_goes_first)
{
    tunefft_context *context = must_create(2, 0);
    ck_assert(!was_cached(context, 32));
    ck_assert(!was_cached(context, 64));
    ck_assert(was_cached(context, 32));
    ck_assert(!was_cached(context, 96));
    ck_assert(was_cached(context, 32));
    ck_assert(!was_cached(context, 64));
    ck_assert_uint_eq(info_of(context).plan_count, 2);
    ck_assert_uint_eq(info_of(context).misses, 4);
    tunefft_context_destroy(context);
}
END_TEST

START_TEST(a_prepared_plan_serves_both_directions_and_any_scale)
{
    tunefft_context *context = must_create(0, 0);
    transform_case test = with_batch(32, 0);
    ASSERT_OK(tunefft_transform_prepare(context, &test.problem, TUNEFFT_FORWARD, NULL));
    assert_passed(verify_case(context, &test));
    test.direction = TUNEFFT_INVERSE;
    test.problem.inverse_scale = 3;
    assert_passed(verify_case(context, &test));
    ck_assert_uint_eq(info_of(context).misses, 1);
    ck_assert_uint_eq(info_of(context).hits, 2);
    tunefft_context_destroy(context);
}
END_TEST

START_TEST(buffers_are_kept_within_the_limit)
{
    enum { LIMIT = 20000, SMALL_BYTES = 32 * 16 * 8 };
    tunefft_context *context = must_create(0, LIMIT);
    const transform_case small = with_batch(32, LIMIT);
    assert_passed(verify_case(context, &small));
    ck_assert_uint_ge(info_of(context).bytes, 2 * (uint64_t)SMALL_BYTES);
    const transform_case large = with_batch(640, LIMIT);
    assert_passed(verify_case(context, &large));
    ck_assert_uint_le(info_of(context).bytes, LIMIT);
    ck_assert_uint_eq(info_of(context).plan_count, 2);
    tunefft_context_destroy(context);
}
END_TEST

START_TEST(a_cpu_needs_no_buffers)
{
    tunefft_context *context = must_create(0, 0);
    const transform_case test = with_batch(6400, 0);
    assert_passed(verify_case(context, &test));
    const bool is_cpu = is_planned_as_cpu();
    ck_assert_int_eq(info_of(context).bytes < (uint64_t)6400 * 16, is_cpu);
    tunefft_context_destroy(context);
}
END_TEST

enum { THREADS = 6, ROUNDS = 40, LENGTH = 16, MAX_BATCH = 96 };

/* Returns its context if all results were right. An impulse gives a constant, exactly. */
static void *transform_impulses(void *context)
{
    bool is_right = true;
    for (int round = 0; is_right && round < ROUNDS; round++) {
        float data[MAX_BATCH][LENGTH][2] = {0};
        const int batch = 32 * (1 + round % 3);
        const float height = (float)((uintptr_t)data % 1000003);
        for (int i = 0; i < batch; i++) {
            data[i][0][0] = height + (float)i;
        }
        const tunefft_problem problem = {.struct_size = sizeof problem,
                                         .rank = 1,
                                         .shape = {LENGTH},
                                         .batch = (uint64_t)batch,
                                         .placement = TUNEFFT_IN_PLACE};
        const tunefft_host_options options = {.struct_size = sizeof options,
                                              .slice_bytes = round % 2 ? sizeof data / 3 : 0};
        is_right = tunefft_transform(context, &problem, TUNEFFT_FORWARD, data, NULL, &options) ==
                   TUNEFFT_OK;
        for (int i = 0; i < batch; i++) {
            is_right = is_right && data[i][LENGTH - 1][0] == height + (float)i;
        }
    }
    return is_right ? context : NULL;
}

START_TEST(threads_share_a_cache_that_is_too_small_for_them)
{
    tunefft_context *context = must_create(1, 30000);
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        ck_assert_int_eq(pthread_create(&threads[i], NULL, transform_impulses, context), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        void *result = NULL;
        pthread_join(threads[i], &result);
        ck_assert_ptr_eq(result, context);
    }
    ck_assert_uint_eq(info_of(context).plan_count, 1);
    tunefft_context_destroy(context);
}
END_TEST

static cl_uint references_to(cl_context opencl)
{
    cl_uint count = 0;
    ASSERT_CL(clGetContextInfo(opencl, CL_CONTEXT_REFERENCE_COUNT, sizeof count, &count, NULL));
    return count;
}

/* On PoCL each buffer, queue and program holds a reference to its OpenCL context. Its threads give
 * up those of finished commands a moment later. */
START_TEST(destroying_the_context_frees_everything)
{
    const cl_uint before = references_to(shared_opencl_context());
    tunefft_context *context = must_create(0, 0);
    void *never_freed = NULL;
    ASSERT_OK(tunefft_host_alloc(context, 4096, &never_freed));
    for (uint64_t slice_bytes = 0; slice_bytes <= 4096; slice_bytes += 4096) {
        const transform_case test = with_batch(640, slice_bytes);
        assert_passed(verify_case(context, &test));
    }
    ck_assert_uint_gt(references_to(shared_opencl_context()), before);
    tunefft_context_destroy(context);
    for (int i = 0; i < 1000 && references_to(shared_opencl_context()) > before; i++) {
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
    }
    ck_assert_uint_le(references_to(shared_opencl_context()), before);
}
END_TEST

START_TEST(frames_that_overlap_can_be_tuned)
{
    transform_case test = with_batch(32, 0);
    test.problem.signal_distance = 5;
    test.problem.directions = TUNEFFT_FORWARD;
    const tunefft_plan_options options = {
        .struct_size = sizeof options, .effort = TUNEFFT_MEASURE, .budget_seconds = 0.01};
    tunefft_plan *plan = NULL;
    ASSERT_OK(tunefft_plan_create(shared_context(), &test.problem, &options, &plan));
    ck_assert_int_eq(must_get_info(plan, TUNEFFT_FORWARD).origin, TUNEFFT_ORIGIN_STORE);
    tunefft_plan_destroy(plan);
    assert_case(&test);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_plan_that_was_used_longest_ago_goes_first);
    tcase_add_test(tests, a_prepared_plan_serves_both_directions_and_any_scale);
    tcase_add_test(tests, buffers_are_kept_within_the_limit);
    tcase_add_test(tests, a_cpu_needs_no_buffers);
    tcase_add_test(tests, threads_share_a_cache_that_is_too_small_for_them);
    tcase_add_test(tests, destroying_the_context_frees_everything);
    tcase_add_test(tests, frames_that_overlap_can_be_tuned);
}

/* The other suites are only as good as tests/support, so here it must notice planted faults. */
#include "harness.h"

static void assert_noticed(verdict result, const char *words)
{
    ck_assert(!result.ok);
    ck_assert_msg(strstr(result.message, words) != NULL, "%s", result.message);
}

/* Transforms a workload, overwrites one scalar of an arena, and judges the outcome. */
static verdict judge_with_scalar(int arena_index, int64_t from_origin, float value)
{
    const transform_case test = short_case();
    tunefft_plan *plan = must_plan(shared_context(), &test);
    workload work;
    must_create_workload(&work, shared_queue(), &test);
    ASSERT_OK(workload_enqueue(&work, plan, shared_queue(), NULL, NULL));

    const plane part = arena_index == ARENA_SIGNAL ? work.source.real : work.target.real;
    const size_t byte = (size_t)(part.origin + from_origin * (int64_t)sizeof value);
    ASSERT_CL(clEnqueueWriteBuffer(shared_queue(), work.arenas[arena_index].whole, CL_TRUE, byte,
                                   sizeof value, &value, 0, NULL, NULL));
    verdict result = {.ok = true};
    workload_check(&work, shared_queue(), &result);
    workload_release(&work);
    tunefft_plan_destroy(plan);
    return result;
}

START_TEST(notices_stray_writes)
{
    const int64_t scalars = 2 * 16 * 9;
    assert_noticed(judge_with_scalar(ARENA_SPECTRUM, scalars - 1, 99), "transform 8 ");
    assert_noticed(judge_with_scalar(ARENA_SPECTRUM, scalars, 0), "scalar 288 ");
    assert_noticed(judge_with_scalar(ARENA_SPECTRUM, -1, 0), "scalar -1 ");
    assert_noticed(judge_with_scalar(ARENA_SIGNAL, 5, 0), "signal buffer");
}
END_TEST

START_TEST(notices_a_slightly_wrong_scale)
{
    transform_case test = short_case();
    tunefft_plan *plan = must_plan(shared_context(), &test);
    test.problem.forward_scale = 1 + 3e-7;
    assert_noticed(verify_plan(plan, shared_queue(), &test), "above the bound");
    tunefft_plan_destroy(plan);
}
END_TEST

START_TEST(notices_unwritten_output)
{
    transform_case test = short_case();
    test.problem.batch--;
    tunefft_plan *plan = must_plan(shared_context(), &test);
    test.problem.batch++;
    assert_noticed(verify_plan(plan, shared_queue(), &test), "transform 8 holds a NaN");
    tunefft_plan_destroy(plan);
}
END_TEST

static double bound_of(const char *problem)
{
    const transform_case test = case_from_text(problem);
    return accuracy_bound(&test.problem);
}

START_TEST(the_bound_is_the_documented_one)
{
    ck_assert_double_eq(bound_of("c2c-f32-13"), 2 * 0x1p-23);
    ck_assert_double_eq(bound_of("c2c-f32-512-b100"), 3 * 0x1p-23);
    ck_assert_double_eq(bound_of("r2c-f64-256x256"), 4 * 0x1p-52);
    ck_assert_double_eq_tol(bound_of("c2c-f32-17") / 0x1p-23, 2 * 2.0217, 1e-3);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, notices_stray_writes);
    tcase_add_test(tests, notices_a_slightly_wrong_scale);
    tcase_add_test(tests, notices_unwritten_output);
    tcase_add_test(tests, the_bound_is_the_documented_one);
}

/* Scratch can be queried, supplied and capped, and is never larger than the data. */
#include "harness.h"

static uint64_t scratch_of(const tunefft_plan *plan)
{
    const uint64_t forward = must_get_info(plan, TUNEFFT_FORWARD).scratch_bytes;
    const uint64_t inverse = must_get_info(plan, TUNEFFT_INVERSE).scratch_bytes;
    return forward > inverse ? forward : inverse;
}

START_TEST(a_single_pass_needs_none)
{
    const transform_case test = short_case();
    tunefft_plan *plan = must_plan(shared_context(), &test);
    ck_assert_uint_eq(must_get_info(plan, TUNEFFT_FORWARD).pass_count, 1);
    ck_assert_uint_eq(scratch_of(plan), 0);
    tunefft_plan_destroy(plan);
}
END_TEST

START_TEST(the_callers_scratch_is_used_and_suffices)
{
    const transform_case test = scratch_case();
    tunefft_plan *plan = must_plan(shared_context(), &test);
    const uint64_t bytes = must_get_info(plan, TUNEFFT_FORWARD).scratch_bytes;
    ck_assert_uint_gt(bytes, 0);

    workload work;
    verdict result = {.ok = true};
    int64_t changed = 0;
    ck_assert(workload_create(&work, shared_queue(), &test, TUNEFFT_FORWARD, bytes, &result));
    ASSERT_OK(workload_enqueue(&work, plan, shared_queue(), NULL, NULL));
    ASSERT_CL(arena_download(&work.arenas[ARENA_SCRATCH], shared_queue()));
    ck_assert(arena_find_change(&work.arenas[ARENA_SCRATCH], &changed));
    assert_transformed(&work, shared_queue());
    tunefft_plan_destroy(plan);
}
END_TEST

START_TEST(scratch_that_is_too_small_or_is_the_data_is_refused)
{
    const transform_case test = scratch_case();
    tunefft_plan *plan = must_plan(shared_context(), &test);
    const uint64_t bytes = must_get_info(plan, TUNEFFT_FORWARD).scratch_bytes;
    cl_mem small = must_create_buffer(bytes - 1, NULL);
    workload work;
    must_create_workload(&work, shared_queue(), &test);
    work.options.scratch = _i == 0 ? small : work.input;
    ASSERT_REFUSED(workload_enqueue(&work, plan, shared_queue(), NULL, NULL),
                   TUNEFFT_ERROR_ARGUMENT, "scratch");
    assert_untouched(&work, shared_queue());
    clReleaseMemObject(small);
    tunefft_plan_destroy(plan);
}
END_TEST

/* Room for one transform of the three, and for two, which leaves a shorter last slice. */
START_TEST(a_cap_makes_slices)
{
    transform_case test = scratch_case();
    test.options.max_scratch_bytes = (uint64_t)_i * test.problem.shape[0] * sizeof(cl_float2) + 100;
    tunefft_plan *plan = must_plan(shared_context(), &test);
    ck_assert_uint_le(scratch_of(plan), test.options.max_scratch_bytes);
    assert_passed(verify_plan(plan, shared_queue(), &test));
    test.own_scratch = true;
    test.batch = 2;
    test.spectrum_offset = 1;
    assert_passed(verify_plan(plan, shared_queue(), &test));
    tunefft_plan_destroy(plan);
}
END_TEST

START_TEST(long_powers_of_two_run_in_place_without_any)
{
    transform_case test =
        case_from_text(_i == 0 ? "c2c-f32-1048576-inplace" : "c2c-f32-2x262144-b2-inplace");
    test.options.max_scratch_bytes = TUNEFFT_NO_SCRATCH;
    tunefft_plan *plan = must_plan(shared_context(), &test);
    ck_assert_uint_eq(scratch_of(plan), 0);
    assert_passed(verify_plan(plan, shared_queue(), &test));
    tunefft_plan_destroy(plan);
}
END_TEST

START_TEST(a_cap_that_cannot_be_met_is_refused)
{
    transform_case test = case_from_text("c2c-f32-1000003-inplace");
    test.options.max_scratch_bytes = _i == 0 ? TUNEFFT_NO_SCRATCH : 4096;
    tunefft_plan *plan = NULL;
    ASSERT_REFUSED(plan_case(shared_context(), &test, &plan), TUNEFFT_ERROR_UNSUPPORTED, "scratch");
}
END_TEST

static const char *const smooth_problems[] = {"c2c-f32-151200-b3-inplace",
                                              "c2c-f32-1048576",
                                              "r2c-f32-262144-inplace",
                                              "c2r-f32-604800-inplace",
                                              "r2c-f32-151875-b2-inplace",
                                              "c2r-f32-151875",
                                              "c2r-f32-384x400"};

START_TEST(smooth_lengths_need_at_most_the_size_of_the_data)
{
    const transform_case test = case_from_text(smooth_problems[_i]);
    uint64_t signal = 0;
    uint64_t spectrum = 0;
    ASSERT_OK(tunefft_problem_get_bytes(&test.problem, &signal, &spectrum));
    const uint64_t larger = signal > spectrum ? signal : spectrum;
    const uint64_t data = test.problem.placement == TUNEFFT_IN_PLACE ? larger : signal + spectrum;
    const bool inverse = test.problem.directions == TUNEFFT_INVERSE;

    tunefft_plan *plan = must_plan(shared_context(), &test);
    const uint64_t scratch =
        must_get_info(plan, inverse ? TUNEFFT_INVERSE : TUNEFFT_FORWARD).scratch_bytes;
    tunefft_plan_destroy(plan);
    ck_assert_msg(scratch <= data, "%s: %zu bytes of scratch for %zu of data", smooth_problems[_i],
                  (size_t)scratch, (size_t)data);
}
END_TEST

/* The one smooth case that needs more: its rows between the passes have half an element to spare.
 */
START_TEST(one_long_odd_real_transform_in_place_needs_little_more)
{
    transform_case test = case_from_text("r2c-f32-1366875-inplace");
    uint64_t data = 0;
    ASSERT_OK(tunefft_problem_get_bytes(&test.problem, NULL, &data));
    tunefft_plan *plan = must_plan(shared_context(), &test);
    ck_assert_uint_le(must_get_info(plan, TUNEFFT_FORWARD).scratch_bytes, data + data / 50);
    tunefft_plan_destroy(plan);
}
END_TEST

START_TEST(long_even_real_transforms_are_right_within_the_size_of_the_data)
{
    transform_case test = case_from_text("r2c-f32-604800-inplace");
    test.problem.directions = TUNEFFT_BOTH_DIRECTIONS;
    ASSERT_OK(tunefft_problem_get_bytes(&test.problem, NULL, &test.options.max_scratch_bytes));
    assert_case(&test);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_single_pass_needs_none);
    tcase_add_test(tests, the_callers_scratch_is_used_and_suffices);
    tcase_add_loop_test(tests, scratch_that_is_too_small_or_is_the_data_is_refused, 0, 2);
    tcase_add_loop_test(tests, a_cap_makes_slices, 1, 3);
    tcase_add_loop_test(tests, long_powers_of_two_run_in_place_without_any, 0, 2);
    tcase_add_loop_test(tests, a_cap_that_cannot_be_met_is_refused, 0, 2);
    tcase_add_loop_test(tests, smooth_lengths_need_at_most_the_size_of_the_data, 0,
                        COUNT(smooth_problems));
    tcase_add_test(tests, one_long_odd_real_transform_in_place_needs_little_more);
    tcase_add_test(tests, long_even_real_transforms_are_right_within_the_size_of_the_data);
}

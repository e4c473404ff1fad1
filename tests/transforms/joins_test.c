/* Passes that meet in local memory, and rarer ways to cut a transform into passes. The recipes are
 * spelled out, since the cost model takes them only for some devices. Clusters are in
 * tests/native/gpu_test.c.
 */
#include <stdlib.h>

#include "harness.h"

typedef struct spelled_case {
    const char *problem;
    const char *recipe;
} spelled_case;

/* Where a work-group takes several sections, the batch ends inside its chunk. */
static const spelled_case joined_cases[] = {
    {"c2c-f32-4096-b3-inplace", "split:64x64 [gpu r8.8 w256 t64 pad] [gpu r8.8 w256 t64 joined]"},
    {"r2c-f64-39x9-b7",
     "direct:9+direct:39 [gpu r9 w64 t156 relay-in] [gpu r13.3 w64 t20 pad powers joined]"},
    {"c2r-f32-6x10x8-b5", "direct:10x8+direct:6 [gpu r6 w32 t100] [gpu r5.2.4 w32 t12 pad joined]"},
    {"dct2.dst3-f32-8x8-b9", "direct:8+direct:8 [gpu r4 w32 t32] [gpu r2.2 w32 t32 joined]"},
    {"dht-f64-12x10-b3", "direct:10+direct:12 [gpu r5 w32 t24] [gpu r3.2 w32 t20 joined]"},
    {"c2c-f64-37x28-b3", "direct:28+rader:37 [gpu r7.4 w64 t37] [gpu r6.6 w64 t28 pad joined]"},
    {"c2c-f32-509-b3",
     "bluestein:32x32 [gpu r8.4 w128 t32] [gpu r8.4 w128 t32 joined] [gpu r8.4 w128 t32 joined]"},
    {"c2c-f32-5x16x16-b2", "direct:16+direct:16+direct:5 [gpu r4.4 w64 t48] [gpu r16 w64 t48 "
                           "joined] [gpu r5 w64 t64]"},
};

static const spelled_case shared_cases[] = {
    {"c2c-f32-6x24x10-b2", "shared:6x4x6x10 [gpu r6.10 w32 t2] [gpu r4.3.2 w32 t4 pad]"},
    {"c2c-f64-48x16-b3-inplace", "shared:12x4x16 [gpu r4.4.4 w16 t1] [gpu r4.3 w32 t8 powers]"},
    {"r2c-f32-5x36x12-b2", "shared:5x12x3x12 [gpu r3.6 w32 t4] [gpu r4.3.5 w32 t4]"},
    {"c2r-f64-5x36x12-b2", "shared:5x12x3x12 [gpu r4.3.5 w32 t4] [gpu r3.6 w32 t4]"},
    {"c2r-f32-7x10x12-b2-inplace", "shared:7x2x5x12 [gpu r2.7 w32 t4] [gpu r5.3.2 w32 t4]"},
    {"r2c-f32-9x20x2-b3", "shared:9x5x4x2 [cpu r4.1 v4 t4] [cpu r5.3.3 v4 t4]"},
    {"c2c-f32-3x8x20x18", "shared:8x5x4x18+direct:3 [cpu r4.6.3 v4 t4 relay-in relay-out] [cpu "
                          "r5.8 v4 t8] [cpu r3 v4 t4]"},
    {"c2c-f32-48x64-b2-inplace",
     "shared-apart:8x6x64 [cpu r4.4 v4 t1 spread] [cpu r6 v4 t8] [cpu r8 v4 t4]"},
    {"c2r-f32-48x20-b2",
     "shared-apart:8x6x20 [cpu r8 v4 t4] [cpu r6 v4 t4] [cpu r10 v4 t4 chained]"},
    /* A prime as the first factor of a long transform. */
    {"c2c-f32-3030-b2", "split:101x30 [gpu r10.10 w64 t8] [gpu r6.5 w64 t16]"},
    {"r2c-f64-1606-b3", "split:73x22 [cpu r9.8 v4 t4] [cpu r11.2 v4 t4]"},
    {"c2r-f32-5402-b2", "split:73x2x37 [gpu r37 w32 t8] [gpu r2 w32 t32] [gpu r9.8 w32 t4]"},
    /* Half of a real spectrum needs a shorter convolution. */
    {"r2c-f32-67-b3", "bluestein:100 [gpu r10.10 w32 t2]"},
    {"c2r-f64-67-b3", "bluestein:100 [cpu r10.10 v4 t4 relay-in]"},
    {"r2c-f64-509-b3", "bluestein:24x32 [cpu r6.4 v4 t4] [cpu r8.4 v4 t4] [cpu r6.4 v4 t4]"},
    {"c2r-f32-509-b3", "bluestein:24x32 [gpu r6.4 w32 t8] [gpu r8.4 w32 t4] [gpu r6.4 w32 t8]"},
    {"c2r-f64-509-b3", "bluestein:24x32 [cpu r6.4 v4 t4] [cpu r8.4 v4 t4] [cpu r6.4 v4 t4]"},
    {"c2r-f32-67-b3", "bluestein:100 [general r10.10 v4 t4]"},
    /* The first two of three passes are chained along the last digit. */
    {"c2c-f64-245760-b2",
     "split:32x32x240 [cpu r8.4 v4 t8] [cpu r8.4 v4 t8 chained] [cpu r6.8.5 v4 t4]"},
    {"c2r-f32-92160-b2",
     "split:32x30x96 [cpu r12.8 v4 t4] [cpu r6.5 v4 t4] [cpu r4.4 v4 t8 chained]"},
};

static transform_case case_of(const spelled_case *row)
{
    transform_case test = case_from_text(row->problem);
    if (test.problem.kind != TUNEFFT_COMPLEX &&
        test.problem.directions == TUNEFFT_BOTH_DIRECTIONS) {
        test.problem.directions = TUNEFFT_FORWARD;
    }
    test.options.recipe = row->recipe;
    test.own_scratch = true;
    return test;
}

START_TEST(joined_passes_are_right)
{
    assert_right_at_any_offset(case_of(&joined_cases[_i]));
}
END_TEST

START_TEST(passes_that_share_the_work_are_right)
{
    assert_right_at_any_offset(case_of(&shared_cases[_i]));
}
END_TEST

START_TEST(joined_passes_need_no_scratch)
{
    const transform_case test = case_of(&joined_cases[0]);
    tunefft_plan *plan = must_plan(shared_context(), &test);
    ck_assert_uint_eq(must_get_info(plan, TUNEFFT_FORWARD).scratch_bytes, 0);
    tunefft_plan_destroy(plan);
}
END_TEST

static const struct {
    spelled_case row;
    const char *cause;
} refusals[] = {
    {{"c2c-f32-64-b4", "split:8x8 [gpu r8 w8 t4] [gpu r8 w8 t4 joined]"}, "need a cluster"},
    {{"c2c-f32-64-b4", "split:8x8 [gpu r8 w8 t8] [gpu r8 w8 t16 joined]"}, "the same data"},
    {{"c2c-f32-512-b4",
      "split:8x8x8 [gpu r8 w8 t64] [gpu r8 w8 t64 joined] [gpu r8 w8 t64 chained]"},
     "all or none"},
};

START_TEST(joins_that_cannot_work_are_refused)
{
    const transform_case test = case_of(&refusals[_i].row);
    tunefft_plan *plan = NULL;
    ASSERT_REFUSED(plan_case(shared_context(), &test, &plan), TUNEFFT_ERROR_UNSUPPORTED,
                   refusals[_i].cause);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, joined_passes_are_right, 0, COUNT(joined_cases));
    if (!getenv("TUNEFFT_TEST_SIMULATED")) {
        tcase_add_loop_test(tests, passes_that_share_the_work_are_right, 0, COUNT(shared_cases));
    }
    tcase_add_test(tests, joined_passes_need_no_scratch);
    tcase_add_loop_test(tests, joins_that_cannot_work_are_refused, 0, COUNT(refusals));
}

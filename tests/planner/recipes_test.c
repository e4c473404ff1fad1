/* Any candidate of a search could win, on any layout. So this takes random problems, draws one of
 * their candidates for a cramped device, chains its passes wherever the planner lets it, and checks
 * the result on the real device. */
#include "plan/model/candidates.h"
#include "profiles.h"
#include "support/random.h"
#include "support/runner.h"
#include "support/verify.h"

#include <stdlib.h>
#include <string.h>

enum { USUAL_CASES = 24, FULL_CASES = 600, SEEDS_PER_CASE = 1000, OUTLINES = 12, KERNELS = 40 };

/* A CPU with so little room that most problems take several passes. */
static const tf_facts cramped = {TWO_CORE_CPU, .max_work_items = 32, .local_bytes = 4 << 10,
                                 .vector_bytes = 16, .unit_registers = 16};

static void draw_kernels(const tf_request *request, random_stream *stream, tf_recipe *recipe)
{
    tf_schedule schedule;
    tf_ranked_kernel ranked[KERNELS];
    if (tf_plan(request, recipe, &schedule) != TUNEFFT_OK) {
        return;
    }
    for (int i = 0, k = 0; i < schedule.pass_count; i++) {
        const tf_shape *shape = &schedule.passes[i].shape;
        if (!tf_shape_is_staged(shape)) {
            const int count = tf_rank_kernels(request, tf_family_for(request), shape,
                                              TF_BREADTH_EXHAUSTIVE, ranked, KERNELS);
            recipe->kernels[k++] = ranked[random_between(stream, 0, (uint64_t)count - 1)].kernel;
        }
    }
    tf_schedule_free(&schedule);
}

static void chain_passes(const tf_request *request, tf_recipe *recipe)
{
    for (int i = 1; i < recipe->kernel_count; i++) {
        tf_schedule schedule;
        recipe->kernels[i].is_chained = true;
        recipe->kernels[i].is_chained = tf_plan(request, recipe, &schedule) == TUNEFFT_OK;
        tf_schedule_free(&schedule);
    }
}

static tf_recipe draw_recipe(const transform_case *test, tunefft_family family)
{
    static tf_ranked_recipe ranked[OUTLINES];
    tf_request request = {.facts = cramped, .family = family, .max_scratch_bytes = UINT64_MAX};
    random_stream stream = {test->seed};
    int count = 0;
    ck_assert_int_eq(tf_problem_from_user(&test->problem, test->direction, &request.problem),
                     TUNEFFT_OK);
    ck_assert_int_eq(tf_rank_recipes(&request, TF_BREADTH_MEASURE, ranked, OUTLINES, &count),
                     TUNEFFT_OK);
    tf_recipe recipe = ranked[random_between(&stream, 0, (uint64_t)count - 1)].recipe;
    draw_kernels(&request, &stream, &recipe);
    chain_passes(&request, &recipe);
    return recipe;
}

static bool has_several_chunks(const tunefft_problem *problem)
{
    uint64_t bytes = 0;
    ck_assert_int_eq(tunefft_problem_get_bytes(problem, &bytes, NULL), TUNEFFT_OK);
    return bytes > 128 << 10;
}

static void assert_right(transform_case *test, const char *recipe)
{
    tunefft_context *context = NULL;
    test->options = (tunefft_plan_options){.recipe = recipe};
    ck_assert_int_eq(tunefft_context_create(NULL, &context), TUNEFFT_OK);
    const verdict result = verify_case(context, test);
    ck_assert_msg(result.ok, "%s", result.message);
    tunefft_context_destroy(context);
}

/* A third each: of the GPU family, of the CPU family, and of the CPU family with a chain. */
START_TEST(random_candidates_are_right)
{
    transform_case test;
    tf_recipe recipe;
    int attempt = 0;
    do {
        ck_assert_int_lt(attempt, SEEDS_PER_CASE);
        test = case_from_seed((uint64_t)_i * SEEDS_PER_CASE + (uint64_t)attempt++,
                              REAL_TO_REAL | HALF_STORAGE | SPECTRAL);
        test.problem.struct_size = sizeof test.problem;
        if (test.problem.directions == TUNEFFT_BOTH_DIRECTIONS) {
            test.problem.directions = _i % 2 ? TUNEFFT_FORWARD : TUNEFFT_INVERSE;
        }
        test.direction = test.problem.directions;
        recipe = draw_recipe(&test, _i % 3 == 0 ? TUNEFFT_FAMILY_GPU : TUNEFFT_FAMILY_CPU);
    } while (_i % 3 == 2 && !(tf_recipe_has_chain(&recipe) && has_several_chunks(&test.problem)));

    char *text = NULL;
    ck_assert_int_eq(tf_recipe_to_text(&recipe, &text), TUNEFFT_OK);
    assert_right(&test, text);
    free(text);
}
END_TEST

/* Its first pass tangles, and does not read all of the input before it writes. */
START_TEST(a_paired_split_in_place_spares_input_that_lies_elsewhere)
{
    transform_case test = case_from_text("c2r-f32-96-b5-inplace");
    test.problem.spectrum_distance = 49;
    test.problem.signal_distance = 128;
    assert_right(&test, "split:8x6 [cpu r1 v1 t1] [cpu r8 v1 t1] [cpu r6 v1 t1]");
}
END_TEST

/* 58 real points are 29 complex ones, whose convolution fits into 56. */
START_TEST(an_even_real_convolution_has_half_the_length)
{
    transform_case test = case_from_text(_i == 0 ? "r2c-f32-58-b5" : "c2r-f32-58-b5-inplace");
    assert_right(&test, "bluestein:8x7 [gpu r8 w8 t8] [gpu r7 w8 t8] [gpu r8 w8 t8]");
}
END_TEST

/* 10 points in each lane make the last vectors overlap. The last two go lane by lane. */
START_TEST(a_real_row_can_be_spread_over_the_lanes)
{
    transform_case test = case_from_text(_i % 2 ? "c2r-f32-80-b3" : "r2c-f32-80-b3-inplace");
    if (_i >= 2) {
        test.problem.placement = TUNEFFT_OUT_OF_PLACE;
        test.problem.spectrum_format = TUNEFFT_PLANAR;
        test.problem.spectrum_lengths[0] = 27;
        test.problem.signal_strides[0] = -3;
    }
    assert_right(&test, "direct:80 [cpu r5.2 v4 t1 spread]");
}
END_TEST

START_TEST(no_recipe_reads_the_padding_of_a_convolution)
{
    const char *recipe = "bluestein:8x7 [gpu r8 w8 t8 relay-in] [gpu r7 w8 t8] [gpu r8 w8 t8]";
    ck_assert_int_eq(tf_recipe_check("c2c-f32-29", recipe), TUNEFFT_ERROR_ARGUMENT);
    ck_assert_ptr_nonnull(strstr(tunefft_last_error(), "padding"));
}
END_TEST

void add_tests(TCase *tests)
{
    const int count = getenv("TUNEFFT_TEST_FULL") ? FULL_CASES : USUAL_CASES;
    tcase_add_loop_test(tests, random_candidates_are_right, 0, count);
    tcase_add_test(tests, a_paired_split_in_place_spares_input_that_lies_elsewhere);
    tcase_add_loop_test(tests, an_even_real_convolution_has_half_the_length, 0, 2);
    tcase_add_loop_test(tests, a_real_row_can_be_spread_over_the_lanes, 0, 4);
    tcase_add_test(tests, no_recipe_reads_the_padding_of_a_convolution);
}

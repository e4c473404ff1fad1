/* Whether two passes may be chained depends on every stride of both. So this takes random problems,
 * chains their passes wherever the planner lets it, and checks the result on a device. */
#include "plan/candidates.h"
#include "suite.h"
#include "support/verify.h"

#include <stdlib.h>

enum { USUAL_CASES = 10, FULL_CASES = 300, SEEDS_PER_CASE = 1000 };

/* A CPU with so little room that most problems take several passes. */
static const tf_facts cramped = {.has_f64 = true,
                                 .max_work_items = 1,
                                 .local_bytes = 8 << 10,
                                 .max_buffer_bytes = 1 << 30,
                                 .memory_bytes = 1 << 30,
                                 .is_cpu = true,
                                 .units = 2,
                                 .megahertz = 2000,
                                 .warp_size = 8,
                                 .vector_bytes = 16,
                                 .unit_registers = 16,
                                 .unit_bytes_per_cycle = 6};

/* The case's recipe with as many links as the planner takes, or NULL if it takes none. */
static char *chained_recipe(const transform_case *test)
{
    tf_request request = {.facts = cramped, .max_scratch_bytes = UINT64_MAX};
    tf_ranked_recipe best;
    int count = 0;
    ck_assert_int_eq(tf_problem_from_user(&test->problem, test->direction, &request.problem),
                     TUNEFFT_OK);
    ck_assert_int_eq(tf_rank_recipes(&request, TF_BREADTH_MODEL, &best, 1, &count), TUNEFFT_OK);
    for (int i = 1; i < best.recipe.kernel_count; i++) {
        tf_schedule schedule;
        best.recipe.kernels[i].is_chained = true;
        best.recipe.kernels[i].is_chained =
            tf_plan(&request, &best.recipe, &schedule) == TUNEFFT_OK;
        tf_schedule_free(&schedule);
    }
    char *text = NULL;
    if (tf_recipe_has_chain(&best.recipe)) {
        ck_assert_int_eq(tf_recipe_to_text(&best.recipe, &text), TUNEFFT_OK);
    }
    return text;
}

static bool has_several_chunks(const tunefft_problem *problem)
{
    uint64_t bytes = 0;
    ck_assert_int_eq(tunefft_problem_get_bytes(problem, &bytes, NULL), TUNEFFT_OK);
    return bytes > 128 << 10;
}

START_TEST(random_problems_are_right_when_chained)
{
    transform_case test;
    char *recipe = NULL;
    for (int attempt = 0; !recipe; attempt++) {
        ck_assert_int_lt(attempt, SEEDS_PER_CASE);
        test = case_from_seed((uint64_t)_i * SEEDS_PER_CASE + (uint64_t)attempt);
        test.problem.struct_size = sizeof test.problem;
        if (test.problem.directions == TUNEFFT_BOTH_DIRECTIONS) {
            test.problem.directions = _i % 2 ? TUNEFFT_FORWARD : TUNEFFT_INVERSE;
        }
        test.direction = test.problem.directions;
        recipe = has_several_chunks(&test.problem) ? chained_recipe(&test) : NULL;
    }
    test.options = (tunefft_plan_options){.recipe = recipe};
    tunefft_context *context = NULL;
    ck_assert_int_eq(tunefft_context_create(NULL, &context), TUNEFFT_OK);
    const verdict result = verify_case(context, &test);
    ck_assert_msg(result.ok, "%s", result.message);
    tunefft_context_destroy(context);
    free(recipe);
}
END_TEST

void add_tests(TCase *tests)
{
    const int count = getenv("TUNEFFT_TEST_FULL") ? FULL_CASES : USUAL_CASES;
    tcase_add_loop_test(tests, random_problems_are_right_when_chained, 0, count);
}

/* A caller or an imported table may give any recipe that the planner accepts, also one that no
 * search would propose. So this changes the kernels of a candidate at random, keeps each change
 * that is accepted, and checks the result on the real device. */
#include "plan/model/candidates.h"
#include "planner/profiles.h"
#include "support/random.h"
#include "support/runner.h"
#include "support/verify.h"

#include <stdlib.h>

enum { USUAL_CASES = 3, FULL_CASES = 120, FIRST_SEED = 7000000, OUTLINES = 12, CHANGES = 30 };

/* A CPU with so little room that most problems take several passes. Any device has as much. */
static const tf_facts cramped = {TWO_CORE_CPU, .max_work_items = 64, .local_bytes = 8 << 10,
                                 .vector_bytes = 16, .unit_registers = 16};

/* Moves a factor from one radix to the next, which may be a new one. */
static void shift_factor(tf_kernel *kernel, random_stream *stream)
{
    const int from = (int)random_between(stream, 0, (uint64_t)kernel->radix_count - 1);
    const uint32_t factor = (uint32_t)random_between(stream, 2, 5);
    if (kernel->radices[from] % factor != 0 || from + 1 == TF_MAX_RADICES) {
        return;
    }
    if (from + 1 == kernel->radix_count) {
        kernel->radices[kernel->radix_count++] = 1;
    }
    kernel->radices[from] /= factor;
    kernel->radices[from + 1] *= factor;
}

static void change_kernel(tf_kernel *kernel, random_stream *stream)
{
    const bool is_gpu = kernel->family == tf_families[TUNEFFT_FAMILY_GPU];
    switch (random_between(stream, 0, 4)) {
    case 0:
        kernel->flags ^= 1U << random_between(stream, 0, 5);
        break;
    case 1:
        kernel->transforms_per_group = kernel->lanes * (uint32_t)random_between(stream, 1, 9);
        break;
    case 2:
        kernel->family =
            tf_families[random_chance(stream, 50) ? TUNEFFT_FAMILY_GPU : TUNEFFT_FAMILY_CPU];
        kernel->work_items = kernel->lanes = 1;
        break;
    case 3:
        kernel->work_items = is_gpu ? (uint32_t)random_between(stream, 1, 64) : 1;
        kernel->lanes = is_gpu ? 1 : 1U << random_between(stream, 0, 4);
        break;
    default:
        shift_factor(kernel, stream);
    }
}

/* The recipe has to get through its text, as a caller's would. */
static bool is_accepted(const tf_request *request, const tf_recipe *recipe)
{
    char *text = NULL;
    tf_recipe parsed;
    tf_schedule schedule = {0};
    const bool accepted = tf_recipe_to_text(recipe, &text) == TUNEFFT_OK &&
                          tf_recipe_parse(text, &parsed) == TUNEFFT_OK &&
                          tf_plan(request, &parsed, &schedule) == TUNEFFT_OK;
    tf_schedule_free(&schedule);
    free(text);
    return accepted;
}

static tf_recipe draw_recipe(const transform_case *test)
{
    static tf_ranked_recipe ranked[OUTLINES];
    random_stream stream = {test->seed};
    tf_request request = {.facts = cramped, .max_scratch_bytes = UINT64_MAX};
    int count = 0;
    ck_assert_int_eq(tf_problem_from_user(&test->problem, test->direction, &request.problem),
                     TUNEFFT_OK);
    ck_assert_int_eq(tf_rank_recipes(&request, TF_BREADTH_MEASURE, ranked, OUTLINES, &count),
                     TUNEFFT_OK);
    tf_recipe recipe = ranked[random_between(&stream, 0, (uint64_t)count - 1)].recipe;
    for (int i = 0; i < CHANGES * recipe.kernel_count; i++) {
        tf_recipe changed = recipe;
        change_kernel(&changed.kernels[i % recipe.kernel_count], &stream);
        if (is_accepted(&request, &changed)) {
            recipe = changed;
        }
    }
    return recipe;
}

START_TEST(any_accepted_recipe_is_right)
{
    transform_case test = case_from_seed(FIRST_SEED + (uint64_t)_i, REAL_TO_REAL | HALF_STORAGE);
    test.problem.struct_size = sizeof test.problem;
    if (test.problem.directions == TUNEFFT_BOTH_DIRECTIONS) {
        test.problem.directions = _i % 2 ? TUNEFFT_FORWARD : TUNEFFT_INVERSE;
    }
    test.direction = test.problem.directions;
    const tf_recipe recipe = draw_recipe(&test);
    char *text = NULL;
    tunefft_context *context = NULL;
    ck_assert_int_eq(tf_recipe_to_text(&recipe, &text), TUNEFFT_OK);
    ck_assert_int_eq(tunefft_context_create(NULL, &context), TUNEFFT_OK);
    test.options = (tunefft_plan_options){.recipe = text};
    const verdict result = verify_case(context, &test);
    tunefft_context_destroy(context);
    free(text);
    ck_assert_msg(result.ok, "%s", result.message);
}
END_TEST

void add_tests(TCase *tests)
{
    const int count = getenv("TUNEFFT_TEST_FULL") ? FULL_CASES : USUAL_CASES;
    tcase_add_loop_test(tests, any_accepted_recipe_is_right, 0, count);
}

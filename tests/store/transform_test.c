/* No trouble with either file fails a plan or changes a transform's result. */
#include "faults.h"
#include "fixture.h"

#include "support/verify.h"

/* A new context each time, so that nothing comes from memory. */
static tunefft_origin plan_and_verify(tunefft_effort effort)
{
    const tunefft_context_options options = {.struct_size = sizeof options, .log = test_log.write};
    tunefft_context *context = NULL;
    cl_command_queue queue = NULL;
    ASSERT_OK(tunefft_context_create(&options, &context));
    ASSERT_OK(tunefft_context_get_opencl(context, NULL, NULL, &queue));

    transform_case test = case_from_text("c2c-f32-16-b9");
    test.options.effort = effort;
    test.options.budget_seconds = 0.001; /* The first candidate is always tried. */
    tunefft_plan *plan = NULL;
    ASSERT_OK(plan_case(context, &test, &plan));
    const verdict result = verify_plan(plan, queue, &test);
    ck_assert_msg(result.ok, "%s", result.message);

    tunefft_plan_info info = {.struct_size = sizeof info};
    ASSERT_OK(tunefft_plan_get_info(plan, TUNEFFT_FORWARD, &info));
    tunefft_plan_destroy(plan);
    tunefft_context_destroy(context);
    return info.origin;
}

START_TEST(transform_succeeds_under_each_fault)
{
    const file_fault *fault = &faults[_i];
    ck_assert(save_test_winner(3));
    save_test_binary("source", 50000);
    fault->inflict(TUNING_FILE);
    fault->inflict(KERNELS_FILE);
    const uint64_t digest = file_digest(TUNING_FILE);

    ck_assert_int_ne(plan_and_verify(TUNEFFT_ESTIMATE), TUNEFFT_ORIGIN_STORE);
    plan_and_verify(TUNEFFT_MEASURE);
    ASSERT_CONTAINS(logged_text(), fault->message);
    ck_assert_uint_eq(file_digest(TUNING_FILE), digest);
}
END_TEST

START_TEST(stored_recipe_is_used_only_while_it_is_valid)
{
    plan_and_verify(TUNEFFT_MEASURE);
    ck_assert_int_eq(plan_and_verify(TUNEFFT_ESTIMATE), TUNEFFT_ORIGIN_STORE);
    run_sql(TUNING_FILE, "UPDATE winners SET recipe = recipe || ' } kernel void k() {'");
    ck_assert_int_ne(plan_and_verify(TUNEFFT_ESTIMATE), TUNEFFT_ORIGIN_STORE);
    run_sql(TUNING_FILE, "UPDATE winners SET recipe = '" RECIPE "'"); /* Of another length. */
    ck_assert_int_ne(plan_and_verify(TUNEFFT_ESTIMATE), TUNEFFT_ORIGIN_STORE);
}
END_TEST

/* The search separates the inputs, after which they need no detour through scratch. */
START_TEST(tuning_on_overlapping_input_leaves_a_store_that_imports)
{
    const tunefft_problem problem = {sizeof problem,
                                     .rank = 2,
                                     .shape = {4, 4},
                                     .placement = TUNEFFT_IN_PLACE,
                                     .directions = TUNEFFT_FORWARD,
                                     .signal_strides = {2, 1}};
    const tunefft_tune_options options = {sizeof options, .budget_seconds = 1e-3};
    tunefft_context *context = NULL;
    char *table = NULL;
    ASSERT_OK(tunefft_context_create(NULL, &context));
    ASSERT_OK(tunefft_tune(context, &problem, &options, NULL));
    ASSERT_OK(tunefft_store_export(&table));
    ASSERT_OK(import_text(table));
    free(table);
    tunefft_context_destroy(context);
}
END_TEST

void add_transform_tests(TCase *tests)
{
    tcase_add_test(tests, tuning_on_overlapping_input_leaves_a_store_that_imports);
    tcase_add_loop_test(tests, transform_succeeds_under_each_fault, 0, FAULT_COUNT);
    tcase_add_test(tests, stored_recipe_is_used_only_while_it_is_valid);
}

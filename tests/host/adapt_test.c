/* Calls without a plan handle start on the general kernels, and compile once that pays. */
#include "transforms/harness.h"
#include "tunefft_host.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { LINE_BYTES = 512, MOST_CALLS = 60000 };

static char last_line[LINE_BYTES];

static void keep_line(const char *line, void *unused)
{
    (void)unused;
    snprintf(last_line, sizeof last_line, "%s", line);
}

/* Its cache on disk is empty, but the process remembers each problem. So no two tests share one. */
static tunefft_context *open_afresh(void)
{
    char file[LINE_BYTES];
    ck_assert_msg(getenv("TUNEFFT_HOME"), "these tests clear the cache, so set TUNEFFT_HOME");
    snprintf(file, sizeof file, "%s/kernels.db", getenv("TUNEFFT_HOME"));
    unlink(file);
    unsetenv("TUNEFFT_COMPILE");
    const tunefft_context_options options = {
        .struct_size = sizeof options, .opencl_context = shared_opencl_context(), .log = keep_line};
    tunefft_context *context = NULL;
    ASSERT_OK(tunefft_context_create(&options, &context));
    return context;
}

static transform_case on_host(const char *problem)
{
    transform_case test = case_from_text(problem);
    test.direction = test.problem.directions = TUNEFFT_FORWARD;
    test.memory = ON_HOST;
    return test;
}

/* Checks the result, and returns whether a new plan has taken the general kernels. */
static bool starts_general(tunefft_context *context, const transform_case *test)
{
    *last_line = '\0';
    assert_passed(verify_case(context, test));
    ck_assert_ptr_nonnull(strstr(last_line, ", from "));
    return strstr(last_line, "[general ") != NULL;
}

START_TEST(a_repeated_call_moves_to_a_compiled_kernel_and_keeps_its_bits)
{
    skip_without_general_kernels();
    tunefft_context *context = open_afresh();
    const transform_case test = on_host("c2c-f32-360-b32");
    ck_assert(starts_general(context, &test));
    const verdict before = verify_case(context, &test);
    cl_float2 *data = allocate((uint64_t)2 * 360 * 32, sizeof *data);
    for (int call = 0; call < MOST_CALLS && !strstr(last_line, "moving to "); call++) {
        ASSERT_OK(tunefft_transform(context, &test.problem, TUNEFFT_FORWARD, data,
                                    data + (size_t)360 * 32, NULL));
    }
    ck_assert_msg(strstr(last_line, "moving to ") && !strstr(last_line, "[general "), "%s",
                  last_line);
    const verdict after = verify_case(context, &test);
    assert_passed(after);
    ck_assert_uint_eq(before.digest, after.digest);
    free(data);
    tunefft_context_destroy(context);
}
END_TEST

START_TEST(a_cached_kernel_serves_at_once_unless_the_process_began_without_it)
{
    skip_without_general_kernels();
    tunefft_context *context = open_afresh();
    transform_case known = on_host("c2c-f32-96-b32");
    transform_case begun = on_host("c2c-f32-104-b32");
    ck_assert(starts_general(context, &begun));
    ASSERT_OK(tunefft_plan_destroy(must_plan(context, &known)));
    ASSERT_OK(tunefft_plan_destroy(must_plan(context, &begun)));
    tunefft_context_destroy(context);

    const tunefft_context_options options = {.struct_size = sizeof options, .log = keep_line};
    ASSERT_OK(tunefft_context_create(&options, &context));
    ck_assert(!starts_general(context, &known));
    ck_assert(starts_general(context, &begun));
    tunefft_context_destroy(context);
}
END_TEST

START_TEST(a_prepared_call_is_compiled)
{
    tunefft_context *context = open_afresh();
    const transform_case test = on_host("c2c-f32-40-b32");
    ASSERT_OK(tunefft_transform_prepare(context, &test.problem, TUNEFFT_FORWARD, NULL));
    ck_assert(strstr(last_line, ", from ") && !strstr(last_line, "[general "));
    tunefft_context_destroy(context);
}
END_TEST

START_TEST(the_variable_overrides_the_choice)
{
    tunefft_context *context = open_afresh();
    const transform_case tests[] = {on_host("c2c-f32-48-b32"), on_host("c2c-f32-48-b33")};
    tunefft_plan *plan = NULL;
    setenv("TUNEFFT_COMPILE", "sometimes", 1);
    const tunefft_plan_options options = {sizeof options, TUNEFFT_ADAPTIVE};
    ASSERT_REFUSED(tunefft_plan_create(context, &tests->problem, &options, &plan),
                   TUNEFFT_ERROR_ARGUMENT, "TUNEFFT_COMPILE is \"sometimes\"");
    setenv("TUNEFFT_COMPILE", "always", 1);
    ck_assert(!starts_general(context, &tests[0]));
    setenv("TUNEFFT_COMPILE", "never", 1);
    ck_assert(starts_general(context, &tests[1]));
    tunefft_context_destroy(context);
}
END_TEST

START_TEST(an_adaptive_plan_chooses_for_itself)
{
    const transform_case test = short_case();
    const tunefft_callback load = {sizeof load, "float2 load(global float2 *x, ulong i) {}"};
    const tunefft_plan_options options[] = {
        {sizeof *options, TUNEFFT_ADAPTIVE, .family = TUNEFFT_FAMILY_GPU},
        {sizeof *options, TUNEFFT_ADAPTIVE, .recipe = "staged:16"},
        {sizeof *options, TUNEFFT_ADAPTIVE, .load = &load}};
    static const char *const names[] = {"family is given", "recipe is given", "load is given"};
    tunefft_plan *plan = NULL;
    ASSERT_REFUSED(tunefft_plan_create(shared_context(), &test.problem, &options[_i], &plan),
                   TUNEFFT_ERROR_ARGUMENT, names[_i]);
    ASSERT_REFUSED(tunefft_plan_adapt(NULL), TUNEFFT_ERROR_ARGUMENT, "plan");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_repeated_call_moves_to_a_compiled_kernel_and_keeps_its_bits);
    tcase_add_test(tests, a_cached_kernel_serves_at_once_unless_the_process_began_without_it);
    tcase_add_test(tests, a_prepared_call_is_compiled);
    tcase_add_test(tests, the_variable_overrides_the_choice);
    tcase_add_loop_test(tests, an_adaptive_plan_chooses_for_itself, 0, 3);
}

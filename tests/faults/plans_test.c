/* Faults while contexts and plans are made, and while transforms are enqueued. */
#include "faults/sweep.h"
#include "tunefft_snippet.h"

static transform_case with_recipe(const char *problem, const char *recipe)
{
    transform_case test = case_from_text(problem);
    test.problem.directions = TUNEFFT_FORWARD;
    test.options.recipe = recipe;
    return test;
}

static bool choose_a_device(tunefft_context *context)
{
    (void)context;
    uint32_t count = 0;
    tunefft_device_info info = {.struct_size = sizeof info};
    tunefft_context *own = NULL;
    const bool is_made = EXPOSED(tunefft_device_count(&count)) &&
                         EXPOSED(tunefft_device_get_info(0, &info)) &&
                         EXPOSED(tunefft_context_create(NULL, &own));
    ASSERT_IN_ROUND(is_made == (own != NULL));
    ASSERT_IN_ROUND(!is_made || (count > 0 && info.memory_bytes > 0));
    ASSERT_IN_ROUND(EXPOSED(tunefft_context_destroy(own)));
    return is_made;
}

/* A query that fails may leave a default behind, with which transforms must still be right. */
static bool wrap_a_context(tunefft_context *context)
{
    (void)context;
    const tunefft_context_options options = {.struct_size = sizeof options,
                                             .opencl_context = shared_opencl_context()};
    const transform_case test = short_case();
    tunefft_context *own = NULL;
    const bool is_made = EXPOSED(tunefft_context_create(&options, &own));
    ASSERT_IN_ROUND(is_made == (own != NULL));
    if (is_made) {
        assert_passed(verify_case(own, &test));
    }
    tunefft_context_destroy(own);
    return is_made;
}

static bool plan_for_a_profile(tunefft_context *context)
{
    (void)context;
    const transform_case test = with_recipe("c2c-f32-4-b3", NULL);
    tunefft_context *own = NULL;
    tunefft_plan *plan = NULL;
    const bool has_plan = EXPOSED(tunefft_context_create_for_profile("h100", &own)) &&
                          EXPOSED(plan_case(own, &test, &plan));
    ASSERT_IN_ROUND(has_plan == (plan != NULL));
    ASSERT_IN_ROUND(!has_plan || strstr(must_get_info(plan, TUNEFFT_FORWARD).recipe, "[gpu "));
    tunefft_plan_destroy(plan);
    tunefft_context_destroy(own);
    return has_plan;
}

static bool one_pass(tunefft_context *context)
{
    const transform_case test = short_case();
    return attempt_case(context, &test);
}

static bool real(tunefft_context *context)
{
    transform_case test = case_from_text("r2c-f32-8-b3-inplace");
    test.problem.directions = TUNEFFT_BOTH_DIRECTIONS;
    return attempt_case(context, &test);
}

static bool slices_with_scratch(tunefft_context *context)
{
    transform_case test = tiny_scratch_case();
    test.problem.directions = TUNEFFT_FORWARD;
    test.options.max_scratch_bytes = 16 * sizeof(cl_float2);
    return attempt_case(context, &test);
}

static const char gpu_chain[] = "split:4x4 [gpu r4 w4 t4] [gpu r4 w4 t4 chained]";
static const char cpu_chain[] = "split:4x4 [cpu r4 v4 t4] [cpu r4 v4 t4 chained]";

/* Only a GPU's chain has counters to clear, but few devices can run one. */
static bool chain(tunefft_context *context)
{
    static const char *recipe;
    transform_case test = with_recipe("c2c-f32-16-b4", gpu_chain);
    if (!recipe) {
        tunefft_plan *plan = NULL;
        recipe = plan_case(context, &test, &plan) == TUNEFFT_OK ? gpu_chain : cpu_chain;
        tunefft_plan_destroy(plan);
    }
    test.options.recipe = recipe;
    return attempt_case(context, &test);
}

static bool joined_passes(tunefft_context *context)
{
    const transform_case test =
        with_recipe("c2c-f32-16-b3", "split:4x4 [gpu r4 w4 t4] [gpu r4 w4 t4 joined]");
    return attempt_case(context, &test);
}

static bool pointers(tunefft_context *context)
{
    transform_case test = tiny_scratch_case();
    test.problem.directions = TUNEFFT_FORWARD;
    test.memory = IN_SVM;
    SKIP_UNLESS(device_has_memory(IN_SVM, shared_queue()), "the device has no such pointers");
    return attempt_case(context, &test);
}

static bool bluestein(tunefft_context *context)
{
    const transform_case test = with_recipe("c2c-f32-7-b3", "bluestein:16 [gpu r4.4 w4 t1]");
    return attempt_case(context, &test);
}

static bool staged(tunefft_context *context)
{
    transform_case test = with_recipe("c2c-f32-4-b3", NULL);
    test.options.family = TUNEFFT_FAMILY_STAGED;
    return attempt_case(context, &test);
}

static bool callbacks(tunefft_context *context)
{
    static const tunefft_callback both = {
        .struct_size = sizeof both,
        .source = "float2 load(global const float2 *x, ulong i, global void *d) { return x[i]; }\n"
                  "void store(global float2 *y, ulong i, global void *d, float2 v) { y[i] = v; }"};
    transform_case test = with_recipe("c2c-f32-4-b3", "direct:4 [gpu r4 w4 t4]");
    test.options.load = test.options.store = &both;
    return attempt_case(context, &test);
}

static bool pruned_axes(tunefft_context *context)
{
    transform_case test = with_recipe("r2c-f32-4x8-b3", NULL);
    test.problem.spectrum_lengths[0] = 3;
    test.problem.spectrum_lengths[1] = 2;
    return attempt_case(context, &test);
}

static bool operator_on_columns(tunefft_context *context)
{
    static const tunefft_column columns[] = {{{-1}, 3}};
    transform_case test = with_recipe("c2c-f32-8-b3", "convolve:8 [gpu r8 w4 t4]");
    test.problem.directions = TUNEFFT_INVERSE;
    test.problem.factor = TUNEFFT_FACTOR_FUNCTION;
    test.problem.columns = columns;
    test.problem.column_count = 1;
    return attempt_case(context, &test);
}

static tunefft_status expecting_build_error(tunefft_status status)
{
    return status == TUNEFFT_ERROR_BUILD ? TUNEFFT_OK : status;
}

static bool broken_callback(tunefft_context *context)
{
    static const tunefft_callback load = {.struct_size = sizeof load, .source = "not OpenCL C"};
    transform_case test = with_recipe("c2c-f32-4-b3", "direct:4 [gpu r4 w4 t4]");
    tunefft_plan *plan = NULL;
    test.options.load = &load;
    const bool is_refused = EXPOSED(expecting_build_error(plan_case(context, &test, &plan)));
    ASSERT_IN_ROUND(plan == NULL);
    return is_refused;
}

/* The second transform finds the scratch of the first, which another queue has used. */
static bool two_queues(tunefft_context *context)
{
    const transform_case test = tiny_scratch_case();
    tunefft_plan *plan = must_plan(context, &test);
    cl_event done[2] = {NULL, NULL};
    bool has_run = true;
    for (int i = 0; i < 2 && has_run; i++) {
        cl_command_queue queue = create_queue(shared_opencl_context(), true);
        workload work;
        must_create_workload(&work, queue, &test);
        has_run = EXPOSED(workload_enqueue(&work, plan, queue, done[0], &done[i])) &&
                  clWaitForEvents(1, &done[i]) == CL_SUCCESS;
        ASSERT_CL(clFinish(queue));
        if (has_run) {
            assert_transformed(&work, queue);
        } else {
            workload_release(&work);
        }
        clReleaseCommandQueue(queue);
    }
    for (int i = 0; i < 2 && done[i]; i++) {
        clReleaseEvent(done[i]);
    }
    tunefft_plan_destroy(plan);
    return has_run;
}

static const char *source_of(const tunefft_snippet *snippet)
{
    tunefft_snippet_info info = {.struct_size = sizeof info};
    ASSERT_OK(tunefft_snippet_get_info(snippet, &info));
    return info.source;
}

static bool snippet(tunefft_context *context)
{
    tunefft_snippet *expected = NULL;
    tunefft_snippet *made = NULL;
    ASSERT_OK(tunefft_snippet_create(context, 67, NULL, &expected));
    const bool is_made = EXPOSED(tunefft_snippet_create(context, 67, NULL, &made));
    ASSERT_IN_ROUND(is_made ? strcmp(source_of(made), source_of(expected)) == 0 : !made);
    tunefft_snippet_destroy(made);
    tunefft_snippet_destroy(expected);
    return is_made;
}

static const scenario scenarios[] = {
    {"choosing a device", choose_a_device},
    {"wrapping a context", wrap_a_context},
    {"a profile", plan_for_a_profile},
    {"one pass", one_pass},
    {"real", real},
    {"slices with scratch", slices_with_scratch},
    {"chain", chain},
    {"joined passes", joined_passes},
    {"pointers", pointers},
    {"Bluestein", bluestein},
    {"staged", staged},
    {"callbacks", callbacks},
    {"pruned axes", pruned_axes},
    {"operator on columns", operator_on_columns},
    {"broken callback", broken_callback},
    {"two queues", two_queues},
    {"snippet", snippet},
};

START_TEST(each_call_may_fail)
{
    sweep(&scenarios[_i]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_call_may_fail, 0, COUNT(scenarios));
}

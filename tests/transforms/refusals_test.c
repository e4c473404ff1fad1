/* A request that cannot be right is refused before anything is launched, and the message names the
 * argument. */
#include <math.h>
#include <stdio.h>

#include "harness.h"

#define TWO_TO(power) (INT64_C(1) << (power))

/* ---- Planning -------------------------------------------------------------------------------- */

static const struct {
    const char *argument;
    tunefft_problem problem;
} wrong_problems[] = {
    {"rank", {.rank = 0}},
    {"rank", {.rank = TUNEFFT_MAX_RANK + 1, .shape = {2, 2, 2, 2, 2, 2, 2, 2}}},
    {"shape", {.rank = 1, .shape = {0}}},
    {"shape", {.rank = 2, .shape = {0, 8}, .axes = 2}},
    {"axes", {.rank = 2, .shape = {8, 8}, .axes = 4}},

    {"kind", {.rank = 1, .shape = {8}, .kind = (tunefft_kind)13}},
    {"precision", {.rank = 1, .shape = {8}, .precision = (tunefft_precision)99}},
    {"placement", {.rank = 1, .shape = {8}, .placement = (tunefft_placement)3}},
    {"directions", {.rank = 1, .shape = {8}, .directions = (tunefft_direction)3}},
    {"signal_format", {.rank = 1, .shape = {8}, .signal_format = (tunefft_format)2}},
    {"spectrum_format", {.rank = 1, .shape = {8}, .spectrum_format = (tunefft_format)2}},
    {"norm", {.rank = 1, .shape = {8}, .norm = (tunefft_norm)4}},
    {"forward_scale", {.rank = 1, .shape = {8}, .forward_scale = NAN}},
    {"inverse_scale", {.rank = 1, .shape = {8}, .inverse_scale = INFINITY}},

    /* Formats that do not go with the rest. */
    {"signal_format",
     {.kind = TUNEFFT_REAL, .rank = 1, .shape = {8}, .signal_format = TUNEFFT_PLANAR}},
    {"spectrum_format",
     {.rank = 1, .shape = {8}, .placement = TUNEFFT_IN_PLACE, .spectrum_format = TUNEFFT_PLANAR}},

    /* Outputs that overlap. */
    {"spectrum_strides", {.rank = 2, .shape = {4, 4}, .spectrum_strides = {3, 1}}},
    {"spectrum_strides", {.rank = 2, .shape = {4, 4}, .spectrum_strides = {0, 1}}},
    {"spectrum_strides", {.rank = 2, .shape = {4, 4}, .spectrum_strides = {-2, 2}}},
    {"spectrum_distance", {.rank = 1, .shape = {8}, .batch = 2, .spectrum_distance = 7}},
    {"signal_distance", {.rank = 1, .shape = {8}, .batch = 2, .signal_distance = 7}},
    {"spectrum_distance",
     {.kind = TUNEFFT_REAL, .rank = 1, .shape = {8}, .batch = 2, .spectrum_distance = 4}},

    /* Sizes that overflow. */
    {"shape", {.rank = 1, .shape = {UINT64_MAX}}},
    {"shape", {.rank = 2, .shape = {TWO_TO(32), TWO_TO(32)}}},
    {"batch", {.rank = 1, .shape = {1024}, .batch = TWO_TO(54)}},
    {"signal_strides", {.rank = 1, .shape = {8}, .signal_strides = {TWO_TO(61)}}},
    {"spectrum_strides", {.rank = 1, .shape = {8}, .spectrum_strides = {INT64_MIN}}},
    {"signal_distance", {.rank = 1, .shape = {8}, .batch = 3, .signal_distance = INT64_MAX}},
};

static void assert_no_plan(const transform_case *test, tunefft_status status, const char *argument)
{
    tunefft_plan *plan = (tunefft_plan *)&plan;
    ASSERT_REFUSED(plan_case(shared_context(), test, &plan), status, argument);
    ck_assert_ptr_null(plan);
}

START_TEST(a_wrong_problem_gets_no_plan_and_no_size)
{
    transform_case test = {.problem = wrong_problems[_i].problem};
    test.problem.struct_size = sizeof test.problem;
    assert_no_plan(&test, TUNEFFT_ERROR_ARGUMENT, wrong_problems[_i].argument);
    ASSERT_REFUSED(tunefft_problem_get_bytes(&test.problem, NULL, NULL), TUNEFFT_ERROR_ARGUMENT,
                   wrong_problems[_i].argument);
}
END_TEST

START_TEST(overlapping_inputs_are_allowed)
{
    /* Windows that slide over one signal. */
    const transform_case test = {.problem = {.rank = 1,
                                             .shape = {16},
                                             .batch = 9,
                                             .signal_distance = 4,
                                             .directions = TUNEFFT_FORWARD}};
    tunefft_plan_destroy(must_plan(shared_context(), &test));
}
END_TEST

START_TEST(a_problem_larger_than_the_device_is_refused_with_the_limit)
{
    const tunefft_device_info device = shared_device();
    transform_case test = short_case();
    *(_i == 0 ? &test.problem.batch : &test.problem.shape[0]) = TWO_TO(42);
    assert_no_plan(&test, TUNEFFT_ERROR_MEMORY, "device");

    char buffer_limit[32];
    char memory_limit[32];
    snprintf(buffer_limit, sizeof buffer_limit, "%zu", (size_t)device.max_buffer_bytes);
    snprintf(memory_limit, sizeof memory_limit, "%zu", (size_t)device.memory_bytes);
    const char *message = tunefft_last_error();
    ck_assert_msg(strstr(message, buffer_limit) || strstr(message, memory_limit), "%s", message);
}
END_TEST

static const struct {
    const char *argument;
    tunefft_status status;
    tunefft_plan_options options;
} wrong_options[] = {
    {"effort", TUNEFFT_ERROR_ARGUMENT, {.effort = (tunefft_effort)9}},
    {"family", TUNEFFT_ERROR_ARGUMENT, {.family = (tunefft_family)9}},
    {"family", TUNEFFT_ERROR_ARGUMENT, {.effort = TUNEFFT_INSTANT, .family = TUNEFFT_FAMILY_GPU}},
    {"budget_seconds", TUNEFFT_ERROR_ARGUMENT, {.budget_seconds = -1}},
    {"recipe", TUNEFFT_ERROR_ARGUMENT, {.recipe = "nonsense"}},
    {"family", TUNEFFT_ERROR_UNSUPPORTED, {.family = TUNEFFT_FAMILY_STAGED}},
};

START_TEST(wrong_plan_options_are_refused)
{
    transform_case test = case_from_text("c2c-f32-12");
    test.options = wrong_options[_i].options;
    assert_no_plan(&test, wrong_options[_i].status, wrong_options[_i].argument);
}
END_TEST

START_TEST(null_arguments_are_refused)
{
    const tunefft_status wrong = TUNEFFT_ERROR_ARGUMENT;
    const transform_case test = short_case();
    tunefft_context *context = shared_context();
    tunefft_plan *plan = NULL;
    tunefft_problem problem = {.struct_size = sizeof problem};
    tunefft_plan_info info = {.struct_size = sizeof info};
    ASSERT_REFUSED(tunefft_device_count(NULL), wrong, "count");
    ASSERT_REFUSED(tunefft_device_get_info(0, NULL), wrong, "info");
    ASSERT_REFUSED(tunefft_context_create(NULL, NULL), wrong, "context");
    ASSERT_REFUSED(tunefft_context_get_opencl(NULL, NULL, NULL, NULL), wrong, "context");
    ASSERT_REFUSED(tunefft_context_get_device_info(context, NULL), wrong, "info");
    ASSERT_REFUSED(tunefft_problem_parse(NULL, &problem), wrong, "text");
    ASSERT_REFUSED(tunefft_problem_parse("c2c-f32-8", NULL), wrong, "problem");
    ASSERT_REFUSED(tunefft_problem_get_bytes(NULL, NULL, NULL), wrong, "problem");
    ASSERT_REFUSED(tunefft_plan_create(NULL, &test.problem, NULL, &plan), wrong, "context");
    ASSERT_REFUSED(tunefft_plan_create(context, NULL, NULL, &plan), wrong, "problem");
    ASSERT_REFUSED(tunefft_plan_create(context, &test.problem, NULL, NULL), wrong, "plan");
    ASSERT_REFUSED(tunefft_plan_get_info(NULL, TUNEFFT_FORWARD, &info), wrong, "plan");
    ASSERT_REFUSED(tunefft_enqueue(NULL, TUNEFFT_FORWARD, NULL, NULL, NULL, NULL, 0, NULL, NULL),
                   wrong, "plan");
}
END_TEST

/* ---- Enqueueing ------------------------------------------------------------------------------ */

/* A launch that would be right, in buffers with not one byte to spare. */
typedef struct launch {
    tunefft_plan *plan;
    workload work;
} launch;

static void prepare(launch *good, transform_case test)
{
    test.sub_buffers = true;
    good->plan = must_plan(shared_context(), &test);
    must_create_workload(&good->work, shared_queue(), &test);
}

static void finish(launch *good)
{
    assert_untouched(&good->work, shared_queue());
    tunefft_plan_destroy(good->plan);
}

static void assert_no_launch(const launch *good, const workload *wrong, cl_command_queue queue,
                             const char *argument)
{
    cl_event event = NULL;
    ASSERT_REFUSED(workload_enqueue(wrong, good->plan, queue, NULL, &event), TUNEFFT_ERROR_ARGUMENT,
                   argument);
    ck_assert_ptr_null(event);
}

/* Changes one field of the good launch, and expects it to be refused. */
#define ASSERT_WRONG(good, field, value, argument)                                                 \
    do {                                                                                           \
        workload wrong = (good).work;                                                              \
        wrong.field = (value);                                                                     \
        assert_no_launch(&(good), &wrong, shared_queue(), argument);                               \
    } while (0)

START_TEST(wrong_launches_out_of_place_are_refused)
{
    transform_case test = short_case();
    test.problem.directions = TUNEFFT_FORWARD;
    launch good;
    prepare(&good, test);
    cl_mem small = must_create_buffer(16 * 9 * sizeof(cl_float2) - 1, NULL);

    ASSERT_WRONG(good, direction, TUNEFFT_BOTH_DIRECTIONS, "direction");
    ASSERT_WRONG(good, direction, TUNEFFT_INVERSE, "direction");
    ASSERT_WRONG(good, input, NULL, "input");
    ASSERT_WRONG(good, output, NULL, "output");
    ASSERT_WRONG(good, input, small, "input");
    ASSERT_WRONG(good, output, small, "output");
    ASSERT_WRONG(good, options.input_offset, 1, "input");
    ASSERT_WRONG(good, options.output_offset, 1, "output");
    /* In bytes these wrap round to 0. */
    ASSERT_WRONG(good, options.input_offset, TWO_TO(61), "input");
    ASSERT_WRONG(good, options.output_offset, TWO_TO(61), "output");
    ASSERT_WRONG(good, options.batch, 10, "batch");
    ASSERT_WRONG(good, output, good.work.input, "overlap");
    assert_no_launch(&good, &good.work, NULL, "queue");
    ASSERT_REFUSED(tunefft_enqueue(good.plan, TUNEFFT_FORWARD, shared_queue(), good.work.input,
                                   good.work.output, NULL, 1, NULL, NULL),
                   TUNEFFT_ERROR_ARGUMENT, "wait_list");
    clReleaseMemObject(small);
    finish(&good);
}
END_TEST

START_TEST(a_sub_buffer_that_overlaps_the_output_is_refused)
{
    launch good;
    prepare(&good, short_case());
    const arena *input = &good.work.arenas[ARENA_SIGNAL];
    workload wrong = good.work;
    wrong.output = input->whole;
    wrong.options.output_offset =
        (uint64_t)(input->buffer_start + input->used) / sizeof(cl_float2) - 1;
    assert_no_launch(&good, &wrong, shared_queue(), "overlap");
    finish(&good);
}
END_TEST

START_TEST(wrong_launches_in_place_are_refused)
{
    transform_case test = case_from_text("r2c-f32-16-b3-inplace");
    test.spectrum_offset = 2;
    launch good;
    prepare(&good, test);
    cl_mem other = must_create_buffer(4096, NULL);
    ASSERT_WRONG(good, output, other, "output");
    ASSERT_WRONG(good, options.output_offset, 1, "output_offset");

    /* No complex number starts at an odd real. */
    good.work.options.output_offset = 0;
    ASSERT_WRONG(good, options.input_offset, 1, "input_offset");
    /* This leaves room for the signal, but not for the longer spectrum. */
    ASSERT_WRONG(good, options.input_offset, 6, "put");
    clReleaseMemObject(other);
    finish(&good);
}
END_TEST

START_TEST(wrong_planes_and_negative_positions_are_refused)
{
    transform_case test = short_case();
    test.problem.signal_format = TUNEFFT_PLANAR;
    test.problem.spectrum_format = TUNEFFT_PLANAR;
    test.problem.signal_distance = -16;
    test.problem.directions = TUNEFFT_FORWARD;
    launch good;
    prepare(&good, test);
    ASSERT_WRONG(good, options.input_imag, NULL, "input_imag");
    ASSERT_WRONG(good, options.output_imag, NULL, "output_imag");
    ASSERT_WRONG(good, options.output_imag_offset, 1, "output_imag");
    ASSERT_WRONG(good, options.output_imag, good.work.output, "output_imag");
    ASSERT_WRONG(good, options.input_offset, good.work.options.input_offset - 1, "input");
    finish(&good);
}
END_TEST

START_TEST(objects_of_another_context_are_refused)
{
    cl_device_id device = shared_device().device;
    cl_context other = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(other, device, 0, NULL);
    cl_mem buffer = clCreateBuffer(other, CL_MEM_READ_WRITE, 4096, NULL, NULL);
    ck_assert(queue != NULL && buffer != NULL);

    launch good;
    prepare(&good, short_case());
    assert_no_launch(&good, &good.work, queue, "queue");
    ASSERT_WRONG(good, output, buffer, "output");
    finish(&good);
    clReleaseMemObject(buffer);
    clReleaseCommandQueue(queue);
    clReleaseContext(other);
}
END_TEST

START_TEST(a_scale_that_the_precision_cannot_hold_is_refused)
{
    static const double scales[] = {1e-50, 1e40, -1e40, 1e-42};
    transform_case test = short_case();
    tunefft_plan *plan = NULL;
    test.problem.inverse_scale = scales[_i];
    ASSERT_REFUSED(plan_case(shared_context(), &test, &plan), TUNEFFT_ERROR_ARGUMENT,
                   "inverse_scale");
    test.problem.directions = TUNEFFT_FORWARD;
    test.problem.forward_scale = scales[_i];
    ASSERT_REFUSED(plan_case(shared_context(), &test, &plan), TUNEFFT_ERROR_ARGUMENT,
                   "forward_scale");
    /* The other direction's scale is not looked at, and the ends of the range work. */
    test.problem.forward_scale = _i % 2 ? 3e38 : 2e-38;
    test.input_magnitude = _i % 2 ? 1e-30 : 1e30;
    assert_case(&test);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_scale_that_the_precision_cannot_hold_is_refused, 0, 4);
    tcase_add_loop_test(tests, a_wrong_problem_gets_no_plan_and_no_size, 0, COUNT(wrong_problems));
    tcase_add_test(tests, overlapping_inputs_are_allowed);
    tcase_add_loop_test(tests, a_problem_larger_than_the_device_is_refused_with_the_limit, 0, 2);
    tcase_add_loop_test(tests, wrong_plan_options_are_refused, 0, COUNT(wrong_options));
    tcase_add_test(tests, null_arguments_are_refused);
    tcase_add_test(tests, wrong_launches_out_of_place_are_refused);
    tcase_add_test(tests, a_sub_buffer_that_overlaps_the_output_is_refused);
    tcase_add_test(tests, wrong_launches_in_place_are_refused);
    tcase_add_test(tests, wrong_planes_and_negative_positions_are_refused);
    tcase_add_test(tests, objects_of_another_context_are_refused);
}

/* What a callback's source may do, and what happens if it is wrong. */
#include <stdio.h>
#include <stdlib.h>

#include "cases.h"
#include "support/random.h"

static tunefft_callback callback_of(const char *source, const char *name, uint32_t element_bytes)
{
    return (tunefft_callback){.struct_size = sizeof(tunefft_callback),
                              .source = source,
                              .name = name,
                              .element_bytes = element_bytes};
}

static const char plain_load[] =
    "float2 load(global const float2 *in, ulong i, global void *data) { return in[i]; }";
static const char plain_store[] =
    "void store(global float2 *out, ulong i, global void *data, float2 value) { out[i] = value; }";

/* ---- Other types in the buffers -------------------------------------------------------------- */

static const char window_source[] =
    "float windowed(global const short *samples, ulong i, global const float *weights)\n"
    "{ return samples[i] * weights[i % 4]; }\n";
static const char power_source[] =
    "void power(global float *out, ulong i, global void *data, float2 value)\n"
    "{ out[i] = value.x * value.x + value.y * value.y; }\n";
static const float weights[4] = {1, 0.5F, -2, 0.25F};

/* Frames overlap by half. */
static const case_row spectrograms[] = {
    {"r2c-f32-256-b7", 0, NULL, 0},
    {"r2c-f32-131072-b3", GPU, NULL, 0},
    /* Only in a full run. */
    {"r2c-f32-256-b7", GPU, NULL, 0},
    {"r2c-f32-263-b7", 0, NULL, 0},
    {"r2c-f32-256-b7", STAGED, NULL, 0},
    {"r2c-f32-200006-b2", 0, NULL, 0},
};

static wide_complex *expected_power(const tunefft_problem *problem, const int16_t *samples)
{
    const uint64_t length = problem->shape[0];
    wide_complex *frames = allocate(problem->batch * length, sizeof *frames);
    for (uint64_t i = 0; i < problem->batch * length; i++) {
        const uint64_t index = i / length * (uint64_t)problem->signal_distance + i % length;
        frames[i].real = (long double)samples[index] * weights[index % 4];
    }
    wide_complex *bins = reference_transform(problem, TUNEFFT_FORWARD, 0, frames);
    for (uint64_t i = 0; i < problem->batch * (length / 2 + 1); i++) {
        bins[i] = (wide_complex){bins[i].real * bins[i].real + bins[i].imag * bins[i].imag, 0};
    }
    free(frames);
    return bins;
}

/* Both buffers are half as large as the transform's own types would need. */
START_TEST(integers_go_in_and_powers_come_out)
{
    const tunefft_callback load = callback_of(window_source, "windowed", sizeof(int16_t));
    const tunefft_callback store = callback_of(power_source, "power", sizeof(float));
    transform_case test = case_from_row(&spectrograms[_i]);
    const uint64_t length = test.problem.shape[0];
    test.problem.signal_distance = (int64_t)length / 2;
    test.options.load = &load;
    test.options.store = &store;
    test.sub_buffers = true;
    tunefft_plan *plan = must_plan(shared_context(), &test);

    const uint64_t count = (test.problem.batch - 1) * (length / 2) + length;
    int16_t *samples = allocate(count, sizeof *samples);
    for (uint64_t i = 0; i < count; i++) {
        samples[i] = (int16_t)(32767 * random_to_sample(random_at(1, i)));
    }
    const tunefft_problem powers = {
        .kind = TUNEFFT_HARTLEY, .rank = 1, .shape = {length / 2 + 1}, .batch = test.problem.batch};
    const layout reals = layout_of(&powers, SIDE_SPECTRUM, 0);
    verdict result = {.ok = true};
    workload work;
    ck_assert(workload_create_between(&work, shared_queue(), &test, &reals, &reals, 0, &result));
    work.input = must_create_buffer(count * sizeof *samples, samples);
    work.options.load_data = must_create_buffer(sizeof weights, weights);
    ASSERT_OK(workload_enqueue(&work, plan, shared_queue(), NULL, NULL));

    /* A square has twice the relative error. */
    wide_complex *expected = expected_power(&test.problem, samples);
    workload_compare(&work, shared_queue(), expected, 2 * accuracy_bound(&test.problem), &result);
    assert_passed(result);

    work.options.input_offset = 1;
    ASSERT_REFUSED(workload_enqueue(&work, plan, shared_queue(), NULL, NULL),
                   TUNEFFT_ERROR_ARGUMENT, "input");
    work.options.input_offset = 0;
    work.options.output_offset = 1;
    ASSERT_REFUSED(workload_enqueue(&work, plan, shared_queue(), NULL, NULL),
                   TUNEFFT_ERROR_ARGUMENT, "output");

    clReleaseMemObject(work.input);
    clReleaseMemObject(work.options.load_data);
    workload_release(&work);
    free(expected);
    free(samples);
    tunefft_plan_destroy(plan);
}
END_TEST

/* ---- Callbacks that touch more than their element -------------------------------------------- */

static void reverse(wide_complex *values, uint64_t count)
{
    for (uint64_t i = 0; i < count / 2; i++) {
        const wide_complex kept = values[i];
        values[i] = values[count - 1 - i];
        values[count - 1 - i] = kept;
    }
}

static const char mirror_source[] =
    "float2 load(global const float2 *in, ulong i, global const ulong *last)\n"
    "{ return in[*last - i]; }\n"
    "void store(global float2 *out, ulong i, global const ulong *last, float2 value)\n"
    "{ out[*last - i] = value; }\n";

static const case_row mirrored[] = {
    {"c2c-f32-16-b1001-inplace", FORWARD_ONLY, NULL, 0},
    /* Only in a full run. */
    {"c2c-f32-131072-b3-inplace", GPU, NULL, 0},
    {"c2c-f32-250x384-b3-inplace", 0, NULL, 0},
    {"c2c-f32-250x384-b3", 0, NULL, 0},
    {"c2c-f32-64-b9-inplace", STAGED, NULL, 0},
};

/* It reads or writes the whole batch backwards, which in place is where others work. */
START_TEST(a_callback_without_element_bytes_may_touch_any_element)
{
    const bool on_load = _i % 2 == 0;
    const tunefft_callback mirror = callback_of(mirror_source, NULL, 0);
    transform_case test = case_from_row(&mirrored[_i / 2]);
    *(on_load ? &test.options.load : &test.options.store) = &mirror;
    test.sub_buffers = true;
    tunefft_plan *plan = must_plan(shared_context(), &test);

    workload work;
    must_create_workload(&work, shared_queue(), &test);
    const uint64_t count = work.source.shape.transforms * work.source.shape.points;
    const uint64_t last = count - 1;
    cl_mem data = must_create_buffer(sizeof last, &last);
    *(on_load ? &work.options.load_data : &work.options.store_data) = data;
    ASSERT_OK(workload_enqueue(&work, plan, shared_queue(), NULL, NULL));

    reverse(work.values, on_load ? count : 0);
    wide_complex *expected = reference_transform(&test.problem, TUNEFFT_FORWARD, 0, work.values);
    reverse(expected, on_load ? 0 : count);
    verdict result = {.ok = true};
    workload_compare(&work, shared_queue(), expected, accuracy_bound(&test.problem), &result);
    assert_passed(result);
    free(expected);
    clReleaseMemObject(data);
    workload_release(&work);
    tunefft_plan_destroy(plan);
}
END_TEST

/* The output starts as NaNs. A store that adds to it relies on no earlier pass having been there.
 */
START_TEST(a_store_finds_the_output_as_the_caller_left_it)
{
    const tunefft_callback store =
        callback_of("void store(global float2 *out, ulong i, global void *data, float2 value)\n"
                    "{ out[i] = all(isnan(out[i])) ? value : (float2)0; }\n",
                    NULL, sizeof(cl_float2));
    transform_case test = case_from_text("c2c-f32-8x8-b3");
    test.options.recipe = "direct:8+direct:8 [gpu r8 w8 t8] [gpu r8 w8 t8]";
    test.options.store = &store;
    assert_case(&test);
}
END_TEST

/* ---- Sources --------------------------------------------------------------------------------- */

/* Every caller writes the same bytes, so neither needs a barrier. The library's own local memory
 * would be spoilt if these overlapped it. */
static const char local_source[] =
    "float mark(local void *memory, int words)\n"
    "{\n"
    "    volatile local float *marks = (volatile local float *)memory;\n"
    "    float product = 1;\n"
    "    for (int i = 0; i < words; i++) marks[i] = 1;\n"
    "    for (int i = 0; i < words; i++) product *= marks[i];\n"
    "    return product;\n"
    "}\n"
    "float2 load(global const float2 *in, ulong i, global void *data, local void *memory)\n"
    "{ return data == 0 ? in[i] * mark(memory, 25) : (float2)0; }\n"
    "void store(global float2 *out, ulong i, global void *data, float2 value, local void *memory)\n"
    "{ out[i] = data == 0 ? value * mark(memory, 64) : (float2)0; }\n";

static const tunefft_family families[] = {TUNEFFT_FAMILY_GPU, TUNEFFT_FAMILY_CPU,
                                          TUNEFFT_FAMILY_STAGED};

START_TEST(callbacks_get_local_memory_and_null_data)
{
    tunefft_callback load = callback_of(local_source, NULL, sizeof(cl_float2));
    tunefft_callback store = load;
    load.local_bytes = 100;
    store.local_bytes = 256;
    transform_case test = case_from_text("c2c-f32-256-b7");
    test.options = (tunefft_plan_options){.family = families[_i], .load = &load, .store = &store};
    assert_case(&test);
}
END_TEST

START_TEST(a_source_may_use_the_names_of_the_kernels)
{
    static const char callbacks[] =
        "int load(int value) { return value; }\n"
        "int store(int value) { return value; }\n"
        "float2 fetch(global const float2 *in, ulong i, global void *data)\n"
        "{ return in[i] * (one_from_own_names() * load(1)); }\n"
        "void put(global float2 *out, ulong i, global void *data, float2 value)\n"
        "{ out[i] = value * (one_from_own_names() * store(1)); }\n"
        "#define index )\n"
        "#define value )\n"
        "#define i ) // The source ends without a line end.";
    char source[2048];
    snprintf(source, sizeof source, "%s%s", colliding_source, callbacks);
    const tunefft_callback load = callback_of(source, "fetch", sizeof(cl_float2));
    const tunefft_callback store = callback_of(source, "put", sizeof(cl_float2));
    transform_case test = case_from_text("c2c-f32-64-b7");
    test.options = (tunefft_plan_options){.family = families[_i], .load = &load, .store = &store};
    assert_case(&test);
}
END_TEST

/* The two plans differ in nothing but one character of a source that is gone when they run. */
START_TEST(each_plan_keeps_its_own_source)
{
    char source[128];
    const tunefft_callback load = callback_of(source, NULL, sizeof(cl_float2));
    transform_case test = short_case();
    tunefft_plan *plans[2];
    test.options.load = &load;
    for (int i = 0; i < 2; i++) {
        snprintf(source, sizeof source,
                 "float2 load(global float2 *in, ulong i, global void *d) { return %d * in[i]; }",
                 2 << i);
        plans[i] = must_plan(shared_context(), &test);
    }
    memset(source, '?', sizeof source);
    test.direction = TUNEFFT_FORWARD;
    for (int i = 0; i < 2; i++) {
        test.problem.forward_scale = 2 << i;
        assert_passed(verify_plan(plans[i], shared_queue(), &test));
        tunefft_plan_destroy(plans[i]);
    }
}
END_TEST

/* ---- Failures -------------------------------------------------------------------------------- */

START_TEST(a_compile_error_names_the_line_of_the_callers_source)
{
    enum { BLANK_LINES = 36 };
    const bool in_load = _i == 0;
    char source[512];
    memset(source, '\n', BLANK_LINES);
    snprintf(source + BLANK_LINES, sizeof source - BLANK_LINES,
             "int wrong(void) { return not_declared; }\n%s", in_load ? plain_load : plain_store);
    const tunefft_callback load = callback_of(in_load ? source : plain_load, NULL, 0);
    const tunefft_callback store = callback_of(in_load ? plain_store : source, NULL, 0);
    transform_case test = short_case();
    test.options = (tunefft_plan_options){.load = &load, .store = &store};
    assert_plan_refused(&test, TUNEFFT_ERROR_BUILD, "not_declared");
    ck_assert_msg(strstr(tunefft_last_error(), ":37:"), "%s", tunefft_last_error());
}
END_TEST

START_TEST(a_missing_function_is_named)
{
    const tunefft_callback load = callback_of(plain_load, "absent", 0);
    /* The library has functions called "store" of its own, and must not fall back on one. */
    const tunefft_callback store = callback_of(plain_load, NULL, 0);
    transform_case test = short_case();
    test.options.load = _i == 0 ? &load : NULL;
    test.options.store = _i == 0 ? NULL : &store;
    assert_plan_refused(&test, TUNEFFT_ERROR_BUILD, _i == 0 ? "absent" : "store");
}
END_TEST

/* OpenCL C would spread the real over the vector, and the store would write several elements. */
START_TEST(a_store_on_a_real_side_must_take_a_scalar)
{
    static const struct {
        const char *problem;
        const char *source;
        uint32_t local_bytes;
    } rows[] = {{"c2r-f32-16", plain_store, 0},
                {"dct2-f32-16",
                 "typedef float4 four;\n"
                 "static void store(global four *y, uint i, global int *data, const four z,\n"
                 "                  local float *memory) { y[i] = z; }",
                 64}};
    tunefft_callback store = callback_of(rows[_i].source, NULL, sizeof(float));
    store.local_bytes = rows[_i].local_bytes;
    transform_case test = case_from_text(rows[_i].problem);
    test.options.store = &store;
    assert_plan_refused(&test, TUNEFFT_ERROR_BUILD, "type");
}
END_TEST

START_TEST(local_memory_is_not_shared_across_a_barrier)
{
    tunefft_callback load = callback_of(
        "float2 load(global float2 *x, ulong i, global void *data, local float2 *memory)\n"
        "{ memory[i % 16] = x[i]; barrier(CLK_LOCAL_MEM_FENCE); return memory[15 - i % 16]; }",
        NULL, 0);
    load.local_bytes = 128;
    transform_case test = short_case();
    test.options.load = &load;
    assert_plan_refused(&test, TUNEFFT_ERROR_BUILD, "barrier");
}
END_TEST

START_TEST(a_store_on_a_real_side_may_be_overloaded_or_a_macro)
{
    static const char *const sources[] = {
        "#define EITHER __attribute__((overloadable)) void store\n"
        "EITHER(global void *y, ulong i, global void *d, float z) { ((global float *)y)[i] = z; }\n"
        "EITHER(global void *y, ulong i, global void *d, float2 z) { }",
        "#define store(y, i, data, z) (((global float *)(y))[i] = (z))"};
    const tunefft_callback store = callback_of(sources[_i], NULL, sizeof(float));
    transform_case test = case_from_text("c2r-f32-16");
    test.options.store = &store;
    assert_case(&test);
}
END_TEST

/* Neither the context's cache, nor that on disk, nor the driver's may serve the old kernel. */
START_TEST(a_header_that_has_changed_is_read_again)
{
    char path[512];
    char source[1024];
    ck_assert_ptr_nonnull(getenv("TUNEFFT_HOME"));
    snprintf(path, sizeof path, "%s/gain.h", getenv("TUNEFFT_HOME"));
    snprintf(source, sizeof source,
             "  #  include \"%s\"\n"
             "float2 load(global float2 *x, ulong i, global void *data) { return GAIN * x[i]; }",
             path);
    const tunefft_callback load = callback_of(source, NULL, 0);
    for (int gain = 1; gain <= 4; gain *= 2) {
        FILE *header = fopen(path, "w");
        ck_assert_ptr_nonnull(header);
        fprintf(header, "#define GAIN %d.0f\n", gain);
        fclose(header);
        tunefft_context *context = shared_context();
        if (gain == 4) {
            const tunefft_context_options options = {.struct_size = sizeof options,
                                                     .opencl_context = shared_opencl_context()};
            ASSERT_OK(tunefft_context_create(&options, &context));
        }
        transform_case test = short_case();
        test.problem.directions = TUNEFFT_FORWARD;
        test.options.load = &load;
        tunefft_plan *plan = must_plan(context, &test);
        test.problem.forward_scale = gain;
        assert_passed(verify_plan(plan, shared_queue(), &test));
        tunefft_plan_destroy(plan);
        tunefft_context_destroy(gain == 4 ? context : NULL);
    }
}
END_TEST

/* The staged family would accept them, since it has them in different kernels. */
START_TEST(two_sources_that_define_the_same_name_are_refused)
{
    const tunefft_callback load =
        callback_of("float twice(void) { return 2; }\n"
                    "float2 load(global float2 *x, ulong i, global void *data) { return x[i]; }",
                    NULL, 0);
    const tunefft_callback store = callback_of(
        "float twice(void) { return 2; }\n"
        "void store(global float2 *y, ulong i, global void *data, float2 z) { y[i] = z; }",
        NULL, 0);
    transform_case test = short_case();
    test.options = (tunefft_plan_options){.load = &load, .store = &store};
    assert_plan_refused(&test, TUNEFFT_ERROR_BUILD, "twice");
}
END_TEST

static const struct {
    const char *argument;
    tunefft_status status;
    tunefft_callback callback;
} wrong_callbacks[] = {
    {"struct_size", TUNEFFT_ERROR_ARGUMENT, {0, plain_load, NULL, 0, 0}},
    {"source", TUNEFFT_ERROR_ARGUMENT, {sizeof(tunefft_callback), NULL, NULL, 0, 0}},
    {"name", TUNEFFT_ERROR_ARGUMENT, {sizeof(tunefft_callback), plain_load, "not a name", 0, 0}},
    {"name", TUNEFFT_ERROR_ARGUMENT, {sizeof(tunefft_callback), plain_load, "", 0, 0}},
    {"local", TUNEFFT_ERROR_UNSUPPORTED, {sizeof(tunefft_callback), plain_load, NULL, 0, 1 << 30}},
};

START_TEST(a_wrong_callback_is_refused)
{
    transform_case test = short_case();
    *(_i % 2 == 0 ? &test.options.load : &test.options.store) = &wrong_callbacks[_i / 2].callback;
    assert_plan_refused(&test, wrong_callbacks[_i / 2].status, wrong_callbacks[_i / 2].argument);
}
END_TEST

START_TEST(a_real_problem_must_name_its_direction)
{
    const tunefft_callback store = callback_of(plain_store, NULL, 0);
    transform_case test = case_from_text("r2c-f32-16");
    test.problem.directions = TUNEFFT_BOTH_DIRECTIONS;
    test.options.store = &store;
    assert_plan_refused(&test, TUNEFFT_ERROR_ARGUMENT, "direction");
}
END_TEST

START_TEST(in_place_without_element_bytes_needs_scratch)
{
    const tunefft_callback load = callback_of(plain_load, NULL, 0);
    transform_case test = case_from_text("c2c-f32-16-b9-inplace");
    test.options = (tunefft_plan_options){.max_scratch_bytes = TUNEFFT_NO_SCRATCH, .load = &load};
    assert_plan_refused(&test, TUNEFFT_ERROR_UNSUPPORTED, "scratch");
}
END_TEST

START_TEST(planes_with_different_offsets_are_refused)
{
    const tunefft_callback load =
        callback_of("float2 load(global float *re, global float *im, ulong i, global void *data)\n"
                    "{ return (float2)(re[i], im[i]); }\n",
                    NULL, sizeof(float));
    transform_case test = case_from_row(&(case_row){"c2c-f32-16-b9", PLANAR, NULL, 0});
    test.options.load = &load;
    test.imag_offset = 1;
    tunefft_plan *plan = must_plan(shared_context(), &test);
    workload work;
    must_create_workload(&work, shared_queue(), &test);
    ASSERT_REFUSED(workload_enqueue(&work, plan, shared_queue(), NULL, NULL),
                   TUNEFFT_ERROR_ARGUMENT, "offset");
    assert_untouched(&work, shared_queue());
    tunefft_plan_destroy(plan);
}
END_TEST

START_TEST(data_for_a_callback_that_the_plan_lacks_is_refused)
{
    const transform_case test = short_case();
    tunefft_plan *plan = must_plan(shared_context(), &test);
    workload work;
    must_create_workload(&work, shared_queue(), &test);
    *(_i == 0 ? &work.options.load_data : &work.options.store_data) = work.input;
    ASSERT_REFUSED(workload_enqueue(&work, plan, shared_queue(), NULL, NULL),
                   TUNEFFT_ERROR_ARGUMENT, _i == 0 ? "load_data" : "store_data");
    assert_untouched(&work, shared_queue());
    tunefft_plan_destroy(plan);
}
END_TEST

void add_tests(TCase *tests)
{
    const bool full = is_full_run();
    tcase_add_loop_test(tests, integers_go_in_and_powers_come_out, 0,
                        full ? COUNT(spectrograms) : 2);
    tcase_add_loop_test(tests, a_callback_without_element_bytes_may_touch_any_element, 0,
                        full ? 2 * COUNT(mirrored) : 2);
    tcase_add_test(tests, a_store_finds_the_output_as_the_caller_left_it);
    tcase_add_loop_test(tests, callbacks_get_local_memory_and_null_data, 0,
                        full ? COUNT(families) : 1);
    tcase_add_loop_test(tests, a_source_may_use_the_names_of_the_kernels, 0,
                        full ? COUNT(families) : 2);
    tcase_add_test(tests, each_plan_keeps_its_own_source);
    tcase_add_loop_test(tests, a_compile_error_names_the_line_of_the_callers_source, 0, 2);
    tcase_add_loop_test(tests, a_missing_function_is_named, 0, 2);
    tcase_add_loop_test(tests, a_store_on_a_real_side_must_take_a_scalar, 0, 2);
    tcase_add_loop_test(tests, a_store_on_a_real_side_may_be_overloaded_or_a_macro, 0, 2);
    tcase_add_test(tests, local_memory_is_not_shared_across_a_barrier);
    tcase_add_test(tests, a_header_that_has_changed_is_read_again);
    tcase_add_test(tests, two_sources_that_define_the_same_name_are_refused);
    tcase_add_loop_test(tests, a_wrong_callback_is_refused, 0, 2 * COUNT(wrong_callbacks));
    tcase_add_test(tests, a_real_problem_must_name_its_direction);
    tcase_add_test(tests, in_place_without_element_bytes_needs_scratch);
    tcase_add_test(tests, planes_with_different_offsets_are_refused);
    tcase_add_loop_test(tests, data_for_a_callback_that_the_plan_lacks_is_refused, 0, 2);
}

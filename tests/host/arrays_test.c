/* Host arrays in every layout, worked on where they are and copied in slices. */
#include "support/random.h"
#include "transforms/harness.h"
#include "tunefft_host.h"

#include <stdlib.h>

enum { AS_THEY_ARE, SLICED, SLICED_AND_PINNED, MISALIGNED, WAY_COUNT };

static transform_case in_way(transform_case test, int way)
{
    uint64_t bytes = 0;
    test.problem.struct_size = sizeof test.problem;
    ASSERT_OK(tunefft_problem_get_bytes(&test.problem, &bytes, NULL));
    /* More slices than there are tracks. */
    test.slice_bytes = way == SLICED || way == SLICED_AND_PINNED ? bytes / 6 + 1 : 0;
    test.memory = way == SLICED_AND_PINNED ? PINNED_ON_HOST : ON_HOST;
    test.signal_offset = test.spectrum_offset = way == MISALIGNED;
    return test;
}

static const transform_case layouts[] = {
    {.problem = {.rank = 1, .shape = {16}, .batch = 19}, .direction = TUNEFFT_INVERSE},
    {.problem = {.rank = 1, .shape = {16}, .batch = 19, .placement = TUNEFFT_IN_PLACE},
     .direction = TUNEFFT_FORWARD},
    /* Gaps, and a negative stride and distance. */
    {.problem = {.rank = 1,
                 .shape = {16},
                 .batch = 19,
                 .signal_strides = {-2},
                 .spectrum_strides = {3},
                 .spectrum_distance = -50},
     .direction = TUNEFFT_FORWARD},
    /* Frames that overlap. */
    {.problem = {.rank = 1,
                 .shape = {16},
                 .batch = 19,
                 .directions = TUNEFFT_FORWARD,
                 .signal_distance = 5},
     .direction = TUNEFFT_FORWARD},
    /* Columns: the batch is an axis, and the fastest. */
    {.problem = {.rank = 2, .axes = 1, .shape = {8, 19}, .precision = TUNEFFT_F64},
     .direction = TUNEFFT_FORWARD},
    /* In place, with a transposed output: nothing can be written before all is read. */
    {.problem = {.rank = 1,
                 .shape = {16},
                 .batch = 19,
                 .placement = TUNEFFT_IN_PLACE,
                 .spectrum_strides = {19},
                 .spectrum_distance = 1},
     .direction = TUNEFFT_FORWARD},
    {.problem = {.rank = 1,
                 .shape = {16},
                 .batch = 19,
                 .signal_format = TUNEFFT_PLANAR,
                 .spectrum_format = TUNEFFT_PLANAR},
     .direction = TUNEFFT_FORWARD},
    {.problem = {.kind = TUNEFFT_REAL,
                 .rank = 2,
                 .shape = {4, 6},
                 .batch = 19,
                 .placement = TUNEFFT_IN_PLACE},
     .direction = TUNEFFT_INVERSE},
    {.problem =
         {.kind = TUNEFFT_DCT2, .rank = 1, .shape = {6}, .batch = 19, .norm = TUNEFFT_NORM_ORTHO},
     .direction = TUNEFFT_INVERSE},
};

START_TEST(each_layout_works_in_each_way)
{
    for (int way = 0; way < WAY_COUNT; way++) {
        const transform_case test = in_way(layouts[_i], way);
        assert_case(&test);
    }
}
END_TEST

/* Several arrays to a slice with a shorter last one, and several slices to an array. */
START_TEST(a_list_works_in_slices_of_any_size)
{
    static const int rows[] = {0, 1, 2, 4};
    static const uint64_t slice_bytes[] = {0, 8000, 500};
    for (int i = 0; i < COUNT(slice_bytes); i++) {
        transform_case test = layouts[rows[_i]];
        test.memory = ON_HOST;
        test.list = 7;
        test.problem.batch = test.list * (test.problem.batch ? test.problem.batch : 1);
        test.slice_bytes = slice_bytes[i];
        assert_case(&test);
    }
}
END_TEST

/* Threads divide a packed slice by bytes, one with gaps by rows, and a list by arrays or by rows.
 */
START_TEST(large_slices_are_copied_by_several_threads)
{
    static const struct {
        int layout;
        uint64_t batch;
        uint64_t list;
    } rows[] = {{0, 70001, 0}, {2, 40001, 0}, {6, 140001, 0}, {2, 13001, 3}, {0, 4001, 11}};
    transform_case test = layouts[rows[_i].layout];
    test.memory = ON_HOST;
    test.problem.batch = rows[_i].batch * (rows[_i].list ? rows[_i].list : 1);
    test.list = rows[_i].list;
    test.slice_bytes = rows[_i].layout == 6 ? 10U << 20U : 6U << 20U;
    assert_case(&test);
}
END_TEST

/* Each slice's output would overwrite the filters of a later one. */
START_TEST(filters_may_lie_in_the_output)
{
    transform_case test = case_from_text(_i == 0 ? "c2c-f32-16-b12" : "r2c-f32-16-b12-inplace");
    test.filter = (case_filter){.exists = true, .per_entry = true};
    test.memory = ON_HOST;
    test.overlap = FILTER_IN_OUTPUT;
    test.slice_bytes = 256;
    assert_case(&test);
}
END_TEST

START_TEST(arrays_that_overlap_out_of_place_are_read_before_they_are_written)
{
    enum { LENGTH = 16, BATCH = 19, SCALARS = 2 * LENGTH * BATCH };
    float data[SCALARS + 2 * LENGTH] = {0};
    for (int i = 0; i < BATCH; i++) {
        data[2 * LENGTH * (size_t)i] = (float)i + 1; /* An impulse, whose spectrum is a constant. */
    }
    const transform_case test = case_from_text("c2c-f32-16-b19");
    const tunefft_host_options options = {.struct_size = sizeof options,
                                          .slice_bytes = _i ? 128 : 0};
    float *output = data + 2 * (size_t)LENGTH;
    ASSERT_OK(tunefft_transform(shared_context(), &test.problem, TUNEFFT_FORWARD, data, output,
                                &options));
    for (int i = 0; i < SCALARS; i++) {
        const int entry = i / (2 * LENGTH);
        ck_assert_float_eq(output[i], i % 2 ? 0 : (float)entry + 1);
    }
}
END_TEST

/* With one filter and with one each, where they are and in slices. */
START_TEST(a_convolution_equals_the_direct_sum)
{
    enum { BATCH = 7, LENGTH = 10, TAPS = 3, OUTPUTS = LENGTH + TAPS - 1 };
    const tunefft_convolution convolution = {.struct_size = sizeof convolution,
                                             .kind = TUNEFFT_REAL,
                                             .precision = TUNEFFT_F64,
                                             .mode = TUNEFFT_MODE_FULL,
                                             .rank = 1,
                                             .filter_per_entry = (uint32_t)_i % 2,
                                             .shape = {LENGTH},
                                             .filter_shape = {TAPS},
                                             .batch = BATCH};
    double input[BATCH][LENGTH];
    double filter[BATCH][TAPS];
    double output[BATCH][OUTPUTS];
    wide_complex expected[BATCH][OUTPUTS] = {0};
    wide_complex actual[BATCH][OUTPUTS] = {0};
    for (int i = 0; i < BATCH * LENGTH; i++) {
        input[i / LENGTH][i % LENGTH] = random_to_sample(random_at(1, (uint64_t)i));
        filter[i / LENGTH][i % TAPS] = random_to_sample(random_at(2, (uint64_t)i));
    }
    const tunefft_host_options options = {.struct_size = sizeof options,
                                          .slice_bytes = _i < 2 ? 0 : 2 * sizeof output[0]};
    ASSERT_OK(tunefft_convolve(shared_context(), &convolution, input, filter, output, &options));
    for (int entry = 0; entry < BATCH; entry++) {
        for (int i = 0; i < LENGTH * TAPS; i++) {
            const long double tap = filter[convolution.filter_per_entry ? entry : 0][i % TAPS];
            expected[entry][i / TAPS + i % TAPS].real += tap * input[entry][i / TAPS];
            actual[entry][i % OUTPUTS].real = output[entry][i % OUTPUTS];
        }
    }
    const tunefft_problem transform = case_from_text("r2c-f64-12").problem;
    ck_assert_double_le(relative_error(actual[0], expected[0], (uint64_t)BATCH * OUTPUTS),
                        3 * accuracy_bound(&transform));
}
END_TEST

START_TEST(wrong_calls_are_refused)
{
    tunefft_context *context = shared_context();
    const tunefft_status wrong = TUNEFFT_ERROR_ARGUMENT;
    tunefft_problem problem = case_from_text("c2c-f32-16").problem;
    float in[40] = {0};
    float out[40] = {0};
    tunefft_host_options options = {.struct_size = sizeof options, .input_imag = in};
    ASSERT_REFUSED(tunefft_transform(NULL, &problem, TUNEFFT_FORWARD, in, out, NULL), wrong,
                   "context");
    ASSERT_REFUSED(tunefft_transform(context, &problem, TUNEFFT_BOTH_DIRECTIONS, in, out, NULL),
                   wrong, "direction");
    ASSERT_REFUSED(tunefft_transform(context, &problem, TUNEFFT_FORWARD, NULL, out, NULL), wrong,
                   "input");
    ASSERT_REFUSED(tunefft_transform(context, &problem, TUNEFFT_FORWARD, in, NULL, NULL), wrong,
                   "output");
    ASSERT_REFUSED(tunefft_transform(context, &problem, TUNEFFT_FORWARD, (char *)in + 1, out, NULL),
                   wrong, "aligned");
    ASSERT_REFUSED(tunefft_transform(context, &problem, TUNEFFT_FORWARD, in, out, &options), wrong,
                   "input_imag");
    const void *inputs[] = {in, NULL};
    void *outputs[] = {out, out};
    ASSERT_REFUSED(
        tunefft_transform_list(context, &problem, TUNEFFT_FORWARD, 2, inputs, outputs, NULL), wrong,
        "inputs");
    ASSERT_OK(tunefft_transform_list(context, &problem, TUNEFFT_FORWARD, 0, NULL, NULL, NULL));

    problem.spectrum_format = TUNEFFT_PLANAR;
    options = (tunefft_host_options){.struct_size = sizeof options, .output_imag = out + 15};
    ASSERT_REFUSED(tunefft_transform(context, &problem, TUNEFFT_FORWARD, in, out, NULL), wrong,
                   "output_imag");
    ASSERT_REFUSED(tunefft_transform(context, &problem, TUNEFFT_FORWARD, in, out, &options), wrong,
                   "overlaps");
    ASSERT_REFUSED(
        tunefft_transform_list(context, &problem, TUNEFFT_FORWARD, 1, inputs, outputs, NULL), wrong,
        "planar");

    problem = case_from_text("c2c-f32-16-inplace").problem;
    ASSERT_REFUSED(tunefft_transform(context, &problem, TUNEFFT_FORWARD, in, out, NULL), wrong,
                   "output");
    problem = case_from_text("c2c-f32-1099511627776").problem;
    ASSERT_REFUSED(tunefft_transform_prepare(context, &problem, TUNEFFT_FORWARD, NULL),
                   TUNEFFT_ERROR_MEMORY, "memory");
}
END_TEST

START_TEST(a_batch_may_be_larger_than_the_device)
{
    tunefft_problem problem = case_from_text("c2c-f32-16").problem;
    problem.batch = shared_device().memory_bytes / 16;
    ASSERT_OK(tunefft_transform_prepare(shared_context(), &problem, TUNEFFT_FORWARD, NULL));
}
END_TEST

START_TEST(the_allocator_knows_its_own)
{
    void *memory = NULL;
    ASSERT_REFUSED(tunefft_host_alloc(shared_context(), 0, &memory), TUNEFFT_ERROR_ARGUMENT,
                   "bytes");
    ASSERT_REFUSED(tunefft_host_alloc(shared_context(), UINT64_MAX, &memory), TUNEFFT_ERROR_MEMORY,
                   "bytes");
    ASSERT_OK(tunefft_host_alloc(shared_context(), 1000, &memory));
    ck_assert_uint_eq((uintptr_t)memory % 128, 0);
    ASSERT_REFUSED(tunefft_host_free(shared_context(), (char *)memory + 128),
                   TUNEFFT_ERROR_ARGUMENT, "memory");
    ASSERT_OK(tunefft_host_free(shared_context(), memory));
    ASSERT_REFUSED(tunefft_host_free(shared_context(), memory), TUNEFFT_ERROR_ARGUMENT, "memory");
    ASSERT_OK(tunefft_host_free(shared_context(), NULL));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_layout_works_in_each_way, 0, COUNT(layouts));
    tcase_add_loop_test(tests, a_list_works_in_slices_of_any_size, 0, 4);
    tcase_add_loop_test(tests, large_slices_are_copied_by_several_threads, 0, 5);
    tcase_add_loop_test(tests, filters_may_lie_in_the_output, 0, 2);
    tcase_add_loop_test(tests, arrays_that_overlap_out_of_place_are_read_before_they_are_written, 0,
                        2);
    tcase_add_loop_test(tests, a_convolution_equals_the_direct_sum, 0, 4);
    tcase_add_test(tests, wrong_calls_are_refused);
    tcase_add_test(tests, a_batch_may_be_larger_than_the_device);
    tcase_add_test(tests, the_allocator_knows_its_own);
}

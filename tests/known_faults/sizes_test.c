/* Faults that show only in large problems. Callbacks stand in for buffers of more than 2^32
 * elements: one makes each input from its index, and the other keeps the last rows. */
#include "support/reference.h"
#include "transforms/harness.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { LENGTH = 800, BINS = LENGTH / 2 + 1, KEPT_ROWS = 5 };

static const char callbacks_format[] =
    "float load(global const float *unused, ulong i, global void *data)\n"
    "{ return (int)(((uint)i * 0x9e3779b1u + (uint)(i >> 32) * 0x85ebca6bu) >> 24) - 128; }\n"
    "void store(global float2 *kept, ulong i, global void *data, float2 value)\n"
    "{\n"
    "    const ulong first = %" PRIu64 ", distance = %" PRIu64 ", bins = %d, rows = %d;\n"
    "    if (i >= first && i < first + rows * distance && (i - first) %% distance < bins)\n"
    "        kept[(i - first) / distance * bins + (i - first) %% distance] = value;\n"
    "}\n";

static long double sample_at(uint64_t i)
{
    return (int)(((uint32_t)i * 0x9e3779b1U + (uint32_t)(i >> 32U) * 0x85ebca6bU) >> 24U) - 128;
}

static void assert_row(const float (*spectrum)[2], uint64_t start)
{
    const transform_case one = case_from_text("r2c-f32-800");
    wide_complex signal[LENGTH];
    wide_complex actual[BINS];
    for (uint64_t i = 0; i < LENGTH; i++) {
        signal[i] = (wide_complex){sample_at(start + i), 0};
    }
    for (int k = 0; k < BINS; k++) {
        actual[k] = (wide_complex){spectrum[k][0], spectrum[k][1]};
    }
    wide_complex *expected = reference_transform(&one.problem, TUNEFFT_FORWARD, 1, signal);
    ck_assert_double_le(relative_error(actual, expected, BINS), accuracy_bound(&one.problem));
    free(expected);
}

static const struct {
    uint64_t batch;
    uint64_t signal_distance;
    uint64_t spectrum_distance;
    tunefft_family family;
} large_batches[] = {
    {1001, 4400001, 4500001, TUNEFFT_FAMILY_GPU},
    {1001, 4400001, 4500001, TUNEFFT_FAMILY_CPU},
    /* Only in a full run: as many elements, without the gaps. */
    {5524996, LENGTH, BINS, TUNEFFT_FAMILY_ANY},
};

START_TEST(the_last_rows_past_32_bits_are_right)
{
    const uint64_t first_row = large_batches[_i].batch - KEPT_ROWS;
    const uint64_t distance = large_batches[_i].spectrum_distance;
    char source[sizeof callbacks_format + 64];
    snprintf(source, sizeof source, callbacks_format, first_row * distance, distance, BINS,
             KEPT_ROWS);
    const tunefft_callback callback = {.struct_size = sizeof callback, .source = source};
    transform_case test = case_from_text("r2c-f32-800");
    test.problem.batch = large_batches[_i].batch;
    test.problem.signal_distance = (int64_t)large_batches[_i].signal_distance;
    test.problem.spectrum_distance = (int64_t)distance;
    test.options.family = large_batches[_i].family;
    test.options.load = test.options.store = &callback;
    tunefft_plan *plan = must_plan(shared_context(), &test);

    float kept[KEPT_ROWS][BINS][2] = {0};
    cl_mem input = must_create_buffer(sizeof kept, kept);
    cl_mem output = must_create_buffer(sizeof kept, kept);
    ASSERT_OK(
        tunefft_enqueue(plan, TUNEFFT_FORWARD, shared_queue(), input, output, NULL, 0, NULL, NULL));
    ASSERT_CL(
        clEnqueueReadBuffer(shared_queue(), output, CL_TRUE, 0, sizeof kept, kept, 0, NULL, NULL));
    for (uint64_t row = 0; row < KEPT_ROWS; row++) {
        assert_row((const float(*)[2])kept[row],
                   (first_row + row) * large_batches[_i].signal_distance);
    }
    clReleaseMemObject(input);
    clReleaseMemObject(output);
    tunefft_plan_destroy(plan);
}
END_TEST

/* The recipes are spelled out, since a CPU does most lengths in one pass. */
static const struct {
    const char *problem;
    const char *recipe;
} several_passes[] = {
    {"c2r-f32-96-b3", "split:12x8 [gpu r8 w8 t8] [gpu r6 w8 t8]"},
    {"c2r-f32-29-b3", "bluestein:8x7 [gpu r8 w8 t8] [gpu r7 w8 t8] [gpu r8 w8 t8]"},
};

START_TEST(an_inverse_real_transform_in_several_passes_spares_its_input)
{
    transform_case test = case_from_text(several_passes[_i].problem);
    test.options.recipe = several_passes[_i].recipe;
    assert_case(&test);
}
END_TEST

/* PoCL 3.1 mistranslates a loop that only the work-items outside the padding enter. */
START_TEST(reals_that_move_one_by_one_are_right_beside_padding)
{
    transform_case test = case_from_text("r2c-f32-10972-b16");
    test.problem.signal_storage = TUNEFFT_STORAGE_F16;
    test.options.recipe = "bluestein:11025 [gpu r49.15.15 w225 t1]";
    assert_case(&test);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, reals_that_move_one_by_one_are_right_beside_padding);
    tcase_add_loop_test(tests, the_last_rows_past_32_bits_are_right, 0,
                        COUNT(large_batches) - !is_full_run());
    tcase_add_loop_test(tests, an_inverse_real_transform_in_several_passes_spares_its_input, 0,
                        COUNT(several_passes));
}

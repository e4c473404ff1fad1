/* Faults in transforms of host arrays, and in convolutions. */
#include "faults/sweep.h"
#include "support/random.h"
#include "tunefft_host.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

enum { LENGTH = 4, BATCH = 6, POINTS = LENGTH * BATCH };

static const tunefft_problem problem = {sizeof problem, .rank = 1, .shape = {LENGTH},
                                        .batch = BATCH};

/* The filter moves each point on by one. */
static const tunefft_convolution rotation = {sizeof rotation, .rank = 1, .shape = {LENGTH},
                                             .batch = BATCH};
static const cl_float2 filter[LENGTH] = {[1] = {{1, 0}}};

typedef struct arrays {
    cl_float2 input[POINTS];
    cl_float2 output[POINTS];
} arrays;

/* The numbers are new each time, so that no result in a recycled buffer can pass. */
static void fill(arrays *data)
{
    static uint64_t seed;
    *data = (arrays){0};
    seed++;
    for (uint64_t i = 0; i < 2 * POINTS; i++) {
        data->input[i / 2].s[i % 2] = (float)random_to_sample(random_at(seed, i));
    }
}

static void widen(const cl_float2 *narrow, wide_complex *wide)
{
    for (int i = 0; i < POINTS; i++) {
        wide[i] = (wide_complex){narrow[i].s[0], narrow[i].s[1]};
    }
}

static void assert_output(const arrays *data, const wide_complex *expected)
{
    wide_complex actual[POINTS];
    widen(data->output, actual);
    ASSERT_IN_ROUND(relative_error(actual, expected, POINTS) <= accuracy_bound(&problem));
}

static void assert_rotated(const arrays *data)
{
    wide_complex input[POINTS];
    wide_complex expected[POINTS];
    widen(data->input, input);
    for (int i = 0; i < POINTS; i++) {
        expected[i / LENGTH * LENGTH + (i + 1) % LENGTH] = input[i];
    }
    assert_output(data, expected);
}

static bool transform(tunefft_context *context, arrays *data, uint64_t slice_bytes)
{
    const tunefft_host_options options = {.struct_size = sizeof options,
                                          .slice_bytes = slice_bytes};
    fill(data);
    if (!EXPOSED(tunefft_transform(context, &problem, TUNEFFT_FORWARD, data->input, data->output,
                                   &options))) {
        return false;
    }
    wide_complex input[POINTS];
    widen(data->input, input);
    wide_complex *expected = reference_transform(&problem, TUNEFFT_FORWARD, 0, input);
    assert_output(data, expected);
    free(expected);
    return true;
}

/* A CPU works on the arrays themselves. */
static bool whole_arrays(tunefft_context *context)
{
    arrays data;
    return transform(context, &data, 0);
}

/* There are more slices than tracks. */
static bool streamed_arrays(tunefft_context *context)
{
    arrays data;
    return transform(context, &data, LENGTH * sizeof(cl_float2));
}

static bool pinned_arrays(tunefft_context *context)
{
    void *data = NULL;
    const bool is_allocated = EXPOSED(tunefft_host_alloc(context, sizeof(arrays), &data));
    ASSERT_IN_ROUND(is_allocated == (data != NULL));
    const bool has_run = is_allocated && transform(context, data, sizeof(arrays) / 4);
    ASSERT_IN_ROUND(EXPOSED(tunefft_host_free(context, data)));
    return has_run;
}

static bool convolved_arrays(tunefft_context *context)
{
    arrays data;
    fill(&data);
    const bool has_run =
        EXPOSED(tunefft_convolve(context, &rotation, data.input, filter, data.output, NULL));
    if (has_run) {
        assert_rotated(&data);
    }
    return has_run;
}

static bool convolve_buffers(const tunefft_plan *plan)
{
    arrays data;
    fill(&data);
    cl_command_queue queue = shared_queue();
    const uint64_t spectrum_bytes = must_get_info(plan, TUNEFFT_FORWARD).filter_spectrum_bytes;
    cl_mem taps = must_create_buffer(sizeof filter, filter);
    cl_mem spectrum = must_create_buffer(spectrum_bytes, NULL);
    cl_mem input = must_create_buffer(sizeof data.input, data.input);
    cl_mem output = must_create_buffer(sizeof data.output, data.output);
    cl_event done = NULL;
    const bool has_run =
        EXPOSED(tunefft_enqueue_filter(plan, queue, taps, 0, spectrum, 0, NULL, NULL)) &&
        EXPOSED(tunefft_enqueue_convolution(plan, queue, input, spectrum, output, NULL, 0, NULL,
                                            &done)) &&
        clWaitForEvents(1, &done) == CL_SUCCESS;
    ASSERT_CL(clEnqueueReadBuffer(queue, output, CL_TRUE, 0, sizeof data.output, data.output, 0,
                                  NULL, NULL));
    if (has_run) {
        assert_rotated(&data);
    }
    if (done) {
        clReleaseEvent(done);
    }
    clReleaseMemObject(taps);
    clReleaseMemObject(spectrum);
    clReleaseMemObject(input);
    clReleaseMemObject(output);
    return has_run;
}

static bool convolved_buffers(tunefft_context *context)
{
    tunefft_plan *plan = NULL;
    const bool has_plan = EXPOSED(tunefft_plan_create_convolution(context, &rotation, NULL, &plan));
    ASSERT_IN_ROUND(has_plan == (plan != NULL));
    const bool has_run = has_plan && convolve_buffers(plan);
    tunefft_plan_destroy(plan);
    return has_run;
}

static const scenario scenarios[] = {
    {"whole arrays", whole_arrays},           {"streamed arrays", streamed_arrays},
    {"pinned arrays", pinned_arrays},         {"convolved arrays", convolved_arrays},
    {"convolved buffers", convolved_buffers},
};

START_TEST(each_call_may_fail)
{
    sweep(&scenarios[_i]);
}
END_TEST

/* In this program the library gets no thread. */
int refuse_thread(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *),
                  void *argument) __asm__("__wrap_pthread_create");

static int refused_threads;

/* NOLINTNEXTLINE(readability-non-const-parameter): the signature is that of POSIX. */
int refuse_thread(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *),
                  void *argument)
{
    (void)thread, (void)attributes, (void)start, (void)argument;
    refused_threads++;
    return EAGAIN;
}

/* Row i is an impulse of height i. */
START_TEST(large_slices_are_packed_without_threads)
{
    enum { ROWS = 1 << 18 };
    const tunefft_problem large = {sizeof large, .rank = 1, .shape = {LENGTH}, .batch = ROWS,
                                   .placement = TUNEFFT_IN_PLACE};
    cl_float2(*rows)[LENGTH] = allocate(ROWS, sizeof *rows);
    const tunefft_host_options halves = {sizeof halves, .slice_bytes = ROWS / 2 * sizeof *rows};
    for (int i = 0; i < ROWS; i++) {
        rows[i][0].s[0] = (float)i;
    }
    ASSERT_OK(tunefft_transform(shared_context(), &large, TUNEFFT_FORWARD, rows, NULL, &halves));
    int right_rows = 0;
    for (int i = 0; i < ROWS; i++) {
        right_rows += rows[i][LENGTH - 1].s[0] == (float)i;
    }
    free(rows);
    ck_assert_int_eq(right_rows, ROWS);
    ck_assert(refused_threads > 0 || sysconf(_SC_NPROCESSORS_ONLN) == 1);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, large_slices_are_packed_without_threads);
    tcase_add_loop_test(tests, each_call_may_fail, 0, COUNT(scenarios));
}

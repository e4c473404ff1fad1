/* The host's side of kernels/testbed.cl, and the stopwatch. */
#include "tuner/testbed.h"

#include "base/numbers.h"
#include "codegen/emit.h"
#include "runtime/opencl.h"

#include <math.h>
#include <stdlib.h>

/* As in kernels/testbed.cl. */
typedef struct layout {
    cl_long elements;
    cl_long transform_elements;
    cl_long period;
    cl_long run;
    cl_long origin;
    cl_long imag_shift;
    cl_long is_real;
    cl_long is_half;
    cl_long has_signal_factor;
    cl_long has_filter_factor;
    cl_long axis_count;
    cl_long lengths[TF_MAX_AXES];
    cl_long strides[TF_MAX_AXES];
} layout;

/* A CPU's work-items take long runs of elements, and a GPU's take neighbouring ones. */
enum { CPU_RUN = 1024, CPU_WORK_ITEMS = 256, GPU_WORK_ITEMS = 1 << 17 };

static const double poll_seconds = 1e-4;

static cl_long run_length(const tf_testbed *testbed)
{
    return testbed->runtime->facts.is_cpu ? CPU_RUN : 1;
}

static layout describe_side(const tf_testbed *testbed, tf_end end)
{
    const tf_problem *problem = &testbed->problem;
    const cl_long width = tf_problem_width(problem, end);
    layout side = {.elements = 1,
                   .period = (cl_long)testbed->reference.period,
                   .run = run_length(testbed),
                   .origin = testbed->launch.sides[end].offsets[0],
                   .imag_shift = width - 1,
                   .is_real = tf_end_is_real(problem->kind, end),
                   .is_half = problem->storage[end] == TF_STORAGE_F16,
                   .has_signal_factor = true,
                   .has_filter_factor =
                       end == TF_OUTPUT && problem->filtering == TF_FILTER_PER_ENTRY};
    for (int i = 0; i < problem->axis_count; i++) {
        const int axis = i < problem->rank ? problem->rank - 1 - i : i;
        const cl_long length = (cl_long)tf_problem_length(problem, axis, end);
        const cl_long stride = problem->axes[axis].strides[end] * width;
        const cl_long last = side.axis_count - 1;
        if (i > 0 && stride == side.strides[last] * side.lengths[last]) {
            side.lengths[last] *= length;
        } else {
            side.lengths[side.axis_count] = length;
            side.strides[side.axis_count++] = stride;
        }
        side.elements *= length;
        side.transform_elements = i < problem->rank ? side.elements : side.transform_elements;
    }
    return side;
}

static layout describe_filters(const tf_testbed *testbed, const tf_filter_order *order)
{
    const bool per_entry = testbed->problem.filtering == TF_FILTER_PER_ENTRY;
    return (layout){.elements = (cl_long)(order->points * (per_entry ? testbed->launch.batch : 1)),
                    .transform_elements = (cl_long)order->points,
                    .period = 1,
                    .run = run_length(testbed),
                    .imag_shift = 1,
                    .has_filter_factor = per_entry,
                    .axis_count = 1,
                    .strides = {2}};
}

/* Sizes are whole pairs of full precision, which suits any element and the poison's pattern. */
static tunefft_status create_buffers(tf_testbed *testbed)
{
    const tf_problem *problem = &testbed->problem;
    const uint64_t pair_bytes = 2 * tf_scalar_bytes(problem->precision);
    uint64_t below[2];
    uint64_t above[2];
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        const tf_reach reach = tf_problem_reach(problem, end);
        const uint64_t element_bytes = tf_problem_element_bytes(problem, end);
        below[end] = tf_divide_up(reach.below * element_bytes, pair_bytes);
        above[end] = tf_divide_up((reach.above + 1) * element_bytes, pair_bytes);
    }
    if (problem->in_place) {
        below[TF_INPUT] = below[TF_OUTPUT] = tf_max(below[0], below[1]);
        above[TF_INPUT] = above[TF_OUTPUT] = tf_max(above[0], above[1]);
    }
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        const tf_end owner = problem->in_place ? TF_INPUT : end;
        const uint64_t scalars_per_pair = problem->storage[end] == TF_STORAGE_F16 ? 4 : 2;
        testbed->buffer_bytes[end] = (below[end] + above[end]) * pair_bytes;
        for (int plane = 0; plane <= (int)problem->planar[end]; plane++) {
            if (owner == end) {
                TF_TRY(tf_create_buffer(testbed->runtime->context, testbed->buffer_bytes[end], NULL,
                                        &testbed->buffers[end][plane]));
            }
            testbed->launch.sides[end].buffers[plane] = testbed->buffers[owner][plane];
            testbed->launch.sides[end].offsets[plane] = (int64_t)(below[end] * scalars_per_pair);
        }
    }
    return TUNEFFT_OK;
}

static tunefft_status upload_reference(tf_testbed *testbed)
{
    cl_context context = testbed->runtime->context;
    tf_reference *reference = &testbed->reference;
    TF_TRY(tf_reference_create(&testbed->problem, reference));
    testbed->launch.scale = reference->scale;
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        layout side = describe_side(testbed, end);
        TF_TRY(tf_create_buffer(context, sizeof side, &side, &testbed->layouts[end]));
        TF_TRY(tf_create_buffer(context, reference->patterns[end].bytes,
                                reference->patterns[end].pairs, &testbed->patterns[end]));
    }
    tf_reference_free_patterns(reference);
    return TUNEFFT_OK;
}

static tunefft_status build_kernels(tf_testbed *testbed)
{
    const tf_constant max_axes = {"MAX_AXES", TF_MAX_AXES};
    tf_text text = {0};
    char *source = NULL;
    tf_emit_scalar_types(&text, testbed->problem.precision);
    tf_emit_defines(&text, &max_axes, 1);
    tf_emit_file(&text, "testbed.cl");
    TF_TRY(tf_text_finish(&text, &source));
    tunefft_status status =
        tf_programs_get_kernel(testbed->runtime->programs, source, "fill", &testbed->fill);
    if (status == TUNEFFT_OK) {
        status = tf_programs_get_kernel(testbed->runtime->programs, source, "compare",
                                        &testbed->compare);
    }
    free(source);
    return status;
}

static size_t sums_bytes(const tf_testbed *testbed)
{
    return 2 * testbed->work_items * tf_scalar_bytes(testbed->problem.precision);
}

tunefft_status tf_testbed_open(tf_runtime *runtime, const tf_problem *problem, tf_testbed *testbed)
{
    *testbed = (tf_testbed){.runtime = runtime,
                            .problem = *problem,
                            .launch = {.in_order = true,
                                       .batch = tf_problem_batch(problem),
                                       .inverse = problem->kind == TF_C2R},
                            .work_items = runtime->facts.is_cpu ? CPU_WORK_ITEMS : GPU_WORK_ITEMS};
    TF_TRY(tf_runtime_create_queue(runtime, &testbed->launch.queue));
    TF_TRY(create_buffers(testbed));
    TF_TRY(tf_create_buffer(runtime->context, sums_bytes(testbed), NULL, &testbed->sums));
    TF_TRY(upload_reference(testbed));
    return build_kernels(testbed);
}

void tf_testbed_close(tf_testbed *testbed)
{
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        tf_release_buffer(&testbed->buffers[end][0]);
        tf_release_buffer(&testbed->buffers[end][1]);
        tf_release_buffer(&testbed->layouts[end]);
        tf_release_buffer(&testbed->patterns[end]);
    }
    tf_reference_free(&testbed->reference);
    tf_release_buffer(&testbed->launch.filter);
    tf_release_buffer(&testbed->sums);
    tf_release_kernel(&testbed->fill);
    tf_release_kernel(&testbed->compare);
    tf_release_queue(&testbed->launch.queue);
}

/* Waits, since a verdict must not rest on what an earlier run has left behind. */
static tunefft_status run_kernel(const tf_testbed *testbed, cl_kernel kernel, const cl_mem *buffers,
                                 int count)
{
    const size_t one = 1;
    for (int i = 0; i < count; i++) {
        TF_TRY(tf_set_arguments_from(kernel, i, &(tf_argument){sizeof(cl_mem), &buffers[i]}, 1));
    }
    cl_event done = NULL;
    TF_TRY(TF_CL(clEnqueueNDRangeKernel, testbed->launch.queue, kernel, 1, NULL,
                 &testbed->work_items, testbed->runtime->facts.is_cpu ? &one : NULL, 0, NULL,
                 &done));
    return tf_finish(testbed->launch.queue, &done);
}

/* Runs `fill` on the input or `compare` on the output. */
static tunefft_status visit_side(const tf_testbed *testbed, tf_end end)
{
    const cl_mem *planes = testbed->launch.sides[end].buffers;
    const cl_mem buffers[] = {testbed->layouts[end], testbed->patterns[end], planes[0],
                              planes[testbed->problem.planar[end]], testbed->sums};
    return run_kernel(testbed, end == TF_INPUT ? testbed->fill : testbed->compare, buffers,
                      TF_COUNT(buffers) - (end == TF_INPUT));
}

/* The buffer only grows, since a duel may come back to an earlier candidate. */
static tunefft_status make_room_for_filters(tf_testbed *testbed, const layout *filters)
{
    const size_t bytes =
        2 * (size_t)filters->elements * tf_scalar_bytes(testbed->problem.precision);
    if (bytes > testbed->filter_bytes) {
        cl_mem larger = NULL;
        TF_TRY(tf_create_buffer(testbed->runtime->context, bytes, NULL, &larger));
        tf_release_buffer(&testbed->launch.filter);
        testbed->launch.filter = larger;
        testbed->filter_bytes = bytes;
    }
    return TUNEFFT_OK;
}

static tunefft_status fill_filters(tf_testbed *testbed, const tf_filter_order *order)
{
    cl_context context = testbed->runtime->context;
    layout filters = describe_filters(testbed, order);
    tf_pattern pattern;
    TF_TRY(make_room_for_filters(testbed, &filters));
    TF_TRY(tf_reference_arrange_filter(&testbed->problem, &testbed->reference, order, &pattern));
    cl_mem buffers[] = {NULL, NULL, testbed->launch.filter, testbed->launch.filter};
    tunefft_status status = tf_create_buffer(context, sizeof filters, &filters, &buffers[0]);
    if (status == TUNEFFT_OK) {
        status = tf_create_buffer(context, pattern.bytes, pattern.pairs, &buffers[1]);
    }
    if (status == TUNEFFT_OK) {
        status = run_kernel(testbed, testbed->fill, buffers, TF_COUNT(buffers));
    }
    testbed->filter_order = status == TUNEFFT_OK ? *order : (tf_filter_order){0};
    tf_release_buffer(&buffers[0]);
    tf_release_buffer(&buffers[1]);
    free(pattern.pairs);
    return status;
}

static tunefft_status prepare_filters(tf_testbed *testbed, const tf_schedule *schedule)
{
    const tf_filter_order order = tf_schedule_filter_order(&testbed->problem, schedule);
    /* Within one problem, the other fields follow from these two. */
    const bool is_same =
        order.rows == testbed->filter_order.rows && order.points == testbed->filter_order.points;
    return is_same && testbed->is_filled ? TUNEFFT_OK : fill_filters(testbed, &order);
}

tunefft_status tf_testbed_prepare(tf_testbed *testbed, const tf_schedule *schedule)
{
    if (testbed->problem.filtering != TF_NO_FILTER) {
        TF_TRY(prepare_filters(testbed, schedule));
    }
    const cl_uint not_a_number = UINT32_MAX;
    for (int plane = 0; plane <= (int)testbed->problem.planar[TF_OUTPUT]; plane++) {
        TF_TRY(TF_CL(clEnqueueFillBuffer, testbed->launch.queue,
                     testbed->launch.sides[TF_OUTPUT].buffers[plane], &not_a_number,
                     sizeof not_a_number, 0, testbed->buffer_bytes[TF_OUTPUT], 0, NULL, NULL));
    }
    if (!testbed->is_filled || testbed->problem.in_place) {
        TF_TRY(visit_side(testbed, TF_INPUT));
    }
    testbed->is_filled = true;
    return TF_CL(clFinish, testbed->launch.queue);
}

/* Polls, because no call of OpenCL waits with a time limit. */
static tunefft_status wait_for(cl_event event, double seconds, bool *hung)
{
    const double deadline = tf_seconds() + seconds;
    for (;;) {
        cl_int state = CL_QUEUED;
        TF_TRY(TF_CL(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state,
                     NULL));
        if (state <= CL_COMPLETE) {
            return tf_opencl_status(state, "a kernel");
        }
        if (tf_seconds() > deadline) {
            *hung = true;
            return TF_FAIL(TUNEFFT_ERROR_OPENCL, "a candidate hangs on the device");
        }
        tf_sleep(poll_seconds);
    }
}

static tunefft_status read_error(const tf_testbed *testbed, double *error)
{
    void *sums = malloc(sums_bytes(testbed));
    if (!sums) {
        return TF_OUT_OF_MEMORY();
    }
    const tunefft_status status = TF_CL(clEnqueueReadBuffer, testbed->launch.queue, testbed->sums,
                                        CL_TRUE, 0, sums_bytes(testbed), sums, 0, NULL, NULL);
    double totals[2] = {0, 0};
    for (size_t i = 0; status == TUNEFFT_OK && i < 2 * testbed->work_items; i++) {
        totals[i % 2] +=
            testbed->problem.precision == TUNEFFT_F64 ? ((double *)sums)[i] : ((float *)sums)[i];
    }
    free(sums);
    *error = sqrt(totals[0] / totals[1]);
    return status;
}

tunefft_status tf_testbed_check(tf_testbed *testbed, tf_executable *executable, double hang_seconds,
                                double *error, bool *hung)
{
    cl_event done = NULL;
    TF_TRY(tf_launch_enqueue(executable, &testbed->launch, &done));
    tunefft_status status = TF_CL(clFlush, testbed->launch.queue);
    if (status == TUNEFFT_OK) {
        status = wait_for(done, hang_seconds, hung);
    }
    tf_release_event(&done);
    TF_TRY(status);
    TF_TRY(visit_side(testbed, TF_OUTPUT));
    return read_error(testbed, error);
}

tunefft_status tf_testbed_time(tf_testbed *testbed, tf_executable *executable, int pass,
                               int repeats, double *microseconds)
{
    tf_launch launch = testbed->launch;
    launch.skipped_passes = pass == TF_ALL_PASSES ? 0 : ~(1U << (unsigned)pass);
    cl_event last = NULL;
    const double start = tf_seconds();
    for (int i = 1; i <= repeats; i++) {
        TF_TRY(tf_launch_enqueue(executable, &launch, i == repeats ? &last : NULL));
    }
    TF_TRY(tf_finish(launch.queue, &last));
    *microseconds = 1e6 * (tf_seconds() - start) / repeats;
    return TUNEFFT_OK;
}

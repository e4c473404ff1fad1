/* The host's side of kernels/testbed.cl, and the stopwatch. */
#include "tuner/testbed.h"

#include "base/numbers.h"
#include "codegen/emit.h"
#include "runtime/opencl.h"
#include "tuner/reference.h"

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
    cl_long axis_count;
    cl_long lengths[TF_MAX_AXES];
    cl_long strides[TF_MAX_AXES];
} layout;

/* A CPU's work-items take long runs of elements, and a GPU's take neighbouring ones. */
enum { CPU_RUN = 1024, CPU_WORK_ITEMS = 256, GPU_WORK_ITEMS = 1 << 17 };

static const double poll_seconds = 1e-4;

static layout describe_side(const tf_testbed *testbed, tf_end end, uint64_t period)
{
    const tf_problem *problem = &testbed->problem;
    const cl_long width = tf_problem_width(problem, end);
    layout side = {.elements = 1,
                   .period = (cl_long)period,
                   .run = testbed->runtime->facts.is_cpu ? CPU_RUN : 1,
                   .origin = testbed->launch.sides[end].offsets[0],
                   .imag_shift = width - 1,
                   .is_real = tf_end_is_real(problem->kind, end)};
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

static tunefft_status create_buffers(tf_testbed *testbed)
{
    const tf_problem *problem = &testbed->problem;
    uint64_t below[2];
    uint64_t above[2];
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        const tf_reach reach = tf_problem_reach(problem, end);
        below[end] = reach.below * (uint64_t)tf_problem_width(problem, end);
        above[end] = (reach.above + 1) * (uint64_t)tf_problem_width(problem, end);
    }
    if (problem->in_place) {
        below[TF_INPUT] = below[TF_OUTPUT] = 2 * tf_divide_up(tf_max(below[0], below[1]), 2);
        above[TF_INPUT] = above[TF_OUTPUT] = tf_max(above[0], above[1]);
    }
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        const tf_end owner = problem->in_place ? TF_INPUT : end;
        testbed->buffer_bytes[end] =
            (below[end] + above[end]) * tf_scalar_bytes(problem->precision);
        for (int plane = 0; plane <= (int)problem->planar[end]; plane++) {
            if (owner == end) {
                TF_TRY(tf_create_buffer(testbed->runtime->context, testbed->buffer_bytes[end], NULL,
                                        &testbed->buffers[end][plane]));
            }
            testbed->launch.sides[end].buffers[plane] = testbed->buffers[owner][plane];
            testbed->launch.sides[end].offsets[plane] = (int64_t)below[end];
        }
    }
    return TUNEFFT_OK;
}

static tunefft_status upload_reference(tf_testbed *testbed)
{
    cl_context context = testbed->runtime->context;
    tf_reference reference;
    tunefft_status status = tf_reference_create(&testbed->problem, &reference);
    for (tf_end end = TF_INPUT; status == TUNEFFT_OK && end <= TF_OUTPUT; end++) {
        layout side = describe_side(testbed, end, reference.period);
        status = tf_create_buffer(context, sizeof side, &side, &testbed->layouts[end]);
        if (status == TUNEFFT_OK) {
            status = tf_create_buffer(context, reference.pattern_bytes[end],
                                      reference.patterns[end], &testbed->patterns[end]);
        }
    }
    tf_reference_free(&reference);
    return status;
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
                                       .inverse = problem->kind == TF_C2R,
                                       .scale = 1},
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
    tf_release_buffer(&testbed->sums);
    tf_release_kernel(&testbed->fill);
    tf_release_kernel(&testbed->compare);
    tf_release_queue(&testbed->launch.queue);
}

/* Runs `fill` on the input or `compare` on the output. */
static tunefft_status visit_side(const tf_testbed *testbed, tf_end end)
{
    const cl_mem *planes = testbed->launch.sides[end].buffers;
    const tf_argument arguments[] = {{sizeof(cl_mem), &testbed->layouts[end]},
                                     {sizeof(cl_mem), &testbed->patterns[end]},
                                     {sizeof(cl_mem), &planes[0]},
                                     {sizeof(cl_mem), &planes[testbed->problem.planar[end]]},
                                     {sizeof(cl_mem), &testbed->sums}};
    cl_kernel kernel = end == TF_INPUT ? testbed->fill : testbed->compare;
    const size_t one = 1;
    TF_TRY(tf_set_arguments(kernel, arguments, TF_COUNT(arguments) - (end == TF_INPUT)));
    return TF_CL(clEnqueueNDRangeKernel, testbed->launch.queue, kernel, 1, NULL,
                 &testbed->work_items, testbed->runtime->facts.is_cpu ? &one : NULL, 0, NULL, NULL);
}

static tunefft_status prepare(tf_testbed *testbed)
{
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
    TF_TRY(prepare(testbed));
    TF_TRY(tf_launch_enqueue(executable, &testbed->launch, &done));
    tunefft_status status = TF_CL(clFlush, testbed->launch.queue);
    if (status == TUNEFFT_OK) {
        status = wait_for(done, hang_seconds, hung);
    }
    tf_release_event(&done);
    TF_TRY(status);
    TF_TRY(visit_side(testbed, TF_OUTPUT));
    TF_TRY(read_error(testbed, error));
    /* A faulty candidate may have written to the input. */
    testbed->is_filled = *error <= tf_error_bound(&testbed->problem);
    return TUNEFFT_OK;
}

tunefft_status tf_testbed_time(tf_testbed *testbed, tf_executable *executable, int pass,
                               int repeats, double *microseconds)
{
    tf_launch launch = testbed->launch;
    launch.skipped_passes = pass == TF_ALL_PASSES ? 0 : ~(1U << (unsigned)pass);
    const double start = tf_seconds();
    for (int i = 0; i < repeats; i++) {
        TF_TRY(tf_launch_enqueue(executable, &launch, NULL));
    }
    TF_TRY(TF_CL(clFinish, launch.queue));
    *microseconds = 1e6 * (tf_seconds() - start) / repeats;
    return TUNEFFT_OK;
}

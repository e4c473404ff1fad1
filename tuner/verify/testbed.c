/* The host's side of kernels/tuner/testbed.cl, and the stopwatch. */
#include "tuner/verify/testbed.h"

#include "base/numbers.h"
#include "runtime/counters.h"

#include <math.h>
#include <stdlib.h>

/* A CPU's work-items take long runs of elements, and a GPU's take neighbouring ones. */
enum { CPU_RUN = 1024, CPU_GROUPS = 256, GPU_GROUPS = 1024, GPU_WORK_ITEMS = 128 };

static const double poll_seconds = 1e-4;

static tf_long run_length(const tf_testbed *testbed)
{
    return testbed->runtime->facts.is_cpu ? CPU_RUN : 1;
}

static tf_test_side describe_side(const tf_testbed *testbed, tf_end end)
{
    const tf_problem *problem = &testbed->problem;
    const tf_long width = tf_problem_width(problem, end);
    tf_test_side side = {.elements = 1,
                         .period = (tf_long)testbed->reference.period,
                         .run = run_length(testbed),
                         .origin = (tf_long)testbed->call.sides[end][0].offset * width,
                         .imag_shift = width - 1,
                         .is_real = tf_end_is_real(problem->kind, end),
                         .is_half = problem->storage[end] == TF_STORAGE_F16,
                         .has_signal_factor = true,
                         .has_filter_factor =
                             end == TF_OUTPUT && problem->filtering == TF_FILTER_PER_ENTRY};
    for (int i = 0; i < problem->axis_count; i++) {
        const int axis = i < problem->rank ? problem->rank - 1 - i : i;
        const tf_long length = (tf_long)tf_problem_length(problem, axis, end);
        const tf_long stride = problem->axes[axis].strides[end] * width;
        const tf_long last = side.axis_count - 1;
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

static tf_test_side describe_filters(const tf_testbed *testbed, const tf_filter_order *order)
{
    const bool per_entry = testbed->problem.filtering == TF_FILTER_PER_ENTRY;
    const bool is_real = testbed->problem.factor == TUNEFFT_FACTOR_REAL;
    uint64_t count = 1;
    for (int axis = testbed->problem.rank; per_entry && axis < testbed->problem.axis_count;
         axis++) {
        count *= testbed->problem.axes[axis].length;
    }
    return (tf_test_side){.elements = (tf_long)(order->points * count),
                          .is_real = is_real,
                          .transform_elements = (tf_long)order->points,
                          .period = 1,
                          .run = run_length(testbed),
                          .imag_shift = 1,
                          .has_filter_factor = per_entry,
                          .axis_count = 1,
                          .strides = {is_real ? 1 : 2}};
}

static tunefft_status allocate(const tf_testbed *testbed, size_t bytes, const void *contents,
                               tf_memory *memory)
{
    return testbed->runtime->launcher->allocate(testbed->runtime, bytes, contents, memory);
}

static void release(const tf_testbed *testbed, tf_memory *memory, int count)
{
    for (int i = 0; i < count; i++) {
        testbed->runtime->launcher->release(testbed->runtime, &memory[i]);
    }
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
        tf_memory *planes = testbed->call.sides[end];
        for (int plane = 0; plane <= (int)problem->planar[end]; plane++) {
            if (problem->in_place && end == TF_OUTPUT) {
                planes[plane] = testbed->call.sides[TF_INPUT][plane];
            } else {
                TF_TRY(allocate(testbed, (below[end] + above[end]) * pair_bytes, NULL,
                                &planes[plane]));
            }
            planes[plane].offset = below[end] * pair_bytes / tf_problem_element_bytes(problem, end);
        }
    }
    return TUNEFFT_OK;
}

static tunefft_status upload_reference(tf_testbed *testbed)
{
    tf_reference *reference = &testbed->reference;
    TF_TRY(tf_reference_create(&testbed->problem, reference));
    testbed->call.scales =
        (tf_scales){1 / (double)tf_problem_logical_points(&testbed->problem), reference->scale};
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        tf_test_side side = describe_side(testbed, end);
        TF_TRY(allocate(testbed, sizeof side, &side, &testbed->layouts[end]));
        TF_TRY(allocate(testbed, reference->patterns[end].bytes, reference->patterns[end].pairs,
                        &testbed->patterns[end]));
    }
    tf_reference_free_patterns(reference);
    return TUNEFFT_OK;
}

tunefft_status tf_testbed_open(const tf_runtime *runtime, const tf_problem *problem,
                               tf_testbed *testbed)
{
    static const char file[] = "tuner/testbed.cl";
    const bool is_cpu = runtime->facts.is_cpu;
    *testbed = (tf_testbed){
        .runtime = runtime,
        .problem = *problem,
        .call = {.batch = tf_problem_batch(problem),
                 .inverse = tf_problem_first_kind(problem) == TF_C2R},
        .groups = is_cpu ? CPU_GROUPS : GPU_GROUPS,
        .work_items = is_cpu ? 1 : tf_min(GPU_WORK_ITEMS, runtime->quirks.reported_work_items)};
    const size_t sums = 2 * testbed->groups * testbed->work_items;
    TF_TRY(runtime->launcher->open_queue(runtime, &testbed->queue));
    TF_TRY(create_buffers(testbed));
    TF_TRY(allocate(testbed, sums * tf_scalar_bytes(problem->precision), NULL, &testbed->sums));
    TF_TRY(upload_reference(testbed));
    TF_TRY(tf_load_tool(runtime, file, "fill", problem->precision, 0, &testbed->kernels[TF_INPUT]));
    return tf_load_tool(runtime, file, "compare", problem->precision, 0,
                        &testbed->kernels[TF_OUTPUT]);
}

void tf_testbed_close(tf_testbed *testbed)
{
    const tf_runtime *runtime = testbed->runtime;
    if (!runtime) {
        return;
    }
    release(testbed, testbed->call.sides[TF_INPUT], 2);
    release(testbed, testbed->call.sides[TF_OUTPUT], testbed->problem.in_place ? 0 : 2);
    release(testbed, testbed->layouts, 2);
    release(testbed, testbed->patterns, 2);
    release(testbed, &testbed->call.filter, 1);
    release(testbed, &testbed->sums, 1);
    release(testbed, testbed->copied, 2);
    runtime->launcher->unload(runtime, &testbed->copier);
    tf_reference_free(&testbed->reference);
    runtime->launcher->unload(runtime, &testbed->kernels[TF_INPUT]);
    runtime->launcher->unload(runtime, &testbed->kernels[TF_OUTPUT]);
    tf_close_queue(&testbed->queue);
}

/* Fills or compares. Waits, since a verdict must not rest on what an earlier run has left. */
static tunefft_status run_kernel(tf_testbed *testbed, tf_end end, const tf_memory *layout,
                                 const tf_memory *pattern, const tf_memory *planes, bool is_planar)
{
    const tf_argument arguments[] = {
        {layout}, {pattern}, {planes}, {planes + is_planar}, {&testbed->sums}};
    return tf_settle(&testbed->queue,
                     testbed->runtime->launcher->launch(
                         &testbed->queue, testbed->kernels[end], testbed->groups,
                         testbed->work_items, arguments, TF_COUNT(arguments) - (end == TF_INPUT)));
}

static tunefft_status visit_side(tf_testbed *testbed, tf_end end)
{
    return run_kernel(testbed, end, &testbed->layouts[end], &testbed->patterns[end],
                      testbed->call.sides[end], testbed->problem.planar[end]);
}

static tunefft_status fill_filters(tf_testbed *testbed, const tf_filter_order *order)
{
    const tf_test_side filters = describe_filters(testbed, order);
    const size_t bytes = 2 * (size_t)filters.elements * tf_scalar_bytes(testbed->problem.precision);
    /* The buffer only grows, since a duel may come back to an earlier candidate. */
    if (bytes > testbed->call.filter.bytes) {
        tf_memory larger;
        TF_TRY(allocate(testbed, bytes, NULL, &larger));
        release(testbed, &testbed->call.filter, 1);
        testbed->call.filter = larger;
    }
    tf_pattern pattern = {0};
    tf_memory inputs[2] = {0};
    tunefft_status status =
        tf_reference_arrange_filter(&testbed->problem, &testbed->reference, order, &pattern);
    if (status == TUNEFFT_OK) {
        status = allocate(testbed, sizeof filters, &filters, &inputs[0]);
    }
    if (status == TUNEFFT_OK) {
        status = allocate(testbed, pattern.bytes, pattern.pairs, &inputs[1]);
    }
    if (status == TUNEFFT_OK) {
        status =
            run_kernel(testbed, TF_INPUT, &inputs[0], &inputs[1], &testbed->call.filter, false);
    }
    testbed->filter_order = status == TUNEFFT_OK ? *order : (tf_filter_order){0};
    release(testbed, inputs, 2);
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
    for (int plane = 0; plane <= (int)testbed->problem.planar[TF_OUTPUT]; plane++) {
        const tf_memory *output = &testbed->call.sides[TF_OUTPUT][plane];
        const uint32_t not_a_number = UINT32_MAX;
        TF_TRY(testbed->runtime->launcher->fill(&testbed->queue, output, 0, output->bytes,
                                                not_a_number));
    }
    if (!testbed->is_filled || testbed->problem.in_place) {
        TF_TRY(visit_side(testbed, TF_INPUT));
    }
    testbed->is_filled = true;
    return tf_settle(&testbed->queue, TUNEFFT_OK);
}

static tunefft_status read_error(tf_testbed *testbed, double *error)
{
    const size_t bytes = testbed->sums.bytes;
    void *sums = malloc(bytes);
    if (!sums) {
        return TF_OUT_OF_MEMORY();
    }
    const tunefft_status status =
        tf_settle(&testbed->queue, testbed->runtime->launcher->copy(&testbed->queue, &testbed->sums,
                                                                    0, bytes, sums, true));
    double totals[2] = {0, 0};
    for (size_t i = 0; status == TUNEFFT_OK && i < 2 * testbed->groups * testbed->work_items; i++) {
        totals[i % 2] +=
            testbed->problem.precision == TUNEFFT_F64 ? ((double *)sums)[i] : ((float *)sums)[i];
    }
    free(sums);
    *error = sqrt(totals[0] / totals[1]);
    return status;
}

/* Polls, because no driver waits with a time limit. */
tunefft_status tf_testbed_check(tf_testbed *testbed, tf_executable *executable, double hang_seconds,
                                double *error, bool *hung)
{
    TF_TRY(tf_run(executable, &testbed->call, &testbed->queue));
    const double deadline = tf_seconds() + hang_seconds;
    for (bool is_done = false; !is_done; tf_sleep(is_done ? 0 : poll_seconds)) {
        TF_TRY(testbed->runtime->launcher->flush(&testbed->queue, &is_done));
        if (!is_done && tf_seconds() > deadline) {
            *hung = true;
            return TF_FAIL(TUNEFFT_ERROR_OPENCL, "a candidate hangs on the device");
        }
    }
    TF_TRY(visit_side(testbed, TF_OUTPUT));
    return read_error(testbed, error);
}

/* A CPU's work-item copies 64 KiB, and a GPU's 16 bytes. */
static tunefft_status enqueue_copy(tf_testbed *testbed)
{
    const tf_runtime *runtime = testbed->runtime;
    const uint32_t words = runtime->facts.is_cpu ? 4096 : 1;
    const tf_long count =
        (tf_long)tf_divide_up(tf_problem_data_bytes(&testbed->problem, TF_INPUT), 16);
    for (tf_memory *side = testbed->copied; side < testbed->copied + 2 && !testbed->copier;
         side++) {
        TF_TRY(allocate(testbed, 16 * (size_t)count, NULL, side));
        TF_TRY(runtime->launcher->fill(&testbed->queue, side, 0, side->bytes, 0x3F8CCCCD));
    }
    TF_TRY(testbed->copier ? TUNEFFT_OK
                           : tf_load_tool(runtime, "tuner/copy.cl", "copy", TUNEFFT_F32, words,
                                          &testbed->copier));
    const tf_argument arguments[] = {
        {&testbed->copied[0]}, {&testbed->copied[1]}, {&count, sizeof count}};
    return runtime->launcher->launch(&testbed->queue, testbed->copier,
                                     tf_divide_up((uint64_t)count, words * testbed->work_items),
                                     testbed->work_items, arguments, TF_COUNT(arguments));
}

tunefft_status tf_testbed_time(tf_testbed *testbed, tf_executable *executable, int launch,
                               int repeats, double *microseconds)
{
    tf_call call = testbed->call;
    call.skipped_launches = launch < 0 ? 0 : ~(1U << (unsigned)launch);
    const double start = tf_seconds();
    tunefft_status status = TUNEFFT_OK;
    for (int i = 1; status == TUNEFFT_OK && i <= repeats; i++) {
        testbed->queue.keeps_event = i == repeats; /* An event takes time too. */
        status =
            launch == TF_COPY ? enqueue_copy(testbed) : tf_run(executable, &call, &testbed->queue);
    }
    testbed->queue.keeps_event = true;
    TF_TRY(tf_settle(&testbed->queue, status));
    *microseconds = 1e6 * (tf_seconds() - start) / repeats;
    return TUNEFFT_OK;
}

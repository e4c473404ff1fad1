/* Enqueues each launch of a schedule, with its arguments, for each slice of the batch. */
#include "base/numbers.h"
#include "plan/families/family.h"
#include "runtime/counters.h"
#include "runtime/executable.h"

/* Some drivers count the work-items of a launch in 32 bits. */
#define MAX_LAUNCH_WORK_ITEMS ((uint64_t)1 << 30U)

/* PoCL compiles one version of a kernel for launches below this size, and one for the others. */
enum { SMALL_LAUNCH_WORK_ITEMS = 65535 };

/* Where a run has got to. */
typedef struct cursor {
    tf_executable *executable;
    const tf_call *call;
    tf_memory scratch;
    uint64_t first, count; /* The slice. With a count of 0 the kernels do nothing. */
    uint32_t repeat;
    uint64_t first_tile;
    tf_counted_queue *counted; /* NULL unless the queue has counters for all chains of the run. */
    bool counts;               /* The launch does, there or else in scratch. */
} cursor;

typedef TF_FACTORS(double) wide_factors;
typedef TF_FACTORS(float) narrow_factors;

typedef struct pass_values {
    const void *values[TF_PARAMETER_COUNT];
    tf_numbers numbers;
    wide_factors wide;
    narrow_factors narrow;
    TF_ARGUMENTS(double) wide_arguments;
    TF_ARGUMENTS(float) narrow_arguments;
} pass_values;

/* An inverse conjugates on the way in and on the way out; a real output is its own conjugate. An
 * operator changes its direction halfway. A real-to-real problem is never one. */
static double imag_scale(const cursor *at)
{
    const tf_problem *problem = &at->executable->problem;
    const bool ends_as_inverse = at->call->inverse != (problem->filtering != TF_NO_FILTER);
    return problem->kind == TF_C2C && ends_as_inverse ? -at->call->scales.output
                                                      : at->call->scales.output;
}

static void locate_side(const cursor *at, const tf_side *side, const void **memory,
                        tf_long *offsets)
{
    const tf_problem *problem = &at->executable->problem;
    const tf_schedule *schedule = &at->executable->schedule;
    for (int part = 0; part < 2; part++) {
        memory[part] = &at->scratch;
        offsets[part] = side->buffer == TF_BUFFER_TEMP
                            ? (tf_long)(schedule->slice * schedule->work_scalars)
                            : 0;
        if (side->buffer != TF_BUFFER_TEMP && side->buffer != TF_BUFFER_WORK) {
            /* In place, a batch is only sliced if its distance is the same on both sides. */
            const tf_memory *plane = &at->call->sides[side->origin][part && side->planar];
            const int64_t distance =
                side->storage == TF_STORAGE_LISTED
                    ? problem->listed_distance
                    : problem->axes[problem->axis_count - 1].strides[side->origin];
            memory[part] = plane;
            offsets[part] = ((int64_t)plane->offset + (int64_t)at->first * distance) *
                            tf_problem_width(problem, side->origin);
        }
    }
    offsets[1] += side->imag_shift;
}

static void find_arguments(const cursor *at, pass_values *found)
{
    const tf_problem *problem = &at->executable->problem;
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        found->wide_arguments.origins[end] = found->narrow_arguments.origins[end] =
            (tf_long)(at->call->sides[end]->offset - tf_problem_reach(problem, end).below);
    }
    for (int i = 0; i < TUNEFFT_SCALAR_COUNT; i++) {
        found->wide_arguments.scalars[i] = at->call->scalars[i];
        found->narrow_arguments.scalars[i] = (float)at->call->scalars[i];
    }
    found->values[TF_CALLBACK_ARGUMENTS] = problem->precision == TUNEFFT_F64
                                               ? (void *)&found->wide_arguments
                                               : &found->narrow_arguments;
}

static void find_values(const cursor *at, const tf_launch *launch, const tf_pass *pass,
                        pass_values *found)
{
    const tf_executable *executable = at->executable;
    const tf_problem *problem = &executable->problem;
    const tf_call *call = at->call;
    const tf_filter *filter = &pass->shape.filter;
    const double sign = call->inverse && problem->kind != TF_R2R ? -1 : 1;
    const double middle =
        filter->transform_points ? 1 / (double)filter->transform_points : call->scales.middle;
    const bool is_f64 = problem->precision == TUNEFFT_F64;
    tf_numbers *numbers = &found->numbers;
    numbers->batch = (tf_long)tf_max(at->count, 1);
    numbers->slot_count = (tf_long)tf_shape_slot_count(&pass->shape, pass->slot_width, at->count);
    numbers->filter_offset = (tf_long)tf_multiply(at->first, filter->distance);
    numbers->first_tile = (tf_long)at->first_tile;
    numbers->repeat = at->repeat;
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        numbers->distances[end] = tf_loop_stride(&pass->shape, pass->shape.loop_count - 1, end);
        numbers->view_lengths[end] = (tf_long)pass->shape.sides[end].view.held.start;
    }
    numbers->is_ragged = executable->part_counts[0] > 0;
    numbers->chunk_count = (tf_long)tf_launch_chunk_count(launch, at->count);
    numbers->counter_offset =
        at->counts ? (tf_long)(executable->schedule.counter_offset_bytes / sizeof(uint32_t)) : -1;
    numbers->stale_counters[0] = numbers->stale_counters[1] = 0;
    found->values[TF_SCRATCH] = &at->scratch;
    if (at->counts && at->counted) {
        tf_counters_place(executable->runtime->counters, at->counted, numbers);
        found->values[TF_SCRATCH] = &executable->runtime->counters->memory;
    }
    found->wide = (wide_factors){sign, middle, call->scales.output, imag_scale(at)};
    found->narrow = (narrow_factors){(float)sign, (float)middle, (float)call->scales.output,
                                     (float)imag_scale(at)};
    found->values[TF_INPUT_DATA] = &call->callback_data[TF_INPUT];
    found->values[TF_OUTPUT_DATA] = &call->callback_data[TF_OUTPUT];
    found->values[TF_FILTER] = &call->filter;
    found->values[TF_TABLES] = &executable->tables[pass - executable->schedule.passes];
    found->values[TF_NUMBERS] = numbers;
    found->values[TF_SCALING] = is_f64 ? (void *)&found->wide : &found->narrow;
    locate_side(at, &pass->shape.sides[TF_INPUT], &found->values[TF_INPUT_RE],
                found->numbers.input_offsets);
    locate_side(at, &pass->shape.sides[TF_OUTPUT], &found->values[TF_OUTPUT_RE],
                found->numbers.output_offsets);
}

static tunefft_status enqueue_groups(const cursor *at, int index, uint64_t groups, tf_queue *queue)
{
    const tf_executable *executable = at->executable;
    const tf_launch *launch = &executable->schedule.launches[index];
    const tf_program *program = &executable->programs[index];
    const size_t scalar_bytes = tf_scalar_bytes(executable->problem.precision);
    const size_t bytes[TF_PARAMETER_COUNT] = {
        [TF_NUMBERS] = sizeof(tf_numbers),
        [TF_SCALING] = 4 * scalar_bytes,
        [TF_CALLBACK_ARGUMENTS] = 2 * sizeof(tf_long) + TUNEFFT_SCALAR_COUNT * scalar_bytes};
    pass_values passes[TF_MAX_CHAIN];
    tf_argument arguments[TF_MAX_CHAIN * TF_PARAMETER_COUNT];
    int count = 0;
    for (int pass = 0; pass < launch->pass_count; pass++) {
        find_values(at, launch, &launch->passes[pass], &passes[pass]);
        if (program->takes[pass][TF_CALLBACK_ARGUMENTS]) {
            find_arguments(at, &passes[pass]);
        }
        for (int i = 0; i < TF_PARAMETER_COUNT; i++) {
            if (program->takes[pass][i]) {
                arguments[count++] = (tf_argument){passes[pass].values[i], bytes[i]};
            }
        }
    }
    return queue->runtime->launcher->launch(queue, executable->kernels[index], groups,
                                            program->work_items, arguments, count);
}

static uint64_t group_count(const tf_executable *executable, int index, uint64_t batch)
{
    const tf_launch *launch = &executable->schedule.launches[index];
    return executable->part_counts[index] > 0 ? executable->part_counts[index]
                                              : launch->passes->kernel.family->group_count(
                                                    launch, &executable->runtime->facts, batch);
}

/* In whole clusters. */
static uint64_t most_groups(const tf_launch *launch, uint64_t work_items)
{
    const uint64_t cluster = tf_max(launch->cluster, 1);
    return tf_divide_up(work_items / launch->passes->kernel.work_items + 1, cluster) * cluster;
}

static tunefft_status enqueue_launch(cursor *at, int index, tf_queue *queue)
{
    const tf_schedule *schedule = &at->executable->schedule;
    const tf_launch *launch = &schedule->launches[index];
    const tf_shape *shape = &launch->passes->shape;
    const bool changes_nothing = shape->method->only_scales && at->call->scales.output == 1 &&
                                 imag_scale(at) == 1 &&
                                 shape->sides[TF_INPUT].buffer == shape->sides[TF_OUTPUT].buffer;
    if (changes_nothing || at->call->skipped_launches >> (unsigned)index & 1U) {
        return TUNEFFT_OK;
    }
    const uint64_t counter_bytes = tf_launch_counter_bytes(launch, at->count);
    const uint64_t groups = group_count(at->executable, index, at->count);
    const bool is_apart = !at->counted && tf_launch_is_in_sequence(launch, at->count);
    at->counts = counter_bytes > 0 && !is_apart;
    at->first_tile = 0;
    if (at->counts && at->counted) {
        tf_counters *counters = queue->runtime->counters;
        tf_lock(&counters->lock);
        const tunefft_status status = enqueue_groups(at, index, groups, queue);
        if (status == TUNEFFT_OK) {
            at->counted->next_set = !at->counted->next_set;
            at->counted->stale_words = (uint32_t)(counter_bytes / sizeof(uint32_t));
        }
        tf_unlock(&counters->lock);
        return status;
    }
    if (at->counts) {
        TF_TRY(queue->runtime->launcher->fill(queue, &at->scratch, schedule->counter_offset_bytes,
                                              counter_bytes, 0));
    }
    const uint64_t at_once = is_apart ? groups / (uint64_t)launch->pass_count
                                      : most_groups(launch, MAX_LAUNCH_WORK_ITEMS);
    for (at->repeat = 0; at->repeat < tf_launch_repeat_count(launch); at->repeat++) {
        for (at->first_tile = 0; at->first_tile < groups; at->first_tile += at_once) {
            TF_TRY(enqueue_groups(at, index, tf_min(groups - at->first_tile, at_once), queue));
        }
    }
    return TUNEFFT_OK;
}

static tunefft_status enqueue_slices(tf_queue *queue, tf_memory scratch, const void *start)
{
    cursor at = *(const cursor *)start;
    const tf_schedule *schedule = &at.executable->schedule;
    tunefft_status status = TUNEFFT_OK;
    at.scratch = scratch;
    tf_lock(&at.executable->lock);
    for (; status == TUNEFFT_OK && at.first < at.call->batch; at.first += schedule->slice) {
        at.count = tf_min(schedule->slice, at.call->batch - at.first);
        for (int i = 0; status == TUNEFFT_OK && i < schedule->launch_count; i++) {
            status = enqueue_launch(&at, i, queue);
        }
    }
    tf_unlock(&at.executable->lock);
    return status;
}

static tf_counted_queue *find_counters(const tf_executable *executable, tf_queue *queue)
{
    const tf_schedule *schedule = &executable->schedule;
    uint64_t most = 0;
    for (int i = 0; i < schedule->launch_count; i++) {
        const tf_launch *launch = &schedule->launches[i];
        if (group_count(executable, i, schedule->slice) >
            most_groups(launch, MAX_LAUNCH_WORK_ITEMS)) {
            return NULL;
        }
        most = tf_max(most, tf_launch_counter_bytes(launch, schedule->slice));
    }
    return most > 0 && most <= TF_SET_BYTES ? tf_counters_find(queue) : NULL;
}

tunefft_status tf_run(tf_executable *executable, const tf_call *call, tf_queue *queue)
{
    tf_executable *successor = executable->successor;
    executable->entries_run += call->batch;
    /* The caller's scratch may have been made for the first. */
    const bool has_scratch =
        call->scratch.base &&
        (!successor || successor->schedule.scratch_bytes <= executable->schedule.scratch_bytes);
    executable = successor ? successor : executable;
    const tf_schedule *schedule = &executable->schedule;
    const cursor start = {executable, call, .counted = find_counters(executable, queue)};
    const bool borrows =
        (start.counted ? schedule->counter_offset_bytes : schedule->scratch_bytes) > 0;
    return borrows && !has_scratch ? queue->runtime->launcher->lend(queue, schedule->scratch_bytes,
                                                                    enqueue_slices, &start)
                                   : enqueue_slices(queue, call->scratch, &start);
}

tunefft_status tf_run_idle(tf_executable *executable)
{
    const tf_launcher *launcher = executable->runtime->launcher;
    const tf_memory any = executable->tables[0];
    const tf_call call = {.sides = {{any, any}, {any, any}}, .filter = any};
    tf_queue queue;
    tunefft_status status = launcher->open_queue(executable->runtime, &queue);
    for (int i = 0; status == TUNEFFT_OK && i < executable->schedule.launch_count; i++) {
        const uint64_t groups =
            tf_min(group_count(executable, i, executable->schedule.slice),
                   most_groups(&executable->schedule.launches[i], SMALL_LAUNCH_WORK_ITEMS));
        status = enqueue_groups(&(cursor){executable, &call, any}, i, groups, &queue);
    }
    status = tf_settle(&queue, status);
    launcher->close_queue(&queue);
    return status;
}

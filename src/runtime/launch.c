/* For each slice of the batch, for each pass: sets the arguments of kernels/pass.cl and enqueues.
 */
#include "runtime/launch.h"

#include "base/numbers.h"
#include "runtime/opencl.h"

/* Some drivers count the work-items of a launch in 32 bits. */
#define MAX_LAUNCH_WORK_ITEMS ((uint64_t)1 << 30U)

/* PoCL compiles one version of a kernel for launches below this size, and one for the others. */
enum { SMALL_LAUNCH_WORK_ITEMS = 65535 };

/* Enough work-groups for a CPU's cores to even out their loads, and no more. */
enum { CPU_GROUPS_PER_UNIT = 32, MAX_CPU_GROUPS = 16384 };

/* The launches of one transform, each of which must follow the one before. */
typedef struct chain {
    const tf_launch *launch;
    bool wants_events;
    bool started;
    cl_event last;
} chain;

/* The part of the batch that the passes are working on. */
typedef struct slice {
    uint64_t first;
    uint64_t count;
    cl_mem scratch;
} slice;

typedef struct arguments {
    cl_mem buffers[4];
    cl_long4 offsets;
    double input_sign;
    double output_scale[2];
    cl_ulong batch;
    cl_ulong slot_count;
    cl_ulong first_tile;
    cl_uint round;
} arguments;

static tunefft_status set_arguments(const tf_compiled_pass *compiled, tunefft_precision precision,
                                    const arguments *values)
{
    const bool is_f64 = precision == TUNEFFT_F64;
    const size_t scalar_bytes = tf_scalar_bytes(precision);
    const float sign = (float)values->input_sign;
    const float scale[2] = {(float)values->output_scale[0], (float)values->output_scale[1]};
    const tf_argument list[] = {
        {sizeof(cl_mem), &values->buffers[0]},
        {sizeof(cl_mem), &values->buffers[1]},
        {sizeof(cl_mem), &values->buffers[2]},
        {sizeof(cl_mem), &values->buffers[3]},
        {sizeof(cl_mem), &compiled->tables},
        {sizeof values->offsets, &values->offsets},
        {scalar_bytes, is_f64 ? (const void *)&values->input_sign : &sign},
        {2 * scalar_bytes, is_f64 ? (const void *)values->output_scale : scale},
        {sizeof values->batch, &values->batch},
        {sizeof values->slot_count, &values->slot_count},
        {sizeof values->first_tile, &values->first_tile},
        {sizeof values->round, &values->round},
    };
    return tf_set_arguments(compiled->kernel, list, TF_COUNT(list));
}

static tunefft_status enqueue_groups(chain *order, cl_kernel kernel, size_t groups,
                                     size_t work_items)
{
    const tf_launch *launch = order->launch;
    cl_uint wait_count = launch->wait_count;
    const cl_event *wait_list = wait_count ? launch->wait_list : NULL;
    if (order->started) {
        wait_count = !launch->in_order;
        wait_list = launch->in_order ? NULL : &order->last;
    }
    const size_t size = groups * work_items;
    cl_event done = NULL;
    TF_TRY(TF_CL(clEnqueueNDRangeKernel, launch->queue, kernel, 1, NULL, &size, &work_items,
                 wait_count, wait_list, order->wants_events ? &done : NULL));
    tf_release_event(&order->last);
    order->last = done;
    order->started = true;
    return TUNEFFT_OK;
}

static uint64_t group_count(const tf_executable *executable, const tf_pass *pass, uint64_t batch)
{
    const uint64_t tiles = tf_pass_tile_count(pass, batch);
    const uint64_t enough = (uint64_t)CPU_GROUPS_PER_UNIT * executable->runtime->facts.units;
    return pass->kernel.family == TUNEFFT_FAMILY_CPU ? tf_min(tiles, tf_min(enough, MAX_CPU_GROUPS))
                                                     : tiles;
}

static void locate_side(const tf_executable *executable, const tf_shape *shape, tf_end end,
                        const tf_launch *launch, const slice *part, arguments *values)
{
    const tf_problem *problem = &executable->problem;
    const tf_schedule *schedule = &executable->schedule;
    const tf_side *side = &shape->sides[end];
    tf_planes planes = {{part->scratch}, {0}};
    if (side->buffer == TF_BUFFER_TEMP) {
        planes.offsets[0] = (int64_t)(schedule->slice * schedule->work_scalars);
    } else if (side->buffer != TF_BUFFER_WORK) {
        /* In place, a batch is only sliced if its distance is the same on both sides. */
        const tf_end own = side->buffer == TF_BUFFER_INPUT ? TF_INPUT : TF_OUTPUT;
        const int64_t distance =
            problem->axes[problem->axis_count - 1].strides[own] * tf_problem_width(problem, own);
        planes = launch->sides[own];
        planes.offsets[0] += (int64_t)part->first * distance;
        planes.offsets[1] += (int64_t)part->first * distance;
    }
    const size_t re = 2 * (size_t)end;
    values->buffers[re] = planes.buffers[0];
    values->buffers[re + 1] = planes.buffers[side->planar];
    values->offsets.s[re] = planes.offsets[0];
    values->offsets.s[re + 1] = planes.offsets[side->planar] + side->imag_shift;
}

static tunefft_status enqueue_pass(tf_executable *executable, int index, const slice *part,
                                   chain *order)
{
    const tf_pass *pass = &executable->schedule.passes[index];
    const tf_launch *launch = order->launch;
    /* An inverse conjugates on the way in and on the way out; a real output is its own conjugate.
     */
    const bool conjugates_output = launch->inverse && executable->problem.kind == TF_C2C;
    if (pass->shape.method == TF_METHOD_SCALE && launch->scale == 1 && !conjugates_output) {
        return TUNEFFT_OK;
    }
    arguments values = {
        .input_sign = launch->inverse ? -1 : 1,
        .output_scale = {launch->scale, conjugates_output ? -launch->scale : launch->scale},
        .batch = part->count,
        .slot_count = tf_shape_slot_count(&pass->shape, pass->slot_width, part->count)};
    locate_side(executable, &pass->shape, TF_INPUT, launch, part, &values);
    locate_side(executable, &pass->shape, TF_OUTPUT, launch, part, &values);

    const uint64_t groups = group_count(executable, pass, part->count);
    const uint64_t groups_at_once = MAX_LAUNCH_WORK_ITEMS / pass->kernel.work_items;
    for (values.round = 0; values.round < tf_pass_round_count(pass); values.round++) {
        for (values.first_tile = 0; values.first_tile < groups;
             values.first_tile += groups_at_once) {
            TF_TRY(set_arguments(&executable->passes[index], pass->shape.precision, &values));
            TF_TRY(enqueue_groups(order, executable->passes[index].kernel,
                                  tf_min(groups - values.first_tile, groups_at_once),
                                  pass->kernel.work_items));
        }
    }
    return TUNEFFT_OK;
}

static tunefft_status enqueue_slices(tf_executable *executable, cl_mem scratch, chain *order)
{
    const tf_schedule *schedule = &executable->schedule;
    const tf_launch *launch = order->launch;
    for (uint64_t first = 0; first < launch->batch; first += schedule->slice) {
        const slice part = {first, tf_min(schedule->slice, launch->batch - first), scratch};
        for (int i = 0; i < schedule->pass_count; i++) {
            if (!(launch->skipped_passes >> (unsigned)i & 1U)) {
                TF_TRY(enqueue_pass(executable, i, &part, order));
            }
        }
    }
    return TUNEFFT_OK;
}

tunefft_status tf_launch_enqueue(tf_executable *executable, const tf_launch *launch,
                                 cl_event *event)
{
    tf_scratch_pool *pool = executable->runtime->scratch;
    const size_t scratch_bytes = executable->schedule.scratch_bytes;
    const bool borrows = scratch_bytes > 0 && !launch->scratch;
    tf_loan loan = {.buffer = launch->scratch};
    tunefft_status status = TUNEFFT_OK;
    if (borrows) {
        TF_TRY(tf_scratch_borrow(pool, launch->queue, launch->in_order, scratch_bytes, &loan));
        if (loan.done && !(launch->in_order && loan.queue == launch->queue)) {
            status = TF_CL(clEnqueueBarrierWithWaitList, launch->queue, 1, &loan.done, NULL);
        }
    }

    chain order = {.launch = launch, .wants_events = event || borrows || !launch->in_order};
    if (status == TUNEFFT_OK) {
        tf_lock(&executable->lock);
        status = enqueue_slices(executable, loan.buffer, &order);
        tf_unlock(&executable->lock);
    }
    if (borrows) {
        tf_scratch_give_back(pool, &loan, launch->queue, order.last);
    }
    if (event && status == TUNEFFT_OK) {
        *event = order.last;
    } else {
        tf_release_event(&order.last);
    }
    return status;
}

tunefft_status tf_launch_idle(tf_executable *executable)
{
    const tf_launch launch = {.queue = executable->runtime->queue, .in_order = true};
    chain order = {.launch = &launch, .wants_events = true};
    tunefft_status status = TUNEFFT_OK;
    for (int i = 0; status == TUNEFFT_OK && i < executable->schedule.pass_count; i++) {
        const tf_pass *pass = &executable->schedule.passes[i];
        cl_mem any = executable->passes[i].tables;
        const arguments values = {.buffers = {any, any, any, any}, .batch = 1};
        const uint64_t groups = tf_min(group_count(executable, pass, executable->schedule.slice),
                                       SMALL_LAUNCH_WORK_ITEMS / pass->kernel.work_items + 1);
        status = set_arguments(&executable->passes[i], pass->shape.precision, &values);
        if (status == TUNEFFT_OK) {
            status = enqueue_groups(&order, executable->passes[i].kernel, groups,
                                    pass->kernel.work_items);
        }
    }
    if (status == TUNEFFT_OK) {
        status = TF_CL(clWaitForEvents, 1, &order.last);
    }
    tf_release_event(&order.last);
    return status;
}

/* Enqueues each launch of a schedule, for each slice of the batch. */
#include "runtime/launch.h"

#include "base/numbers.h"
#include "plan/chain.h"
#include "runtime/arguments.h"
#include "runtime/opencl.h"

#include <stdlib.h>

/* Some drivers count the work-items of a launch in 32 bits. */
#define MAX_LAUNCH_WORK_ITEMS ((uint64_t)1 << 30U)

/* PoCL compiles one version of a kernel for launches below this size, and one for the others. */
enum { SMALL_LAUNCH_WORK_ITEMS = 65535 };

/* Enough work-groups for a CPU's cores to even out their loads, and no more. */
enum { CPU_GROUPS_PER_UNIT = 32, MAX_CPU_GROUPS = 16384 };

/* The commands of one transform, each of which must follow the one before. */
typedef struct sequence {
    const tf_launch *launch;
    cl_uint first_wait_count;
    const cl_event *first_waits;
    bool wants_events;
    bool started;
    cl_event last;
} sequence;

/* What the next command has to wait for. */
static cl_uint list_waits(const sequence *order, const cl_event **wait_list)
{
    const cl_uint count = order->started ? !order->launch->in_order : order->first_wait_count;
    const cl_event *list = order->started ? &order->last : order->first_waits;
    *wait_list = count ? list : NULL;
    return count;
}

static void advance(sequence *order, cl_event done)
{
    tf_release_event(&order->last);
    order->last = done;
    order->started = true;
}

static tunefft_status enqueue_groups(sequence *order, cl_kernel kernel, size_t groups,
                                     size_t work_items)
{
    const cl_event *wait_list = NULL;
    const cl_uint wait_count = list_waits(order, &wait_list);
    const size_t size = groups * work_items;
    cl_event done = NULL;
    TF_TRY(TF_CL(clEnqueueNDRangeKernel, order->launch->queue, kernel, 1, NULL, &size, &work_items,
                 wait_count, wait_list, order->wants_events ? &done : NULL));
    advance(order, done);
    return TUNEFFT_OK;
}

static tunefft_status enqueue_zeros(sequence *order, cl_mem buffer, size_t offset, size_t bytes)
{
    const cl_event *wait_list = NULL;
    const cl_uint wait_count = list_waits(order, &wait_list);
    const cl_uint zero = 0;
    cl_event done = NULL;
    TF_TRY(TF_CL(clEnqueueFillBuffer, order->launch->queue, buffer, &zero, sizeof zero, offset,
                 bytes, wait_count, wait_list, order->wants_events ? &done : NULL));
    advance(order, done);
    return TUNEFFT_OK;
}

static uint64_t group_count(const tf_executable *executable, const tf_pass *pass, uint64_t batch)
{
    const bool is_chain = pass->link.pass_count > 1;
    if (pass->kernel.family != TUNEFFT_FAMILY_CPU) {
        return is_chain ? tf_chain_ticket_count(pass, batch) : tf_pass_tile_count(pass, batch);
    }
    const uint64_t enough = (uint64_t)CPU_GROUPS_PER_UNIT * executable->runtime->facts.units;
    return is_chain ? tf_min(tf_chain_chunk_count(pass, batch), pass->link.ring_chunks)
                    : tf_min(tf_pass_tile_count(pass, batch), tf_min(enough, MAX_CPU_GROUPS));
}

static tunefft_status enqueue_pass(tf_executable *executable, int index, const tf_slice *slice,
                                   sequence *order)
{
    const tf_pass *pass = &executable->schedule.passes[index];
    const tf_side *sides = pass->shape.sides;
    if (pass->shape.method == TF_METHOD_SCALE &&
        sides[TF_INPUT].buffer == sides[TF_OUTPUT].buffer &&
        !tf_launch_scales(executable, order->launch)) {
        return TUNEFFT_OK;
    }
    const uint64_t counter_bytes = tf_chain_counter_bytes(pass, slice->count);
    if (counter_bytes > 0) {
        TF_TRY(enqueue_zeros(order, slice->scratch, executable->schedule.counter_offset_bytes,
                             counter_bytes));
    }
    const uint64_t groups = group_count(executable, pass, slice->count);
    const uint64_t groups_at_once = MAX_LAUNCH_WORK_ITEMS / pass->kernel.work_items;
    for (uint32_t round = 0; round < tf_pass_round_count(pass); round++) {
        for (uint64_t first = 0; first < groups; first += groups_at_once) {
            TF_TRY(tf_set_launch_arguments(executable, index, order->launch, slice, round, first));
            TF_TRY(enqueue_groups(order, executable->passes[index].kernel,
                                  tf_min(groups - first, groups_at_once), pass->kernel.work_items));
        }
    }
    return TUNEFFT_OK;
}

static tunefft_status enqueue_slices(tf_executable *executable, cl_mem scratch, sequence *order)
{
    const tf_schedule *schedule = &executable->schedule;
    const tf_launch *launch = order->launch;
    for (uint64_t first = 0; first < launch->batch; first += schedule->slice) {
        const tf_slice slice = {first, tf_min(schedule->slice, launch->batch - first), scratch};
        for (int i = 0; i < schedule->pass_count; i += schedule->passes[i].link.pass_count) {
            if (!(launch->skipped_passes >> (unsigned)i & 1U)) {
                TF_TRY(enqueue_pass(executable, i, &slice, order));
            }
        }
    }
    return TUNEFFT_OK;
}

/* The first command also waits for `earlier`, unless that is NULL. A barrier would be simpler, but
 * would hold up all of the user's later commands in an out-of-order queue. */
static tunefft_status enqueue_after(tf_executable *executable, cl_mem scratch, cl_event earlier,
                                    sequence *order)
{
    const tf_launch *launch = order->launch;
    cl_event *longer_list = NULL;
    if (earlier) {
        longer_list = calloc((size_t)launch->wait_count + 1, sizeof(cl_event));
        if (!longer_list) {
            return TF_OUT_OF_MEMORY();
        }
        for (cl_uint i = 0; i < launch->wait_count; i++) {
            longer_list[i] = launch->wait_list[i];
        }
        longer_list[launch->wait_count] = earlier;
    }
    order->first_wait_count = launch->wait_count + (earlier != NULL);
    order->first_waits = earlier ? longer_list : launch->wait_list;
    tf_lock(&executable->lock);
    const tunefft_status status = enqueue_slices(executable, scratch, order);
    tf_unlock(&executable->lock);
    free(longer_list);
    return status;
}

tunefft_status tf_launch_enqueue(tf_executable *executable, const tf_launch *launch,
                                 cl_event *event)
{
    tf_scratch_pool *pool = executable->runtime->scratch;
    const size_t scratch_bytes = executable->schedule.scratch_bytes;
    const bool borrows = scratch_bytes > 0 && !launch->scratch;
    tf_loan loan = {.buffer = launch->scratch};
    if (borrows) {
        TF_TRY(tf_scratch_borrow(pool, launch->queue, launch->in_order, scratch_bytes, &loan));
    }
    const bool follows_anyway = launch->in_order && loan.queue == launch->queue;
    sequence order = {.launch = launch, .wants_events = event || borrows || !launch->in_order};
    const tunefft_status status =
        enqueue_after(executable, loan.buffer, follows_anyway ? NULL : loan.done, &order);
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
    const tf_schedule *schedule = &executable->schedule;
    cl_mem any = executable->passes[0].tables;
    const tf_slice nothing = {.scratch = any};
    cl_command_queue queue = NULL;
    TF_TRY(tf_runtime_create_queue(executable->runtime, &queue));
    const tf_launch launch = {.queue = queue,
                              .in_order = true,
                              .filter = any,
                              .sides = {{.buffers = {any, any}}, {.buffers = {any, any}}}};
    sequence order = {.launch = &launch, .wants_events = true};
    tunefft_status status = TUNEFFT_OK;
    for (int i = 0; status == TUNEFFT_OK && i < schedule->pass_count;
         i += schedule->passes[i].link.pass_count) {
        const tf_pass *pass = &schedule->passes[i];
        const uint64_t groups = tf_min(group_count(executable, pass, schedule->slice),
                                       SMALL_LAUNCH_WORK_ITEMS / pass->kernel.work_items + 1);
        status = tf_set_launch_arguments(executable, i, &launch, &nothing, 0, 0);
        if (status == TUNEFFT_OK) {
            status = enqueue_groups(&order, executable->passes[i].kernel, groups,
                                    pass->kernel.work_items);
        }
    }
    if (status == TUNEFFT_OK) {
        status = TF_CL(clWaitForEvents, 1, &order.last);
    }
    tf_release_event(&order.last);
    tf_release_queue(&queue);
    return status;
}

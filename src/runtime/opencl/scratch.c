/* The pool holds the buffers that are not being enqueued on right now, oldest first. One is free
 * for a transform if its last user has finished, or is earlier in the same in-order queue. Only
 * when the pool is full of busy buffers does a transform wait for another: that bounds memory. */
#include "runtime/opencl/opencl.h"

#include <stdlib.h>
#include <string.h>

/* OpenCL keeps the buffer until the commands that use it have finished. */
static void release(tf_loan *loan)
{
    TF_RELEASE(clReleaseMemObject, loan->memory.base);
    TF_RELEASE(clReleaseEvent, loan->done);
    TF_RELEASE(clReleaseCommandQueue, loan->queue);
}

/* Each buffer was made for one plan and has its size, so releasing those of that size leaves none
 * that is larger than the remaining plans need. */
void tf_opencl_forget(const tf_runtime *runtime, size_t bytes)
{
    tf_opencl *pool = runtime->state;
    tf_lock(&pool->lending);
    pool->plans_gone++;
    int kept = 0;
    for (int i = 0; i < pool->loan_count; i++) {
        if (pool->loans[i].memory.bytes == bytes) {
            release(&pool->loans[i]);
        } else {
            pool->loans[kept++] = pool->loans[i];
        }
    }
    pool->loan_count = kept;
    tf_unlock(&pool->lending);
}

/* Of the latest use. It counts as unfinished if the driver cannot tell. */
static cl_int state_of(const tf_loan *loan)
{
    cl_int state = CL_COMPLETE;
    return loan->done && clGetEventInfo(loan->done, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state,
                                        &state, NULL) != CL_SUCCESS
               ? CL_QUEUED
               : state;
}

/* The index of the buffer to take, or -1 to make a new one. */
static int choose(const tf_opencl *pool, cl_command_queue in_order_queue, size_t bytes)
{
    int too_small = -1;
    for (int i = pool->loan_count - 1; i >= 0; i--) {
        const tf_loan *loan = &pool->loans[i];
        if ((in_order_queue && loan->queue == in_order_queue) || state_of(loan) <= CL_COMPLETE) {
            if (loan->memory.bytes >= bytes) {
                return i;
            }
            too_small = i;
        }
    }
    return too_small < 0 && pool->loan_count == TF_LOAN_CAPACITY ? 0 : too_small;
}

static tunefft_status borrow(const tf_queue *queue, size_t bytes, tf_loan *loan)
{
    tf_opencl *pool = queue->runtime->state;
    *loan = (tf_loan){0};
    tf_lock(&pool->lending);
    const int index = choose(pool, queue->is_unordered ? NULL : queue->handle, bytes);
    if (index >= 0) {
        *loan = pool->loans[index];
        pool->loan_count--;
        memmove(&pool->loans[index], &pool->loans[index + 1],
                (size_t)(pool->loan_count - index) * sizeof *loan);
    }
    loan->plans_gone = pool->plans_gone;
    tf_unlock(&pool->lending);

    /* Whatever waits for a command that has failed fails too. */
    const cl_int state = state_of(loan);
    if (loan->memory.bytes < bytes || state < CL_COMPLETE) {
        release(loan);
        return tf_opencl_launcher.allocate(queue->runtime, bytes, NULL, &loan->memory);
    }
    /* Without a flush, the event that is to be waited for might never be submitted. */
    const tunefft_status status = state > CL_COMPLETE && loan->queue != queue->handle
                                      ? TF_CL(clFlush, loan->queue)
                                      : TUNEFFT_OK;
    if (status != TUNEFFT_OK) {
        release(loan);
    }
    return status;
}

/* Releasing a queue flushes it, so the loan keeps its reference while the queue stays the same. */
static bool note_use(tf_loan *loan, cl_command_queue queue, cl_event done)
{
    TF_RELEASE(clReleaseEvent, loan->done);
    loan->done = clRetainEvent(done) == CL_SUCCESS ? done : NULL;
    if (loan->queue != queue) {
        TF_RELEASE(clReleaseCommandQueue, loan->queue);
        loan->queue = clRetainCommandQueue(queue) == CL_SUCCESS ? queue : NULL;
    }
    return loan->done && loan->queue;
}

static void give_back(const tf_queue *queue, tf_loan *loan)
{
    tf_opencl *pool = queue->runtime->state;
    const bool is_use_known = !queue->last || note_use(loan, queue->handle, queue->last);
    tf_lock(&pool->lending);
    /* The plan that it was made for may be one of those that have gone meanwhile. */
    const bool is_kept =
        is_use_known && loan->plans_gone == pool->plans_gone && pool->loan_count < TF_LOAN_CAPACITY;
    if (is_kept) {
        pool->loans[pool->loan_count++] = *loan;
    }
    tf_unlock(&pool->lending);
    if (!is_kept) {
        release(loan);
    }
}

/* The first command also waits for the buffer's latest use. A barrier would be simpler, but would
 * hold up all of the user's later commands in an out-of-order queue. */
tunefft_status tf_opencl_lend(tf_queue *queue, size_t bytes, tf_borrower borrower, const void *job)
{
    tf_loan loan;
    TF_TRY(borrow(queue, bytes, &loan));
    const bool waits = loan.done && (queue->is_unordered || loan.queue != queue->handle);
    cl_event *longer_list = waits ? calloc((size_t)queue->wait_count + 1, sizeof(cl_event)) : NULL;
    if (longer_list) {
        for (uint32_t i = 0; i < queue->wait_count; i++) {
            longer_list[i] = ((const cl_event *)queue->wait_list)[i];
        }
        longer_list[queue->wait_count++] = loan.done;
        queue->wait_list = longer_list;
    }
    TF_RELEASE(clReleaseEvent, queue->last);
    queue->keeps_event = true;
    const tunefft_status status =
        waits && !longer_list ? TF_OUT_OF_MEMORY() : borrower(queue, loan.memory, job);
    give_back(queue, &loan);
    free(longer_list);
    queue->wait_count = 0; /* The list is gone, even if no command has taken it. */
    return status;
}

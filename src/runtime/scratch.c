/* The pool holds the buffers that are not being enqueued on right now, oldest first. One is free
 * for a transform if its last user has finished, or is earlier in the same in-order queue. Only
 * when the pool is full of busy buffers does a transform wait for another: that bounds the memory.
 */
#include "runtime/scratch.h"

#include "base/os.h"
#include "runtime/opencl.h"

#include <stdlib.h>
#include <string.h>

enum { CAPACITY = 8 };

struct tf_scratch_pool {
    cl_context context;
    tf_mutex lock;
    uint64_t plans_gone;
    int count;
    tf_loan loans[CAPACITY];
};

tunefft_status tf_scratch_pool_create(cl_context context, tf_scratch_pool **pool)
{
    *pool = calloc(1, sizeof **pool);
    if (!*pool) {
        return TF_OUT_OF_MEMORY();
    }
    (*pool)->context = context;
    tf_mutex_create(&(*pool)->lock);
    return TUNEFFT_OK;
}

void tf_scratch_pool_destroy(tf_scratch_pool *pool)
{
    if (pool) {
        tf_mutex_destroy(&pool->lock);
        free(pool);
    }
}

/* OpenCL keeps the buffer until the commands that use it have finished. */
static void release(tf_loan *loan)
{
    tf_release_buffer(&loan->buffer);
    tf_release_event(&loan->done);
    tf_release_queue(&loan->queue);
}

void tf_scratch_forget(tf_scratch_pool *pool, size_t bytes)
{
    tf_lock(&pool->lock);
    pool->plans_gone++;
    int kept = 0;
    for (int i = 0; i < pool->count; i++) {
        if (pool->loans[i].bytes == bytes) {
            release(&pool->loans[i]);
        } else {
            pool->loans[kept++] = pool->loans[i];
        }
    }
    pool->count = kept;
    tf_unlock(&pool->lock);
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
static int choose(const tf_scratch_pool *pool, cl_command_queue in_order_queue, size_t bytes)
{
    int too_small = -1;
    for (int i = pool->count - 1; i >= 0; i--) {
        const tf_loan *loan = &pool->loans[i];
        if ((in_order_queue && loan->queue == in_order_queue) || state_of(loan) <= CL_COMPLETE) {
            if (loan->bytes >= bytes) {
                return i;
            }
            too_small = i;
        }
    }
    return too_small < 0 && pool->count == CAPACITY ? 0 : too_small;
}

tunefft_status tf_scratch_borrow(tf_scratch_pool *pool, cl_command_queue queue, bool in_order,
                                 size_t bytes, tf_loan *loan)
{
    *loan = (tf_loan){0};
    tf_lock(&pool->lock);
    const int index = choose(pool, in_order ? queue : NULL, bytes);
    if (index >= 0) {
        *loan = pool->loans[index];
        pool->count--;
        memmove(&pool->loans[index], &pool->loans[index + 1],
                (size_t)(pool->count - index) * sizeof *loan);
    }
    loan->plans_gone = pool->plans_gone;
    tf_unlock(&pool->lock);

    /* Whatever waits for a command that has failed fails too. */
    const cl_int state = state_of(loan);
    if (loan->bytes < bytes || state < CL_COMPLETE) {
        release(loan);
        loan->bytes = bytes;
        return tf_create_buffer(pool->context, bytes, NULL, &loan->buffer);
    }
    /* Without a flush, the event that is to be waited for might never be submitted. */
    const tunefft_status status =
        state > CL_COMPLETE && loan->queue != queue ? TF_CL(clFlush, loan->queue) : TUNEFFT_OK;
    if (status != TUNEFFT_OK) {
        release(loan);
    }
    return status;
}

/* Releasing a queue flushes it, so the loan keeps its reference while the queue stays the same. */
static bool note_use(tf_loan *loan, cl_command_queue queue, cl_event done)
{
    tf_release_event(&loan->done);
    loan->done = clRetainEvent(done) == CL_SUCCESS ? done : NULL;
    if (loan->queue != queue) {
        tf_release_queue(&loan->queue);
        loan->queue = clRetainCommandQueue(queue) == CL_SUCCESS ? queue : NULL;
    }
    return loan->done && loan->queue;
}

void tf_scratch_give_back(tf_scratch_pool *pool, tf_loan *loan, cl_command_queue queue,
                          cl_event done)
{
    const bool is_use_known = !done || note_use(loan, queue, done);
    tf_lock(&pool->lock);
    /* The plan that it was made for may be one of those that have gone meanwhile. */
    const bool is_kept =
        is_use_known && loan->plans_gone == pool->plans_gone && pool->count < CAPACITY;
    if (is_kept) {
        pool->loans[pool->count++] = *loan;
    }
    tf_unlock(&pool->lock);
    if (!is_kept) {
        release(loan);
    }
}

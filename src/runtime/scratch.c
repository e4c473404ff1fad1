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
    int members;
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

void tf_scratch_pool_join(tf_scratch_pool *pool)
{
    tf_lock(&pool->lock);
    pool->members++;
    tf_unlock(&pool->lock);
}

void tf_scratch_pool_leave(tf_scratch_pool *pool)
{
    tf_lock(&pool->lock);
    pool->members--;
    while (pool->members == 0 && pool->count > 0) {
        release(&pool->loans[--pool->count]);
    }
    tf_unlock(&pool->lock);
}

static bool has_finished(const tf_loan *loan)
{
    cl_int state = CL_COMPLETE;
    return !loan->done || (clGetEventInfo(loan->done, CL_EVENT_COMMAND_EXECUTION_STATUS,
                                          sizeof state, &state, NULL) == CL_SUCCESS &&
                           state <= CL_COMPLETE);
}

/* The index of the buffer to take, or -1 to make a new one. */
static int choose(const tf_scratch_pool *pool, cl_command_queue in_order_queue, size_t bytes)
{
    int too_small = -1;
    for (int i = pool->count - 1; i >= 0; i--) {
        const tf_loan *loan = &pool->loans[i];
        if ((in_order_queue && loan->queue == in_order_queue) || has_finished(loan)) {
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
    tf_unlock(&pool->lock);

    if (loan->bytes < bytes) {
        release(loan);
        loan->bytes = bytes;
        return tf_create_buffer(pool->context, bytes, NULL, &loan->buffer);
    }
    if (has_finished(loan)) {
        tf_release_event(&loan->done);
    } else if (loan->queue != queue) {
        clFlush(loan->queue); /* Or the event that is to be waited for might never be submitted. */
    }
    return TUNEFFT_OK;
}

void tf_scratch_give_back(tf_scratch_pool *pool, tf_loan *loan, cl_command_queue queue,
                          cl_event done)
{
    if (done) {
        tf_release_event(&loan->done);
        tf_release_queue(&loan->queue);
        clRetainEvent(loan->done = done);
        clRetainCommandQueue(loan->queue = queue);
    }
    tf_lock(&pool->lock);
    const bool has_room = pool->count < CAPACITY;
    if (has_room) {
        pool->loans[pool->count++] = *loan;
    }
    tf_unlock(&pool->lock);
    if (!has_room) {
        release(loan);
    }
}

/* Lends scratch buffers to transforms whose caller supplies none. No two transforms that could run
 * at the same time get the same one. */
#ifndef TF_RUNTIME_SCRATCH_H
#define TF_RUNTIME_SCRATCH_H

#include "base/status.h"

#include <stdbool.h>

typedef struct tf_scratch_pool tf_scratch_pool;

tunefft_status tf_scratch_pool_create(cl_context context, tf_scratch_pool **pool);
void tf_scratch_pool_destroy(tf_scratch_pool *pool);

/* A plan that borrowed this many bytes is gone. Each buffer was made for one plan and has its size,
 * so releasing those of that size leaves none that is larger than the remaining plans need. */
void tf_scratch_forget(tf_scratch_pool *pool, size_t bytes);

/* A buffer, and its latest use. */
typedef struct tf_loan {
    cl_mem buffer;
    size_t bytes;
    cl_command_queue queue;
    /* If not NULL, the borrower's commands must come after it, even if it is complete: to OpenCL,
     * having asked for an event's state is no synchronisation. */
    cl_event done;
    uint64_t plans_gone; /* When it was lent. */
} tf_loan;

tunefft_status tf_scratch_borrow(tf_scratch_pool *pool, cl_command_queue queue, bool in_order,
                                 size_t bytes, tf_loan *loan);

/* `done` is the event of the last launch that uses the buffer, or NULL if there was none. */
void tf_scratch_give_back(tf_scratch_pool *pool, tf_loan *loan, cl_command_queue queue,
                          cl_event done);

#endif

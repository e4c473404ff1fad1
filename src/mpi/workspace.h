/* A rank's tasks, and the queues, buffers and pinned memory that they share. */
#ifndef TFM_WORKSPACE_H
#define TFM_WORKSPACE_H

#include "copier.h"
#include "memory.h"

/* A step, made ready for this rank. */
typedef struct tfm_task {
    tfm_step step;
    tunefft_direction direction;
    int position; /* Among the steps of that direction. */
    bool is_last;
    tunefft_plan *local_plan; /* NULL if there is nothing to transform. */
    int recipe_rank;
    tfm_routes routes;
    tunefft_place piece_table;
    MPI_Datatype unit;
} tfm_task;

/* Kernels have one queue, so that no two queues write to a buffer at once. */
typedef enum tfm_lane { TFM_KERNELS, TFM_DOWNLOADS, TFM_UPLOADS, TFM_LANES } tfm_lane;

typedef enum tfm_buffer {
    TFM_WORK_EVEN, /* The targets of all steps but the last, in turn. */
    TFM_WORK_ODD,
    TFM_CHUNK,  /* One transformed chunk. */
    TFM_OUTBOX, /* The messages of one chunk, on their way to pinned memory and from it. */
    TFM_INBOX,
    TFM_BUFFERS
} tfm_buffer;

typedef struct tfm_workspace {
    cl_context opencl; /* NULL for CUDA and HIP. The queues keep it alive. */
    /* The first owns the kernels, and all memory but shared virtual memory. */
    tunefft_queue *queues[TFM_LANES];
    void *handles[TFM_LANES];
    tunefft_place buffers[TFM_BUFFERS];
    tfm_copier copiers[2]; /* By side. */
    bool is_direct;
    /* What MPI reads and writes, for even and odd chunks: the device's pointers if the route is
     * direct, and otherwise pinned memory. */
    tunefft_place outboxes[2];
    tunefft_place inboxes[2];
    uint64_t device_bytes;
    uint64_t pinned_bytes;
} tfm_workspace;

/* Makes the tasks' routes and all that their exchanges need. `space` starts as {0}. Destroy it
 * after a failure too. */
tunefft_status tfm_workspace_create(const tfm_request *request, int rank, tfm_task *tasks,
                                    int task_count, tunefft_context *context, tfm_workspace *space);

void tfm_workspace_destroy(tfm_workspace *space, tfm_task *tasks, int task_count);

#endif

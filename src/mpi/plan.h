/* What a distributed plan holds on one rank. */
#ifndef TFM_PLAN_H
#define TFM_PLAN_H

#include "copier.h"

/* A step, made ready for this rank. */
typedef struct tfm_task {
    tfm_step step;
    tunefft_direction direction;
    tunefft_plan *local_plan; /* NULL if there is nothing to transform. */
    int recipe_rank;
    tfm_routes routes;
    cl_mem piece_table;
    MPI_Datatype unit;
} tfm_task;

/* Kernels have one queue, so that no two queues write to a buffer at once. */
typedef enum tfm_lane { TFM_KERNELS, TFM_DOWNLOADS, TFM_UPLOADS, TFM_LANES } tfm_lane;

typedef enum tfm_buffer {
    TFM_WORK_EVEN, /* The targets of all steps but the last, in turn. */
    TFM_WORK_ODD,
    TFM_CHUNK,  /* One transformed chunk. */
    TFM_OUTBOX, /* The messages of one chunk. */
    TFM_INBOX,
    TFM_BUFFERS
} tfm_buffer;

typedef struct tfm_workspace {
    cl_context opencl;
    cl_command_queue queues[TFM_LANES];
    cl_mem buffers[TFM_BUFFERS];
    tfm_copier copier;
    /* A context of the plan's own holds the pinned memory, since the user's may go first. */
    tunefft_context *pinner;
    void *outboxes[2]; /* For even and odd chunks. */
    void *inboxes[2];
    uint64_t device_bytes;
    uint64_t pinned_bytes;
} tfm_workspace;

struct tunefft_mpi_plan {
    tfm_request request;
    int rank;
    MPI_Comm groups[TFM_NO_EXCHANGE];
    tfm_layout signal;
    tfm_layout spectrum;
    tfm_task tasks[2 * TFM_MAX_STEPS]; /* The forward ones, then the inverse ones. */
    int task_count;
    tfm_workspace workspace;
};

/* Finds the tasks of a direction, which lie side by side. */
tunefft_status tfm_find_tasks(const tunefft_mpi_plan *plan, tunefft_direction direction,
                              const tfm_task **tasks, int *count);

/* Makes the tasks' routes and all that the exchanges need. Destroy it after a failure too. */
tunefft_status tfm_workspace_create(tunefft_mpi_plan *plan, tunefft_context *context);

void tfm_workspace_destroy(tunefft_mpi_plan *plan);

/* Collective, but the status is this rank's alone. Gives each task its local plan. */
tunefft_status tfm_create_local_plans(tunefft_mpi_plan *plan, tunefft_context *context);

/* Collective, but the status is this rank's alone. Runs the tasks, and leaves the queues idle. If
 * `times` is not NULL, the phases take turns and their times are added to it. */
tunefft_status tfm_run(const tunefft_mpi_plan *plan, const tfm_task *tasks, int count,
                       tfm_place input, tfm_place output, tunefft_mpi_times *times);

#endif

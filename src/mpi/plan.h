/* What a distributed plan holds on one rank. */
#ifndef TFM_PLAN_H
#define TFM_PLAN_H

#include "workspace.h"

/* A transform that is under way. */
typedef struct tfm_pipeline {
    const tunefft_mpi_plan *plan; /* NULL between transforms. */
    const tfm_workspace *space;
    const tfm_task *task;
    const tfm_task *end;
    tunefft_place arrays[2]; /* The caller's, by end. */
    void *callback_data[2];  /* Likewise. */
    tunefft_place source;    /* The task's. */
    tunefft_place target;
    uint64_t chunk; /* The next to be exchanged. */
    bool is_exchanging;
    MPI_Request exchange;
    bool is_busy[TFM_LANES]; /* The queue has been given something since the last wait. */
    tunefft_status status;
    double lap_start;
} tfm_pipeline;

struct tunefft_mpi_plan {
    tfm_request request;
    int rank;
    MPI_Comm groups[TFM_NO_EXCHANGE];
    tfm_layout signal;
    tfm_layout spectrum;
    tfm_task tasks[2 * TFM_MAX_STEPS]; /* The forward ones, then the inverse ones. */
    int task_count;
    tfm_workspace workspace;
    tfm_pipeline run;
    tunefft_place wrappers[2]; /* Buffers around the run's host arrays. */
    uint64_t wrapped_bytes;    /* Of the output. */
    tf_failure failure;        /* The run's, which other calls of its thread must not wipe out. */
};

/* Finds the tasks of a direction, which lie side by side. */
tunefft_status tfm_find_tasks(const tunefft_mpi_plan *plan, tunefft_direction direction,
                              const tfm_task **tasks, int *count);

/* Collective, but the status is this rank's alone. Gives each task its local plan. */
tunefft_status tfm_create_local_plans(tunefft_mpi_plan *plan, tunefft_context *context);

/* Checks and completes the run's arrays. The second must follow, whatever the first gives, and
 * passes `status` on. */
tunefft_status tfm_open_arrays(tunefft_mpi_plan *plan);
tunefft_status tfm_close_arrays(tunefft_mpi_plan *plan, tunefft_status status);

/* These are collective, but the run's status is this rank's alone. It needs all up to
 * `callback_data`, and may have failed already. The first enqueues what needs no other rank. The
 * second goes on, and tells whether all is done and the queues are idle. */
void tfm_run_begin(tfm_pipeline *run);
bool tfm_run_advance(tfm_pipeline *run, bool may_wait);

/* In place of those two: the phases take turns, and their times are added to `times`. */
void tfm_run_timed(tfm_pipeline *run, tunefft_mpi_times *times);

#endif

/* What a distributed plan holds on one rank. */
#ifndef TFM_PLAN_H
#define TFM_PLAN_H

#include "workspace.h"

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

/* Collective, but the status is this rank's alone. Gives each task its local plan. */
tunefft_status tfm_create_local_plans(tunefft_mpi_plan *plan, tunefft_context *context);

/* Collective, but the status is this rank's alone. Runs the tasks, and leaves the queues idle. If
 * `times` is not NULL, the phases take turns and their times are added to it. */
tunefft_status tfm_run(const tunefft_mpi_plan *plan, const tfm_task *tasks, int count,
                       tfm_place input, tfm_place output, tunefft_mpi_times *times);

#endif

/* The public functions that make, describe and destroy distributed plans. */
#include "plan.h"

#include "status.h"

#include <inttypes.h>
#include <stdlib.h>

static void create_groups(tunefft_mpi_plan *plan, MPI_Comm all)
{
    /* Ranks are not reordered: users know their shares by their own communicator's ranks. */
    const int periodic[2] = {0, 0};
    MPI_Cart_create(all, 2, plan->request.grid, periodic, 0, &plan->groups[TFM_ALL]);
    MPI_Comm_rank(plan->groups[TFM_ALL], &plan->rank);
    for (int group = TFM_COLUMN; group <= TFM_ROW; group++) {
        const int spans[2] = {group == TFM_COLUMN, group == TFM_ROW};
        MPI_Cart_sub(plan->groups[TFM_ALL], spans, &plan->groups[group]);
    }
}

static void add_tasks(tunefft_mpi_plan *plan, tunefft_direction direction)
{
    const tfm_schedule schedule = tfm_schedule_make(&plan->request, direction);
    const tunefft_direction wanted = plan->request.problem.directions;
    if (direction == TUNEFFT_FORWARD) {
        plan->signal = schedule.steps[0].source;
        plan->spectrum = schedule.steps[schedule.step_count - 1].target;
    }
    if (wanted != TUNEFFT_BOTH_DIRECTIONS && wanted != direction) {
        return;
    }
    for (int i = 0; i < schedule.step_count; i++) {
        plan->tasks[plan->task_count++] = (tfm_task){.step = schedule.steps[i],
                                                     .direction = direction,
                                                     .position = i,
                                                     .is_last = i == schedule.step_count - 1,
                                                     .recipe_rank = plan->rank,
                                                     .unit = MPI_DATATYPE_NULL};
    }
}

/* Each part ends in an agreement, so that all ranks go on or none does. */
static tunefft_status build_plan(tunefft_mpi_plan *plan, MPI_Comm all, tunefft_context *context)
{
    create_groups(plan, all);
    TF_TRY(tfm_gather_boxes(all, TFM_SIGNAL, &plan->request));
    TF_TRY(tfm_gather_boxes(all, TFM_SPECTRUM, &plan->request));
    add_tasks(plan, TUNEFFT_FORWARD);
    add_tasks(plan, TUNEFFT_INVERSE);
    TF_TRY(tfm_agree(all, tfm_workspace_create(&plan->request, plan->rank, plan->tasks,
                                               plan->task_count, context, &plan->workspace)));
    return tfm_agree(all, tfm_create_local_plans(plan, context));
}

tunefft_status tunefft_mpi_plan_create(MPI_Comm communicator, tunefft_context *context,
                                       const tunefft_problem *problem,
                                       const tunefft_mpi_plan_options *options,
                                       tunefft_mpi_plan **plan)
{
    if (plan) {
        *plan = NULL;
    }
    MPI_Comm all = MPI_COMM_NULL;
    TF_TRY(tfm_duplicate(communicator, &all));
    tunefft_mpi_plan *created = calloc(1, sizeof *created);
    tunefft_status status = created ? TUNEFFT_OK : TF_OUT_OF_MEMORY();
    if (!plan || !context) {
        status = TF_REFUSE("%s is NULL", plan ? "context" : "plan");
    }
    tfm_request request;
    status = tfm_request_read(all, status, problem, options, &request);
    if (status == TUNEFFT_OK && plan && created) {
        created->request = request;
        status = build_plan(created, all, context);
        if (status == TUNEFFT_OK) {
            *plan = created;
        } else {
            tunefft_mpi_plan_destroy(created);
        }
    } else {
        free(created);
    }
    MPI_Comm_free(&all);
    return status;
}

tunefft_status tunefft_mpi_plan_destroy(tunefft_mpi_plan *plan)
{
    if (!plan) {
        return TUNEFFT_OK;
    }
    int finalized = 0;
    MPI_Finalized(&finalized);
    if (plan->run.plan && !finalized) {
        tunefft_mpi_wait(plan);
    }
    for (int i = 0; i < plan->task_count; i++) {
        tunefft_plan_destroy(plan->tasks[i].local_plan);
        if (!finalized && plan->tasks[i].unit != MPI_DATATYPE_NULL) {
            MPI_Type_free(&plan->tasks[i].unit);
        }
    }
    for (int group = 0; group < TFM_NO_EXCHANGE && !finalized; group++) {
        MPI_Comm_free(&plan->groups[group]);
    }
    tfm_workspace_destroy(&plan->workspace, plan->tasks, plan->task_count);
    free(plan->request.given[TFM_SIGNAL]);
    free(plan->request.given[TFM_SPECTRUM]);
    free(plan);
    return TUNEFFT_OK;
}

tunefft_status tfm_find_tasks(const tunefft_mpi_plan *plan, tunefft_direction direction,
                              const tfm_task **tasks, int *count)
{
    if (!plan) {
        return TF_REFUSE("plan is NULL");
    }
    if (direction != TUNEFFT_FORWARD && direction != TUNEFFT_INVERSE) {
        return TF_REFUSE("direction must be TUNEFFT_FORWARD or TUNEFFT_INVERSE");
    }
    *count = 0;
    for (int i = plan->task_count - 1; i >= 0; i--) {
        if (plan->tasks[i].direction == direction) {
            *tasks = &plan->tasks[i];
            ++*count;
        }
    }
    if (*count == 0) {
        return TF_REFUSE("direction is %s, which the problem's directions left out",
                         direction == TUNEFFT_FORWARD ? "forward" : "inverse");
    }
    return TUNEFFT_OK;
}

static tunefft_status write_box(const tfm_request *request, const tfm_layout *layout, int rank,
                                const char *name, tunefft_mpi_box *user)
{
    const tfm_box share = tfm_share(request, layout, rank);
    tunefft_mpi_box box = {.bytes = share.bytes, .distance = (int64_t)share.stride[TFM_FIELDS]};
    for (uint32_t i = 0; i < request->problem.rank; i++) {
        const int axis = tfm_own_axis(request, i);
        box.start[i] = share.start[axis];
        box.shape[i] = share.length[axis];
        box.strides[i] = (int64_t)share.stride[axis];
    }
    return tf_write_grown_struct(user, name, &box, sizeof box, offsetof(tunefft_mpi_box, distance));
}

tunefft_status tunefft_mpi_plan_get_boxes(const tunefft_mpi_plan *plan, int rank,
                                          tunefft_mpi_box *signal, tunefft_mpi_box *spectrum)
{
    if (!plan) {
        return TF_REFUSE("plan is NULL");
    }
    const int ranks = tfm_rank_count(&plan->request);
    if (rank < 0 || rank >= ranks) {
        return TF_REFUSE("rank is %d, but the plan has ranks 0 to %d", rank, ranks - 1);
    }
    TF_TRY(write_box(&plan->request, &plan->signal, rank, "signal", signal));
    return write_box(&plan->request, &plan->spectrum, rank, "spectrum", spectrum);
}

tunefft_status tunefft_mpi_plan_get_info(const tunefft_mpi_plan *plan, tunefft_direction direction,
                                         tunefft_mpi_plan_info *info)
{
    const tfm_task *tasks = NULL;
    int count = 0;
    TF_TRY(tfm_find_tasks(plan, direction, &tasks, &count));
    const tunefft_mpi_plan_info filled = {
        .grid = {(uint32_t)plan->request.grid[0], (uint32_t)plan->request.grid[1]},
        .step_count = (uint32_t)count,
        .device_bytes = plan->workspace.device_bytes,
        .pinned_bytes = plan->workspace.pinned_bytes};
    return info ? tf_write_struct(info, "info", &filled, sizeof filled) : TF_REFUSE("info is NULL");
}

tunefft_status tunefft_mpi_plan_get_step_info(const tunefft_mpi_plan *plan,
                                              tunefft_direction direction, uint32_t index,
                                              tunefft_mpi_step_info *info)
{
    const tfm_task *tasks = NULL;
    int count = 0;
    TF_TRY(tfm_find_tasks(plan, direction, &tasks, &count));
    if (index >= (uint32_t)count) {
        return TF_REFUSE("index is %" PRIu32 ", but the last step is %d", index, count - 1);
    }
    const tfm_task *task = &tasks[index];
    tunefft_mpi_step_info filled = {.local_plan = task->local_plan,
                                    .recipe_rank = task->recipe_rank,
                                    .group_size =
                                        (uint32_t)tfm_group_size(&plan->request, task->step.group),
                                    .chunk_count = task->step.chunk_count};
    for (uint64_t chunk = 0; task->routes.chunks && chunk < task->step.chunk_count; chunk++) {
        filled.sent_bytes += task->routes.chunks[chunk].sent.bytes;
        filled.received_bytes += task->routes.chunks[chunk].received.bytes;
    }
    return info ? tf_write_struct(info, "info", &filled, sizeof filled) : TF_REFUSE("info is NULL");
}

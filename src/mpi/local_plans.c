/* Plans each step's local transform. Among the ranks with one kind of device, the one with the
 * largest chunk leads: it plans with the user's effort while the others sleep, and they take its
 * recipe. Their shares may be smaller, and a rank whose share the recipe does not fit plans alone.
 */
#include "plan.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

typedef struct advice {
    int leader;        /* Its rank in the grid. */
    char recipe[2048]; /* Empty if the leader has nothing better than the cost model. */
} advice;

static tfm_box first_chunk(const tunefft_mpi_plan *plan, const tfm_step *step)
{
    const tfm_box share = tfm_share(&plan->request, &step->source, plan->rank);
    return tfm_chunk_of(step, &share, 0);
}

static uint64_t work_of(const tunefft_mpi_plan *plan, const tfm_step *step)
{
    const tfm_box chunk = first_chunk(plan, step);
    return step->transforms ? tfm_volume(&chunk) : 0;
}

/* A step with no axes transforms one of length 1, which changes nothing. */
static tunefft_kind local_kind(const tfm_request *request, const tfm_step *step)
{
    if (step->source.side != step->result.side) {
        return TUNEFFT_REAL;
    }
    return tfm_is_real(request, step->source.side) ? TUNEFFT_HARTLEY : TUNEFFT_COMPLEX;
}

/* The chunk's axis is the batch, so that a launch can shorten it. */
static tunefft_problem local_problem(const tunefft_mpi_plan *plan, const tfm_task *task)
{
    const tfm_request *request = &plan->request;
    const tfm_step *step = &task->step;
    const tfm_box source = first_chunk(plan, step);
    const tfm_box result = tfm_result_box(request, step, plan->rank, 0);
    const bool forward = task->direction == TUNEFFT_FORWARD;
    const tfm_box *signal = forward ? &source : &result;
    const tfm_box *spectrum = forward ? &result : &source;
    const double scale = step->applies_scale ? tfm_request_scale(request, task->direction) : 1;
    const bool in_place = step->source.is_callers && step->result.is_callers &&
                          request->problem.placement == TUNEFFT_IN_PLACE;
    tunefft_problem problem = {.struct_size = sizeof problem,
                               .kind = local_kind(request, step),
                               .precision = request->problem.precision,
                               .placement = in_place ? TUNEFFT_IN_PLACE : TUNEFFT_OUT_OF_PLACE,
                               .directions = task->direction,
                               .norm = request->problem.norm,
                               .forward_scale = scale,
                               .inverse_scale = scale};
    problem.batch = source.length[step->chunk_axis];
    problem.signal_distance = (int64_t)signal->stride[step->chunk_axis];
    problem.spectrum_distance = (int64_t)spectrum->stride[step->chunk_axis];
    if (!step->axes) {
        problem.rank = problem.axes = 1;
        problem.shape[0] = 1;
        problem.signal_strides[0] = problem.spectrum_strides[0] = 1;
    }
    for (int axis = 0; axis < TFM_AXES; axis++) {
        if (axis != step->chunk_axis) {
            const uint32_t i = problem.rank++;
            const bool is_transformed = tfm_has_axis(step->axes, axis);
            problem.axes |= (uint32_t)is_transformed << i;
            problem.axis_kinds[i] =
                is_transformed && problem.kind == TUNEFFT_HARTLEY ? request->kinds[axis] : 0;
            problem.shape[i] = is_transformed ? request->shape[axis] : signal->length[axis];
            if (is_transformed) {
                problem.signal_lengths[i] = signal->length[axis];
                problem.spectrum_lengths[i] = spectrum->length[axis];
                problem.signal_parts[i] = request->parts[TFM_SIGNAL][axis];
                problem.spectrum_parts[i] = request->parts[TFM_SPECTRUM][axis];
            }
            problem.signal_strides[i] = (int64_t)signal->stride[axis];
            problem.spectrum_strides[i] = (int64_t)spectrum->stride[axis];
        }
    }
    return problem;
}

static tunefft_status create(const tunefft_mpi_plan *plan, tunefft_context *context, tfm_task *task,
                             tunefft_effort effort, const char *recipe)
{
    const tunefft_problem problem = local_problem(plan, task);
    const tunefft_plan_options options = {
        .struct_size = sizeof options,
        .effort = effort,
        .family = plan->request.options.family,
        .budget_seconds = plan->request.options.budget_seconds,
        .recipe = recipe,
        .load = task->step.source.is_callers ? plan->request.options.load : NULL,
        .store = task->step.result.is_callers ? plan->request.options.store : NULL};
    return tfm_core(tunefft_plan_create(context, &problem, &options, &task->local_plan));
}

static tunefft_status lead(const tunefft_mpi_plan *plan, tunefft_context *context, tfm_task *task,
                           advice *given)
{
    tunefft_plan_info info = {.struct_size = sizeof info};
    TF_TRY(create(plan, context, task, plan->request.options.effort, NULL));
    TF_TRY(tfm_core(tunefft_plan_get_info(task->local_plan, task->direction, &info)));
    if (info.origin != TUNEFFT_ORIGIN_MODEL && strlen(info.recipe) < sizeof given->recipe) {
        snprintf(given->recipe, sizeof given->recipe, "%s", info.recipe);
    }
    return TUNEFFT_OK;
}

static tunefft_status follow(const tunefft_mpi_plan *plan, tunefft_context *context, tfm_task *task,
                             const advice *given)
{
    const bool model_only = plan->request.options.effort >= TUNEFFT_MODEL_ONLY;
    if (*given->recipe &&
        create(plan, context, task, TUNEFFT_ESTIMATE, given->recipe) == TUNEFFT_OK) {
        task->recipe_rank = given->leader;
        return TUNEFFT_OK;
    }
    return create(plan, context, task, model_only ? plan->request.options.effort : TUNEFFT_ESTIMATE,
                  NULL);
}

/* An FNV-1a hash of what the store knows a device by. If two kinds collide, one runs recipes that
 * were tuned on the other, which are checked like any recipe. */
static int kind_of(const tunefft_context *context)
{
    tunefft_device_info device = {.struct_size = sizeof device};
    tunefft_context_get_device_info(context, &device);
    const char *texts[] = {device.vendor, device.name, device.driver};
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        for (const char *next = texts[i]; *next; next++) {
            hash = (hash ^ (unsigned char)*next) * 16777619U;
        }
    }
    return (int)(hash & INT_MAX);
}

/* MPI waits by spinning, which would take the cores from a leader that is timing or compiling. */
static void broadcast_asleep(advice *given, int root, MPI_Comm kind)
{
    const struct timespec pause = {.tv_nsec = 1000000};
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Ibcast(given, sizeof *given, MPI_BYTE, root, kind, &request);
    int done = 0;
    while (MPI_Request_get_status(request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !done) {
        nanosleep(&pause, NULL);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

tunefft_status tfm_create_local_plans(tunefft_mpi_plan *plan, tunefft_context *context)
{
    MPI_Comm kind = MPI_COMM_NULL;
    int position = 0;
    MPI_Comm_split(plan->groups[TFM_ALL], kind_of(context), 0, &kind);
    MPI_Comm_rank(kind, &position);

    advice given[2 * TFM_MAX_STEPS] = {0};
    tunefft_status status = TUNEFFT_OK;
    for (int i = 0; i < plan->task_count; i++) {
        struct {
            double work;
            int position;
        } largest = {(double)work_of(plan, &plan->tasks[i].step), position};
        MPI_Allreduce(MPI_IN_PLACE, &largest, 1, MPI_DOUBLE_INT, MPI_MAXLOC, kind);
        given[i].leader = plan->rank;
        if (largest.position == position && largest.work > 0 && status == TUNEFFT_OK) {
            status = lead(plan, context, &plan->tasks[i], &given[i]);
        }
        broadcast_asleep(&given[i], largest.position, kind);
    }
    MPI_Comm_free(&kind);

    /* Only now, when no search is running, do the others compile. */
    for (int i = 0; i < plan->task_count && status == TUNEFFT_OK; i++) {
        tfm_task *task = &plan->tasks[i];
        if (!task->local_plan && work_of(plan, &task->step) > 0) {
            status = follow(plan, context, task, &given[i]);
        }
    }
    return status;
}

/* The public transforms. All ranks agree on the outcome at the end. Those that wait at once also
 * agree on their arguments first, so that a wrong call touches nobody's data. */
#include "plan.h"

typedef struct call {
    tunefft_direction direction;
    void *queue;
    tunefft_place input;
    tunefft_place output;
    const tunefft_mpi_transform_options *options;
    bool has_stream; /* In place of a queue. */
} call;

static tunefft_status check_plan(const tunefft_mpi_plan *plan, bool must_be_busy)
{
    int finalized = 0;
    MPI_Finalized(&finalized);
    if (!plan || finalized) {
        return TF_REFUSE("plan %s", plan ? "cannot run after MPI_Finalize()" : "is NULL");
    }
    if (must_be_busy != (plan->run.plan != NULL)) {
        return TF_REFUSE(must_be_busy
                             ? "plan has not been started"
                             : "plan has been started, and needs tunefft_mpi_wait() first");
    }
    return TUNEFFT_OK;
}

static tunefft_status check_function(tunefft_mpi_memory memory, const call *made)
{
    static const char *const names[] = {"buffers", "OpenCL's or the host's pointers",
                                        "the pointers of CUDA or HIP"};
    const int wanted = memory == TUNEFFT_MPI_NATIVE ? 2 : memory != TUNEFFT_MPI_BUFFERS;
    const int taken = made->has_stream ? 2 : made->input.is_pointer != 0;
    return wanted == taken ? TUNEFFT_OK
                           : TF_REFUSE("the plan's memory is %s, but this function takes %s",
                                       names[wanted], names[taken]);
}

/* No queue means that nothing is pending, but no stream means the default one. */
static tunefft_status follow_caller(tfm_pipeline *run, const call *made, bool may_wait)
{
    if (!made->queue && !made->has_stream) {
        return TUNEFFT_OK;
    }
    run->is_busy[TFM_KERNELS] = !may_wait;
    return tfm_core(tunefft_queue_follow(run->space->queues[TFM_KERNELS], made->queue, may_wait));
}

static tunefft_status choose_tasks(tunefft_mpi_plan *plan, tunefft_direction direction)
{
    const tfm_task *tasks = NULL;
    int count = 0;
    TF_TRY(tfm_find_tasks(plan, direction, &tasks, &count));
    plan->run = (tfm_pipeline){plan, &plan->workspace, tasks, tasks + count};
    return TUNEFFT_OK;
}

/* `times` is NULL for a call that must not wait. */
static tunefft_status take_arguments(tunefft_mpi_plan *plan, const call *made,
                                     tunefft_mpi_times **times)
{
    tfm_pipeline *run = &plan->run;
    tunefft_mpi_transform_options options;
    TF_TRY(tf_read_grown_struct(made->options, "options", &options, sizeof options,
                                offsetof(tunefft_mpi_transform_options, load_data)));
    TF_TRY(tf_check_struct(options.times, "times", sizeof *options.times));
    if (times) {
        *times = options.times;
    } else if (options.times) {
        return TF_REFUSE("times must be NULL in a transform that is only started");
    }
    if ((options.load_data && !plan->request.has_callback[TFM_INPUT]) ||
        (options.store_data && !plan->request.has_callback[TFM_OUTPUT])) {
        return TF_REFUSE("load_data or store_data is set, but the plan lacks that callback");
    }
    run->arrays[TFM_INPUT] =
        (tunefft_place){made->input.base, made->input.is_pointer, options.input_offset};
    run->arrays[TFM_OUTPUT] =
        (tunefft_place){made->output.base, made->output.is_pointer, options.output_offset};
    run->callback_data[TFM_INPUT] = options.load_data;
    run->callback_data[TFM_OUTPUT] = options.store_data;
    /* A driver may copy host arrays as soon as they are wrapped. */
    const bool may_wait = times || plan->request.options.memory == TUNEFFT_MPI_HOST;
    TF_TRY(check_function(plan->request.options.memory, made));
    TF_TRY(follow_caller(run, made, may_wait));
    return tfm_open_arrays(plan);
}

static tunefft_status end_run(tunefft_mpi_plan *plan, tunefft_status status)
{
    plan->run.plan = NULL;
    return tfm_close_arrays(plan, status);
}

static tunefft_status transform(tunefft_mpi_plan *plan, const call *made)
{
    TF_TRY(check_plan(plan, false));
    MPI_Comm all = plan->groups[TFM_ALL];
    tunefft_mpi_times *wanted = NULL;
    tunefft_status status = choose_tasks(plan, made->direction);
    status = status == TUNEFFT_OK ? take_arguments(plan, made, &wanted) : status;
    const tfm_setting settings[] = {{"direction", made->direction},
                                    {"times != NULL", wanted != NULL}};
    status = tfm_agree_on(all, status, settings, sizeof settings / sizeof *settings);
    if (status != TUNEFFT_OK) {
        return end_run(plan, status);
    }
    tunefft_mpi_times times = {0};
    if (wanted) {
        tfm_run_timed(&plan->run, &times);
    } else {
        tfm_run_begin(&plan->run);
        tfm_run_advance(&plan->run, true);
    }
    TF_TRY(tfm_agree(all, end_run(plan, plan->run.status)));
    return tf_write_struct(wanted, "times", &times, sizeof times);
}

static tunefft_status start(tunefft_mpi_plan *plan, const call *made)
{
    TF_TRY(check_plan(plan, false));
    TF_TRY(choose_tasks(plan, made->direction));
    plan->run.status = take_arguments(plan, made, NULL);
    tfm_run_begin(&plan->run);
    if (plan->run.status != TUNEFFT_OK) {
        plan->failure = tf_last_failure;
    }
    return TUNEFFT_OK;
}

static bool advance(tunefft_mpi_plan *plan, bool may_wait)
{
    const bool was_sound = plan->run.status == TUNEFFT_OK;
    const bool is_done = tfm_run_advance(&plan->run, may_wait);
    if (was_sound && plan->run.status != TUNEFFT_OK) {
        plan->failure = tf_last_failure;
    }
    return is_done;
}

tunefft_status tunefft_mpi_progress(tunefft_mpi_plan *plan, int *is_done)
{
    TF_TRY(check_plan(plan, true));
    const bool done = advance(plan, false);
    if (is_done) {
        *is_done = done;
    }
    return TUNEFFT_OK;
}

tunefft_status tunefft_mpi_wait(tunefft_mpi_plan *plan)
{
    TF_TRY(check_plan(plan, true));
    advance(plan, true);
    if (plan->run.status != TUNEFFT_OK) {
        tf_last_failure = plan->failure;
    }
    return tfm_agree(plan->groups[TFM_ALL], end_run(plan, plan->run.status));
}

tunefft_status tunefft_mpi_transform(tunefft_mpi_plan *plan, tunefft_direction direction,
                                     cl_command_queue queue, cl_mem input, cl_mem output,
                                     const tunefft_mpi_transform_options *options)
{
    return transform(plan, &(call){direction, queue, {input}, {output}, options});
}

tunefft_status tunefft_mpi_transform_pointers(tunefft_mpi_plan *plan, tunefft_direction direction,
                                              cl_command_queue queue, const void *input,
                                              void *output,
                                              const tunefft_mpi_transform_options *options)
{
    return transform(plan,
                     &(call){direction, queue, {(void *)input, true}, {output, true}, options});
}

tunefft_status tunefft_mpi_start(tunefft_mpi_plan *plan, tunefft_direction direction,
                                 cl_command_queue queue, cl_mem input, cl_mem output,
                                 const tunefft_mpi_transform_options *options)
{
    return start(plan, &(call){direction, queue, {input}, {output}, options});
}

tunefft_status tunefft_mpi_start_pointers(tunefft_mpi_plan *plan, tunefft_direction direction,
                                          cl_command_queue queue, const void *input, void *output,
                                          const tunefft_mpi_transform_options *options)
{
    return start(plan, &(call){direction, queue, {(void *)input, true}, {output, true}, options});
}

tunefft_status tunefft_mpi_transform_stream(tunefft_mpi_plan *plan, tunefft_direction direction,
                                            void *stream, const void *input, void *output,
                                            const tunefft_mpi_transform_options *options)
{
    return transform(
        plan, &(call){direction, stream, {(void *)input, true}, {output, true}, options, true});
}

tunefft_status tunefft_mpi_start_stream(tunefft_mpi_plan *plan, tunefft_direction direction,
                                        void *stream, const void *input, void *output,
                                        const tunefft_mpi_transform_options *options)
{
    return start(plan,
                 &(call){direction, stream, {(void *)input, true}, {output, true}, options, true});
}

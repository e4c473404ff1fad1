/* The one context of the process.
 *
 * It is never destroyed. Programs call fftw_cleanup() after every transform, or from destructors
 * that run when the driver has already shut down, or not at all. No work is in flight between
 * calls, so a process may end at any time. */
#include "device.h"

#include "base/os.h"

#include <fenv.h>
#include <stdio.h>

/* A program keeps its plans for as long as it likes, and expects none to be made again. */
enum { CACHED_PLANS = 4096 };

static tf_once opening = TF_ONCE_INIT;
static tunefft_context *context;
static char why_closed[1024];

static void open_device(void)
{
    const tunefft_context_options options = {.struct_size = sizeof options,
                                             .max_cached_plans = CACHED_PLANS};
    tf_watch_for_forks();
    if (tunefft_context_create(&options, &context) != TUNEFFT_OK) {
        snprintf(why_closed, sizeof why_closed, "%s", tunefft_last_error());
    }
}

static tunefft_status ask_store(const tunefft_problem *problem)
{
    tunefft_plan *plan = NULL;
    tunefft_plan_info info = {.struct_size = sizeof info};
    tunefft_status status = tunefft_plan_create(context, problem, NULL, &plan);
    if (status == TUNEFFT_OK) {
        status = tunefft_plan_get_info(plan, problem->directions, &info);
    }
    tunefft_plan_destroy(plan);
    return status == TUNEFFT_OK && info.origin != TUNEFFT_ORIGIN_STORE ? TUNEFFT_ERROR_STORE
                                                                       : status;
}

static tunefft_status act(const tfw_call *call, tfw_job *job)
{
    tf_run_once(&opening, open_device);
    if (!context) {
        return tfw_fail(job, TUNEFFT_ERROR_NO_DEVICE, why_closed);
    }
    const tunefft_problem *problem = &call->problem;
    const tunefft_host_options options = {.struct_size = sizeof options,
                                          .effort = job->effort,
                                          .budget_seconds = job->budget_seconds,
                                          .input_imag = call->input_imag,
                                          .output_imag = call->output_imag};
    tunefft_status status = TUNEFFT_OK;
    if (job->action == TFW_RUN) {
        status = tunefft_transform(context, problem, problem->directions, call->input, call->output,
                                   &options);
    } else if (job->action == TFW_PREPARE) {
        status = tunefft_transform_prepare(context, problem, problem->directions, &options);
    } else {
        status = ask_store(problem);
    }
    return status == TUNEFFT_OK ? status : tfw_fail(job, status, tunefft_last_error());
}

tunefft_status tfw_device_call(const tfw_call *call, tfw_job *job)
{
    if (tf_is_forked()) {
        return tfw_fail(job, TUNEFFT_ERROR_NO_DEVICE,
                        "OpenCL does not work after fork(); fork before the first plan");
    }
    /* Numerical programs trap floating-point exceptions, which a driver's compiler raises. */
    fenv_t environment;
    feholdexcept(&environment);
    const tunefft_status status = act(call, job);
    fesetenv(&environment);
    return status;
}

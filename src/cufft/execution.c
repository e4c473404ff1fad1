/* The functions that run a plan. */
#include "handle.h"

/* A graph is made to be replayed, and its kernels can never change. So they are compiled now. */
static int enqueue(tfc_handle *plan, const tfc_cached *chosen, void *input, void *output)
{
    const bool has_room = chosen->scratch_bytes <= plan->area_bytes;
    const tunefft_pointer_options options = {.struct_size = sizeof options,
                                             .scratch = has_room ? plan->area : NULL};
    (tfc_is_capturing(plan->stream) ? tunefft_plan_compile : tunefft_plan_adapt)(chosen->plan);
    const tunefft_status status = tunefft_cuda_enqueue(chosen->plan, chosen->problem.directions,
                                                       plan->stream, input, output, &options);
    if (status != TUNEFFT_OK) {
        tfc_log("cannot execute", tunefft_last_error());
    }
    return status == TUNEFFT_OK               ? CUFFT_SUCCESS
           : status == TUNEFFT_ERROR_ARGUMENT ? CUFFT_INVALID_VALUE
           : status == TUNEFFT_ERROR_MEMORY   ? CUFFT_ALLOC_FAILED
                                              : CUFFT_EXEC_FAILED;
}

CUFFT_API cufftXtExec(int handle, void *input, void *output, int direction)
{
    TFC_ENTER(plan, handle, cufftXtExec, input, output, direction)
    const tfc_request *request = &plan->request;
    const bool is_complex = request->input.type == request->output.type;
    if (!plan->is_made) {
        return CUFFT_INVALID_PLAN;
    }
    if (!input || !output ||
        (is_complex && direction != CUFFT_FORWARD && direction != CUFFT_INVERSE)) {
        return CUFFT_INVALID_VALUE;
    }
    if (plan->area_bytes > 0 && !plan->area) {
        return CUFFT_NO_WORKSPACE;
    }
    const bool is_inverse = is_complex && direction == CUFFT_INVERSE;
    tfc_cached **chosen = &plan->plans[is_inverse][input == output];
    if (!*chosen) {
        const tunefft_problem problem = tfc_problem_of(request, is_inverse, input == output);
        const int result = tfc_take_plan(plan->context, &problem, plan->max_scratch_bytes, chosen);
        if (result != CUFFT_SUCCESS) {
            return result == CUFFT_NOT_SUPPORTED &&
                           tfc_hand_over(plan, "tunefft cannot plan this execution") ==
                               CUFFT_SUCCESS
                       ? cufftXtExec(handle, input, output, direction)
                       : result;
        }
    }
    return enqueue(plan, *chosen, input, output);
}

/* A function of the wrong type would take the arrays for what they are not. */
static int execute(int handle, int type, void *input, void *output, int direction)
{
    const tfc_handle *plan = tfc_find_handle(handle);
    tfc_request wanted = {0};
    tfc_set_type(&wanted, type);
    if (plan && plan->is_made &&
        (plan->request.input.type != wanted.input.type ||
         plan->request.output.type != wanted.output.type)) {
        return CUFFT_INVALID_TYPE;
    }
    return cufftXtExec(handle, input, output, direction);
}

CUFFT_API cufftExecC2C(int handle, void *input, void *output, int direction)
{
    return execute(handle, CUFFT_C2C, input, output, direction);
}

CUFFT_API cufftExecZ2Z(int handle, void *input, void *output, int direction)
{
    return execute(handle, CUFFT_Z2Z, input, output, direction);
}

CUFFT_API cufftExecR2C(int handle, void *input, void *output)
{
    return execute(handle, CUFFT_R2C, input, output, CUFFT_FORWARD);
}

CUFFT_API cufftExecC2R(int handle, void *input, void *output)
{
    return execute(handle, CUFFT_C2R, input, output, CUFFT_INVERSE);
}

CUFFT_API cufftExecD2Z(int handle, void *input, void *output)
{
    return execute(handle, CUFFT_D2Z, input, output, CUFFT_FORWARD);
}

CUFFT_API cufftExecZ2D(int handle, void *input, void *output)
{
    return execute(handle, CUFFT_Z2D, input, output, CUFFT_INVERSE);
}

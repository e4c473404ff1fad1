/* Baking: from a plan's settings to tunefft plans. */
#include "bake.h"

#include "callbacks.h"
#include "contexts.h"
#include "dump.h"
#include "problem.h"
#include "process_exit.h"
#include "status.h"

#include <stdlib.h>

clfftStatus device_of_queue(const plan *owner, cl_command_queue queue, cl_device_id *device)
{
    cl_context context = NULL;
    TRY(clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL));
    TRY(clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), device, NULL));
    return context == owner->context ? CLFFT_SUCCESS : CLFFT_INVALID_CONTEXT;
}

/* The variable is a request, so a transform that needs scratch still gets it. */
static tunefft_status create_frugally(tunefft_context *context, const tunefft_problem *problem,
                                      const tunefft_plan_options *options, tunefft_plan **transform)
{
    tunefft_plan_options frugal = *options;
    frugal.max_scratch_bytes = TUNEFFT_NO_SCRATCH;
    if (getenv("CLFFT_REQUEST_LIB_NOMEMALLOC") &&
        tunefft_plan_create(context, problem, &frugal, transform) == TUNEFFT_OK) {
        return TUNEFFT_OK;
    }
    return tunefft_plan_create(context, problem, options, transform);
}

static clfftStatus create_transform(const plan *owner, bool in_place, way going,
                                    tunefft_plan **transform)
{
    char *sources[2] = {NULL, NULL};
    tunefft_callback adapted[2];
    clfftStatus status = CLFFT_SUCCESS;
    for (side which = INPUT; status == CLFFT_SUCCESS && which <= OUTPUT; which++) {
        status = callback_adapt(owner, which, going, &sources[which], &adapted[which]);
    }
    if (status == CLFFT_SUCCESS) {
        const tunefft_problem problem = problem_describe(&owner->wanted, in_place, going);
        const tunefft_plan_options options = {.struct_size = sizeof options,
                                              .load = sources[INPUT] ? &adapted[INPUT] : NULL,
                                              .store = sources[OUTPUT] ? &adapted[OUTPUT] : NULL};
        status =
            translate_status(create_frugally(owner->made.context, &problem, &options, transform),
                             CLFFT_INVALID_PLAN);
        process_watch_exit();
    }
    free(sources[INPUT]);
    free(sources[OUTPUT]);
    return status;
}

clfftStatus bake_transform(plan *owner, bool in_place, way going, tunefft_plan **transform)
{
    tunefft_plan **ways = owner->made.transforms[in_place];
    if (!ways[going]) {
        TRY(create_transform(owner, in_place, going, &ways[going]));
        if (problem_is_symmetric(&owner->wanted)) {
            ways[FORWARD] = ways[BACKWARD] = ways[going];
        }
        TRY(dump_kernels(owner->handle, ways[going], going));
    }
    *transform = ways[going];
    return CLFFT_SUCCESS;
}

size_t scratch_bytes_of(const tunefft_plan *transform, way going)
{
    tunefft_plan_info info = {.struct_size = sizeof info};
    tunefft_plan_get_info(transform, direction_of(going), &info);
    return info.scratch_bytes;
}

static clfftStatus check_precision(const plan *owner)
{
    tunefft_device_info info = {.struct_size = sizeof info};
    tunefft_context_get_device_info(owner->made.context, &info);
    return owner->wanted.precision == CLFFT_DOUBLE && !info.has_f64 ? CLFFT_DEVICE_NO_DOUBLE
                                                                    : CLFFT_SUCCESS;
}

static clfftStatus bake_ways(plan *owner)
{
    const settings *wanted = &owner->wanted;
    const bool in_place = wanted->location == CLFFT_INPLACE;
    TRY(check_precision(owner));
    if (in_place && has_one_planar_side(wanted)) {
        return CLFFT_SUCCESS; /* clFFT refuses this only at enqueue. */
    }
    for (way going = FORWARD; going <= BACKWARD; going++) {
        if (is_real(wanted) && going != way_of_layouts(wanted)) {
            continue;
        }
        tunefft_plan *transform = NULL;
        TRY(bake_transform(owner, in_place, going, &transform));
        const size_t bytes = scratch_bytes_of(transform, going);
        owner->made.temp_bytes = bytes > owner->made.temp_bytes ? bytes : owner->made.temp_bytes;
    }
    return CLFFT_SUCCESS;
}

clfftStatus bake(plan *owner, cl_device_id device)
{
    if (owner->made.context && owner->made.device == device) {
        owner->made.device_is_a_guess = false;
        return CLFFT_SUCCESS;
    }
    unbake(owner);
    TRY(problem_settle(&owner->wanted));
    TRY(contexts_acquire(owner->context, device, &owner->made.context));
    owner->made.device = device;
    const clfftStatus status = bake_ways(owner);
    if (status != CLFFT_SUCCESS) {
        unbake(owner);
    }
    return status;
}

void unbake(plan *owner)
{
    if (!owner->made.context) {
        return;
    }
    for (int in_place = 0; in_place < 2; in_place++) {
        tunefft_plan **ways = owner->made.transforms[in_place];
        tunefft_plan_destroy(ways[BACKWARD] != ways[FORWARD] ? ways[BACKWARD] : NULL);
        tunefft_plan_destroy(ways[FORWARD]);
    }
    contexts_release(owner->made.context);
    owner->made = (baked){0};
}

/* The functions that create, bake and destroy plans, or ask about their devices. */
#include "bake.h"
#include "checks.h"
#include "registry.h"

#include <stdlib.h>

/* What clFFT starts from when it looks for the least local memory among the devices. */
enum { MAX_LOCAL_BYTES = 32768 };

/* clFFT exports this without declaring it. */
CLFFTAPI clfftStatus clfftLocalMemSize(clfftPlanHandle handle, cl_ulong *bytes);

clfftStatus clfftCreateDefaultPlan(clfftPlanHandle *handle, cl_context context, clfftDim dim,
                                   const size_t *lengths)
{
    REQUIRE(handle);
    TRY(check_lengths(dim, lengths));
    settings wanted = {.dim = dim,
                       .precision = CLFFT_SINGLE,
                       .location = CLFFT_INPLACE,
                       .transposed = CLFFT_NOTRANSPOSE,
                       .layouts = {CLFFT_COMPLEX_INTERLEAVED, CLFFT_COMPLEX_INTERLEAVED},
                       .batch = 1};
    size_t points = 1;
    for (size_t axis = 0; axis < MAX_AXES; axis++) {
        wanted.lengths[axis] = axis < dim ? lengths[axis] : 1;
        wanted.strides[INPUT][axis] = wanted.strides[OUTPUT][axis] = points;
        if (wanted.lengths[axis] > SIZE_MAX / points) {
            return CLFFT_NOTIMPLEMENTED;
        }
        points *= wanted.lengths[axis];
    }
    wanted.distances[INPUT] = wanted.distances[OUTPUT] = points;
    wanted.scales[FORWARD] = 1;
    wanted.scales[BACKWARD] = 1 / (double)points;
    return registry_add(context, &wanted, handle);
}

clfftStatus clfftCopyPlan(clfftPlanHandle *copy, cl_context context, clfftPlanHandle handle)
{
    settings wanted;
    TRY(registry_read(handle, &wanted));
    REQUIRE(copy);
    return registry_add(context, &wanted, copy);
}

clfftStatus clfftDestroyPlan(clfftPlanHandle *handle)
{
    REQUIRE(handle);
    TRY(registry_remove(*handle));
    *handle = 0;
    return CLFFT_SUCCESS;
}

/* The caller frees `*devices`, also after a failure. */
static clfftStatus list_devices(cl_context context, cl_device_id **devices, size_t *count)
{
    size_t bytes = 0;
    TRY(clGetContextInfo(context, CL_CONTEXT_DEVICES, 0, NULL, &bytes));
    *count = bytes / sizeof(cl_device_id);
    *devices = malloc(bytes);
    return *devices
               ? (clfftStatus)clGetContextInfo(context, CL_CONTEXT_DEVICES, bytes, *devices, NULL)
               : CLFFT_OUT_OF_HOST_MEMORY;
}

static clfftStatus bake_without_queue(plan *opened)
{
    if (opened->made.context) {
        return CLFFT_SUCCESS;
    }
    cl_device_id *devices = NULL;
    size_t count = 0;
    clfftStatus status = list_devices(opened->context, &devices, &count);
    if (status == CLFFT_SUCCESS) {
        status = bake(opened, devices[0]);
        opened->made.device_is_a_guess = true;
    }
    free(devices);
    return status;
}

static clfftStatus bake_for_queue(plan *opened, const cl_command_queue *queue)
{
    cl_device_id device = NULL;
    TRY(device_of_queue(opened, queue ? *queue : NULL, &device));
    return bake(opened, device);
}

clfftStatus clfftBakePlan(clfftPlanHandle handle, cl_uint queue_count, cl_command_queue *queues,
                          void(CL_CALLBACK *notify)(clfftPlanHandle, void *), void *user_data)
{
    if (queue_count > 1 || notify || user_data) {
        return CLFFT_NOTIMPLEMENTED;
    }
    plan *opened = NULL;
    TRY(registry_open(handle, &opened));
    return registry_close(opened, queue_count == 0 ? bake_without_queue(opened)
                                                   : bake_for_queue(opened, queues));
}

clfftStatus clfftGetTmpBufSize(clfftPlanHandle handle, size_t *bytes)
{
    REQUIRE(bytes);
    plan *opened = NULL;
    TRY(registry_open(handle, &opened));
    if (!opened->made.context) {
        return registry_close(opened, CLFFT_INVALID_OPERATION);
    }
    *bytes = opened->made.temp_bytes;
    return registry_close(opened, CLFFT_SUCCESS);
}

clfftStatus clfftGetPlanContext(clfftPlanHandle handle, cl_context *context)
{
    REQUIRE(context);
    plan *opened = NULL;
    TRY(registry_open(handle, &opened));
    *context = opened->context;
    return registry_close(opened, CLFFT_SUCCESS);
}

clfftStatus clfftLocalMemSize(clfftPlanHandle handle, cl_ulong *bytes)
{
    REQUIRE(bytes);
    plan *opened = NULL;
    TRY(registry_open(handle, &opened));
    cl_device_id *devices = NULL;
    size_t count = 0;
    clfftStatus status = list_devices(opened->context, &devices, &count);
    *bytes = MAX_LOCAL_BYTES;
    for (size_t i = 0; status == CLFFT_SUCCESS && i < count; i++) {
        cl_ulong own = MAX_LOCAL_BYTES;
        status = clGetDeviceInfo(devices[i], CL_DEVICE_LOCAL_MEM_SIZE, sizeof own, &own, NULL);
        *bytes = own < *bytes ? own : *bytes;
    }
    free(devices);
    return registry_close(opened, status);
}

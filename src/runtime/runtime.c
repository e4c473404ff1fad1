/* Opens and closes a device. */
#include "runtime/runtime.h"

#include "base/os.h"
#include "runtime/devices.h"
#include "runtime/opencl.h"

#include <stdlib.h>

/* Takes the context's only device, or checks that the given one is among its devices. */
static tunefft_status device_of_context(cl_context context, cl_device_id *device)
{
    size_t bytes = 0;
    TF_TRY(tf_query_status(clGetContextInfo(context, CL_CONTEXT_DEVICES, 0, NULL, &bytes),
                           "clGetContextInfo", "opencl_context", "OpenCL context"));
    cl_device_id *devices = malloc(bytes);
    if (!devices) {
        return TF_OUT_OF_MEMORY();
    }
    const size_t count = bytes / sizeof(cl_device_id);
    tunefft_status status =
        TF_CL(clGetContextInfo, context, CL_CONTEXT_DEVICES, bytes, devices, NULL);
    bool found = false;
    for (size_t i = 0; status == TUNEFFT_OK && i < count; i++) {
        *device = !*device && count == 1 ? devices[i] : *device;
        found = found || devices[i] == *device;
    }
    free(devices);
    if (status == TUNEFFT_OK && !found) {
        status = TF_FAIL(TUNEFFT_ERROR_ARGUMENT,
                         "device must be one of the %zu devices of opencl_context", count);
    }
    return status;
}

static tunefft_status open_context(const tunefft_context_options *options, tf_runtime *runtime)
{
    cl_device_id device = options->device;
    if (options->opencl_context) {
        TF_TRY(device_of_context(options->opencl_context, &device));
        TF_TRY(TF_CL(clRetainContext, options->opencl_context));
        runtime->context = options->opencl_context;
        return tf_describe_device(device, &runtime->device);
    }
    if (!device) {
        const char *selector = options->device_selector && *options->device_selector
                                   ? options->device_selector
                                   : tf_environment("TUNEFFT_DEVICE");
        TF_TRY(tf_choose_device(selector, options->preference, &device));
    }
    TF_TRY(tf_describe_device(device, &runtime->device));
    cl_platform_id platform = NULL;
    TF_TRY(TF_CL(clGetDeviceInfo, device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform,
                 NULL));
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)platform, 0};
    cl_int error = CL_SUCCESS;
    runtime->context = clCreateContext(properties, 1, &device, NULL, NULL, &error);
    return tf_opencl_status(error, "clCreateContext");
}

tunefft_status tf_runtime_create_queue(const tf_runtime *runtime, cl_command_queue *queue)
{
    cl_int error = CL_SUCCESS;
    *queue = clCreateCommandQueue(runtime->context, runtime->device.device, 0, &error);
    return tf_opencl_status(error, "clCreateCommandQueue");
}

tunefft_status tf_runtime_open(const tunefft_context_options *options, tf_runtime *runtime)
{
    *runtime = (tf_runtime){.log = tf_log_open(options->log, options->log_user_data)};
    TF_TRY(open_context(options, runtime));
    TF_TRY(tf_study_device(&runtime->device, &runtime->facts, &runtime->quirks));
    TF_TRY(tf_programs_create(runtime, options->kernel_cache_folder, &runtime->programs));
    tf_log_line(&runtime->log, "device: %s, driver %s, family %s", runtime->device.name,
                runtime->device.driver, runtime->quirks.family);
    return tf_scratch_pool_create(runtime->context, &runtime->scratch);
}

void tf_runtime_close(tf_runtime *runtime)
{
    tf_scratch_pool_destroy(runtime->scratch);
    tf_programs_destroy(runtime->programs);
    if (runtime->context) {
        clReleaseContext(runtime->context);
    }
}

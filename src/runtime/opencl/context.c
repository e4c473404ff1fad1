/* Opens and closes a device through OpenCL. */
#include "runtime/opencl/opencl.h"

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

static tunefft_status open_context(const tunefft_context_options *options, cl_device_id device,
                                   cl_context *context)
{
    if (options->opencl_context) {
        TF_TRY(TF_CL(clRetainContext, options->opencl_context));
        *context = options->opencl_context;
        return TUNEFFT_OK;
    }
    cl_platform_id platform = NULL;
    TF_TRY(TF_CL(clGetDeviceInfo, device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform,
                 NULL));
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)platform, 0};
    cl_int error = CL_SUCCESS;
    *context = clCreateContext(properties, 1, &device, NULL, NULL, &error);
    return tf_opencl_status(error, "clCreateContext");
}

tunefft_status tf_opencl_open(const tunefft_context_options *options, tf_runtime *runtime)
{
    cl_device_id device = options->device;
    const char *selector = options->device_selector;
    tf_report report;
    *runtime = (tf_runtime){0};
    if (options->opencl_context) {
        TF_TRY(device_of_context(options->opencl_context, &device));
    } else if (!device) {
        selector = selector && *selector ? selector : tf_environment("TUNEFFT_DEVICE");
        TF_TRY(tf_choose_device(selector, options->preference, &device));
    }
    TF_TRY(tf_describe_device(device, &report));
    tf_runtime_describe(&report, tf_log_open(options->log, options->log_user_data), runtime);
    tf_opencl *state = runtime->state = calloc(1, sizeof *state);
    if (!state) {
        return TF_OUT_OF_MEMORY();
    }
    runtime->launcher = &tf_opencl_launcher;
    state->pointers = tf_find_pointer_calls(device);
    tf_mutex_create(&state->compiling);
    tf_mutex_create(&state->lending);
    TF_TRY(open_context(options, device, &state->context));
    TF_TRY(runtime->launcher->open_queue(runtime, &state->queue));
    return tf_binary_cache_open(runtime, options->kernel_cache_folder, &state->disk);
}

void tf_opencl_close(tf_runtime *runtime)
{
    tf_opencl *state = runtime->state;
    for (int i = 0; i < state->program_count; i++) {
        clReleaseProgram(state->programs[i].program);
        free(state->programs[i].source);
    }
    runtime->launcher->close_queue(&state->queue);
    TF_RELEASE(clReleaseContext, state->context);
    tf_binary_cache_close(&state->disk);
    tf_mutex_destroy(&state->compiling);
    tf_mutex_destroy(&state->lending);
    free(state);
}

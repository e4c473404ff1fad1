/* Small wrappers that give every OpenCL call the library's way of failing. */
#include "runtime/opencl.h"

#include "base/numbers.h"
#include "base/os.h"

#define NAMED(code)                                                                                \
    {                                                                                              \
        code, #code                                                                                \
    }

/* The codes that a user can do something about. */
static const struct {
    cl_int code;
    const char *name;
} error_names[] = {
    NAMED(CL_DEVICE_NOT_AVAILABLE),
    NAMED(CL_COMPILER_NOT_AVAILABLE),
    NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE),
    NAMED(CL_OUT_OF_RESOURCES),
    NAMED(CL_OUT_OF_HOST_MEMORY),
    NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
    NAMED(CL_INVALID_VALUE),
    NAMED(CL_INVALID_DEVICE),
    NAMED(CL_INVALID_CONTEXT),
    NAMED(CL_INVALID_COMMAND_QUEUE),
    NAMED(CL_INVALID_MEM_OBJECT),
    NAMED(CL_INVALID_WORK_GROUP_SIZE),
    NAMED(CL_INVALID_EVENT_WAIT_LIST),
    NAMED(CL_INVALID_BUFFER_SIZE),
};

tunefft_status tf_opencl_failure(cl_int error, const char *call)
{
    const char *name = "an OpenCL error";
    for (int i = 0; i < TF_COUNT(error_names); i++) {
        name = error_names[i].code == error ? error_names[i].name : name;
    }
    const bool lacks_memory = error == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
                              error == CL_OUT_OF_HOST_MEMORY || error == CL_INVALID_BUFFER_SIZE;
    tf_set_message("%s failed with %s (%d)", call, name, error);
    tf_set_opencl_error(error);
    return lacks_memory ? TUNEFFT_ERROR_MEMORY : TUNEFFT_ERROR_OPENCL;
}

tunefft_status tf_enter_driver(void)
{
    tf_watch_for_forks();
    return tf_is_forked() ? TF_FAIL(TUNEFFT_ERROR_UNSUPPORTED,
                                    "this process is a fork of one that had used the device, and "
                                    "the driver does not survive fork(): fork before the first "
                                    "context, or start a new program")
                          : TUNEFFT_OK;
}

bool tf_is_shortage(cl_int error)
{
    return error == CL_OUT_OF_HOST_MEMORY || error == CL_OUT_OF_RESOURCES;
}

tunefft_status tf_query_status(cl_int error, const char *call, const char *name, const char *kind)
{
    return error == CL_SUCCESS || tf_is_shortage(error)
               ? tf_opencl_status(error, call)
               : TF_FAIL(TUNEFFT_ERROR_ARGUMENT, "%s is not a valid %s", name, kind);
}

tunefft_status tf_finish(cl_command_queue queue, cl_event *event)
{
    const cl_int finished = clFinish(queue);
    const cl_int outcome = *event ? clWaitForEvents(1, event) : CL_SUCCESS;
    tf_release_event(event);
    TF_TRY(tf_opencl_status(finished, "clFinish"));
    return tf_opencl_status(outcome, "a kernel");
}

tunefft_status tf_create_buffer(cl_context context, size_t bytes, void *contents, cl_mem *buffer)
{
    cl_int error = CL_SUCCESS;
    const cl_mem_flags flags = CL_MEM_READ_WRITE | (contents ? CL_MEM_COPY_HOST_PTR : 0);
    *buffer = clCreateBuffer(context, flags, bytes, contents, &error);
    return tf_opencl_status(error, "clCreateBuffer");
}

#define DEFINE_RELEASE(name, type, release)                                                        \
    void name(type(*object))                                                                       \
    {                                                                                              \
        if (*object) {                                                                             \
            release(*object);                                                                      \
            *object = NULL;                                                                        \
        }                                                                                          \
    }

DEFINE_RELEASE(tf_release_buffer, cl_mem, clReleaseMemObject)
DEFINE_RELEASE(tf_release_event, cl_event, clReleaseEvent)
DEFINE_RELEASE(tf_release_kernel, cl_kernel, clReleaseKernel)
DEFINE_RELEASE(tf_release_queue, cl_command_queue, clReleaseCommandQueue)

tunefft_status tf_set_arguments_from(cl_kernel kernel, int first, const tf_argument *arguments,
                                     int count)
{
    for (int i = 0; i < count; i++) {
        TF_TRY(TF_CL(clSetKernelArg, kernel, (cl_uint)(first + i), arguments[i].bytes,
                     arguments[i].value));
    }
    return TUNEFFT_OK;
}

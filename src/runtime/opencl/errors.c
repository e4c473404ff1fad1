/* Turns OpenCL's error codes into a status and a message. */
#include "base/numbers.h"
#include "runtime/opencl/opencl.h"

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
    tf_last_failure.opencl_error = error;
    return lacks_memory ? TUNEFFT_ERROR_MEMORY : TUNEFFT_ERROR_OPENCL;
}

tunefft_status tf_query_status(cl_int error, const char *call, const char *name, const char *kind)
{
    return error == CL_SUCCESS || tf_is_shortage(error)
               ? tf_opencl_status(error, call)
               : TF_REFUSE("%s is not a valid %s", name, kind);
}

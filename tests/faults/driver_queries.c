/* The shim's functions that tell about objects. */
#define _GNU_SOURCE
#include "faults/driver.h"
#include "faults/interpose.h"

#include <string.h>

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

#define DEFINE_QUERY(function, type)                                                               \
    cl_int function(type object, cl_uint what, size_t bytes, void *value, size_t *used)            \
    {                                                                                              \
        MAY_FAIL();                                                                                \
        return REAL(function)(object, what, bytes, value, used);                                   \
    }

#define DEFINE_QUERY_FOR_DEVICE(function, type)                                                    \
    cl_int function(type object, cl_device_id device, cl_uint what, size_t bytes, void *value,     \
                    size_t *used)                                                                  \
    {                                                                                              \
        MAY_FAIL();                                                                                \
        return REAL(function)(object, device, what, bytes, value, used);                           \
    }

DEFINE_QUERY(clGetContextInfo, cl_context)
DEFINE_QUERY(clGetCommandQueueInfo, cl_command_queue)
DEFINE_QUERY(clGetMemObjectInfo, cl_mem)
DEFINE_QUERY(clGetProgramInfo, cl_program)
DEFINE_QUERY(clGetEventInfo, cl_event)
DEFINE_QUERY_FOR_DEVICE(clGetProgramBuildInfo, cl_program)
DEFINE_QUERY_FOR_DEVICE(clGetKernelWorkGroupInfo, cl_kernel)

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    MAY_FAIL();
    return REAL(clGetPlatformIDs)(room, platforms, count);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room,
                      cl_device_id *devices, cl_uint *count)
{
    MAY_FAIL();
    return REAL(clGetDeviceIDs)(platform, type, room, devices, count);
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info what, size_t bytes, void *value,
                         size_t *used)
{
    MAY_FAIL();
    const cl_int error = REAL(clGetPlatformInfo)(platform, what, bytes, value, used);
    if (driver.hides_platform && error == CL_SUCCESS && value && what == CL_PLATFORM_NAME) {
        *(char *)value = '?';
    }
    if (driver.hides_local_memory && error == CL_SUCCESS && value && what == CL_PLATFORM_NAME) {
        memcpy(value, "NVIDIA", sizeof "NVIDIA");
    }
    return error;
}

/* Returns whether a V100 has an answer of its own. */
static bool answer_as_v100(cl_device_info what, void *value)
{
    enum { NV_MAJOR = 0x4000, NV_MINOR = 0x4001, VENDOR_NVIDIA = 0x10de };
    switch (what) {
    case CL_DEVICE_TYPE:
    case CL_DEVICE_LOCAL_MEM_SIZE:
        *(cl_ulong *)value = what == CL_DEVICE_TYPE ? CL_DEVICE_TYPE_GPU : 48U << 10U;
        return true;
    case CL_DEVICE_VENDOR_ID:
    case NV_MAJOR:
    case NV_MINOR:
        *(cl_uint *)value = what == CL_DEVICE_VENDOR_ID ? VENDOR_NVIDIA : what == NV_MAJOR ? 7 : 0;
        return true;
    default:
        return false;
    }
}

static void hide_f64(cl_device_info what, size_t bytes, char *value)
{
    if (what == CL_DEVICE_DOUBLE_FP_CONFIG || what == CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE ||
        what == CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE) {
        memset(value, 0, bytes);
    }
    while (what == CL_DEVICE_EXTENSIONS && (value = strstr(value, "fp64")) != NULL) {
        *value = '_';
    }
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, size_t bytes, void *value,
                       size_t *used)
{
    MAY_FAIL();
    if (driver.hides_local_memory && value && answer_as_v100(what, value)) {
        return CL_SUCCESS;
    }
    const cl_int error = REAL(clGetDeviceInfo)(device, what, bytes, value, used);
    if (driver.hides_f64 && error == CL_SUCCESS && value) {
        hide_f64(what, bytes, value);
    }
    return error;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

/* Preloaded, this makes every device one of Intel's GPUs with 16 GiB, on Intel's driver. */
#define _GNU_SOURCE
#include "tunefft.h"

#include <dlfcn.h>
#include <stdio.h>

#define REAL(name) (__extension__(__typeof__(&(name))) dlsym(RTLD_NEXT, #name))

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret)
{
    const cl_int error = REAL(clGetDeviceInfo)(device, param_name, param_value_size, param_value,
                                               param_value_size_ret);
    if (error != CL_SUCCESS || !param_value) {
        return error;
    }
    if (param_name == CL_DEVICE_TYPE) {
        *(cl_device_type *)param_value = CL_DEVICE_TYPE_GPU;
    } else if (param_name == CL_DEVICE_VENDOR_ID) {
        *(cl_uint *)param_value = 0x8086;
    } else if (param_name == CL_DEVICE_GLOBAL_MEM_SIZE) {
        *(cl_ulong *)param_value = (cl_ulong)16 << 30U;
    }
    return error;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info param_name,
                         size_t param_value_size, void *param_value, size_t *param_value_size_ret)
{
    const cl_int error = REAL(clGetPlatformInfo)(platform, param_name, param_value_size,
                                                 param_value, param_value_size_ret);
    if (error == CL_SUCCESS && param_value && param_name == CL_PLATFORM_NAME) {
        snprintf(param_value, param_value_size, "Intel(R) OpenCL Graphics");
    }
    return error;
}

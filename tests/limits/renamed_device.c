/* Preloaded, this gives every device the name in TUNEFFT_TEST_NAME, as its vendor's and driver's
 * too. */
#define _GNU_SOURCE
#include "tunefft.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret)
{
    __typeof__(&clGetDeviceInfo) real =
        __extension__(__typeof__(&clGetDeviceInfo)) dlsym(RTLD_NEXT, "clGetDeviceInfo");
    const cl_int error =
        real(device, param_name, param_value_size, param_value, param_value_size_ret);
    const char *name = getenv("TUNEFFT_TEST_NAME");
    const int is_name = param_name == CL_DEVICE_NAME || param_name == CL_DEVICE_VENDOR ||
                        param_name == CL_DRIVER_VERSION;
    if (error == CL_SUCCESS && param_value && name && is_name) {
        snprintf(param_value, param_value_size, "%s", name);
    }
    return error;
}

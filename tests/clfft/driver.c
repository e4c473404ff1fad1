/* OpenCL functions that stand before the loader's. */
#define _GNU_SOURCE
#include "driver.h"

#include "tunefft.h"

#include <dlfcn.h>
#include <string.h>

#define REAL(name) (__extension__(__typeof__(&(name))) dlsym(RTLD_NEXT, #name))

driver_state driver;

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                      const char *options, void(CL_CALLBACK *pfn_notify)(cl_program, void *),
                      void *user_data)
{
    driver.builds++;
    return REAL(clBuildProgram)(program, num_devices, device_list, options, pfn_notify, user_data);
}

cl_kernel clCreateKernel(cl_program program, const char *kernel_name, cl_int *errcode_ret)
{
    driver.kernels++;
    return REAL(clCreateKernel)(program, kernel_name, errcode_ret);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr,
                      cl_int *errcode_ret)
{
    driver.buffers++;
    return REAL(clCreateBuffer)(context, flags, size, host_ptr, errcode_ret);
}

cl_int clReleaseContext(cl_context context)
{
    driver.context_releases++;
    return REAL(clReleaseContext)(context);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event)
{
    if (driver.launch_error) {
        return driver.launch_error;
    }
    return REAL(clEnqueueNDRangeKernel)(command_queue, kernel, work_dim, global_work_offset,
                                        global_work_size, local_work_size, num_events_in_wait_list,
                                        event_wait_list, event);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret)
{
    const cl_int error = REAL(clGetDeviceInfo)(device, param_name, param_value_size, param_value,
                                               param_value_size_ret);
    if (driver.hides_f64 && param_value && param_name == CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE) {
        memset(param_value, 0, param_value_size);
    }
    return error;
}

/* tunefft leaves the caching of programs to PoCL, which it knows by this name. */
cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info param_name,
                         size_t param_value_size, void *param_value, size_t *param_value_size_ret)
{
    const cl_int error = REAL(clGetPlatformInfo)(platform, param_name, param_value_size,
                                                 param_value, param_value_size_ret);
    if (driver.hides_platform && param_value && param_name == CL_PLATFORM_NAME) {
        *(char *)param_value = '?';
    }
    return error;
}

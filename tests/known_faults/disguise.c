/* The OpenCL functions behind disguise.h. */
#define _GNU_SOURCE
#include "disguise.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#define REAL(function) (__extension__(__typeof__(&(function))) dlsym(RTLD_NEXT, #function))

static disguise worn;
static driver_record record;

void disguise_put_on(const disguise *next)
{
    worn = *next;
    record = (driver_record){0};
}

driver_record disguise_get_record(void)
{
    return record;
}

static void replace_text(void *value, size_t room, const char *text)
{
    if (text) {
        snprintf(value, room, "%s", text);
    }
}

#define REPLACE(value, field)                                                                      \
    (worn.field ? (void)memcpy(value, &worn.field, sizeof worn.field) : (void)0)

static void replace_fact(cl_device_info what, void *value, size_t room)
{
    switch (what) {
    case CL_DEVICE_NAME:
        replace_text(value, room, worn.name);
        break;
    case CL_DRIVER_VERSION:
        replace_text(value, room, worn.driver);
        break;
    case CL_DEVICE_TYPE:
        REPLACE(value, type);
        break;
    case CL_DEVICE_VENDOR_ID:
        REPLACE(value, vendor_id);
        break;
    case CL_DEVICE_GLOBAL_MEM_SIZE:
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
        REPLACE(value, memory_bytes);
        break;
    case CL_DEVICE_LOCAL_MEM_SIZE:
        REPLACE(value, local_bytes);
        break;
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        REPLACE(value, reported_work_items);
        break;
    default:
        break;
    }
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret)
{
    const cl_int error = REAL(clGetDeviceInfo)(device, param_name, param_value_size, param_value,
                                               param_value_size_ret);
    if (error == CL_SUCCESS && param_value) {
        replace_fact(param_name, param_value, param_value_size);
    }
    return error;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info param_name,
                         size_t param_value_size, void *param_value, size_t *param_value_size_ret)
{
    const cl_int error = REAL(clGetPlatformInfo)(platform, param_name, param_value_size,
                                                 param_value, param_value_size_ret);
    if (error == CL_SUCCESS && param_value && param_name == CL_PLATFORM_NAME) {
        replace_text(param_value, param_value_size, worn.platform);
    }
    return error;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *errcode_ret)
{
    record.sources++;
    return REAL(clCreateProgramWithSource)(context, count, strings, lengths, errcode_ret);
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint num_devices,
                                     const cl_device_id *device_list, const size_t *lengths,
                                     const unsigned char **binaries, cl_int *binary_status,
                                     cl_int *errcode_ret)
{
    record.binaries_given++;
    if (!worn.refuses_binaries) {
        return REAL(clCreateProgramWithBinary)(context, num_devices, device_list, lengths, binaries,
                                               binary_status, errcode_ret);
    }
    if (errcode_ret) {
        *errcode_ret = CL_INVALID_BINARY;
    }
    return NULL;
}

cl_int clGetProgramInfo(cl_program program, cl_program_info param_name, size_t param_value_size,
                        void *param_value, size_t *param_value_size_ret)
{
    record.binaries_taken +=
        param_name == CL_PROGRAM_BINARY_SIZES || param_name == CL_PROGRAM_BINARIES;
    return REAL(clGetProgramInfo)(program, param_name, param_value_size, param_value,
                                  param_value_size_ret);
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                      const char *options, void(CL_CALLBACK *pfn_notify)(cl_program, void *),
                      void *user_data)
{
    static const char intels[] = "-cl-intel-greater-than-4GB-buffer-required";
    char known[256];
    snprintf(known, sizeof known, "%s", options);
    char *unknown = strstr(known, intels);
    record.addresses_past_4_gib = unknown != NULL;
    if (unknown) {
        memset(unknown, ' ', strlen(intels));
    }
    return REAL(clBuildProgram)(program, num_devices, device_list, known, pfn_notify, user_data);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event)
{
    record.most_dimensions = work_dim > record.most_dimensions ? work_dim : record.most_dimensions;
    const bool is_too_large =
        worn.granted_work_items && local_work_size && *local_work_size > worn.granted_work_items;
    if (is_too_large || worn.launch_error) {
        record.refused_launches++;
        return is_too_large ? CL_INVALID_WORK_GROUP_SIZE : worn.launch_error;
    }
    return REAL(clEnqueueNDRangeKernel)(command_queue, kernel, work_dim, global_work_offset,
                                        global_work_size, local_work_size, num_events_in_wait_list,
                                        event_wait_list, event);
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info param_name,
                               size_t param_value_size, void *param_value,
                               size_t *param_value_size_ret)
{
    const cl_int error = REAL(clGetEventProfilingInfo)(event, param_name, param_value_size,
                                                       param_value, param_value_size_ret);
    if (worn.has_frozen_event_clock && param_value) {
        memset(param_value, 0, param_value_size);
    }
    return error;
}

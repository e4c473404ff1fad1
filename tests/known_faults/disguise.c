/* The OpenCL functions behind disguise.h. */
#define _GNU_SOURCE
#include "disguise.h"

#include <CL/cl_ext.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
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

/* Returns whether the disguise has this query of an extension. */
static bool answer_extension(cl_device_info what, void *value, size_t room)
{
    switch (what) {
    case CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV:
        REPLACE(value, nvidia_major);
        return worn.nvidia_major;
    case CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD:
        REPLACE(value, amd_work_items);
        return worn.amd_work_items;
    case CL_DEVICE_BOARD_NAME_AMD:
        replace_text(value, room, worn.amd_board_name);
        return worn.amd_board_name;
    case CL_DEVICE_SUB_GROUP_SIZES_INTEL:
        memcpy(value, worn.intel_simd_widths, sizeof worn.intel_simd_widths);
        return worn.intel_simd_widths[0];
    default:
        return false;
    }
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret)
{
    if (param_value && answer_extension(param_name, param_value, param_value_size)) {
        return CL_SUCCESS;
    }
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

/* Sets a constant of the source to 0, since the real compiler lacks what it selects. Returns
 * what it was. */
static long switch_off(char *source, const char *definition)
{
    char *digit = strstr(source, definition);
    long value = 0;
    for (digit = digit ? digit + strlen(definition) : NULL; digit && *digit != ' '; digit++) {
        value = 10 * value + (*digit - '0');
        *digit = '0';
    }
    return value;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *errcode_ret)
{
    record.sources++;
    char *source = count == 1 && !lengths ? strdup(*strings) : NULL;
    if (source) {
        record.simd_width = switch_off(source, "#define SIMD_WIDTH ");
        switch_off(source, "#define USES_PTX ");
    }
    cl_program program = REAL(clCreateProgramWithSource)(
        context, count, source ? (const char **)&source : strings, lengths, errcode_ret);
    free(source);
    return program;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr,
                      cl_int *errcode_ret)
{
    const cl_mem_flags intels = flags & CL_MEM_FORCE_HOST_MEMORY_INTEL;
    if (intels && worn.refuses_makers_options) {
        *errcode_ret = CL_INVALID_VALUE;
        return NULL;
    }
    record.buffers_forced_to_host += intels != 0;
    return REAL(clCreateBuffer)(context, flags ^ intels, size, host_ptr, errcode_ret);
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

/* Returns whether the option was there. */
static bool remove_option(char *options, const char *start)
{
    char *found = strstr(options, start);
    if (found) {
        memset(found, ' ', strcspn(found, " "));
    }
    return found != NULL;
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                      const char *options, void(CL_CALLBACK *pfn_notify)(cl_program, void *),
                      void *user_data)
{
    char known[256];
    snprintf(known, sizeof known, "%s", options);
    record.builds_within_4_gib +=
        !remove_option(known, "-cl-intel-greater-than-4GB-buffer-required");
    if (remove_option(known, "-cl-nv-maxrregcount") && worn.refuses_makers_options) {
        record.refused_builds++;
        return CL_INVALID_BUILD_OPTIONS;
    }
    return REAL(clBuildProgram)(program, num_devices, device_list, known, pfn_notify, user_data);
}

static bool has_too_much_local_memory(cl_kernel kernel)
{
    cl_ulong bytes = 0;
    return worn.granted_local_bytes &&
           clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE, sizeof bytes, &bytes,
                                    NULL) == CL_SUCCESS &&
           bytes > worn.granted_local_bytes;
}

static _Atomic bool is_flushed;

cl_int clFlush(cl_command_queue command_queue)
{
    is_flushed = true;
    return REAL(clFlush)(command_queue);
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue command_queue, cl_uint num_events_in_wait_list,
                                   const cl_event *event_wait_list, cl_event *event)
{
    is_flushed = false;
    return REAL(clEnqueueMarkerWithWaitList)(command_queue, num_events_in_wait_list,
                                             event_wait_list, event);
}

cl_int clFinish(cl_command_queue command_queue)
{
    if (is_flushed) {
        record.finishes_right_after_flush++;
    }
    return REAL(clFinish)(command_queue);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event)
{
    record.most_dimensions = work_dim > record.most_dimensions ? work_dim : record.most_dimensions;
    const size_t groups = *global_work_size / (local_work_size ? *local_work_size : 1);
    record.most_groups = groups > record.most_groups ? groups : record.most_groups;
    is_flushed = false;
    const bool is_too_large =
        worn.granted_work_items && local_work_size && *local_work_size > worn.granted_work_items;
    const cl_int refusal = is_too_large                        ? CL_INVALID_WORK_GROUP_SIZE
                           : has_too_much_local_memory(kernel) ? CL_OUT_OF_RESOURCES
                                                               : worn.launch_error;
    if (refusal != CL_SUCCESS) {
        record.refused_launches++;
        return refusal;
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

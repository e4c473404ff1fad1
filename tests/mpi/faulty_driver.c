/* The program exports these functions, so the libraries call them in place of the loader's. */
#define _GNU_SOURCE
#include "faulty_driver.h"

#include "tunefft.h"

#include <dlfcn.h>
#include <string.h>

static const char *broken;
static int calls_left;
static bool has_failed;

void driver_break(const char *function, int spared)
{
    broken = function;
    calls_left = spared;
}

bool driver_mend(void)
{
    const bool failed = has_failed;
    broken = NULL;
    has_failed = false;
    return failed;
}

/* Finds the loader's function, unless this call is to fail. */
static bool passes(const char *function, void *pointer)
{
    if (broken && strcmp(broken, function) == 0 && calls_left-- <= 0) {
        has_failed = true;
        return false;
    }
    void *found = dlsym(RTLD_NEXT, function);
    memcpy(pointer, &found, sizeof found);
    return true;
}

static void *refuse(cl_int error, cl_int *result)
{
    if (result) {
        *result = error;
    }
    return NULL;
}

#define FORWARD(function, failure, ...)                                                            \
    __typeof__(function) *real = NULL;                                                             \
    return passes(#function, &real) ? real(__VA_ARGS__) : (failure)

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void *host,
                      cl_int *error)
{
    FORWARD(clCreateBuffer, refuse(CL_MEM_OBJECT_ALLOCATION_FAILURE, error), context, flags, bytes,
            host, error);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *error)
{
    FORWARD(clCreateCommandQueue, refuse(CL_INVALID_DEVICE, error), context, device, properties,
            error);
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                      const char *options, void(CL_CALLBACK *notify)(cl_program, void *),
                      void *data)
{
    FORWARD(clBuildProgram, CL_BUILD_PROGRAM_FAILURE, program, count, devices, options, notify,
            data);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *global, const size_t *local,
                              cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    FORWARD(clEnqueueNDRangeKernel, CL_MEM_OBJECT_ALLOCATION_FAILURE, queue, kernel, dimensions,
            offset, global, local, wait_count, wait_list, event);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t bytes, void *host, cl_uint wait_count, const cl_event *wait_list,
                           cl_event *event)
{
    FORWARD(clEnqueueReadBuffer, CL_INVALID_OPERATION, queue, buffer, blocking, offset, bytes, host,
            wait_count, wait_list, event);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                            size_t bytes, const void *host, cl_uint wait_count,
                            const cl_event *wait_list, cl_event *event)
{
    FORWARD(clEnqueueWriteBuffer, CL_INVALID_OPERATION, queue, buffer, blocking, offset, bytes,
            host, wait_count, wait_list, event);
}

cl_int clWaitForEvents(cl_uint count, const cl_event *events)
{
    FORWARD(clWaitForEvents, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, count, events);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

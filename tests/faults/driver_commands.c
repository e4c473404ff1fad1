/* The shim's functions that enqueue and wait. */
#define _GNU_SOURCE
#include "faults/driver.h"
#include "faults/interpose.h"

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

static cl_int counted(cl_int error, const cl_event *event)
{
    driver.events.taken += error == CL_SUCCESS && event != NULL;
    return error;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t bytes, const void *value)
{
    MAY_FAIL();
    return REAL(clSetKernelArg)(kernel, index, bytes, value);
}

/* The kernel never runs, and only its event tells. clFinish() need not. */
static cl_int fail_later(cl_command_queue queue, cl_int failure, cl_event *event)
{
    cl_context context = NULL;
    REAL(clGetCommandQueueInfo)(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
    return event ? clSetUserEventStatus(*event = clCreateUserEvent(context, NULL), failure)
                 : CL_SUCCESS;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *global, const size_t *local,
                              cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    MAY_FAIL();
    const cl_int failure = fault_of_call(RUNNING_KERNEL);
    if (failure != CL_SUCCESS) {
        return fail_later(queue, failure, event);
    }
    driver.awaited_events += (int)wait_count;
    return counted(REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, local,
                                                wait_count, wait_list, event),
                   event);
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern,
                           size_t pattern_bytes, size_t offset, size_t bytes, cl_uint wait_count,
                           const cl_event *wait_list, cl_event *event)
{
    MAY_FAIL();
    driver.awaited_events += (int)wait_count;
    return counted(REAL(clEnqueueFillBuffer)(queue, buffer, pattern, pattern_bytes, offset, bytes,
                                             wait_count, wait_list, event),
                   event);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t bytes, void *host, cl_uint wait_count, const cl_event *wait_list,
                           cl_event *event)
{
    MAY_FAIL();
    return counted(REAL(clEnqueueReadBuffer)(queue, buffer, blocking, offset, bytes, host,
                                             wait_count, wait_list, event),
                   event);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                            size_t bytes, const void *host, cl_uint wait_count,
                            const cl_event *wait_list, cl_event *event)
{
    MAY_FAIL();
    return counted(REAL(clEnqueueWriteBuffer)(queue, buffer, blocking, offset, bytes, host,
                                              wait_count, wait_list, event),
                   event);
}

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                         cl_map_flags flags, size_t offset, size_t bytes, cl_uint wait_count,
                         const cl_event *wait_list, cl_event *event, cl_int *error)
{
    MAY_FAIL_INTO(error);
    void *mapped = REAL(clEnqueueMapBuffer)(queue, buffer, blocking, flags, offset, bytes,
                                            wait_count, wait_list, event, error);
    driver.events.taken += mapped != NULL && event != NULL;
    return mapped;
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem buffer, void *mapped,
                               cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    MAY_FAIL();
    return counted(
        REAL(clEnqueueUnmapMemObject)(queue, buffer, mapped, wait_count, wait_list, event), event);
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint wait_count,
                                    const cl_event *wait_list, cl_event *event)
{
    MAY_FAIL();
    driver.barriers++;
    return counted(REAL(clEnqueueBarrierWithWaitList)(queue, wait_count, wait_list, event), event);
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint wait_count,
                                   const cl_event *wait_list, cl_event *event)
{
    MAY_FAIL();
    return counted(REAL(clEnqueueMarkerWithWaitList)(queue, wait_count, wait_list, event), event);
}

cl_int clFlush(cl_command_queue queue)
{
    MAY_FAIL();
    driver.flushes++;
    return driver.finishes_at_flush ? REAL(clFinish)(queue) : REAL(clFlush)(queue);
}

/* These two wait even when they are to fail, as a device that is lost runs nothing any more. */

cl_int clFinish(cl_command_queue queue)
{
    const cl_int error = REAL(clFinish)(queue);
    MAY_FAIL();
    return error;
}

cl_int clWaitForEvents(cl_uint count, const cl_event *events)
{
    const cl_int error = REAL(clWaitForEvents)(count, events);
    MAY_FAIL();
    return error;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

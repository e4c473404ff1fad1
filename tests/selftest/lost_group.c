/* Preloaded, this leaves out the last work-group of every launch that has several. */
#define _GNU_SOURCE
#include "tunefft.h"

#include "faults/interpose.h"

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event)
{
    const size_t fewer = *global_work_size - *local_work_size;
    return REAL(clEnqueueNDRangeKernel)(command_queue, kernel, work_dim, global_work_offset,
                                        fewer > 0 ? &fewer : global_work_size, local_work_size,
                                        num_events_in_wait_list, event_wait_list, event);
}

/* The OpenCL objects of a worker whose adapter uses `opencl_memory`. */
#ifndef TF_BENCH_OPENCL_MEMORY_H
#define TF_BENCH_OPENCL_MEMORY_H

#include "adapter.h"

typedef struct opencl_objects {
    cl_platform_id platform;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue; /* In order, without profiling. */
} opencl_objects;

extern opencl_objects opencl;

/* ROW_FAILED, with a note that names the call, unless the code is CL_SUCCESS. */
row_status opencl_status(cl_int code, const char *call);

/* Finds this process's handle for the machine's device. */
row_status opencl_find_device(const machine *host, cl_device_id *device);

#endif

/* Buffers on the OpenCL device, and the context and queue that they belong to. */
#include "opencl_memory.h"

opencl_objects opencl;

row_status opencl_status(cl_int code, const char *call)
{
    return code == CL_SUCCESS ? ROW_OK : note(ROW_FAILED, "%s gave error %d", call, code);
}

row_status opencl_find_device(const machine *host, cl_device_id *device)
{
    tunefft_device_info info = {.struct_size = sizeof info};
    if (tunefft_device_get_info(host->device_index, &info) != TUNEFFT_OK) {
        return note(ROW_FAILED, "%s", tunefft_last_error());
    }
    *device = info.device;
    return ROW_OK;
}

static row_status open_device(const machine *host)
{
    if (opencl_find_device(host, &opencl.device) != ROW_OK) {
        return ROW_FAILED;
    }
    cl_int code = clGetDeviceInfo(opencl.device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id),
                                  &opencl.platform, NULL);
    if (code == CL_SUCCESS) {
        const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                    (cl_context_properties)opencl.platform, 0};
        opencl.context = clCreateContext(properties, 1, &opencl.device, NULL, NULL, &code);
    }
    if (code == CL_SUCCESS) {
        opencl.queue = clCreateCommandQueue(opencl.context, opencl.device, 0, &code);
    }
    return opencl_status(code, "opening the device");
}

static row_status allocate(size_t bytes, void **buffer)
{
    cl_int code = CL_SUCCESS;
    *buffer = clCreateBuffer(opencl.context, CL_MEM_READ_WRITE, bytes, NULL, &code);
    return opencl_status(code, "clCreateBuffer");
}

static void release(void *buffer)
{
    clReleaseMemObject(buffer);
}

static row_status write_buffer(void *buffer, const void *from, size_t bytes)
{
    return opencl_status(
        clEnqueueWriteBuffer(opencl.queue, buffer, CL_TRUE, 0, bytes, from, 0, NULL, NULL),
        "clEnqueueWriteBuffer");
}

static row_status read_buffer(void *buffer, size_t offset_bytes, void *to, size_t bytes)
{
    return opencl_status(
        clEnqueueReadBuffer(opencl.queue, buffer, CL_TRUE, offset_bytes, bytes, to, 0, NULL, NULL),
        "clEnqueueReadBuffer");
}

static row_status copy_buffer(void *to, void *from, size_t bytes)
{
    return opencl_status(clEnqueueCopyBuffer(opencl.queue, from, to, 0, 0, bytes, 0, NULL, NULL),
                         "clEnqueueCopyBuffer");
}

static row_status poison(void *buffer, size_t offset_bytes, size_t bytes)
{
    static const cl_uint ones = CL_UINT_MAX;
    return opencl_status(clEnqueueFillBuffer(opencl.queue, buffer, &ones, sizeof ones, offset_bytes,
                                             bytes, 0, NULL, NULL),
                         "clEnqueueFillBuffer");
}

static row_status finish(void)
{
    return opencl_status(clFinish(opencl.queue), "clFinish");
}

const memory_kind opencl_memory = {.open = open_device,
                                   .allocate = allocate,
                                   .release = release,
                                   .write = write_buffer,
                                   .read = read_buffer,
                                   .copy = copy_buffer,
                                   .poison = poison,
                                   .finish = finish};

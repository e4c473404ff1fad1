/* Runs fill.cl, and reads buffers back. */
#include "device_data.h"

#include "base/embedded.h"

extern const tf_embedded_file sweep_kernel_files[];

static cl_int enqueue_fill(cl_command_queue queue, cl_program program, cl_mem buffer,
                           cl_ulong count, cl_ulong seed)
{
    /* Many scalars for each work-item keep the size of the launch far below 2^32. */
    const cl_uint run = 256;
    const size_t items = (count / run / 256 + 1) * 256;
    cl_int error = CL_SUCCESS;
    cl_kernel kernel = clCreateKernel(program, "fill", &error);
    if (error == CL_SUCCESS) {
        /* An argument that could not be set fails the launch. */
        clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void *)&buffer);
        clSetKernelArg(kernel, 1, sizeof count, &count);
        clSetKernelArg(kernel, 2, sizeof seed, &seed);
        clSetKernelArg(kernel, 3, sizeof run, &run);
        error = clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL);
        clReleaseKernel(kernel);
    }
    return error;
}

bool create_filled(tunefft_context *context, uint64_t count, uint64_t seed, cl_mem *buffer,
                   verdict *result)
{
    cl_context opencl = NULL;
    cl_device_id device = NULL;
    cl_command_queue queue = NULL;
    tunefft_context_get_opencl(context, &opencl, &device, &queue);

    cl_int error = CL_SUCCESS;
    cl_program program = NULL;
    const char *source = sweep_kernel_files[0].text;
    *buffer = clCreateBuffer(opencl, CL_MEM_READ_WRITE, count * sizeof(float), NULL, &error);
    if (error == CL_SUCCESS) {
        program = clCreateProgramWithSource(opencl, 1, &source, NULL, &error);
    }
    if (error == CL_SUCCESS) {
        error = clBuildProgram(program, 1, &device, "", NULL, NULL);
    }
    if (error == CL_SUCCESS) {
        error = enqueue_fill(queue, program, *buffer, count, seed);
    }
    if (program != NULL) {
        clReleaseProgram(program);
    }
    return error == CL_SUCCESS || verdict_fail(result, "OpenCL error %d filling a buffer", error);
}

bool read_floats(tunefft_context *context, cl_mem buffer, uint64_t first, uint64_t count,
                 float *values, verdict *result)
{
    /* In pieces, because some drivers count the bytes of one transfer in 32 bits. */
    const uint64_t piece = UINT64_C(1) << 28U;
    cl_command_queue queue = NULL;
    tunefft_context_get_opencl(context, NULL, NULL, &queue);
    cl_int error = CL_SUCCESS;
    for (uint64_t done = 0; done < count && error == CL_SUCCESS; done += piece) {
        const uint64_t now = count - done < piece ? count - done : piece;
        error = clEnqueueReadBuffer(queue, buffer, CL_TRUE, (first + done) * sizeof(float),
                                    now * sizeof(float), values + done, 0, NULL, NULL);
    }
    return error == CL_SUCCESS || verdict_fail(result, "OpenCL error %d reading a buffer", error);
}

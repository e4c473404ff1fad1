/* Starts the kernels of dense.cl on the benchmark's stream. What NVIDIA's OpenCL makes of them is
 * PTX, which CUDA's driver loads. That is opened only here, so that the program starts on machines
 * without one. */
#include "adapters/dense.h"
#include "adapters/loader.h"
#include "cuda_memory.h"

#include <cuda.h>
#include <dlfcn.h>
#include <stdlib.h>

static struct {
    __typeof__(cuModuleLoadData) *load_module;
    __typeof__(cuModuleGetFunction) *get_function;
    __typeof__(cuLaunchKernel) *launch;
} driver;

static row_status translate(CUresult code, const char *call)
{
    return code == CUDA_SUCCESS ? ROW_OK : note(ROW_FAILED, "%s gave error %d", call, (int)code);
}

static row_status open_driver(void)
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    if (!library) {
        return note(ROW_FAILED, "cannot load the CUDA driver: %s", dlerror());
    }
    TRY(find_function(library, "cuModuleLoadData", &driver.load_module));
    TRY(find_function(library, "cuModuleGetFunction", &driver.get_function));
    return find_function(library, "cuLaunchKernel", &driver.launch);
}

/* The job's buffers have made the runtime's context the current one. */
static row_status load(cl_program program, void **kernel)
{
    size_t bytes = 0;
    TRY(driver.launch ? ROW_OK : open_driver());
    TRY(opencl_status(
        clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, NULL),
        "clGetProgramInfo"));
    char *ptx = resize_array(NULL, bytes + 1, 1);
    CUmodule module = NULL;
    ptx[bytes] = '\0';
    row_status status = opencl_status(
        clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof ptx, (void *)&ptx, NULL),
        "clGetProgramInfo");
    status =
        status == ROW_OK ? translate(driver.load_module(&module, ptx), "cuModuleLoadData") : status;
    free(ptx);
    TRY(status);
    return translate(driver.get_function((CUfunction *)kernel, module, "run"),
                     "cuModuleGetFunction");
}

static row_status launch(void *kernel, size_t groups, void **buffers)
{
    void *arguments[DENSE_BUFFERS] = {&buffers[0], &buffers[1], &buffers[2]};
    return translate(driver.launch(kernel, (unsigned)groups, 1, 1, DENSE_GROUP, 1, 1, 0,
                                   cuda_stream, arguments, NULL),
                     "cuLaunchKernel");
}

/* A module is a few kilobytes, which end with the process. */
static void unload(void *kernel)
{
    (void)kernel;
}

const dense_device dense_on_cuda = {&cuda_memory, true, load, launch, unload};

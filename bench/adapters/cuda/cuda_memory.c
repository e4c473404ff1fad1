/* Buffers for CUDA. The runtime is linked statically and looks for the driver at its first call, so
 * the program starts on machines without one. */
#include "cuda_memory.h"

#include "adapters/opencl_memory.h"

#include <cuda_runtime_api.h>

/* From cl_nv_device_attribute_query. */
enum { OPENCL_PCI_BUS_ID = 0x4008, OPENCL_PCI_DOMAIN_ID = 0x400A };

cudaStream_t cuda_stream;
static cudaGraphExec_t graph;

static row_status translate(cudaError_t code)
{
    return code == cudaSuccess ? ROW_OK : note(ROW_FAILED, "CUDA: %s", cudaGetErrorString(code));
}

/* CUDA and OpenCL may list several GPUs in different orders. */
static row_status find_by_bus(const machine *host, int count, int *index)
{
    cl_device_id device = NULL;
    cl_uint bus = 0;
    cl_uint domain = 0;
    TRY(opencl_find_device(host, &device));
    TRY(opencl_status(clGetDeviceInfo(device, OPENCL_PCI_BUS_ID, sizeof bus, &bus, NULL),
                      "asking for the PCI bus"));
    TRY(opencl_status(clGetDeviceInfo(device, OPENCL_PCI_DOMAIN_ID, sizeof domain, &domain, NULL),
                      "asking for the PCI domain"));
    for (*index = 0; *index < count; ++*index) {
        int cuda_bus = 0;
        int cuda_domain = 0;
        TRY(translate(cudaDeviceGetAttribute(&cuda_bus, cudaDevAttrPciBusId, *index)));
        TRY(translate(cudaDeviceGetAttribute(&cuda_domain, cudaDevAttrPciDomainId, *index)));
        if ((cl_uint)cuda_bus == bus && (cl_uint)cuda_domain == domain) {
            return ROW_OK;
        }
    }
    return note(ROW_FAILED, "CUDA does not list the OpenCL device");
}

static row_status open_device(const machine *host)
{
    int count = 0;
    int index = 0;
    TRY(translate(cudaGetDeviceCount(&count)));
    if (count > 1) {
        TRY(find_by_bus(host, count, &index));
    }
    TRY(translate(cudaSetDevice(index)));
    return translate(cudaStreamCreate(&cuda_stream));
}

static row_status allocate(size_t bytes, void **buffer)
{
    return translate(cudaMalloc(buffer, bytes));
}

static void release(void *buffer)
{
    cudaFree(buffer);
}

static row_status write_buffer(void *buffer, const void *from, size_t bytes)
{
    return translate(cudaMemcpy(buffer, from, bytes, cudaMemcpyHostToDevice));
}

static row_status read_buffer(void *buffer, size_t offset_bytes, void *to, size_t bytes)
{
    return translate(cudaMemcpy(to, (char *)buffer + offset_bytes, bytes, cudaMemcpyDeviceToHost));
}

static row_status copy_buffer(void *to, void *from, size_t bytes)
{
    return translate(cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToDevice));
}

static row_status poison(void *buffer, size_t offset_bytes, size_t bytes)
{
    return translate(cudaMemset((char *)buffer + offset_bytes, 0xFF, bytes));
}

static row_status finish(void)
{
    return translate(cudaDeviceSynchronize());
}

static row_status begin_graph(void)
{
    if (graph) {
        TRY(translate(cudaGraphExecDestroy(graph)));
        graph = NULL;
    }
    return translate(cudaStreamBeginCapture(cuda_stream, cudaStreamCaptureModeGlobal));
}

/* Uploading does the work that would otherwise fall to the first replay. */
static row_status end_graph(void)
{
    cudaGraph_t captured = NULL;
    TRY(translate(cudaStreamEndCapture(cuda_stream, &captured)));
    TRY(translate(cudaGraphInstantiateWithFlags(&graph, captured, 0)));
    TRY(translate(cudaGraphDestroy(captured)));
    TRY(translate(cudaGraphUpload(graph, cuda_stream)));
    return finish();
}

static row_status replay_graph(void)
{
    return translate(cudaGraphLaunch(graph, cuda_stream));
}

const memory_kind cuda_memory = {.open = open_device,
                                 .allocate = allocate,
                                 .release = release,
                                 .write = write_buffer,
                                 .read = read_buffer,
                                 .copy = copy_buffer,
                                 .poison = poison,
                                 .finish = finish,
                                 .begin_graph = begin_graph,
                                 .end_graph = end_graph,
                                 .replay_graph = replay_graph};

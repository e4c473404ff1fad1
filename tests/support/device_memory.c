/* The tests are built for OpenCL 1.2 and without CUDA, so they look the other functions up. */
#include "support/device_memory.h"

#include "base/os.h"

enum { DEVICE_SVM_CAPABILITIES = 0x1053, DEVICE_USM_CAPABILITIES = 0x4191 };

/* A function of the loader, of Intel's extension or of CUDA, with these parameters. */
#define FIND(result, name, ...) (__extension__(result(*)(__VA_ARGS__)) find(kind, queue, name))

static cl_context context_of(cl_command_queue queue)
{
    cl_context context = NULL;
    clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), (void *)&context, NULL);
    return context;
}

static cl_device_id device_of(cl_command_queue queue)
{
    cl_device_id device = NULL;
    clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), (void *)&device, NULL);
    return device;
}

static void *find(memory_kind kind, cl_command_queue queue, const char *name)
{
    cl_platform_id platform = NULL;
    if (kind != IN_USM) {
        static const char *const cuda[] = {"libcuda.so.1", "nvcuda.dll", NULL};
        void *address = NULL;
        tf_find_function(kind == IN_CUDA ? tf_open_library(cuda) : NULL, name, &address);
        return address;
    }
    clGetDeviceInfo(device_of(queue), CL_DEVICE_PLATFORM, sizeof(cl_platform_id), (void *)&platform,
                    NULL);
    return clGetExtensionFunctionAddressForPlatform(platform, name);
}

static int enter_cuda(memory_kind kind, cl_command_queue queue)
{
    static _Thread_local void *primary;
    const int error =
        primary ? 0 : FIND(int, "cuDevicePrimaryCtxRetain", void **, int)(&primary, 0);
    return error ? error : FIND(int, "cuCtxSetCurrent", void *)(primary);
}

bool device_has_memory(memory_kind kind, cl_command_queue queue)
{
    cl_bitfield bits = kind != IN_SVM && kind != IN_USM;
    if (!bits) {
        clGetDeviceInfo(device_of(queue),
                        kind == IN_SVM ? DEVICE_SVM_CAPABILITIES : DEVICE_USM_CAPABILITIES,
                        sizeof bits, &bits, NULL);
    }
    /* The loader may be older than the driver. */
    return bits != 0 && (kind != IN_SVM || find(kind, queue, "clSVMAlloc")) &&
           (kind != IN_USM || find(kind, queue, "clDeviceMemAllocINTEL"));
}

static cl_int copy(memory_kind kind, cl_command_queue queue, void *to, const void *from,
                   size_t bytes)
{
    if (kind == IN_CUDA) {
        int error = enter_cuda(kind, queue);
        error =
            error ? error : FIND(int, "cuMemcpy", void *, const void *, size_t)(to, from, bytes);
        return error ? error : FIND(int, "cuCtxSynchronize", void)();
    }
    const char *name = kind == IN_SVM ? "clEnqueueSVMMemcpy" : "clEnqueueMemcpyINTEL";
    return FIND(cl_int, name, cl_command_queue, cl_bool, void *, const void *, size_t, cl_uint,
                void *, void *)(queue, CL_TRUE, to, from, bytes, 0, NULL, NULL);
}

cl_int device_create(memory_kind kind, cl_command_queue queue, size_t bytes, const void *contents,
                     cl_mem *memory)
{
    cl_int error = CL_SUCCESS;
    *memory = NULL;
    if (kind == IN_SVM) {
        *memory = FIND(void *, "clSVMAlloc", cl_context, cl_mem_flags, size_t,
                       cl_uint)(context_of(queue), CL_MEM_READ_WRITE, bytes, 0);
    } else if (kind == IN_USM) {
        *memory =
            FIND(void *, "clDeviceMemAllocINTEL", cl_context, cl_device_id, void *, size_t, cl_uint,
                 cl_int *)(context_of(queue), device_of(queue), NULL, bytes, 0, &error);
    } else if (kind == IN_CUDA) {
        error = enter_cuda(kind, queue);
        error = error ? error : FIND(int, "cuMemAlloc_v2", cl_mem *, size_t)(memory, bytes);
    } else {
        *memory = clCreateBuffer(context_of(queue), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, bytes,
                                 (void *)contents, &error);
        return error;
    }
    return *memory ? copy(kind, queue, *memory, contents, bytes) : CL_OUT_OF_RESOURCES;
}

cl_int device_read(memory_kind kind, cl_command_queue queue, cl_mem memory, size_t bytes,
                   void *contents)
{
    return is_pointer(kind)
               ? copy(kind, queue, contents, memory, bytes)
               : clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, bytes, contents, 0, NULL, NULL);
}

void device_release(memory_kind kind, cl_command_queue queue, cl_mem memory)
{
    if (!memory) {
        return;
    }
    if (kind == IN_CUDA) {
        FIND(int, "cuMemFree_v2", void *)(memory);
    } else if (is_pointer(kind)) {
        clFinish(queue);
        FIND(void, kind == IN_SVM ? "clSVMFree" : "clMemFreeINTEL", cl_context, void *)
        (context_of(queue), memory);
    } else {
        clReleaseMemObject(memory);
    }
}

/* Pointers in place of buffers: shared virtual memory, and Intel's unified shared memory. The
 * library is built for OpenCL 1.2, so it looks their functions up at run time. */
#include "runtime/opencl/opencl.h"

#include <string.h>

enum { DEVICE_SVM_CAPABILITIES = 0x1053, DEVICE_USM_CAPABILITIES = 0x4191 };
enum {
    USM_UNKNOWN = 0x4196,
    USM_TYPE = 0x419A,
    USM_START,
    USM_BYTES,
    USM_DEVICE,
    USM_ON_DEVICE = 0x4198
};

static bool has_capability(cl_device_id device, cl_device_info what)
{
    cl_bitfield bits = 0;
    return clGetDeviceInfo(device, what, sizeof bits, &bits, NULL) == CL_SUCCESS && bits != 0;
}

static void find_extension(cl_platform_id platform, const char *name, void *function)
{
    void *address = clGetExtensionFunctionAddressForPlatform(platform, name);
    memcpy(function, &address, sizeof address);
}

/* It asks no driver what that cannot know, since some print a complaint. */
tf_pointer_calls tf_find_pointer_calls(cl_device_id device)
{
    tf_pointer_calls calls = {0};
    char version[256] = "";
    cl_platform_id platform = NULL;
    if (clGetDeviceInfo(device, CL_DEVICE_VERSION, sizeof version, version, NULL) == CL_SUCCESS &&
        strncmp(version, "OpenCL 1.", strlen("OpenCL 1.")) != 0 &&
        has_capability(device, DEVICE_SVM_CAPABILITIES)) {
        tf_find_function(NULL, "clSetKernelArgSVMPointer", &calls.set[TF_POINTER]);
        tf_find_function(NULL, "clEnqueueSVMMemFill", &calls.fill[TF_POINTER]);
    }
    if (clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL) ==
            CL_SUCCESS &&
        clGetExtensionFunctionAddressForPlatform(platform, "clGetMemAllocInfoINTEL") &&
        has_capability(device, DEVICE_USM_CAPABILITIES)) {
        find_extension(platform, "clSetKernelArgMemPointerINTEL", &calls.set[TF_INTEL_POINTER]);
        find_extension(platform, "clEnqueueMemFillINTEL", &calls.fill[TF_INTEL_POINTER]);
        find_extension(platform, "clGetMemAllocInfoINTEL", &calls.describe);
    }
    return calls;
}

#define ASK(what, value)                                                                           \
    TF_TRY(tf_opencl_status(                                                                       \
        calls->describe(state->context, memory->base, what, sizeof(void *), value, NULL),          \
        "clGetMemAllocInfoINTEL"))

tunefft_status tf_locate_pointer(const tf_runtime *runtime, tf_memory *memory, const char *name,
                                 tf_extent *extent)
{
    const tf_opencl *state = runtime->state;
    const tf_pointer_calls *calls = &state->pointers;
    cl_uint type = USM_UNKNOWN;
    uintptr_t start = 0;
    size_t bytes = SIZE_MAX;
    cl_device_id device = NULL;
    if (calls->describe &&
        calls->describe(state->context, memory->base, USM_TYPE, sizeof type, &type, NULL) ==
            CL_SUCCESS &&
        type != USM_UNKNOWN) {
        memory->kind = TF_INTEL_POINTER;
        ASK(USM_START, &start);
        ASK(USM_BYTES, &bytes);
        ASK(USM_DEVICE, &device);
    }
    if (!calls->set[memory->kind] || !calls->fill[memory->kind]) {
        return TF_FAIL(TUNEFFT_ERROR_UNSUPPORTED,
                       "%s is a pointer, but the device has no shared virtual memory, and does not "
                       "know it as unified shared memory",
                       name);
    }
    *extent = tf_extent_in(memory->base, start, bytes);
    return type == USM_ON_DEVICE && device != runtime->device.device
               ? TF_REFUSE("%s is memory of another device than the plan's", name)
               : TUNEFFT_OK;
}

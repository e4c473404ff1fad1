/* Shared virtual memory came with OpenCL 2.0, so its functions are looked for at run time. */
#include "memory.h"

#include "base/os.h"

#include <inttypes.h>
#include <pthread.h>

enum { DEVICE_SVM_CAPABILITIES = 0x1053, SVM_FINE_GRAIN = 1 << 1, MEM_SVM_FINE_GRAIN = 1 << 10 };

static struct {
    void *(*allocate)(cl_context opencl, cl_mem_flags flags, size_t bytes, cl_uint alignment);
    void (*release)(cl_context opencl, void *pointer);
} svm;

static void find_functions(void)
{
    tf_find_function(NULL, "clSVMAlloc", &svm.allocate);
    tf_find_function(NULL, "clSVMFree", &svm.release);
}

static cl_bitfield capabilities_of(cl_device_id device)
{
    static pthread_once_t finding = PTHREAD_ONCE_INIT;
    cl_bitfield found = 0;
    pthread_once(&finding, find_functions);
    const bool is_known =
        svm.allocate && svm.release &&
        clGetDeviceInfo(device, DEVICE_SVM_CAPABILITIES, sizeof found, &found, NULL) == CL_SUCCESS;
    return is_known ? found : 0;
}

bool tfm_has_svm(cl_device_id device)
{
    return capabilities_of(device) != 0;
}

bool tfm_has_fine_svm(cl_device_id device)
{
    return (capabilities_of(device) & SVM_FINE_GRAIN) != 0;
}

tunefft_status tfm_wrap(cl_context opencl, cl_mem_flags access, uint64_t bytes, void *host,
                        tunefft_place *place)
{
    const cl_mem_flags flags = access | CL_MEM_USE_HOST_PTR;
    cl_int error = CL_SUCCESS;
    *place = (tunefft_place){bytes > 0 ? clCreateBuffer(opencl, flags, bytes, host, &error) : NULL};
    return tfm_opencl(error, "clCreateBuffer");
}

tunefft_status tfm_create_svm(cl_context opencl, bool is_fine, uint64_t bytes, tunefft_place *place)
{
    const cl_mem_flags flags = CL_MEM_READ_WRITE | (is_fine ? MEM_SVM_FINE_GRAIN : 0);
    *place = (tunefft_place){bytes > 0 ? svm.allocate(opencl, flags, bytes, 0) : NULL, true};
    return bytes > 0 && !place->base
               ? TF_FAIL(TUNEFFT_ERROR_MEMORY, "clSVMAlloc cannot give %" PRIu64 " bytes", bytes)
               : TUNEFFT_OK;
}

void tfm_release(cl_context opencl, tunefft_place *place)
{
    if (place->base && place->is_pointer) {
        svm.release(opencl, place->base);
    } else if (place->base) {
        clReleaseMemObject(place->base);
    }
    place->base = NULL;
}

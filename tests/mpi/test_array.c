/* Shared virtual memory needs the declarations of OpenCL 2.0. */
#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 200
#include "test_array.h"

#include "tunefft_queue.h"

#include <stdlib.h>
#include <string.h>

#define EXPECT_DONE(call)                                                                          \
    ((call) == TUNEFFT_OK ? (void)0 : fail_at(__FILE__, __LINE__, "%s", tunefft_last_error()))

/* Owns the arrays of CUDA and HIP, and goes with the last of them. */
static tunefft_queue *owner;
static int owned_count;

/* Only a copy from pinned memory is left pending. */
static void *create_native(const void *contents, uint64_t bytes)
{
    tunefft_place array;
    void *pinned = NULL;
    if (owned_count++ == 0) {
        EXPECT_DONE(tunefft_queue_create(world.context, &owner, &world.stream));
    }
    EXPECT_DONE(tunefft_queue_allocate(owner, bytes, NULL, &array));
    EXPECT_DONE(tunefft_queue_pin(owner, bytes, &pinned));
    EXPECT_DONE(tunefft_queue_copy(owner, &array, memcpy(pinned, contents, bytes), bytes, false));
    return array.base;
}

bool has_shared_memory(void)
{
    cl_device_id device = NULL;
    cl_device_svm_capabilities found = 0;
    EXPECT_OK(tunefft_context_get_opencl(world.context, NULL, &device, NULL));
    return !clGetDeviceInfo(device, CL_DEVICE_SVM_CAPABILITIES, sizeof found, &found, NULL) &&
           found;
}

void *array_create(tunefft_mpi_memory memory, const void *contents, uint64_t bytes)
{
    if (bytes == 0) {
        return NULL;
    }
    if (memory == TUNEFFT_MPI_NATIVE) {
        return create_native(contents, bytes);
    }
    if (memory == TUNEFFT_MPI_BUFFERS) {
        cl_mem buffer = new_buffer(CL_MEM_READ_WRITE, bytes);
        EXPECT(!clEnqueueWriteBuffer(world.queue, buffer, CL_FALSE, 0, bytes, contents, 0, NULL,
                                     NULL));
        return buffer;
    }
    void *array = memory == TUNEFFT_MPI_SVM ? clSVMAlloc(world.opencl, CL_MEM_READ_WRITE, bytes, 0)
                                            : malloc(bytes);
    EXPECT(array);
    if (memory == TUNEFFT_MPI_HOST) {
        return memcpy(array, contents, bytes);
    }
    EXPECT(!clEnqueueSVMMemcpy(world.queue, CL_FALSE, array, contents, bytes, 0, NULL, NULL));
    return array;
}

void array_read(tunefft_mpi_memory memory, void *array, void *contents, uint64_t bytes)
{
    if (array && memory == TUNEFFT_MPI_BUFFERS) {
        EXPECT(
            !clEnqueueReadBuffer(world.queue, array, CL_TRUE, 0, bytes, contents, 0, NULL, NULL));
    } else if (array && memory == TUNEFFT_MPI_SVM) {
        EXPECT(!clEnqueueSVMMemcpy(world.queue, CL_TRUE, contents, array, bytes, 0, NULL, NULL));
    } else if (array && memory == TUNEFFT_MPI_NATIVE) {
        EXPECT_DONE(tunefft_queue_copy(owner, &(tunefft_place){array}, contents, bytes, true));
        EXPECT_DONE(tunefft_queue_wait(owner));
    } else if (array) {
        memcpy(contents, array, bytes);
    }
}

void array_destroy(tunefft_mpi_memory memory, void *array)
{
    if (memory == TUNEFFT_MPI_BUFFERS) {
        free_buffer(array);
    } else if (memory == TUNEFFT_MPI_HOST) {
        free(array);
    } else if (array && memory == TUNEFFT_MPI_SVM) {
        clSVMFree(world.opencl, array);
    } else if (array && --owned_count == 0) {
        EXPECT_DONE(tunefft_queue_destroy(owner));
        world.stream = NULL;
    }
}

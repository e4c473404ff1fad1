/* Memory of each kind that a transform can be given. A pointer is held as a cl_mem, so that the
 * rest of the tests need not tell them apart. */
#ifndef TESTS_SUPPORT_DEVICE_MEMORY_H
#define TESTS_SUPPORT_DEVICE_MEMORY_H

#include <stdbool.h>

#include "tunefft.h"

typedef enum memory_kind {
    IN_BUFFERS,
    ON_HOST,
    PINNED_ON_HOST, /* From tunefft_host_alloc(). */
    IN_SVM,
    IN_USM, /* On the device, from Intel's extension. */
    IN_CUDA /* In the primary context of device 0. It takes no OpenCL queue. */
} memory_kind;

static inline bool is_on_host(memory_kind memory)
{
    return memory == ON_HOST || memory == PINNED_ON_HOST;
}

static inline bool is_pointer(memory_kind memory)
{
    return memory >= IN_SVM;
}

bool device_has_memory(memory_kind kind, cl_command_queue queue);

/* These wait for their result, and reading also for the work before it. */
cl_int device_create(memory_kind kind, cl_command_queue queue, size_t bytes, const void *contents,
                     cl_mem *memory);
cl_int device_read(memory_kind kind, cl_command_queue queue, cl_mem memory, size_t bytes,
                   void *contents);
void device_release(memory_kind kind, cl_command_queue queue, cl_mem memory);

#endif

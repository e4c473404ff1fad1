/* Arrays on the device, which are buffers or shared virtual memory. */
#ifndef TFM_MEMORY_H
#define TFM_MEMORY_H

#include "status.h"

#include <stdbool.h>

typedef struct tfm_place {
    void *base; /* A cl_mem, unless it is a pointer. */
    bool is_pointer;
    cl_ulong offset; /* In the array's elements. */
} tfm_place;

/* Whether the device has shared virtual memory, and whether the host can touch that at any time. */
bool tfm_has_svm(cl_device_id device);
bool tfm_has_fine_svm(cl_device_id device);

/* These leave an empty array NULL. Shared memory is fine-grained only if that is asked for. */
tunefft_status tfm_create_buffer(cl_context opencl, cl_mem_flags flags, uint64_t bytes, void *host,
                                 tfm_place *place);
tunefft_status tfm_create_svm(cl_context opencl, bool is_fine, uint64_t bytes, tfm_place *place);

/* Nothing on the device may still use it. */
void tfm_release(cl_context opencl, tfm_place *place);

tunefft_status tfm_set_argument(cl_kernel kernel, cl_uint index, const tfm_place *place);

#endif

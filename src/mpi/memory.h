/* The memory that only OpenCL has: shared virtual memory, and buffers around the host's arrays. */
#ifndef TFM_MEMORY_H
#define TFM_MEMORY_H

#include "status.h"
#include "tunefft_queue.h"

#include <stdbool.h>

/* Whether the device has shared virtual memory, and whether the host can touch that at any time. */
bool tfm_has_svm(cl_device_id device);
bool tfm_has_fine_svm(cl_device_id device);

/* These leave an empty array NULL. Shared memory is fine-grained only if that is asked for. */
tunefft_status tfm_wrap(cl_context opencl, cl_mem_flags access, uint64_t bytes, void *host,
                        tunefft_place *place);
tunefft_status tfm_create_svm(cl_context opencl, bool is_fine, uint64_t bytes,
                              tunefft_place *place);

/* Nothing on the device may still use it. */
void tfm_release(cl_context opencl, tunefft_place *place);

#endif

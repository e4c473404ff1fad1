/* Builds and launches the kernel that packs and unpacks messages. */
#ifndef TFM_COPIER_H
#define TFM_COPIER_H

#include "memory.h"
#include "routes.h"

enum { TFM_COPIER_KERNELS = 4 };

typedef struct tfm_copier {
    /* Bit 0 of the index says that the source is a pointer, and bit 1 that the target is. On
     * NVIDIA's driver an argument that has once been a pointer can never be a buffer again. */
    cl_kernel kernels[TFM_COPIER_KERNELS];
    size_t work_group_size;
    uint64_t wanted_groups;
} tfm_copier;

/* Destroy the copier after a failure too. */
tunefft_status tfm_copier_create(const tunefft_context *context, const tunefft_device_info *device,
                                 const tfm_request *request, tfm_side side, tfm_copier *copier);

void tfm_copier_destroy(tfm_copier *copier);

/* Copies some pieces of `table`, at least one, once the event `after` is complete or NULL. */
tunefft_status tfm_copier_enqueue(const tfm_copier *copier, cl_command_queue queue, tfm_place table,
                                  const tfm_pieces *pieces, tfm_place source, tfm_place target,
                                  cl_event after, cl_event *event);

#endif

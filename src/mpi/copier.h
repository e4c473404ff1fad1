/* Builds and launches the kernel that packs and unpacks messages. */
#ifndef TFM_COPIER_H
#define TFM_COPIER_H

#include "routes.h"
#include "tunefft_queue.h"

typedef struct tfm_copier {
    tunefft_queue *queue;
    tunefft_kernel *kernel; /* The queue's. */
    uint32_t work_group_size;
    uint64_t wanted_groups;
} tfm_copier;

tunefft_status tfm_copier_create(tunefft_queue *queue, const tunefft_device_info *device,
                                 const tfm_request *request, tfm_side side, tfm_copier *copier);

/* Copies some pieces of `table`, at least one. The source or the target may be empty. */
tunefft_status tfm_copier_enqueue(const tfm_copier *copier, tunefft_place table,
                                  const tfm_pieces *pieces, tunefft_place source,
                                  tunefft_place target, tunefft_place messages);

#endif

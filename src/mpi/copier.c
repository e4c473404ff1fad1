/* The host's side of copy_boxes.cl. */
#include "copier.h"

#include "../base/embedded.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const tf_embedded_file tfm_kernel_files[];

enum {
    GPU_WORK_GROUP_SIZE = 64,
    GROUPS_PER_COMPUTE_UNIT = 32,
    /* A row is only divided into parts of at least this many elements. */
    MIN_ROW_PART = 1024
};

static tunefft_status load_kernel(uint64_t element_bytes, tfm_copier *copier)
{
    const char *type = element_bytes == 4 ? "uint" : element_bytes == 8 ? "uint2" : "uint4";
    const size_t bytes = strlen(tfm_kernel_files[0].text) + 64;
    char *source = malloc(bytes);
    if (!source) {
        return TF_OUT_OF_MEMORY();
    }
    snprintf(source, bytes, "typedef %s element_t;\n%s", type, tfm_kernel_files[0].text);
    const tunefft_status status =
        tfm_core(tunefft_queue_load(copier->queue, source, "copy_boxes", &copier->kernel));
    free(source);
    return status;
}

tunefft_status tfm_copier_create(tunefft_queue *queue, const tunefft_device_info *device,
                                 const tfm_request *request, tfm_side side, tfm_copier *copier)
{
    size_t limit = 1;
    TF_TRY(TFM_CL(clGetDeviceInfo, device->device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof limit,
                  &limit, NULL));
    const bool as_cpu =
        (device->type & CL_DEVICE_TYPE_CPU) && request->options.family != TUNEFFT_FAMILY_GPU;
    copier->queue = queue;
    copier->work_group_size = as_cpu ? 1 : (uint32_t)tfm_min(GPU_WORK_GROUP_SIZE, limit);
    copier->wanted_groups = tfm_max(device->compute_units, 1) * GROUPS_PER_COMPUTE_UNIT;
    return load_kernel(tfm_element_bytes(request, side), copier);
}

tunefft_status tfm_copier_enqueue(const tfm_copier *copier, tunefft_place table,
                                  const tfm_pieces *pieces, tunefft_place source,
                                  tunefft_place target, tunefft_place messages)
{
    const uint64_t groups_per_piece = tfm_divide_up(copier->wanted_groups, pieces->count);
    const uint64_t row_ranges = tfm_min(groups_per_piece, pieces->most_rows);
    const uint64_t row_parts =
        tfm_min(groups_per_piece / row_ranges, tfm_divide_up(pieces->longest_row, MIN_ROW_PART));
    /* No piece touches an empty array, so the other one can stand in for it. */
    const tunefft_place places[] = {source.base ? source : target, target.base ? target : source,
                                    messages, table};
    const uint64_t numbers[] = {source.offset, target.offset, pieces->first, row_ranges, row_parts};
    return tfm_core(
        tunefft_queue_launch(copier->queue, copier->kernel, pieces->count * row_ranges * row_parts,
                             copier->work_group_size, places, sizeof places / sizeof *places,
                             numbers, sizeof numbers / sizeof *numbers));
}

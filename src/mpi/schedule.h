/* The steps of a distributed transform, as plain data that is the same on all ranks. */
#ifndef TFM_SCHEDULE_H
#define TFM_SCHEDULE_H

#include "boxes.h"

enum { TFM_MAX_STEPS = 5 };

/* The ranks that exchange with each other. The first two are those along a dimension of the grid.
 */
typedef enum tfm_group { TFM_COLUMN, TFM_ROW, TFM_ALL, TFM_NO_EXCHANGE } tfm_group;

/* Transforms `axes` from `source` to `result`, which hold the same rows, and then exchanges
 * from `result` to `target`. Either half may be missing. */
typedef struct tfm_step {
    tfm_layout source;
    tfm_layout result;
    tfm_layout target;
    bool transforms; /* With no axes it only copies, perhaps through a callback. */
    unsigned axes;
    bool applies_scale;
    tfm_group group;
    /* A chunk is `chunk_slices` indices of this dimension: whole fields, or else part of one field
     * along an axis that is not transformed. */
    int chunk_axis;
    uint64_t chunk_slices;
    uint64_t chunks_per_field; /* Of all fields, if they are the chunk's axis. */
    uint64_t chunk_count;
} tfm_step;

typedef struct tfm_schedule {
    tfm_step steps[TFM_MAX_STEPS];
    int step_count;
} tfm_schedule;

tfm_schedule tfm_schedule_make(const tfm_request *request, tunefft_direction direction);

int tfm_group_size(const tfm_request *request, tfm_group group);

/* The rank of the grid that is number `peer` in the group of `rank`. */
int tfm_group_member(const tfm_request *request, tfm_group group, int rank, int peer);

/* The indices of a share that are in a chunk. The last chunks of a short share are empty. */
tfm_box tfm_chunk_of(const tfm_step *step, const tfm_box *share, uint64_t chunk);

/* Where the step's transform leaves a chunk: in the rank's target if no exchange follows, else in a
 * buffer for one chunk. Without a transform, the chunk stays in the source. */
tfm_box tfm_result_box(const tfm_request *request, const tfm_step *step, int rank, uint64_t chunk);

#endif

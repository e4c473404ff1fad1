/* Who holds which part of the array, and where in memory. Any rank can work this out for any other,
 * so none of it is ever sent. */
#ifndef TFM_BOXES_H
#define TFM_BOXES_H

#include "request.h"

enum { TFM_WHOLE = -1 };

/* One way to spread the array over the grid. */
typedef struct tfm_layout {
    int divided_by[TFM_AXES]; /* The dimension of the grid, or TFM_WHOLE. */
    bool is_swapped;          /* Axis 1 is outermost in memory. */
    bool is_real;
} tfm_layout;

/* The last axis always has the stride 1. */
typedef struct tfm_box {
    uint64_t start[TFM_AXES];
    uint64_t length[TFM_AXES];
    uint64_t stride[TFM_AXES];
    uint64_t bytes;
} tfm_box;

static inline uint64_t tfm_min(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t tfm_max(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static inline uint64_t tfm_divide_up(uint64_t a, uint64_t b)
{
    return a / b + (a % b != 0);
}

uint64_t tfm_element_bytes(const tfm_request *request, const tfm_layout *layout);

/* No rank's share is longer than rank 0's, along any axis. */
tfm_box tfm_share(const tfm_request *request, const tfm_layout *layout, int rank);

/* Sets the strides and bytes of a box from its lengths. */
void tfm_lay_out(const tfm_request *request, const tfm_layout *layout, tfm_box *box);

/* The indices that both boxes have, without strides or bytes. */
tfm_box tfm_intersect(const tfm_box *a, const tfm_box *b);

uint64_t tfm_volume(const tfm_box *box);

/* Where the first element of `part` lies in `box`. */
uint64_t tfm_offset_in(const tfm_box *box, const tfm_box *part);

#endif

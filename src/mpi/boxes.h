/* Who holds which part of the array, and where in memory. Any rank can work this out for any other.
 */
#ifndef TFM_BOXES_H
#define TFM_BOXES_H

#include "request.h"

enum { TFM_WHOLE = -1 };

/* One way to spread the array over the ranks: in the caller's boxes, or else over the grid. */
typedef struct tfm_layout {
    const tfm_box *given;
    int divided_by[TFM_AXES]; /* The dimension of the grid, or TFM_WHOLE. */
    bool is_swapped;          /* Axis 1 is outermost in memory. */
    tfm_side side;            /* Only a real transform's two sides differ in their elements. */
    unsigned transformed;     /* These axes have the spectrum's lengths, and others the signal's. */
    bool is_repacked;         /* It has the given boxes, but not their strides. */
    bool is_callers;          /* It lies in the caller's array, and not packed in one of ours. */
} tfm_layout;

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

bool tfm_is_real(const tfm_request *request, tfm_side side);
uint64_t tfm_element_bytes(const tfm_request *request, tfm_side side);

/* All of a side, without strides or bytes. */
tfm_box tfm_whole_array(const tfm_request *request, tfm_side side);

/* The axes of which each rank has all indices or none. */
unsigned tfm_whole_axes(const tfm_request *request, const tfm_layout *layout);

tfm_box tfm_share(const tfm_request *request, const tfm_layout *layout, int rank);

/* Has the longest length of any rank's share along each dimension, and the most bytes. */
tfm_box tfm_largest_share(const tfm_request *request, const tfm_layout *layout);

/* Sets the strides and bytes of a box from its lengths. */
void tfm_lay_out(const tfm_request *request, const tfm_layout *layout, tfm_box *box);

/* The indices that both boxes have, without strides or bytes. */
tfm_box tfm_intersect(const tfm_box *a, const tfm_box *b);

uint64_t tfm_volume(const tfm_box *box);

/* Where the first element of `part` lies in `box`. */
uint64_t tfm_offset_in(const tfm_box *box, const tfm_box *part);

#endif

/* Where a problem's elements lie, worked out from the words of tunefft.h and from no code of the
 * library. */
#ifndef TESTS_SUPPORT_LAYOUT_H
#define TESTS_SUPPORT_LAYOUT_H

#include <stdbool.h>

#include "tunefft.h"

typedef enum side { SIDE_SIGNAL, SIDE_SPECTRUM } side;

/* Axes are ordered batch, other untransformed axes, transformed axes. Counting through them in
 * row-major order therefore visits one transform after another, with the halved axis fastest. */
typedef struct layout {
    uint32_t rank;
    uint32_t first_transformed;
    uint64_t lengths[TUNEFFT_MAX_RANK + 1];
    uint32_t axes[TUNEFFT_MAX_RANK + 1];   /* The problem's numbers, after the batch. */
    int64_t strides[TUNEFFT_MAX_RANK + 1]; /* In scalars, as are `lowest` and `highest`. */
    uint64_t transforms;
    uint64_t points; /* The elements of one transform. */
    int64_t lowest;  /* The first and last scalar of a plane, relative to the origin. */
    int64_t highest;
    int64_t element_scalars; /* 2 if interleaved, else 1. */
    bool is_complex;
    bool is_planar;
} layout;

/* Whether the problem transforms that axis. */
bool axis_is_transformed(const tunefft_problem *problem, uint32_t axis);

/* Whether the problem takes reals to reals, and its kind along one axis if so. */
bool is_real_to_real(const tunefft_problem *problem);
tunefft_kind kind_along(const tunefft_problem *problem, uint32_t axis);

/* The axis that a real problem halves. */
uint32_t last_transformed_axis(const tunefft_problem *problem);

/* The length of an axis on one side, before pruning and after. */
uint64_t whole_length(const tunefft_problem *problem, side which, uint32_t axis);
uint64_t side_length(const tunefft_problem *problem, side which, uint32_t axis);

/* The length that leaves room for both sides in place. */
uint64_t shared_length(const tunefft_problem *problem, side which, uint32_t axis);

/* The wavenumber of element `i` of those that a side holds along an axis. */
int64_t wavenumber_of(const tunefft_problem *problem, side which, uint32_t axis, uint64_t i);

/* The side that a problem with one direction reads, and the other. */
static inline side outer_side(const tunefft_problem *problem)
{
    return problem->directions == TUNEFFT_INVERSE ? SIDE_SPECTRUM : SIDE_SIGNAL;
}

static inline side inner_side(const tunefft_problem *problem)
{
    return problem->directions == TUNEFFT_INVERSE ? SIDE_SIGNAL : SIDE_SPECTRUM;
}

/* One side of the first `batch` arrays of a problem, or of all if `batch` is 0. */
layout layout_of(const tunefft_problem *problem, side which, uint64_t batch);

/* The scalar at which the element with that row-major index starts, relative to the origin. */
int64_t layout_position(const layout *shape, uint64_t index);

#endif

/* Checks of arguments that several functions take. */
#ifndef TF_CLFFT_CHECKS_H
#define TF_CLFFT_CHECKS_H

#include "plan.h"

#define REQUIRE(pointer) TRY((pointer) ? CLFFT_SUCCESS : CLFFT_INVALID_HOST_PTR)

/* For the enums that start at 1. */
static inline clfftStatus check_choice(unsigned value, unsigned end)
{
    return value >= 1 && value < end ? CLFFT_SUCCESS : CLFFT_INVALID_ARG_VALUE;
}

static inline clfftStatus check_dim(clfftDim dim)
{
    return dim >= CLFFT_1D && dim < ENDDIMENSION ? CLFFT_SUCCESS : CLFFT_NOTIMPLEMENTED;
}

static inline clfftStatus check_lengths(clfftDim dim, const size_t *lengths)
{
    REQUIRE(lengths);
    TRY(check_dim(dim));
    for (size_t axis = 0; axis < dim; axis++) {
        if (lengths[axis] == 0) {
            return CLFFT_INVALID_ARG_VALUE;
        }
    }
    return CLFFT_SUCCESS;
}

static inline clfftStatus read_direction(clfftDirection direction, way *going)
{
    *going = direction == CLFFT_FORWARD ? FORWARD : BACKWARD;
    return direction < ENDDIRECTION ? CLFFT_SUCCESS : CLFFT_INVALID_ARG_VALUE;
}

#endif

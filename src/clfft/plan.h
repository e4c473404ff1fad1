/* What a handle stands for: clFFT's settings, and the tunefft plans that were baked from them. */
#ifndef TF_CLFFT_PLAN_H
#define TF_CLFFT_PLAN_H

#include "tunefft.h"

#include "base/os.h"
#include "clFFT.h"

#include <stdatomic.h>
#include <stdbool.h>

enum { MAX_AXES = 3 };

/* A side also numbers its callback, as PRECALLBACK and POSTCALLBACK do. */
typedef enum side { INPUT, OUTPUT } side;
typedef enum way { FORWARD, BACKWARD } way;

/* All that clfftCopyPlan() copies. Axes beyond `dim` keep values that would be valid. */
typedef struct settings {
    clfftDim dim;
    clfftPrecision precision;
    clfftResultLocation location;
    clfftResultTransposed transposed;
    clfftLayout layouts[2];
    size_t lengths[MAX_AXES];
    size_t strides[2][MAX_AXES];
    size_t distances[2];
    size_t batch;
    double scales[2];
} settings;

typedef struct callback {
    char *name; /* NULL if there is no callback. */
    char *source;
    uint32_t local_bytes;
    cl_mem data;
} callback;

typedef struct baked {
    tunefft_context *context; /* NULL if the plan is not baked. */
    cl_device_id device;
    bool device_is_a_guess; /* No queue has named it. */
    size_t temp_bytes;
    /* By [whether in place][way]. Two ways may share one. */
    tunefft_plan *transforms[2][2];
} baked;

typedef struct plan {
    clfftPlanHandle handle;
    cl_context context;
    atomic_size_t references;
    struct plan *next_abandoned;
    tf_mutex lock; /* For all that follows. */
    settings wanted;
    callback callbacks[2];
    baked made;
} plan;

/* Passes a failure on to the caller. Only for functions that hold nothing to release. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        const clfftStatus tried = (clfftStatus)(call);                                             \
        if (tried != CLFFT_SUCCESS) {                                                              \
            return tried;                                                                          \
        }                                                                                          \
    } while (0)

static inline bool is_planar(clfftLayout layout)
{
    return layout == CLFFT_COMPLEX_PLANAR || layout == CLFFT_HERMITIAN_PLANAR;
}

static inline bool is_real(const settings *wanted)
{
    return wanted->layouts[INPUT] == CLFFT_REAL || wanted->layouts[OUTPUT] == CLFFT_REAL;
}

/* Then the two sides cannot be the same buffers. */
static inline bool has_one_planar_side(const settings *wanted)
{
    return is_planar(wanted->layouts[INPUT]) != is_planar(wanted->layouts[OUTPUT]);
}

/* The only way that a real plan goes. */
static inline way way_of_layouts(const settings *wanted)
{
    return wanted->layouts[OUTPUT] == CLFFT_REAL ? BACKWARD : FORWARD;
}

#endif

/* The functions of one libclFFT: the real one, or our drop-in. Both have the same SONAME, so the
 * program links neither, and each worker loads its own. */
#ifndef TF_BENCH_CLFFT_API_H
#define TF_BENCH_CLFFT_API_H

#include "adapter.h"

#include <clFFT.h>

#define CLFFT_FUNCTIONS(X)                                                                         \
    X(Setup)                                                                                       \
    X(Teardown)                                                                                    \
    X(GetVersion)                                                                                  \
    X(CreateDefaultPlan)                                                                           \
    X(BakePlan)                                                                                    \
    X(DestroyPlan)                                                                                 \
    X(EnqueueTransform)                                                                            \
    X(SetPlanPrecision)                                                                            \
    X(SetPlanScale)                                                                                \
    X(SetPlanBatchSize)                                                                            \
    X(SetPlanInStride)                                                                             \
    X(SetPlanOutStride)                                                                            \
    X(SetPlanDistance)                                                                             \
    X(SetLayout)                                                                                   \
    X(SetResultLocation)

#define CLFFT_DECLARE(name) __typeof__(clfft##name) *(name);

typedef struct clfft_api {
    CLFFT_FUNCTIONS(CLFFT_DECLARE)
} clfft_api;

/* Each refuses a file that turns out to be the other. */
row_status clfft_load_real(clfft_api *api);
row_status clfft_load_dropin(clfft_api *api);

#endif

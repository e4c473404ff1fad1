/* cuFFT's functions. Those that take a handle are listed as X(name, parameters, arguments), where
 * the arguments are those after the handle. */
#ifndef TFC_FUNCTIONS_H
#define TFC_FUNCTIONS_H

#include "abi.h"

#include <stddef.h>

// clang-format off
#define TFC_LAYOUT(integer) \
    int rank, integer *n, integer *inembed, integer istride, integer idist, \
    integer *onembed, integer ostride, integer odist, int type, integer batch
#define TFC_LAYOUT_ARGUMENTS rank, n, inembed, istride, idist, onembed, ostride, odist, type, batch
#define TFC_XT_LAYOUT \
    int rank, long long *n, long long *inembed, long long istride, long long idist, int input_type, \
    long long *onembed, long long ostride, long long odist, int output_type, long long batch, \
    size_t *bytes, int execution_type

/* The forms of a request: the ending of the names, the parameters, and the arguments. */
#define TFC_FORMS(X) \
    X(1d, (int nx, int type, int batch), (nx, type, batch)) \
    X(2d, (int nx, int ny, int type), (nx, ny, type)) \
    X(3d, (int nx, int ny, int nz, int type), (nx, ny, nz, type)) \
    X(Many, (TFC_LAYOUT(int)), (TFC_LAYOUT_ARGUMENTS))

/* What only cuFFT itself can do. Each hands its plan over to that. */
#define TFC_FOREIGN_FUNCTIONS(X) \
    X(cufftXtSetGPUs, (int count, int *devices), (count, devices)) \
    X(cufftXtMalloc, (void **descriptor, int format), (descriptor, format)) \
    X(cufftXtMemcpy, (void *target, void *source, int kind), (target, source, kind)) \
    X(cufftXtSetWorkArea, (void **areas), (areas)) \
    X(cufftXtQueryPlan, (void *answer, int query), (answer, query)) \
    X(cufftXtExecDescriptor, (void *in, void *out, int direction), (in, out, direction)) \
    X(cufftXtExecDescriptorC2C, (void *in, void *out, int direction), (in, out, direction)) \
    X(cufftXtExecDescriptorZ2Z, (void *in, void *out, int direction), (in, out, direction)) \
    X(cufftXtExecDescriptorR2C, (void *in, void *out), (in, out)) \
    X(cufftXtExecDescriptorC2R, (void *in, void *out), (in, out)) \
    X(cufftXtExecDescriptorD2Z, (void *in, void *out), (in, out)) \
    X(cufftXtExecDescriptorZ2D, (void *in, void *out), (in, out)) \
    X(cufftXtSetCallback, (void **routines, int kind, void **data), (routines, kind, data)) \
    X(cufftXtClearCallback, (int kind), (kind)) \
    X(cufftXtSetCallbackSharedSize, (int kind, size_t bytes), (kind, bytes)) \
    X(cufftXtSetJITCallback, \
      (const char *name, const void *code, size_t bytes, int kind, void **data), \
      (name, code, bytes, kind, data))

#define TFC_LIST(...) __VA_ARGS__
#define TFC_DECLARE(name, parameters, arguments) CUFFT_API name(int handle, TFC_LIST parameters);
#define TFC_DECLARE_FORM(form, parameters, arguments) \
    CUFFT_API cufftPlan##form(int *handle, TFC_LIST parameters); \
    CUFFT_API cufftMakePlan##form(int handle, TFC_LIST parameters, size_t *bytes); \
    CUFFT_API cufftGetSize##form(int handle, TFC_LIST parameters, size_t *bytes); \
    CUFFT_API cufftEstimate##form(TFC_LIST parameters, size_t *bytes);
// clang-format on

TFC_FORMS(TFC_DECLARE_FORM)
TFC_FOREIGN_FUNCTIONS(TFC_DECLARE)

CUFFT_API cufftMakePlanMany64(int handle, TFC_LAYOUT(long long), size_t *bytes);
CUFFT_API cufftGetSizeMany64(int handle, TFC_LAYOUT(long long), size_t *bytes);
CUFFT_API cufftXtMakePlanMany(int handle, TFC_XT_LAYOUT);
CUFFT_API cufftXtGetSizeMany(int handle, TFC_XT_LAYOUT);

CUFFT_API cufftCreate(int *handle);
CUFFT_API cufftDestroy(int handle);
CUFFT_API cufftGetSize(int handle, size_t *bytes);
CUFFT_API cufftSetStream(int handle, void *stream);
CUFFT_API cufftSetAutoAllocation(int handle, int allocates);
CUFFT_API cufftSetWorkArea(int handle, void *area);
CUFFT_API cufftXtSetWorkAreaPolicy(int handle, int policy, size_t *bytes);
CUFFT_API cufftSetPlanPropertyInt64(int handle, int property, long long value);
CUFFT_API cufftGetPlanPropertyInt64(int handle, int property, long long *value);
CUFFT_API cufftResetPlanProperty(int handle, int property);
CUFFT_API cufftGetVersion(int *version);
CUFFT_API cufftGetProperty(int part, int *value);
CUFFT_API cufftXtFree(void *descriptor);

CUFFT_API cufftXtExec(int handle, void *input, void *output, int direction);
CUFFT_API cufftExecC2C(int handle, void *input, void *output, int direction);
CUFFT_API cufftExecZ2Z(int handle, void *input, void *output, int direction);
CUFFT_API cufftExecR2C(int handle, void *input, void *output);
CUFFT_API cufftExecC2R(int handle, void *input, void *output);
CUFFT_API cufftExecD2Z(int handle, void *input, void *output);
CUFFT_API cufftExecZ2D(int handle, void *input, void *output);

#endif

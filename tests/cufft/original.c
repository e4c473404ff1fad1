/* Stands in for NVIDIA's library, and prints each call that reaches it. */
#include "functions.h"

#include <stdint.h>
#include <stdio.h>

CUFFT_API cufftGetVersion(int *version)
{
    *version = 12345;
    return CUFFT_SUCCESS;
}

CUFFT_API cufftCreate(int *handle)
{
    *handle = 70;
    return puts("create") < 0;
}

CUFFT_API cufftDestroy(int handle)
{
    return printf("destroy %d\n", handle) < 0;
}

CUFFT_API cufftSetAutoAllocation(int handle, int allocates)
{
    return printf("allocate %d %d\n", handle, allocates) < 0;
}

CUFFT_API cufftSetStream(int handle, void *stream)
{
    return printf("stream %d %d\n", handle, (int)(intptr_t)stream) < 0;
}

// NOLINTBEGIN(readability-non-const-parameter): the types are cuFFT's.
CUFFT_API cufftXtSetGPUs(int handle, int count, int *devices)
{
    return printf("gpus %d %d\n", handle, devices[count - 1]) < 0;
}

CUFFT_API cufftXtMakePlanMany(int handle, TFC_XT_LAYOUT)
{
    *bytes = 4096;
    return printf("plan %d: %lld x %lld, in %lld %lld %lld %d, out %lld %lld %lld %d, as %d\n",
                  handle, batch, n[rank - 1], inembed ? inembed[0] : 0, istride, idist, input_type,
                  onembed ? onembed[0] : 0, ostride, odist, output_type, execution_type) < 0;
}
// NOLINTEND(readability-non-const-parameter)

CUFFT_API cufftXtExec(int handle, void *input, void *output, int direction)
{
    printf("execute %d %d %d %d\n", handle, (int)(intptr_t)input, (int)(intptr_t)output, direction);
    return CUFFT_EXEC_FAILED;
}

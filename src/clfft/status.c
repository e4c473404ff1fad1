/* From tunefft's statuses to clFFT's. */
#include "status.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool wants_log(void)
{
    const char *setting = getenv("TUNEFFT_LOG");
    return setting && *setting && strcmp(setting, "0") != 0;
}

clfftStatus translate_status(tunefft_status status, clfftStatus refusal)
{
    if (status == TUNEFFT_OK) {
        return CLFFT_SUCCESS;
    }
    if (status == TUNEFFT_ERROR_BUILD || wants_log()) {
        fprintf(stderr, "tunefft: %s\n", tunefft_last_error());
    }
    if (tunefft_last_opencl_error() != CL_SUCCESS) {
        return (clfftStatus)tunefft_last_opencl_error();
    }
    switch (status) {
    case TUNEFFT_ERROR_ARGUMENT:
        return refusal;
    case TUNEFFT_ERROR_UNSUPPORTED:
        return CLFFT_NOTIMPLEMENTED;
    case TUNEFFT_ERROR_NO_DEVICE:
        return CLFFT_DEVICE_NOT_FOUND;
    case TUNEFFT_ERROR_MEMORY:
        return CLFFT_MEM_OBJECT_ALLOCATION_FAILURE;
    case TUNEFFT_ERROR_BUILD:
        return CLFFT_BUILD_PROGRAM_FAILURE;
    default:
        return CLFFT_BUGCHECK;
    }
}

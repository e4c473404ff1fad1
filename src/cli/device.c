/* Opens the device that --device names. */
#include "device.h"

#include "tunefft_cuda.h"
#include "tunefft_hip.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* Whether the selector is `prefix` and a number, as in "cuda:0". */
static bool is_numbered(const char *selector, const char *prefix, int *number)
{
    if (!selector || strncmp(selector, prefix, strlen(prefix)) != 0) {
        return false;
    }
    const char *digits = selector + strlen(prefix);
    const size_t length = strspn(digits, "0123456789");
    *number = (int)strtol(digits, NULL, 10);
    return length > 0 && length < 5 && !digits[length];
}

tunefft_status device_open(const char *selector, tunefft_context **context,
                           tunefft_device_info *info)
{
    const tunefft_context_options options = {.struct_size = sizeof options,
                                             .device_selector = selector};
    *info = (tunefft_device_info){.struct_size = sizeof *info};
    int number = 0;
    tunefft_status status =
        is_numbered(selector, "cuda:", &number) ? tunefft_cuda_context_create(number, NULL, context)
        : is_numbered(selector, "hip:", &number) ? tunefft_hip_context_create(number, NULL, context)
                                                 : tunefft_context_create(&options, context);
    if (status == TUNEFFT_OK) {
        status = tunefft_context_get_device_info(*context, info);
    }
    if (status != TUNEFFT_OK && *context) {
        tunefft_context_destroy(*context);
        *context = NULL;
    }
    return status;
}

tunefft_status device_describe(const char *selector, tunefft_device_info *info)
{
    tunefft_context *context = NULL;
    const tunefft_status status = device_open(selector, &context, info);
    return status == TUNEFFT_OK ? tunefft_context_destroy(context) : status;
}

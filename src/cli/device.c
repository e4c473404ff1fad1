/* Opens the device that --device names. */
#include "device.h"

tunefft_status device_open(const char *selector, tunefft_context **context,
                           tunefft_device_info *info)
{
    const tunefft_context_options options = {.struct_size = sizeof options,
                                             .device_selector = selector};
    *info = (tunefft_device_info){.struct_size = sizeof *info};
    tunefft_status status = tunefft_context_create(&options, context);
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

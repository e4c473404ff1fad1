/* Opens the device that --device names. */
#ifndef TF_CLI_DEVICE_H
#define TF_CLI_DEVICE_H

#include "tunefft.h"

/* `selector` is NULL for the default device. After a failure there is no context to destroy. */
tunefft_status device_open(const char *selector, tunefft_context **context,
                           tunefft_device_info *info);

/* Describes the device without keeping it open. */
tunefft_status device_describe(const char *selector, tunefft_device_info *info);

#endif

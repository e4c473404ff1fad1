/* Lists the devices of all platforms, and chooses one. */
#ifndef TF_RUNTIME_DEVICES_H
#define TF_RUNTIME_DEVICES_H

#include "base/status.h"

/* Fails if there is none. The caller frees `*devices`. */
tunefft_status tf_list_devices(cl_device_id **devices, uint32_t *count);

/* The strings come without control characters or blanks at their ends. */
tunefft_status tf_describe_device(cl_device_id device, tunefft_device_info *info);

/* `selector` is an index, part of a name, or NULL for any device. */
tunefft_status tf_choose_device(const char *selector, tunefft_preference preference,
                                cl_device_id *device);

#endif

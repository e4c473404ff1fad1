/* Where the library's two files lie. The caller frees `*path`, which is "" if the environment names
 * no folder at all. Both functions fail only for lack of memory. */
#ifndef TF_BASE_PATHS_H
#define TF_BASE_PATHS_H

#include "base/status.h"

tunefft_status tf_tuning_path(char **path);
tunefft_status tf_kernels_path(const char *folder, char **path); /* `folder` may be NULL. */

#endif

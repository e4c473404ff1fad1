/* Where the library's two files lie, and what it may do with them. */
#ifndef TF_BASE_PATHS_H
#define TF_BASE_PATHS_H

#include "base/status.h"

/* The caller frees `*path`, which is "" if the environment names no folder at all. Both functions
 * fail only for lack of memory. */
tunefft_status tf_tuning_path(char **path);
tunefft_status tf_kernels_path(const char *folder, char **path); /* `folder` may be NULL. */

/* The values of TUNEFFT_STORE. */
typedef enum tf_file_use {
    TF_FILES_READ_WRITE,
    TF_FILES_READ_ONLY,
    TF_FILES_NONE,
    TF_FILES_UNKNOWN
} tf_file_use;

tf_file_use tf_use_of_files(void);

#endif

/* From source to a kernel: out of memory, else out of the cache on disk, else from the compiler. */
#ifndef TF_RUNTIME_PROGRAMS_H
#define TF_RUNTIME_PROGRAMS_H

#include "base/status.h"

struct tf_runtime;
typedef struct tf_programs tf_programs;

/* `cache_folder` may be NULL. */
tunefft_status tf_programs_create(const struct tf_runtime *runtime, const char *cache_folder,
                                  tf_programs **programs);
void tf_programs_destroy(tf_programs *programs);

/* Every call gives a kernel object of its own, so that callers never share arguments. */
tunefft_status tf_programs_get_kernel(tf_programs *programs, const char *source, const char *name,
                                      cl_kernel *kernel);

#endif

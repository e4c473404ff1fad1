/* Sets the arguments of a launch's kernel: see kernels/call.cl. */
#ifndef TF_RUNTIME_ARGUMENTS_H
#define TF_RUNTIME_ARGUMENTS_H

#include "runtime/launch.h"

/* The part of the batch that the passes are working on. With a count of 0 they do nothing. */
typedef struct tf_slice {
    uint64_t first;
    uint64_t count;
    cl_mem scratch;
} tf_slice;

/* `index` is the launch's first pass. `round` and `first_tile` count the launches of one pass. */
tunefft_status tf_set_launch_arguments(const tf_executable *executable, int index,
                                       const tf_launch *launch, const tf_slice *slice,
                                       uint32_t round, uint64_t first_tile);

/* Whether the last pass's scale has an effect. */
bool tf_launch_scales(const tf_executable *executable, const tf_launch *launch);

#endif

/* One executable for all rows of a ragged batch. */
#ifndef TF_RUNTIME_RAGGED_H
#define TF_RUNTIME_RAGGED_H

#include "problem/ragged.h"
#include "runtime/executable.h"

/* The request is that of the whole, and asks for the general family. */
tunefft_status tf_executable_create_ragged(const tf_runtime *runtime, const tf_request *request,
                                           const tf_ragged *ragged, tf_executable **executable);

#endif

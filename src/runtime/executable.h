/* A schedule that is ready to run: its kernels are compiled and its tables are on the device. */
#ifndef TF_RUNTIME_EXECUTABLE_H
#define TF_RUNTIME_EXECUTABLE_H

#include "base/os.h"
#include "plan/planner.h"
#include "runtime/runtime.h"

typedef struct tf_compiled_pass {
    char *summary;
    cl_mem tables;
    /* In a chain, only the first pass has these. */
    char *source;
    cl_kernel kernel;
} tf_compiled_pass;

typedef struct tf_executable {
    tf_runtime *runtime;
    tf_problem problem;
    tf_schedule schedule;
    char *recipe;
    tf_mutex lock; /* Held from setting a kernel's arguments until it is enqueued. */
    tf_compiled_pass passes[TF_MAX_PASSES];
} tf_executable;

/* Plans, compiles, and launches each kernel once with nothing to do. That shows whether the device
 * accepts it, and makes drivers that compile at the first launch do so now. */
tunefft_status tf_executable_create(tf_runtime *runtime, const tf_request *request,
                                    const tf_recipe *recipe, tf_executable **executable);
void tf_executable_destroy(tf_executable *executable);

#endif

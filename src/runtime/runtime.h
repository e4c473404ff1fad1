/* One device, ready to run kernels: its OpenCL objects, its facts and its caches. */
#ifndef TF_RUNTIME_RUNTIME_H
#define TF_RUNTIME_RUNTIME_H

#include "base/log.h"
#include "runtime/programs.h"
#include "runtime/quirks.h"
#include "runtime/scratch.h"

typedef struct tf_runtime {
    cl_context context;
    tunefft_device_info device;
    tf_facts facts;
    tf_quirks quirks;
    tf_log log;
    tf_programs *programs;
    tf_scratch_pool *scratch;
} tf_runtime;

/* Call tf_runtime_close() whether or not this succeeds. The runtime must not move in between. */
tunefft_status tf_runtime_open(const tunefft_context_options *options, tf_runtime *runtime);
void tf_runtime_close(tf_runtime *runtime);

/* Each piece of the library's own work takes a new queue. Nothing of the user's can hold it up
 * there, and some drivers hang when threads share one. */
tunefft_status tf_runtime_create_queue(const tf_runtime *runtime, cl_command_queue *queue);

#endif

/* A schedule that is ready to run: its programs are loaded and its tables are on the device. */
#ifndef TF_RUNTIME_EXECUTABLE_H
#define TF_RUNTIME_EXECUTABLE_H

#include "base/os.h"
#include "runtime/runtime.h"

typedef struct tf_executable {
    const tf_runtime *runtime;
    tf_problem problem;
    tf_schedule schedule;
    char *recipe;
    tf_mutex lock; /* Held from setting a kernel's arguments until it is enqueued. */
    char *summaries[TF_MAX_PASSES]; /* By pass, */
    tf_memory tables[TF_MAX_PASSES];
    tf_program programs[TF_MAX_PASSES]; /* and by launch. */
    void *kernels[TF_MAX_PASSES];
} tf_executable;

/* Plans, compiles, and launches each kernel once with nothing to do. That shows whether the device
 * accepts it, and makes drivers that compile at the first launch do so now. */
tunefft_status tf_executable_create(const tf_runtime *runtime, const tf_request *request,
                                    const tf_recipe *recipe, tf_executable **executable);
void tf_executable_destroy(tf_executable *executable);

/* What one run works on. It has been checked by then. */
typedef struct tf_call {
    tf_memory sides[2][2];      /* By tf_end and plane. In place, both ends name the same bytes. */
    tf_memory scratch;          /* Without a base, it is borrowed. */
    tf_memory filter;           /* The spectrum, in a convolution. */
    tf_memory callback_data[2]; /* By tf_end. */
    uint64_t batch;
    bool inverse;
    double scale;
    uint32_t skipped_launches; /* A bit for each, for the tuner. */
} tf_call;

tunefft_status tf_run(tf_executable *executable, const tf_call *call, tf_queue *queue);

/* Runs each kernel with no transforms to do, and waits for it. */
tunefft_status tf_run_idle(tf_executable *executable);

#endif

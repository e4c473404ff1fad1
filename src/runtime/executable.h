/* A schedule that is ready to run: its programs are loaded and its tables are on the device. */
#ifndef TF_RUNTIME_EXECUTABLE_H
#define TF_RUNTIME_EXECUTABLE_H

#include "base/os.h"
#include "runtime/runtime.h"

#include <stdatomic.h>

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
    uint64_t part_counts[TF_MAX_PASSES]; /* The work-groups of a ragged batch, else 0. */
    _Atomic uint64_t entries_run;        /* Of the batch, in all runs. */
    /* A quicker one with the same bits, which takes its runs from now on. */
    struct tf_executable *_Atomic successor;
} tf_executable;

/* Plans, compiles, and launches each kernel once with nothing to do. That shows whether the device
 * accepts it, and makes drivers that compile at the first launch do so now. */
tunefft_status tf_executable_create(const tf_runtime *runtime, const tf_request *request,
                                    const tf_recipe *recipe, tf_executable **executable);
void tf_executable_destroy(tf_executable *executable);

typedef struct tf_table_block {
    void *data;
    size_t bytes;
} tf_table_block;

/* Its three steps, for a caller who fills in the schedule after the first. Unless `blocks` is NULL,
 * it has the tables of each pass. The last passes `status` on, and after a failure destroys. */
tunefft_status tf_executable_begin(const tf_runtime *runtime, const tf_problem *problem,
                                   tf_executable **executable);
tunefft_status tf_executable_build(tf_executable *executable, const tf_request *request,
                                   const tf_table_block *blocks);
tunefft_status tf_executable_end(tunefft_status status, tf_executable **executable);

/* What one run works on. It has been checked by then. */
typedef struct tf_call {
    tf_memory sides[2][2];      /* By tf_end and plane. In place, both ends name the same bytes. */
    tf_memory scratch;          /* Without a base, it is borrowed. */
    tf_memory filter;           /* The spectrum in a convolution, or an operator's factor. */
    tf_memory callback_data[2]; /* By tf_end. */
    uint64_t batch;
    bool inverse;
    tf_scales scales;
    double scalars[TUNEFFT_SCALAR_COUNT];
    uint32_t skipped_launches; /* A bit for each, for the tuner. */
} tf_call;

tunefft_status tf_run(tf_executable *executable, const tf_call *call, tf_queue *queue);

/* Runs each kernel with no transforms to do, and waits for it. */
tunefft_status tf_run_idle(tf_executable *executable);

#endif

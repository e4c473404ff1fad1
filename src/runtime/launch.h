/* Enqueues an executable's passes. The arguments have been checked by then. */
#ifndef TF_RUNTIME_LAUNCH_H
#define TF_RUNTIME_LAUNCH_H

#include "runtime/executable.h"

/* Where one side's data lies. The second plane is used only if the side is planar. */
typedef struct tf_planes {
    cl_mem buffers[2];
    int64_t offsets[2]; /* In scalars. */
} tf_planes;

typedef struct tf_launch {
    cl_command_queue queue;
    bool in_order;
    tf_planes sides[2];      /* By tf_end. In place, both name the same bytes. */
    cl_mem scratch;          /* NULL to borrow it. */
    cl_mem filter;           /* The spectrum, in a convolution. */
    cl_mem callback_data[2]; /* By tf_end. */
    uint64_t batch;
    bool inverse;
    double scale;
    uint32_t skipped_passes; /* Bit i leaves out the launch from pass i on, for the tuner. */
    cl_uint wait_count;
    const cl_event *wait_list;
} tf_launch;

/* `event` may be NULL. */
tunefft_status tf_launch_enqueue(tf_executable *executable, const tf_launch *launch,
                                 cl_event *event);

/* Runs each kernel with no transforms to do, and waits for it. */
tunefft_status tf_launch_idle(tf_executable *executable);

#endif

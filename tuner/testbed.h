/* Where candidates are checked and timed: buffers and a queue of the tuner's own, laid out as the
 * problem says. */
#ifndef TF_TUNER_TESTBED_H
#define TF_TUNER_TESTBED_H

#include "runtime/launch.h"
#include "tuner/reference.h"

typedef struct tf_testbed {
    tf_runtime *runtime;
    tf_problem problem;
    tf_launch launch;
    cl_mem buffers[2][2]; /* By tf_end and plane. In place, the input's serve both sides. */
    cl_mem layouts[2];
    cl_mem patterns[2];
    cl_mem sums;
    cl_kernel fill;
    cl_kernel compare;
    size_t work_items;
    size_t buffer_bytes[2];
    bool is_filled; /* Clear it after a faulty candidate, which may have written anywhere. */
    tf_reference reference;
    tf_filter_order filter_order; /* Of what `launch.filter` holds. */
    size_t filter_bytes;          /* Enough for every candidate that has been checked. */
} tf_testbed;

/* Call tf_testbed_close() whether or not this succeeds. */
tunefft_status tf_testbed_open(tf_runtime *runtime, const tf_problem *problem, tf_testbed *testbed);
void tf_testbed_close(tf_testbed *testbed);

/* Poisons the output, and fills the input and the filter unless they are known to be intact. */
tunefft_status tf_testbed_prepare(tf_testbed *testbed, const tf_schedule *schedule);

/* Then runs the executable of that schedule once, and measures its relative L2 error. If it has not
 * finished after `hang_seconds`, this fails with `*hung` set. */
tunefft_status tf_testbed_check(tf_testbed *testbed, tf_executable *executable, double hang_seconds,
                                double *error, bool *hung);

enum { TF_ALL_PASSES = -1 };

/* The time of one pass or of all, by the host's clock: some devices' own timers cannot be trusted.
 * Each result is the mean of `repeats` launches, back to back. The executable must have been
 * checked. A filter stays in the order of the latest check, since times do not depend on values. */
tunefft_status tf_testbed_time(tf_testbed *testbed, tf_executable *executable, int pass,
                               int repeats, double *microseconds);

#endif

/* Where candidates are checked and timed: buffers and a queue of the tuner's own, laid out as the
 * problem says. */
#ifndef TF_TUNER_TESTBED_H
#define TF_TUNER_TESTBED_H

#include "runtime/executable.h"
#include "tuner/verify/reference.h"

typedef struct tf_testbed {
    const tf_runtime *runtime;
    tf_problem problem;
    tf_queue queue;
    tf_call call; /* In place, the input's buffers serve both sides. */
    tf_memory layouts[2];
    tf_memory patterns[2];
    tf_memory sums;
    void *kernels[2];    /* By tf_end: one fills, and one compares. */
    void *copier;        /* Loaded at its first use, and so is */
    tf_memory copied[2]; /* what it works on. */
    size_t groups, work_items;
    bool is_filled; /* Clear it after a faulty candidate, which may have written anywhere. */
    tf_reference reference;
    tf_filter_order filter_order; /* Of what `call.filter` holds. */
} tf_testbed;

/* Call tf_testbed_close() whether or not this succeeds. It also accepts zeros. */
tunefft_status tf_testbed_open(const tf_runtime *runtime, const tf_problem *problem,
                               tf_testbed *testbed);
void tf_testbed_close(tf_testbed *testbed);

/* Poisons the output, and fills the input and the filter unless they are known to be intact. */
tunefft_status tf_testbed_prepare(tf_testbed *testbed, const tf_schedule *schedule);

/* Then runs the executable of that schedule once, and measures its relative L2 error. If it has not
 * finished after `hang_seconds`, this fails with `*hung` set. */
tunefft_status tf_testbed_check(tf_testbed *testbed, tf_executable *executable, double hang_seconds,
                                double *error, bool *hung);

/* In place of a launch. The copy moves as many bytes as the input has. */
enum { TF_COPY = TF_ALL_PASSES - 1 };

/* The time of one launch or of all, by the host's clock: some devices' own timers cannot be
 * trusted. Each result is the mean of `repeats` launches, back to back. The executable must have
 * been checked. A filter stays in the order of the latest check, since times do not depend on
 * values. */
tunefft_status tf_testbed_time(tf_testbed *testbed, tf_executable *executable, int launch,
                               int repeats, double *microseconds);

#endif

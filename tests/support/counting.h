/* Callbacks that count their calls for each index.
 *
 * Both also scramble the value: they negate it at some indices, and swap its parts if it is
 * complex. That is exact, and shows an element that went past a callback, or that was conjugated on
 * the wrong side of one. */
#ifndef TESTS_SUPPORT_COUNTING_H
#define TESTS_SUPPORT_COUNTING_H

#include "support/workload.h"

typedef struct counting {
    char source[4096]; /* Of both. */
    tunefft_callback load;
    tunefft_callback store;
    tunefft_callback factor;
} counting;

/* Writes the callbacks that the case asks for, and names them in its options. They take over the
 * storage of their sides. */
void counting_attach(counting *callbacks, transform_case *test);

/* Before the launch: gives each such callback its counters, and turns the workload's values into
 * those that the load returns. */
cl_int counting_begin(workload *work);

/* After it: judges the counters, and turns the expected values into those that the store writes. */
void counting_end(workload *work, cl_command_queue queue, wide_complex *expected, verdict *result);

void counting_release(workload *work);

#endif

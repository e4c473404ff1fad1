/* The real driver behind a shim, which counts objects, fails where fault.h says, and can pose as
 * another driver. It has every OpenCL function that the libraries call. */
#ifndef TESTS_FAULTS_DRIVER_H
#define TESTS_FAULTS_DRIVER_H

#include "faults/fault.h"
#include "tunefft.h"

#include <stdatomic.h>

/* References to one kind of object. */
typedef struct tally {
    atomic_int taken; /* By creating or retaining. */
    atomic_int released;
} tally;

typedef struct driver_state {
    tally contexts;
    tally queues;
    tally buffers;
    tally programs;
    tally kernels;
    tally events;
    atomic_int builds;
    atomic_int flushes; /* Releasing a queue flushes it too. */
    atomic_int barriers;
    atomic_int awaited_events; /* In the wait lists of kernels and fills. */

    bool hides_f64;
    /* tunefft leaves the caching of programs to PoCL, which it knows by the platform's name. */
    bool hides_platform;
    /* Poses as an NVIDIA V100, whose real local memory a search has to probe. */
    bool hides_local_memory;
    /* Hands out the same built program whenever it gets the same source or binary. This is for one
     * thread and one OpenCL context, and the programs last as long as the process. */
    bool reuses_programs;
    /* So that code which polls makes the same calls every time. */
    bool finishes_at_flush;
} driver_state;

extern driver_state driver;

/* ---- For the shim's own files ---- */

/* Returns at once if the calling function is to fail. */
#define MAY_FAIL()                                                                                 \
    do {                                                                                           \
        const cl_int failure_ = fault_of_call(__func__);                                           \
        if (failure_ != CL_SUCCESS) {                                                              \
            return failure_;                                                                       \
        }                                                                                          \
    } while (0)

/* The same for the functions that return a pointer, and their error through `error`. */
#define MAY_FAIL_INTO(error)                                                                       \
    do {                                                                                           \
        const cl_int failure_ = fault_of_call(__func__);                                           \
        if (error) {                                                                               \
            *(error) = failure_;                                                                   \
        }                                                                                          \
        if (failure_ != CL_SUCCESS) {                                                              \
            return NULL;                                                                           \
        }                                                                                          \
    } while (0)

#endif

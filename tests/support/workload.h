/* The buffers and data of one launch of a case. Tests that call tunefft_enqueue() in their own way,
 * with events or wrong arguments, use this instead of verify.h. */
#ifndef TESTS_SUPPORT_WORKLOAD_H
#define TESTS_SUPPORT_WORKLOAD_H

#include "support/arena.h"
#include "support/case.h"
#include "support/layout.h"
#include "support/reference.h"
#include "support/verdict.h"

/* The real parts of a side, or its imaginary parts. */
typedef struct plane {
    int arena;
    int64_t origin;
} plane;

typedef struct placed_side {
    layout shape;
    plane real;
    plane imag;
} placed_side;

enum {
    ARENA_SIGNAL,
    ARENA_SPECTRUM,
    ARENA_SIGNAL_IMAG,
    ARENA_SPECTRUM_IMAG,
    ARENA_SCRATCH,
    ARENAS
};

typedef struct workload {
    /* The arguments of tunefft_enqueue(). */
    tunefft_direction direction;
    cl_mem input;
    cl_mem output;
    tunefft_enqueue_options options;

    transform_case test;
    placed_side source;
    placed_side target;
    arena arenas[ARENAS];
    wide_complex *values; /* The input, in the order of layout_position(). */
} workload;

/* Fills buffers with the case's random input and with poison. `scratch_bytes` is the size of the
 * caller's scratch, or 0 for none. Release the workload even if this fails. */
bool workload_create(workload *work, cl_command_queue queue, const transform_case *test,
                     tunefft_direction direction, uint64_t scratch_bytes, verdict *result);

/* The same between any two layouts, forward, for work that is no transform. Of the case's problem
 * only the precision, the storage and the placement count. */
bool workload_create_between(workload *work, cl_command_queue queue, const transform_case *test,
                             const layout *source, const layout *target, uint64_t scratch_bytes,
                             verdict *result);

/* tunefft_enqueue() with the workload's arguments. `wait` and `event` may be NULL. */
tunefft_status workload_enqueue(const workload *work, const tunefft_plan *plan,
                                cl_command_queue queue, cl_event wait, cl_event *event);

/* Reads the buffers and judges the output and everything around it. On an out-of-order queue, wait
 * for the transform first. */
bool workload_check(workload *work, cl_command_queue queue, verdict *result);

/* The same with the caller's expectation, in the order of layout_position(). Half storage may add
 * half a unit in its last place to the error of each scalar. */
bool workload_compare(workload *work, cl_command_queue queue, const wide_complex *expected,
                      double bound, verdict *result);

/* Reads the buffers and requires that no bit of them has changed. */
bool workload_check_untouched(workload *work, cl_command_queue queue, verdict *result);

void workload_release(workload *work);

#endif

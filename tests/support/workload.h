/* The memory and data of one launch of a case. Tests that call tunefft_enqueue() in their own way,
 * with events or wrong arguments, use this instead of verify.h. */
#ifndef TESTS_SUPPORT_WORKLOAD_H
#define TESTS_SUPPORT_WORKLOAD_H

#include "support/case.h"
#include "support/reference.h"
#include "support/verdict.h"

/* The real parts of a side, or its imaginary parts. */
typedef struct plane {
    int arena;
    int64_t origin; /* A place in that arena. */
} plane;

typedef struct placed_side {
    layout shape;
    size_t scalar_bytes;
    plane real;
    plane imag;
} placed_side;

enum {
    ARENA_SIGNAL,
    ARENA_SPECTRUM,
    ARENA_SIGNAL_IMAG,
    ARENA_SPECTRUM_IMAG,
    ARENA_FILTER,
    ARENA_FILTER_SPECTRUM,
    ARENA_SCRATCH,
    ARENAS
};

typedef struct workload {
    /* The arguments of tunefft_enqueue(). */
    tunefft_direction direction;
    cl_command_queue queue;
    cl_mem input;
    cl_mem output;
    tunefft_enqueue_options options;

    transform_case test;
    placed_side source;
    placed_side target;
    placed_side filter;
    arena arenas[ARENAS];
    /* The input and the filters, in the order of layout_position(). */
    wide_complex *values;
    wide_complex *taps;
} workload;

static inline uint64_t element_count(const placed_side *placed)
{
    return placed->shape.transforms * placed->shape.points;
}

/* The place of one part of the element with that row-major index. */
static inline int64_t place_of(const placed_side *placed, plane part, uint64_t index)
{
    return part.origin + layout_position(&placed->shape, index) * (int64_t)placed->scalar_bytes;
}

/* ---- workload.c ---- */

/* Fills buffers with the case's random input and with poison. `scratch_bytes` is the size of the
 * caller's scratch, or 0 for none. Release the workload even if this fails. */
bool workload_create(workload *work, cl_command_queue queue, const transform_case *test,
                     tunefft_direction direction, uint64_t scratch_bytes, verdict *result);

/* The same between any two layouts, forward, for work that is no transform. Of the case's problem
 * only the precision, the storage and the placement count. */
bool workload_create_between(workload *work, cl_command_queue queue, const transform_case *test,
                             const layout *source, const layout *target, uint64_t scratch_bytes,
                             verdict *result);

/* The same in host arrays. */
bool workload_create_on_host(workload *work, tunefft_context *context, const transform_case *test,
                             tunefft_direction direction, verdict *result);

/* The offset of a plane in its buffer, in elements. */
uint64_t workload_offset(const workload *work, const placed_side *placed, plane part);

void workload_release(workload *work);

/* ---- launch.c ---- */

/* Computes the spectrum of a convolution's filters, which must keep its bits from then on. */
bool workload_transform_filter(workload *work, const tunefft_plan *plan, cl_command_queue queue,
                               verdict *result);

/* tunefft_enqueue() or its like, with the workload's arguments. `wait` and `event` may be NULL. */
tunefft_status workload_enqueue(const workload *work, const tunefft_plan *plan,
                                cl_command_queue queue, cl_event wait, cl_event *event);

/* tunefft_transform() or its like. */
tunefft_status workload_run_on_host(const workload *work, tunefft_context *context);

/* ---- judge.c ---- */

/* Reads the memory and judges the output and everything around it. On an out-of-order queue, wait
 * for the transform first. */
bool workload_check(workload *work, cl_command_queue queue, verdict *result);

/* The same with the caller's expectation, in the order of layout_position(). Half storage may add
 * half a unit in its last place to the error of each scalar. */
bool workload_compare(workload *work, cl_command_queue queue, const wide_complex *expected,
                      double bound, verdict *result);

/* Reads the memory and requires that no bit of it has changed. */
bool workload_check_untouched(workload *work, cl_command_queue queue, verdict *result);

#endif

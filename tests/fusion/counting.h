/* Callbacks that count their calls for each index.
 *
 * Both also scramble the value: they negate it at some indices, and swap its parts if it is
 * complex. That is exact, and shows an element that went past a callback, or that was conjugated on
 * the wrong side of one. */
#ifndef TESTS_FUSION_COUNTING_H
#define TESTS_FUSION_COUNTING_H

#include "cases.h"

typedef enum counted_sides { COUNT_LOADS = 1, COUNT_STORES = 2, COUNT_BOTH = 3 } counted_sides;

typedef struct counting {
    char source[2048]; /* Of both. */
    tunefft_callback load;
    tunefft_callback store;
} counting;

/* Writes callbacks for those layouts, and names them in `options`. */
void counting_attach(counting *callbacks, counted_sides sides, bool sized,
                     tunefft_precision precision, const layout *source, const layout *target,
                     tunefft_plan_options *options);

/* Before the launch: gives each callback of the workload's case its counters, and turns the
 * workload's values into those that the load returns. */
void counting_begin(workload *work);

/* After it: judges and releases the counters, and turns the expected values into those that the
 * store writes. */
void counting_end(workload *work, wide_complex *expected, verdict *result);

/* Plans the case with these callbacks, and checks it as it is and in an awkward launch. */
void assert_counted(transform_case test, counted_sides sides, unsigned traits);

#endif

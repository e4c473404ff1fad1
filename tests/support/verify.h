/* Runs a case on seeded random data and judges it, through the public interface alone.
 *
 * Each transform of the batch is held to the accuracy bound against long-double FFTW. Outputs,
 * gaps and guard zones start as NaNs, and all that is not output must keep its bits. Nothing here
 * asserts, and everything may be called from several threads. */
#ifndef TESTS_SUPPORT_VERIFY_H
#define TESTS_SUPPORT_VERIFY_H

#include "support/case.h"
#include "support/verdict.h"

/* Plans the case and runs it on the context's queue, or on host arrays. On a device without fp64,
 * an f64 case is skipped. */
verdict verify_case(tunefft_context *context, const transform_case *test);

/* The first half of verify_case(): tunefft_plan_create() or its like. */
tunefft_status plan_case(tunefft_context *context, const transform_case *test, tunefft_plan **plan);

/* The second half, so that a plan of the case's problem can serve several launches. */
verdict verify_plan(const tunefft_plan *plan, cl_command_queue queue, const transform_case *test);

#endif

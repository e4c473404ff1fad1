/* Runs a problem of the benchmark, at its full size, through OpenCL and through CUDA. */
#ifndef TESTS_SWEEP_LAUNCHERS_H
#define TESTS_SWEEP_LAUNCHERS_H

#include "suite.h"
#include "support/verdict.h"

/* `context` is OpenCL's, on the device that CUDA calls 0. */
verdict compare_launchers(tunefft_context *context, const suite_entry *entry);

#endif

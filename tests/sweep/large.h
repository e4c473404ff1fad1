/* Checks of f32 problems whose indices do not fit 32 bits, or that nearly fill a large GPU. */
#ifndef TESTS_SWEEP_LARGE_H
#define TESTS_SWEEP_LARGE_H

#include "support/verdict.h"

enum { LARGE_CHECKS = 3, MAX_SHRINK_BITS = 20 };

/* Runs the check with that index, with its size divided by 2^shrink_bits, and prints a line. */
verdict verify_large(tunefft_context *context, uint64_t index, unsigned shrink_bits);

#endif

/* Runs numbered checks in several processes, since compiling takes nearly all of a sweep's time and
 * drivers compile one program at a time in each process. A crash costs only its own check. */
#ifndef TESTS_SWEEP_POOL_H
#define TESTS_SWEEP_POOL_H

#include "support/case.h"
#include "support/verdict.h"

enum { MAX_JOBS = 256 };

typedef struct sweep sweep;
struct sweep {
    uint64_t count;
    verdict (*check)(const sweep *self, tunefft_context *context, uint64_t index);
    /* The arguments with which tunefft-sweep repeats that check. */
    case_text (*arguments)(const sweep *self, uint64_t index);

    uint64_t jobs;
    uint64_t seconds;   /* No check starts after this long. 0 for no limit. */
    const char *device; /* Or NULL for the library's choice. */
    bool prints_digests;

    /* For the two functions. */
    uint64_t first;
    unsigned features;
    uint64_t shrink_bits;
    memory_kind memory; /* With IN_CUDA, the context is for CUDA. */
    tunefft_precision precision;
    tunefft_family family;
};

/* Prints each failure and a summary. Returns whether all checks ran and passed. It forks, so the
 * calling process must not have used OpenCL. */
bool run_sweep(const sweep *plan);

#endif

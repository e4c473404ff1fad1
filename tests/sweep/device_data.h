/* Random f32 data that is made on the device, since many GiB of it take too long to upload. */
#ifndef TESTS_SWEEP_DEVICE_DATA_H
#define TESTS_SWEEP_DEVICE_DATA_H

#include "support/random.h"
#include "support/verdict.h"

/* The scalar at `index` of a filled buffer. It has 24 bits, and so is exact in f32. */
static inline double device_sample(uint64_t seed, uint64_t index)
{
    return (double)((int32_t)(random_at(seed, index) >> 40U) - 0x800000) * 0x1p-23;
}

/* Creates a buffer of `count` floats and enqueues its filling. Release it even if this fails. */
bool create_filled(tunefft_context *context, uint64_t count, uint64_t seed, cl_mem *buffer,
                   verdict *result);

/* Reads `count` floats, from the one at `first` on, after all work on the context's queue. */
bool read_floats(tunefft_context *context, cl_mem buffer, uint64_t first, uint64_t count,
                 float *values, verdict *result);

#endif

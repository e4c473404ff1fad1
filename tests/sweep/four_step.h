/* The reference for one very long f32 transform, in double precision and on all cores. */
#ifndef TESTS_SWEEP_FOUR_STEP_H
#define TESTS_SWEEP_FOUR_STEP_H

#include <stdint.h>

/* The relative L2 error, over all its points, of `spectrum` as the forward transform of the
 * interleaved signal that device_sample() gives for that seed. `log2_length` is at least 8. */
double long_transform_error(const float *spectrum, unsigned log2_length, uint64_t seed);

#endif

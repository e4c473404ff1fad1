/* The forward transform of any kind of problem, on the host and in double precision. */
#ifndef TF_TUNER_HOST_TRANSFORM_H
#define TF_TUNER_HOST_TRANSFORM_H

#include "base/host_fft.h"
#include "problem/problem.h"

/* Transforms `count` packed arrays of the problem's lengths, in place and unscaled. A real-to-real
 * transform takes and leaves real parts. Any other problem gets the whole complex transform. */
tunefft_status tf_host_transform(const tf_problem *problem, tf_complex *data, uint64_t count);

#endif

/* A plain FFT on the host, in double precision. It computes the filters of Bluestein and Rader, and
 * the tuner's reference. It shares no code with the kernels. */
#ifndef TF_BASE_HOST_FFT_H
#define TF_BASE_HOST_FFT_H

#include "base/roots.h"
#include "base/status.h"

/* Transforms the middle axis of data[outer][length][inner] forward, in place. Any length does. */
tunefft_status tf_host_fft(tf_complex *data, uint64_t outer, uint64_t length, uint64_t inner);

#endif

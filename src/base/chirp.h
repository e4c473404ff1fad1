/* The chirp of Bluestein's algorithm, and the spectrum of the filter that is made from it. */
#ifndef TF_BASE_CHIRP_H
#define TF_BASE_CHIRP_H

#include "base/host_fft.h"

/* exp(-pi i k^2 / n). */
tf_complex tf_chirp(uint64_t k, uint64_t n);

/* The filter for a length is padded to rows * row_length, and its spectrum is divided by that. Row
 * r gets bins r, r + rows, ... The spectrum is even, so only rows 0 to rows / 2 are written. */
tunefft_status tf_chirp_spectrum(uint64_t length, uint64_t rows, uint64_t row_length,
                                 tf_complex *spectrum);

#endif

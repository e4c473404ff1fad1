/* What streaming cannot beat: the same bytes up and down at once, with plain OpenCL. */
#ifndef TF_HOST_BENCH_TRANSFERS_H
#define TF_HOST_BENCH_TRANSFERS_H

#include "timing.h"
#include "tunefft.h"

/* One queue writes `input` to the device while another reads as much into `output`, each in
 * transfers of `slice_bytes`. */
timing time_transfers(const tunefft_context *context, const void *input, void *output, size_t bytes,
                      size_t slice_bytes);

#endif

/* The dynamic linker gives the libraries this program's versions of a few OpenCL functions, which
 * count calls and can misbehave. */
#ifndef TESTS_CLFFT_DRIVER_H
#define TESTS_CLFFT_DRIVER_H

#include <stdatomic.h>
#include <stdbool.h>

typedef struct driver_state {
    atomic_int builds;
    atomic_int kernels; /* Created. Every bake makes some. */
    atomic_int buffers; /* Created. */
    atomic_int context_releases;
    int launch_error; /* If not 0, what every launch fails with. */
    bool hides_f64;
    bool hides_platform;
} driver_state;

extern driver_state driver;

#endif

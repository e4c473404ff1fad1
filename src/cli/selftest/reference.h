/* Transforms on the host, which share no code with the library. They are summed with compensation,
 * so that double precision can judge double precision. */
#ifndef TF_CLI_SELFTEST_REFERENCE_H
#define TF_CLI_SELFTEST_REFERENCE_H

#include "tunefft_problem.h"

typedef struct point {
    double re, im;
} point;

/* The points of one entry of the batch. */
size_t reference_points(const tunefft_problem *problem);

/* Transforms one entry forward along all axes, in place and without scaling. The kind is complex,
 * real or a cosine transform. A real signal gets its whole spectrum. */
void reference_transform(const tunefft_problem *problem, point *data);

/* The circular convolution of `data` with the filter that has this spectrum, in place. */
void reference_convolve(const tunefft_problem *problem, const point *spectrum, point *data);

/* The linear convolution along one axis, in TUNEFFT_MODE_SAME and in place. */
void reference_filter(size_t length, const point *taps, size_t tap_count, point *data);

/* The most relative L2 error that docs/reference/limits.md allows one transform. */
double reference_bound(const tunefft_problem *problem);

#endif

/* The figure that stands for several timings. */
#ifndef TF_BENCH_MEDIAN_H
#define TF_BENCH_MEDIAN_H

#include <stdlib.h>

static inline int compare_seconds(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

/* Leaves the times sorted. */
static inline double median(double *seconds, size_t count)
{
    qsort(seconds, count, sizeof *seconds, compare_seconds);
    return (seconds[(count - 1) / 2] + seconds[count / 2]) / 2;
}

#endif

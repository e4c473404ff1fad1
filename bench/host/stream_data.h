/* The data of the streamed batch. Each input is one of a few random signals times a factor of its
 * own, so that gigabytes of transforms can all be verified, and none passes for another. */
#ifndef TF_HOST_BENCH_STREAM_DATA_H
#define TF_HOST_BENCH_STREAM_DATA_H

#include <stddef.h>
#include <stdint.h>

enum { STREAM_POINTS = 1024, STREAM_REALS = 2 * STREAM_POINTS };

typedef struct stream_data {
    float *input;
    float *output;
    size_t count;
    int threads; /* That fill and verify. */
} stream_data;

/* Seeded noise in [-1, 1), of 12 bits. A product with a whole number up to 4096 is exact. */
static inline float noise_at(uint64_t index)
{
    uint64_t bits = (index + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return (float)(bits >> 52U) * 0x1p-11f - 1;
}

/* Writes the input and clears the output. */
void stream_fill(const stream_data *batch);

/* The relative L2 error of the worst transform, against FFTW in double precision. */
double stream_error(const stream_data *batch);

#endif

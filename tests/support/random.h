/* Seeded random numbers that are the same on every machine: SplitMix64. */
#ifndef TESTS_SUPPORT_RANDOM_H
#define TESTS_SUPPORT_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

typedef struct random_stream {
    uint64_t state;
} random_stream;

/* The number at `index` of a stream, for those who fill an array in any order. */
static inline uint64_t random_at(uint64_t seed, uint64_t index)
{
    uint64_t bits = seed + (index + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31U);
}

static inline uint64_t random_bits(random_stream *stream)
{
    stream->state = random_at(stream->state, 0);
    return stream->state;
}

/* From `low` to `high`, both included. */
static inline uint64_t random_between(random_stream *stream, uint64_t low, uint64_t high)
{
    return low + random_bits(stream) % (high - low + 1);
}

static inline bool random_chance(random_stream *stream, unsigned percent)
{
    return random_between(stream, 1, 100) <= percent;
}

/* Uniform in [-1, 1). A mean of zero keeps one large bin from hiding the errors of the others. */
static inline double random_to_sample(uint64_t bits)
{
    return (double)(int64_t)(bits >> 11U) * 0x1p-52 - 1.0;
}

#endif

/* The right answer for a sample of the batch, from FFTW in the next higher precision: double for
 * f32, long double for f64. The sampled transforms lie one after another, each laid out as in the
 * job's output. */
#ifndef TF_BENCH_REFERENCE_H
#define TF_BENCH_REFERENCE_H

#include "data.h"

enum { MAX_SAMPLE_BLOCKS = 8 };

/* Blocks of consecutive transforms, spread evenly from the first of the batch to the last. */
typedef struct sample {
    size_t block_count;
    size_t block_transforms;
    size_t first[MAX_SAMPLE_BLOCKS];
} sample;

sample reference_sample(const job *work);

size_t reference_bytes(const job *work);

/* Fills `data->reference`. It starts threads, so the parent must leave it to a child. */
bool reference_compute(const job *work, const shared_data *data, int threads);

typedef struct error_sums {
    long double difference;
    long double reference;
} error_sums;

/* Adds the squares for `count` reals of output, which start at real number `start` of the sample.
 * Padding is left out. */
void reference_compare(const job *work, const shared_data *data, size_t start, const void *output,
                       size_t count, error_sums *sums);

/* The relative L2 error above which a result is wrong, and not just inaccurate. */
double reference_tolerance(const job *work);

#endif

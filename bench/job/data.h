/* The random input and the reference output, in memory that all processes share, and the tables of
 * pipelines. */
#ifndef TF_BENCH_DATA_H
#define TF_BENCH_DATA_H

#include "job.h"
#include "system.h"

typedef struct shared_data {
    shared_memory memory;
    size_t reference_offset;
    void *input;
    void *reference; /* See reference.h. */

    /* Only the parent's copy of these is current. */
    uint64_t generation; /* Changes whenever `input` does. */
    size_t filled_bytes;
    size_t filled_real_bytes;
    bool made_hermitian;
} shared_data;

/* Call this before any worker starts. Reports a failure. */
bool data_create(shared_data *data, size_t input_bytes, size_t reference_bytes);
void data_release(shared_data *data);

/* Makes the pointers of a child's copy of the struct its own. Reports a failure. */
bool data_map(shared_data *data);

/* Makes `input` a valid input of the job, uniform in [-1, 1), and the same on every run. Most jobs
 * find it so already. */
void data_prepare(shared_data *data, const job *work);

/* The size of a pipeline's table: a convolution's filter, which is laid out as one input, a
 * window of one real per point, or an operator's real factor. 0 for a plain transform. */
size_t data_table_bytes(const job *work);

/* The table, which is the same in every process. The caller frees it. */
void *data_make_table(const job *work);

/* One real number of an array in the job's precision. */
double real_at(const job *work, const void *array, size_t index);

#endif

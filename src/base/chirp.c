/* A long filter's spectrum is most of the time that its plan takes. So it is split like a long
 * transform on the device, into columns and then rows, which fit the cache and go to all cores.
 *
 * The filter is even. So column L - c has the spectrum of column c backwards, and needs the
 * conjugates of its twiddles. */
#include "base/chirp.h"

#include "base/numbers.h"
#include "base/os.h"

#include <stdlib.h>

enum { BLOCK_POINTS = 1 << 12 };

typedef struct filter {
    uint64_t length, rows, row_length;
    uint64_t block_columns, block_rows;
    tf_complex *spectrum;
} filter;

tf_complex tf_chirp(uint64_t k, uint64_t n)
{
    return tf_root_of_unity(tf_product_modulo(k, k, 2 * n), 2 * n);
}

static tf_complex filter_at(const filter *job, uint64_t n)
{
    const uint64_t padded = job->rows * job->row_length;
    const uint64_t k = tf_min(n, padded - n);
    const tf_complex chirp = k < job->length ? tf_chirp(k, job->length) : (tf_complex){0, 0};
    return (tf_complex){chirp.re / (double)padded, -chirp.im / (double)padded};
}

static tunefft_status transform_columns(void *argument, uint64_t block)
{
    const filter *job = argument;
    const uint64_t first = block * job->block_columns;
    const uint64_t count = tf_min(job->block_columns, job->row_length / 2 + 1 - first);
    tf_complex *columns = calloc(job->rows * count, sizeof *columns);
    for (uint64_t row = 0; columns && row < job->rows; row++) {
        for (uint64_t i = 0; i < count; i++) {
            columns[row * count + i] = filter_at(job, row * job->row_length + first + i);
        }
    }
    const tunefft_status status =
        columns ? tf_host_fft(columns, 1, job->rows, count) : TF_OUT_OF_MEMORY();
    for (uint64_t row = 0; status == TUNEFFT_OK && 2 * row <= job->rows; row++) {
        const tf_complex *own = columns + row * count;
        const tf_complex *mirror = columns + (row ? job->rows - row : 0) * count;
        tf_complex *target = job->spectrum + row * job->row_length;
        for (uint64_t i = 0, column = first; i < count; i++, column++) {
            const tf_complex twiddle = tf_root_of_unity(row * column, job->rows * job->row_length);
            target[column ? job->row_length - column : 0] =
                tf_complex_multiply(mirror[i], tf_complex_conjugate(twiddle));
            target[column] = tf_complex_multiply(own[i], twiddle);
        }
    }
    free(columns);
    return status;
}

static tunefft_status transform_rows(void *argument, uint64_t block)
{
    const filter *job = argument;
    const uint64_t first = block * job->block_rows;
    return tf_host_fft(job->spectrum + first * job->row_length,
                       tf_min(job->block_rows, job->rows / 2 + 1 - first), job->row_length, 1);
}

tunefft_status tf_chirp_spectrum(uint64_t length, uint64_t rows, uint64_t row_length,
                                 tf_complex *spectrum)
{
    filter job = {length, rows, row_length, tf_divide_up(BLOCK_POINTS, rows),
                  tf_divide_up(BLOCK_POINTS, row_length)};
    job.spectrum = spectrum;
    TF_TRY(tf_try_each(transform_columns, &job, row_length / 2 / job.block_columns + 1));
    return tf_try_each(transform_rows, &job, rows / 2 / job.block_rows + 1);
}

/* FFTW computes the twiddles of a whole long transform on one core, which would take most of the
 * check's time. So the transform is split once here, and FFTW does the short ones in threads.
 *
 * With N = A B, sample n = a B + b, bin k = p + A q and w = exp(-2 pi i / N):
 *
 *     Y[b][p] = w^(b p) (sum over a of x[a B + b] w^(B a p))      B transforms of length A
 *     X[p + A q] = sum over b of Y[b][p] w^(A b q)                A transforms of length B
 */
#include "four_step.h"

#include <complex.h>
#include <fftw3.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "device_data.h"
#include "support/reference.h"

/* The second step gathers this many neighbouring values of p at once, to use whole cache lines. Its
 * rows are padded so that they fall into different cache sets. */
enum { BLOCK = 16, PADDING = 4 };

typedef struct split {
    unsigned log2_a;
    uint64_t a_count;
    uint64_t b_count;
    uint64_t seed;
    const float *spectrum;
    fftw_complex *middle; /* Y */
    fftw_complex *fine;   /* w^j for j below A */
    fftw_complex *coarse; /* w^(A j) for j below B */
    fftw_plan first_plan;
    fftw_plan second_plan;
    double *errors; /* Sums of squares, for each block. */
    double *norms;
    _Atomic uint64_t next;
} split;

static void *first_step(void *argument)
{
    split *job = argument;
    for (uint64_t b = job->next++; b < job->b_count; b = job->next++) {
        fftw_complex *row = job->middle + b * job->a_count;
        for (uint64_t a = 0; a < job->a_count; a++) {
            const uint64_t n = a * job->b_count + b;
            row[a] = device_sample(job->seed, 2 * n) + I * device_sample(job->seed, 2 * n + 1);
        }
        fftw_execute_dft(job->first_plan, row, row);
        for (uint64_t p = 0; p < job->a_count; p++) {
            row[p] *= job->coarse[(b * p) >> job->log2_a] * job->fine[(b * p) & (job->a_count - 1)];
        }
    }
    return NULL;
}

static double squared(fftw_complex value)
{
    return creal(value) * creal(value) + cimag(value) * cimag(value);
}

static void compare_block(split *job, uint64_t block, const fftw_complex *rows, uint64_t pitch)
{
    double error = 0;
    double norm = 0;
    for (uint64_t q = 0; q < job->b_count; q++) {
        for (uint64_t i = 0; i < BLOCK; i++) {
            const float *actual = job->spectrum + 2 * (block * BLOCK + i + job->a_count * q);
            error += squared(actual[0] + I * actual[1] - rows[i * pitch + q]);
            norm += squared(rows[i * pitch + q]);
        }
    }
    job->errors[block] = error;
    job->norms[block] = norm;
}

static void *second_step(void *argument)
{
    split *job = argument;
    const uint64_t pitch = job->b_count + PADDING;
    fftw_complex *rows = allocate(BLOCK * pitch, sizeof *rows);
    for (uint64_t block = job->next++; block < job->a_count / BLOCK; block = job->next++) {
        for (uint64_t b = 0; b < job->b_count; b++) {
            for (uint64_t i = 0; i < BLOCK; i++) {
                rows[i * pitch + b] = job->middle[b * job->a_count + block * BLOCK + i];
            }
        }
        for (uint64_t i = 0; i < BLOCK; i++) {
            fftw_execute_dft(job->second_plan, rows + i * pitch, rows + i * pitch);
        }
        compare_block(job, block, rows, pitch);
    }
    free(rows);
    return NULL;
}

/* The calling thread works too, so the step gets done even if no thread starts. */
static void run_on_all_cores(void *(*step)(void *), split *job)
{
    enum { MAX_THREADS = 64 };
    const long cores = sysconf(_SC_NPROCESSORS_ONLN);
    pthread_t threads[MAX_THREADS];
    long started = 0;
    job->next = 0;
    while (started < cores - 1 && started < MAX_THREADS &&
           pthread_create(&threads[started], NULL, step, job) == 0) {
        started++;
    }
    step(job);
    while (started > 0) {
        pthread_join(threads[--started], NULL);
    }
}

static fftw_complex *roots(uint64_t count, uint64_t order)
{
    fftw_complex *table = allocate(count, sizeof *table);
    for (uint64_t j = 0; j < count; j++) {
        table[j] = cexp(I * (-2 * M_PI * (double)j / (double)order));
    }
    return table;
}

double long_transform_error(const float *spectrum, unsigned log2_length, uint64_t seed)
{
    const uint64_t length = UINT64_C(1) << log2_length;
    split job = {.log2_a = log2_length / 2, .seed = seed, .spectrum = spectrum};
    job.a_count = UINT64_C(1) << job.log2_a;
    job.b_count = length >> job.log2_a;
    job.middle = allocate(length, sizeof *job.middle);
    job.fine = roots(job.a_count, length);
    job.coarse = roots(job.b_count, job.b_count);
    job.errors = allocate(job.a_count / BLOCK, sizeof *job.errors);
    job.norms = allocate(job.a_count / BLOCK, sizeof *job.norms);
    job.first_plan =
        fftw_plan_dft_1d((int)job.a_count, job.middle, job.middle, FFTW_FORWARD, FFTW_ESTIMATE);
    job.second_plan =
        fftw_plan_dft_1d((int)job.b_count, job.middle, job.middle, FFTW_FORWARD, FFTW_ESTIMATE);

    run_on_all_cores(first_step, &job);
    run_on_all_cores(second_step, &job);
    double error = 0;
    double norm = 0;
    for (uint64_t block = 0; block < job.a_count / BLOCK; block++) {
        error += job.errors[block];
        norm += job.norms[block];
    }

    fftw_destroy_plan(job.first_plan);
    fftw_destroy_plan(job.second_plan);
    free(job.middle);
    free(job.fine);
    free(job.coarse);
    free(job.errors);
    free(job.norms);
    return sqrt(error / norm);
}

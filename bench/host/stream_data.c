/* Fills and verifies the streamed batch on all cores. */
#include "stream_data.h"

#include "common/real_fftw.h"
#include "report.h"

#include <fftw3.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* Inputs repeat only after 8 GiB. */
enum { SIGNALS = 257, FACTORS = 4096 };

typedef struct share {
    const stream_data *batch;
    const double *table; /* The signals or their spectra. */
    size_t first;
    size_t end;
    double error;
    pthread_t thread;
    bool has_thread;
} share;

static double factor_of(size_t index)
{
    return (double)(1 + index / SIGNALS % FACTORS);
}

static void *fill_share(void *argument)
{
    const share *part = argument;
    for (size_t index = part->first; index < part->end; index++) {
        const double *signal = part->table + index % SIGNALS * STREAM_REALS;
        const double factor = factor_of(index);
        for (size_t i = 0; i < STREAM_REALS; i++) {
            part->batch->input[index * STREAM_REALS + i] = (float)(factor * signal[i]);
        }
        memset(part->batch->output + index * STREAM_REALS, 0, STREAM_REALS * sizeof(float));
    }
    return NULL;
}

static void *verify_share(void *argument)
{
    share *part = argument;
    double worst = 0;
    for (size_t index = part->first; index < part->end; index++) {
        const double *spectrum = part->table + index % SIGNALS * STREAM_REALS;
        const double factor = factor_of(index);
        double difference = 0;
        double reference = 0;
        for (size_t i = 0; i < STREAM_REALS; i++) {
            const double wanted = factor * spectrum[i];
            const double off = part->batch->output[index * STREAM_REALS + i] - wanted;
            difference += off * off;
            reference += wanted * wanted;
        }
        worst = isnan(difference) ? INFINITY : fmax(worst, sqrt(difference / reference));
    }
    part->error = worst;
    return NULL;
}

/* Gives the largest error of a share, and frees the table. */
static double on_all_cores(const stream_data *batch, double *table, void *(*work)(void *))
{
    const size_t count = (size_t)batch->threads;
    share *shares = resize_array(NULL, count, sizeof *shares);
    for (size_t i = 0; i < count; i++) {
        shares[i] = (share){.batch = batch,
                            .table = table,
                            .first = batch->count * i / count,
                            .end = batch->count * (i + 1) / count};
        shares[i].has_thread = pthread_create(&shares[i].thread, NULL, work, &shares[i]) == 0;
    }
    double error = 0;
    for (size_t i = 0; i < count; i++) {
        if (shares[i].has_thread) {
            pthread_join(shares[i].thread, NULL);
        } else {
            work(&shares[i]);
        }
        error = fmax(error, shares[i].error);
    }
    free(shares);
    free(table);
    return error;
}

static double *make_signals(void)
{
    double *signals = resize_array(NULL, SIGNALS * STREAM_REALS, sizeof *signals);
    for (size_t i = 0; i < SIGNALS * STREAM_REALS; i++) {
        signals[i] = noise_at(i);
    }
    return signals;
}

void stream_fill(const stream_data *batch)
{
    on_all_cores(batch, make_signals(), fill_share);
}

double stream_error(const stream_data *batch)
{
    double *table = make_signals();
    fftw_complex *data = (fftw_complex *)table;
    fftw_plan plan = REAL_FFTW(fftw_plan_many_dft)(1, (int[]){STREAM_POINTS}, SIGNALS, data, NULL,
                                                   1, STREAM_POINTS, data, NULL, 1, STREAM_POINTS,
                                                   FFTW_FORWARD, FFTW_ESTIMATE);
    REAL_FFTW(fftw_execute)(plan);
    REAL_FFTW(fftw_destroy_plan)(plan);
    return on_all_cores(batch, table, verify_share);
}

/* The right answer for a sample of the batch. */
#include "reference.h"

#include "fftw_api.h"

#include <float.h>
#include <math.h>

enum { RUN_POINTS = 1 << 16, SAMPLE_POINTS = RUN_POINTS * MAX_SAMPLE_RUNS };

sample reference_sample(const job *work)
{
    const size_t batch = work->problem.batch;
    sample chosen = {.run_transforms = work->points < RUN_POINTS ? RUN_POINTS / work->points : 1};
    chosen.run_count = work->points < RUN_POINTS ? MAX_SAMPLE_RUNS : SAMPLE_POINTS / work->points;
    if (chosen.run_count < 2) {
        chosen.run_count = 2;
    }
    if (batch <= chosen.run_count * chosen.run_transforms) {
        return (sample){.run_count = 1, .run_transforms = batch};
    }
    for (size_t run = 0; run < chosen.run_count; run++) {
        chosen.first[run] = (batch - chosen.run_transforms) * run / (chosen.run_count - 1);
    }
    return chosen;
}

static size_t sample_bytes(const job *work, const side *data)
{
    const sample chosen = reference_sample(work);
    return chosen.run_count * chosen.run_transforms * data->transform_reals *
           (work->f64 ? sizeof(long double) : sizeof(double));
}

size_t reference_bytes(const job *work)
{
    return sample_bytes(work, &work->output);
}

static void widen_sample(const job *work, const sample *chosen, const void *input, void *wide)
{
    const size_t run_reals = chosen->run_transforms * work->input.transform_reals;
    for (size_t run = 0; run < chosen->run_count; run++) {
        const size_t from = chosen->first[run] * work->input.transform_reals;
        for (size_t i = 0; i < run_reals; i++) {
            if (work->f64) {
                ((long double *)wide)[run * run_reals + i] = real_at(work, input, from + i);
            } else {
                ((double *)wide)[run * run_reals + i] = real_at(work, input, from + i);
            }
        }
    }
}

bool reference_compute(const job *work, const shared_data *data, int threads)
{
    const fftw_api *api = work->f64 ? &fftw_long_double_api : &fftw_double_api;
    const sample chosen = reference_sample(work);
    const fftw_request request = {.work = work,
                                  .batch = chosen.run_count * chosen.run_transforms,
                                  .input = fftw_malloc(sample_bytes(work, &work->input)),
                                  .output = data->reference,
                                  .flags = FFTW_ESTIMATE,
                                  .threads = threads,
                                  .limit_seconds = FFTW_NO_TIMELIMIT};
    void *plan = request.input ? api->plan(&request) : NULL;
    const bool planned = plan != NULL;
    if (planned) {
        widen_sample(work, &chosen, data->input, request.input);
        api->execute(plan);
        api->destroy(plan);
    }
    fftw_free(request.input);
    return planned;
}

void reference_compare(const job *work, const shared_data *data, size_t start, const void *output,
                       size_t count, error_sums *sums)
{
    error_sums total = *sums;
    size_t column = start % work->output.row_pitch;
    for (size_t i = 0; i < count; i++) {
        if (column < work->output.row_reals) {
            const long double expected = work->f64
                                             ? ((const long double *)data->reference)[start + i]
                                             : ((const double *)data->reference)[start + i];
            const long double difference = real_at(work, output, i) - expected;
            total.difference += difference * difference;
            total.reference += expected * expected;
        }
        column = column + 1 < work->output.row_pitch ? column + 1 : 0;
    }
    *sums = total;
}

double reference_tolerance(const job *work)
{
    const double epsilon = work->f64 ? DBL_EPSILON : FLT_EPSILON;
    return 100 * epsilon * sqrt(log2(fmax(16, (double)work->points)));
}

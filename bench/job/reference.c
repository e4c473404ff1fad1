/* The right answer for a sample of the batch. */
#include "reference.h"

#include "fftw_api.h"
#include "steps.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_POINTS = 1 << 16, SAMPLE_POINTS = BLOCK_POINTS * MAX_SAMPLE_BLOCKS };

sample reference_sample(const job *work)
{
    const size_t batch = work->problem.batch;
    const bool is_short = work->points < BLOCK_POINTS;
    sample chosen = {.block_count = is_short ? MAX_SAMPLE_BLOCKS : SAMPLE_POINTS / work->points,
                     .block_transforms = is_short ? BLOCK_POINTS / work->points : 1};
    if (chosen.block_count < 2) {
        chosen.block_count = 2;
    }
    if (batch <= chosen.block_count * chosen.block_transforms) {
        return (sample){.block_count = 1, .block_transforms = batch};
    }
    for (size_t block = 0; block < chosen.block_count; block++) {
        chosen.first[block] = (batch - chosen.block_transforms) * block / (chosen.block_count - 1);
    }
    return chosen;
}

static size_t wide_bytes(const job *work, size_t reals)
{
    return reals * (work->f64 ? sizeof(long double) : sizeof(double));
}

static long double wide_at(const job *work, const void *wide, size_t index)
{
    return work->f64 ? ((const long double *)wide)[index] : ((const double *)wide)[index];
}

static void set_wide(const job *work, void *wide, size_t index, long double value)
{
    if (work->f64) {
        ((long double *)wide)[index] = value;
    } else {
        ((double *)wide)[index] = (double)value;
    }
}

static size_t sample_transforms(const job *work)
{
    const sample chosen = reference_sample(work);
    return chosen.block_count * chosen.block_transforms;
}

size_t reference_bytes(const job *work)
{
    return wide_bytes(work, sample_transforms(work) * work->output.transform_reals);
}

static void widen_sample(const job *work, const void *input, void *wide)
{
    const sample chosen = reference_sample(work);
    const size_t block_reals = chosen.block_transforms * work->input.transform_reals;
    for (size_t block = 0; block < chosen.block_count; block++) {
        const size_t from = chosen.first[block] * work->input.transform_reals;
        for (size_t i = 0; i < block_reals; i++) {
            set_wide(work, wide, block * block_reals + i, real_at(work, input, from + i));
        }
    }
}

static bool transform(const job *work, size_t batch, void *input, void *output, int threads)
{
    const fftw_api *api = work->f64 ? &fftw_long_double_api : &fftw_double_api;
    /* FFTW_ESTIMATE leaves the arrays alone while it plans. */
    const fftw_request request = {.work = work,
                                  .batch = batch,
                                  .input = input,
                                  .output = output,
                                  .flags = FFTW_ESTIMATE,
                                  .threads = threads,
                                  .limit_seconds = FFTW_NO_TIMELIMIT};
    void *plan = api->plan(&request);
    if (!plan) {
        return false;
    }
    api->execute(plan);
    api->destroy(plan);
    return true;
}

/* The wide arrays of a pipeline. Signals and spectra have room for one more than the sample. */
typedef struct pipeline_arrays {
    job forward;
    size_t batch;
    int threads;
    const void *table;
    void *signals;
    void *spectra;
    void *output;
} pipeline_arrays;

static bool convolve(const pipeline_arrays *arrays)
{
    const job *work = &arrays->forward;
    const size_t signal_reals = work->input.transform_reals;
    const size_t spectrum_reals = work->output.transform_reals;
    for (size_t i = 0; i < signal_reals; i++) {
        set_wide(work, arrays->signals, arrays->batch * signal_reals + i,
                 real_at(work, arrays->table, i) / (long double)work->points);
    }
    if (!transform(work, arrays->batch + 1, arrays->signals, arrays->spectra, arrays->threads)) {
        return false;
    }
    const size_t filter_start = arrays->batch * spectrum_reals;
    for (size_t i = 0; i < filter_start; i += 2) {
        const size_t k = filter_start + i % spectrum_reals;
        const long double x[] = {wide_at(work, arrays->spectra, i),
                                 wide_at(work, arrays->spectra, i + 1)};
        const long double h[] = {wide_at(work, arrays->spectra, k),
                                 wide_at(work, arrays->spectra, k + 1)};
        set_wide(work, arrays->spectra, i, x[0] * h[0] - x[1] * h[1]);
        set_wide(work, arrays->spectra, i + 1, x[0] * h[1] + x[1] * h[0]);
    }
    const job inverse = job_transform(work, true);
    return transform(&inverse, arrays->batch, arrays->spectra, arrays->output, arrays->threads);
}

static bool take_power(const pipeline_arrays *arrays)
{
    const job *work = &arrays->forward;
    const size_t count = arrays->batch * work->points;
    for (size_t i = 0; i < 2 * count; i++) {
        const double weight = real_at(work, arrays->table, i / 2 % work->points);
        set_wide(work, arrays->signals, i, weight * wide_at(work, arrays->signals, i));
    }
    if (!transform(work, arrays->batch, arrays->signals, arrays->spectra, arrays->threads)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        const long double real = wide_at(work, arrays->spectra, 2 * i);
        const long double imaginary = wide_at(work, arrays->spectra, 2 * i + 1);
        set_wide(work, arrays->output, i, real * real + imaginary * imaginary);
    }
    return true;
}

static bool compute_pipeline(const job *work, const shared_data *data, int threads)
{
    const job forward = job_transform(work, false);
    const size_t batch = sample_transforms(work);
    void *table = data_make_table(work);
    const pipeline_arrays arrays = {
        .forward = forward,
        .batch = batch,
        .threads = threads,
        .table = table,
        .signals = fftw_malloc(wide_bytes(work, (batch + 1) * forward.input.transform_reals)),
        .spectra = fftw_malloc(wide_bytes(work, (batch + 1) * forward.output.transform_reals)),
        .output = data->reference};
    bool done = arrays.signals && arrays.spectra;
    if (done) {
        widen_sample(work, data->input, arrays.signals);
        done = work->pipeline == PIPELINE_POWER ? take_power(&arrays) : convolve(&arrays);
    }
    fftw_free(arrays.signals);
    fftw_free(arrays.spectra);
    free(table);
    return done;
}

/* Copies the elements of a box into a dense array, or out of one. */
static void move_box(const job *work, const box *side, size_t batch, bool to_dense, char *packed,
                     char *dense)
{
    const size_t bytes = wide_bytes(work, side->width);
    const size_t whole = side->whole[0] * side->whole[1] * side->whole[2];
    size_t *places = box_places(work, side, false);
    if (to_dense) {
        memset(dense, 0, batch * whole * bytes);
    }
    for (size_t entry = 0; entry < batch; entry++, dense += whole * bytes) {
        for (size_t i = 0; i < side->elements; i++, packed += bytes) {
            char *place = dense + places[i] * bytes;
            memcpy(to_dense ? place : packed, to_dense ? packed : place, bytes);
        }
    }
    free(places);
}

/* One step, from what is held of its input to what is held of its output. */
static bool take_step(const job *work, const step *own, void *from, void *to, int threads)
{
    const size_t batch = sample_transforms(work);
    const size_t reals[] = {own->dense.input.transform_reals, own->dense.output.transform_reals};
    void *const held[] = {from, to};
    void *dense[2];
    for (int end = 0; end < 2; end++) {
        dense[end] = own->sides[end].is_pruned ? fftw_malloc(wide_bytes(work, batch * reals[end]))
                                               : held[end];
    }
    bool done = dense[0] && dense[1];
    if (done && dense[0] != from) {
        move_box(work, &own->sides[0], batch, true, from, dense[0]);
    }
    done = done && transform(&own->dense, batch, dense[0], dense[1], threads);
    if (done && dense[1] != to) {
        move_box(work, &own->sides[1], batch, false, to, dense[1]);
    }
    fftw_free(dense[0] == from ? NULL : dense[0]);
    fftw_free(dense[1] == to ? NULL : dense[1]);
    return done;
}

static bool compute_steps(const job *work, const shared_data *data, int threads)
{
    step steps[2];
    const int count = job_steps(work, steps);
    const box *middle = &steps->sides[1];
    const size_t batch = sample_transforms(work);
    const size_t reals = count == 2 ? batch * middle->elements * middle->width : 1;
    void *input = fftw_malloc(wide_bytes(work, batch * work->input.transform_reals));
    void *between = fftw_malloc(wide_bytes(work, reals));
    bool done = input && between;
    if (done) {
        widen_sample(work, data->input, input);
        done = take_step(work, steps, input, count == 2 ? between : data->reference, threads);
    }
    if (done && work->problem.factor) {
        void *factor = data_make_table(work);
        for (size_t i = 0; i < reals; i++) {
            set_wide(work, between, i,
                     wide_at(work, between, i) *
                         real_at(work, factor, i / middle->width % middle->elements));
        }
        free(factor);
    }
    done = done && (count == 1 || take_step(work, &steps[1], between, data->reference, threads));
    fftw_free(input);
    fftw_free(between);
    return done;
}

bool reference_compute(const job *work, const shared_data *data, int threads)
{
    if (work->has_steps) {
        return compute_steps(work, data, threads);
    }
    if (work->pipeline != PIPELINE_NONE) {
        return compute_pipeline(work, data, threads);
    }
    const size_t batch = sample_transforms(work);
    void *input = fftw_malloc(wide_bytes(work, batch * work->input.transform_reals));
    if (!input) {
        return false;
    }
    widen_sample(work, data->input, input);
    const bool done = transform(work, batch, input, data->reference, threads);
    fftw_free(input);
    return done;
}

void reference_compare(const job *work, const shared_data *data, size_t start, const void *output,
                       size_t count, error_sums *sums)
{
    error_sums total = *sums;
    size_t column = start % work->output.row_pitch;
    for (size_t i = 0; i < count; i++) {
        if (column < work->output.row_reals) {
            const long double expected = wide_at(work, data->reference, start + i);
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
    /* Rounding the output to half precision moves each value by at most 2^-11 of itself. */
    const double storage = work->half ? 0x1p-10 : 0;
    return storage + 100 * epsilon * sqrt(log2(fmax(16, (double)work->points)));
}

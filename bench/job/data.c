/* The random input and the reference output, in memory that all processes share, and the tables of
 * pipelines. */
#include "data.h"

#include "steps.h"

#include <errno.h>
#include <math.h>
#include <string.h>

enum { PAGE_BYTES = 4096 };

static bool cannot_allocate(size_t bytes)
{
    return FAIL("cannot allocate %zu MiB: %s", bytes >> 20U, strerror(errno));
}

bool data_create(shared_data *data, size_t input_bytes, size_t reference_bytes)
{
    *data = (shared_data){.reference_offset = (input_bytes / PAGE_BYTES + 1) * PAGE_BYTES};
    const size_t bytes = data->reference_offset + reference_bytes;
    return shared_memory_create(&data->memory, bytes) ? data_map(data) : cannot_allocate(bytes);
}

bool data_map(shared_data *data)
{
    data->input = shared_memory_map(&data->memory);
    if (!data->input) {
        return cannot_allocate(data->memory.bytes);
    }
    data->reference = (char *)data->input + data->reference_offset;
    return true;
}

void data_release(shared_data *data)
{
    if (data->memory.bytes > 0) {
        shared_memory_release(&data->memory, data->input);
    }
    *data = (shared_data){0};
}

/* SplitMix64 of the index, so a value does not depend on which others were drawn. */
static double random_at(uint64_t index)
{
    uint64_t bits = (index + 1) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
    bits ^= bits >> 31U;
    return (double)(int64_t)(bits >> 11U) * 0x1p-52 - 1.0;
}

/* Scaled by the difference of the exponents' biases, a float has the bits of a half, and 13 more.
 */
static const float half_bias = 0x1p112f;
enum { HALF_SHIFT = 13, HALF_SIGN = 0x8000, HALF_EXPONENT = 0x7C00 };

/* Rounds towards zero. The value must be in range. */
static cl_half to_half(float value)
{
    const float scaled = fabsf(value) / half_bias;
    uint32_t bits = 0;
    memcpy(&bits, &scaled, sizeof bits);
    return (cl_half)((bits >> HALF_SHIFT) | (value < 0 ? HALF_SIGN : 0U));
}

/* An infinity gives NaN too. */
static float from_half(uint32_t half)
{
    if ((half & HALF_EXPONENT) == HALF_EXPONENT) {
        return NAN;
    }
    const uint32_t bits = (half % HALF_SIGN) << HALF_SHIFT;
    float scaled = 0;
    memcpy(&scaled, &bits, sizeof scaled);
    return (half & HALF_SIGN ? -half_bias : half_bias) * scaled;
}

double real_at(const job *work, const void *array, size_t index)
{
    if (work->half) {
        return from_half(((const cl_half *)array)[index]);
    }
    return work->f64 ? ((const double *)array)[index] : (double)((const float *)array)[index];
}

static void set_real(const job *work, void *array, size_t index, double value)
{
    if (work->f64) {
        ((double *)array)[index] = value;
    } else if (work->half) {
        ((cl_half *)array)[index] = to_half((float)value);
    } else {
        ((float *)array)[index] = (float)value;
    }
}

/* The row whose index along every axis is the negative of this row's. */
static size_t mirrored_row(const job *work, size_t row)
{
    size_t mirror = 0;
    size_t stride = 1;
    for (int axis = (int)work->problem.rank - 2; axis >= 0; axis--) {
        const size_t length = work->problem.shape[axis];
        mirror += (length - row % length) % length * stride;
        row /= length;
        stride *= length;
    }
    return mirror;
}

/* In the spectrum of a real signal, the zero and Nyquist columns are their own conjugate mirror
 * images. Libraries differ in what they make of any other values there. */
static void make_column_hermitian(const job *work, void *spectrum, size_t column)
{
    const size_t pitch = work->input.row_pitch;
    for (size_t transform = 0; transform < work->problem.batch; transform++) {
        const size_t start = transform * work->input.transform_reals + 2 * column;
        for (size_t row = 0; row < work->rows; row++) {
            const size_t from = start + row * pitch;
            const size_t to = start + mirrored_row(work, row) * pitch;
            set_real(work, spectrum, to, real_at(work, spectrum, from));
            set_real(work, spectrum, to + 1, to == from ? 0 : -real_at(work, spectrum, from + 1));
        }
    }
}

/* A real job whose whole spectrum is laid out as the input of this one. */
static job with_whole_input(const job *work)
{
    job whole = *work;
    const uint32_t last = work->problem.rank - 1;
    for (uint32_t axis = 0; axis <= last; axis++) {
        const uint64_t held = work->problem.spectrum_lengths[axis];
        uint64_t *length = &whole.problem.shape[axis];
        *length = !held                ? *length
                  : axis < last        ? held
                  : held > *length / 2 ? *length
                                       : 2 * held - 1;
    }
    return job_transform(&whole, true);
}

void data_prepare(shared_data *data, const job *work)
{
    if (data->made_hermitian || data->filled_real_bytes != work->real_bytes) {
        data->filled_bytes = 0;
        data->filled_real_bytes = work->real_bytes;
        data->generation++;
    }
    const size_t count = work->input.bytes / work->real_bytes;
    for (size_t i = data->filled_bytes / work->real_bytes; i < count; i++) {
        set_real(work, data->input, i, random_at(i));
    }
    if (data->filled_bytes < work->input.bytes) {
        data->filled_bytes = work->input.bytes;
    }

    data->made_hermitian = work->real && work->inverse;
    if (data->made_hermitian) {
        const job whole = with_whole_input(work);
        const size_t length = whole.problem.shape[whole.problem.rank - 1];
        make_column_hermitian(&whole, data->input, 0);
        if (length % 2 == 0) {
            make_column_hermitian(&whole, data->input, length / 2);
        }
        data->generation++;
    }
}

size_t data_table_bytes(const job *work)
{
    if (work->pipeline == PIPELINE_CONVOLUTION) {
        return work->input.transform_reals * work->real_bytes;
    }
    if (work->problem.factor) {
        step steps[2];
        job_steps(work, steps);
        return steps->sides[1].elements * work->real_bytes;
    }
    return work->pipeline == PIPELINE_POWER ? work->points * work->real_bytes : 0;
}

/* Hamming's, which is nowhere zero. */
static double window_at(size_t index, size_t points)
{
    return 0.54 - 0.46 * cos(2 * M_PI * (double)index / (double)points);
}

void *data_make_table(const job *work)
{
    const size_t count = data_table_bytes(work) / work->real_bytes;
    void *table = resize_array(NULL, count, work->real_bytes);
    const bool is_symmetric = work->problem.factor && work->real && !work->inverse;
    const size_t row_length = count / work->rows;
    for (size_t i = 0; i < count; i++) {
        /* A factor keeps a real signal's spectrum its own mirror image. */
        const size_t mirror =
            is_symmetric ? mirrored_row(work, i / row_length) * row_length + i % row_length : i;
        const size_t drawn = mirror < i ? mirror : i;
        /* The filter is drawn from the far end of the input's sequence. */
        const bool is_window = work->pipeline == PIPELINE_POWER;
        set_real(work, table, i, is_window ? window_at(i, count) : random_at(~(uint64_t)drawn - 1));
    }
    return table;
}

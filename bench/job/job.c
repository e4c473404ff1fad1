/* One problem as every library gets it. */
#include "job.h"

#include "base/numbers.h"
#include "steps.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static layout make_layout(const job *work, size_t row_reals, size_t row_pitch)
{
    const uint64_t transform_reals = tf_multiply(work->rows, row_pitch);
    const uint64_t reals = tf_multiply(transform_reals, work->problem.batch);
    return (layout){row_reals, row_pitch, (size_t)transform_reals,
                    (size_t)tf_min(tf_multiply(reals, work->real_bytes), SIZE_MAX)};
}

static void lay_out(job *work)
{
    const size_t length = work->problem.shape[work->problem.rank - 1];
    work->rows = 1;
    for (uint32_t axis = 0; axis + 1 < work->problem.rank; axis++) {
        work->rows *= work->problem.shape[axis];
    }
    work->points = work->rows * length;

    const size_t complex_reals = 2 * (work->real ? length / 2 + 1 : length);
    const size_t spectrum_reals = work->real_to_real ? length : complex_reals;
    const size_t signal_reals = work->real || work->real_to_real ? length : 2 * length;
    const layout spectrum = make_layout(work, spectrum_reals, spectrum_reals);
    const layout signal =
        make_layout(work, signal_reals, work->in_place ? spectrum_reals : signal_reals);
    work->input = work->inverse ? spectrum : signal;
    work->output = work->inverse ? signal : spectrum;
    if (work->pipeline == PIPELINE_CONVOLUTION) {
        work->output = signal;
    } else if (work->pipeline == PIPELINE_POWER) {
        work->output = make_layout(work, length, length);
    }
}

static layout lay_out_box(const job *work, const box *side)
{
    const size_t row = side->is_sphere ? side->elements : side->held[BOX_RANK - 1];
    job rows = *work;
    rows.rows = side->elements / row;
    return make_layout(&rows, row * side->width, row * side->width);
}

job job_create(const suite_entry *entry, cl_device_type device_type, bool inverse, bool in_place)
{
    /* The batch comes first, so that the overrides leave it as it is and runs can be compared. */
    job work = {.problem = suite_fill_working_set(&entry->problem, device_type)};
    const bool written_in_place = work.problem.placement == TUNEFFT_IN_PLACE;
    snprintf(work.name, sizeof work.name, "%s%s", entry->text,
             in_place && !written_in_place ? "-inplace" : "");
    work.pipeline = entry->pipeline;
    work.real = work.problem.kind == TUNEFFT_REAL;
    work.real_to_real = !work.real && work.problem.kind != TUNEFFT_COMPLEX;
    work.f64 = work.problem.precision == TUNEFFT_F64;
    work.half = work.problem.signal_storage == TUNEFFT_STORAGE_F16;
    work.inverse = inverse || suite_direction(&work.problem) == TUNEFFT_INVERSE;
    work.in_place = in_place || written_in_place;
    work.real_bytes = work.f64 ? sizeof(double) : work.half ? sizeof(cl_half) : sizeof(float);

    work.problem.placement = work.in_place ? TUNEFFT_IN_PLACE : TUNEFFT_OUT_OF_PLACE;
    work.problem.directions = job_direction(&work);
    /* FFTW and cuFFT cannot scale, so nobody does. */
    work.problem.norm = TUNEFFT_NORM_NONE;
    work.sphere = entry->sphere;
    work.problem.columns = NULL;
    work.problem.column_count = 0;
    work.has_steps = work.sphere || work.problem.factor || work.problem.signal_lengths[0] ||
                     work.problem.spectrum_lengths[0] || work.pipeline == PIPELINE_RESAMPLE;
    if (!work.in_place) {
        work.problem.placement = entry->problem.placement;
    }
    lay_out(&work);
    if (work.has_steps && !job_refusal(&work)) {
        step steps[2];
        const int count = job_steps(&work, steps);
        work.input = lay_out_box(&work, &steps[0].sides[0]);
        work.output = lay_out_box(&work, &steps[count - 1].sides[1]);
    }
    return work;
}

const char *job_refusal(const job *work)
{
    if (work->pipeline != PIPELINE_NONE && (work->inverse || work->in_place || work->half)) {
        return "a pipeline is timed forward and out of place, in f32 or f64";
    }
    return work->has_steps ? steps_refusal(work) : NULL;
}

job job_transform(const job *work, bool inverse)
{
    job plain = *work;
    plain.pipeline = PIPELINE_NONE;
    plain.has_steps = false;
    plain.sphere = 0;
    plain.inverse = inverse;
    memset(plain.problem.signal_lengths, 0,
           sizeof plain.problem - offsetof(tunefft_problem, signal_lengths));
    plain.problem.directions = job_direction(&plain);
    lay_out(&plain);
    return plain;
}

tunefft_direction job_direction(const job *work)
{
    return work->inverse ? TUNEFFT_INVERSE : TUNEFFT_FORWARD;
}

tunefft_kind job_forward_kind(const job *work, uint32_t axis)
{
    /* The other kinds are their own inverses. */
    static const tunefft_kind pairs[][2] = {{TUNEFFT_DCT2, TUNEFFT_DCT3},
                                            {TUNEFFT_DST2, TUNEFFT_DST3},
                                            {TUNEFFT_TO_HALFCOMPLEX, TUNEFFT_FROM_HALFCOMPLEX}};
    const tunefft_kind own = work->problem.axis_kinds[axis];
    const tunefft_kind kind = own ? own : work->problem.kind;
    for (size_t i = 0; work->inverse && i < sizeof pairs / sizeof *pairs; i++) {
        if (kind == pairs[i][0] || kind == pairs[i][1]) {
            return pairs[i][kind == pairs[i][0]];
        }
    }
    return kind;
}

static size_t stride_of(const job *work, const layout *data, bool holds_reals, int axis)
{
    const int last = (int)work->problem.rank - 1;
    if (axis == last) {
        return 1;
    }
    size_t stride = holds_reals ? data->row_pitch : data->row_pitch / 2;
    for (int inner = axis + 1; inner < last; inner++) {
        stride *= work->problem.shape[inner];
    }
    return stride;
}

size_t job_input_stride(const job *work, int axis)
{
    return stride_of(work, &work->input, work->real_to_real || (work->real && !work->inverse),
                     axis);
}

size_t job_output_stride(const job *work, int axis)
{
    return stride_of(work, &work->output, work->real_to_real || (work->real && work->inverse),
                     axis);
}

bool job_consumes_input(const job *work)
{
    bool consumes = work->problem.placement != TUNEFFT_OUT_OF_PLACE ||
                    (work->real && work->inverse && !work->has_steps);
    for (uint32_t axis = 0; axis < work->problem.rank; axis++) {
        consumes |= job_forward_kind(work, axis) == TUNEFFT_FROM_HALFCOMPLEX;
    }
    return consumes;
}

size_t job_longest_burst(const job *work)
{
    if (!job_consumes_input(work)) {
        return SIZE_MAX;
    }
    /* A launch multiplies the L2 norm of a transform's data by at most sqrt(2 N), and from reals to
     * reals by twice that for each axis. The norm starts below that, and bounds every value. The
     * rest of the exponent's range is left for the convolutions that serve prime lengths. */
    const double range_bits = work->f64 ? 990 : work->half ? 15 : 104;
    const double growth_bits =
        0.5 * log2(2.0 * (double)work->points) + (work->real_to_real ? work->problem.rank : 0);
    return (size_t)fmax(1, range_bits / growth_bits - 1);
}

double job_flops(const job *work)
{
    const double points = (double)work->points;
    const double transforms =
        (work->pipeline == PIPELINE_CONVOLUTION || work->problem.factor ? 2 : 1) *
        (double)work->problem.batch;
    return (work->real || work->real_to_real ? 2.5 : 5.0) * points * log2(points) * transforms;
}

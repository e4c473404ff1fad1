/* Between its phases, a convolution's data rests in WORK. Each phase only visits rows that hold
 * something: an axis is as long as the input until it has been transformed, and as long as the
 * output once it is back. So the padding is neither stored nor read. */
#include "plan/phases.h"

#include "base/numbers.h"
#include "plan/algorithms/algorithm.h"
#include "plan/views.h"

#include <stdlib.h>

static uint64_t spectrum_length(const tf_problem *problem, int axis)
{
    const uint64_t length = problem->axes[axis].length;
    const bool is_halved = problem->kind == TF_R2R && axis > 0 && axis == problem->rank - 1;
    return is_halved ? length / 2 + 1 : length;
}

/* The complex numbers from one index of an axis to the next, in WORK and in the filter. */
static uint64_t packed_step(const tf_problem *problem, int axis)
{
    uint64_t step = 1;
    for (int i = axis + 1; i < problem->rank; i++) {
        step *= spectrum_length(problem, i);
    }
    return step;
}

static uint64_t move_to_work(const tf_problem *problem, tf_shape *shape, tf_end end)
{
    const uint64_t *rows = problem->data_lengths[0];
    const uint64_t scalars = 2 * tf_max(rows[TF_INPUT], rows[TF_OUTPUT]) * packed_step(problem, 0);
    shape->sides[end] = (tf_side){.buffer = TF_BUFFER_WORK, .format = TF_FORMAT_INTERLEAVED};
    for (int axis = 0; axis <= problem->rank; axis++) {
        shape->loops[axis].axis.strides[end] =
            (int64_t)(axis < problem->rank ? 2 * packed_step(problem, axis) : scalars);
    }
    return scalars;
}

static void add_filter(const tf_problem *problem, tf_shape *shape)
{
    const uint64_t step = packed_step(problem, 0);
    shape->method = &tf_convolution;
    shape->filter = (tf_filter){.points = problem->axes[0].length * step, .step = step};
    for (int axis = 1; axis < problem->rank; axis++) {
        shape->loops[axis].weight = packed_step(problem, axis);
    }
    if (problem->filtering == TF_FILTER_PER_ENTRY) {
        shape->loops[problem->rank].weight = shape->filter.points;
    }
}

tf_shape tf_phase_job(const tf_problem *problem, const tf_shape *whole, int phase,
                      uint64_t *work_scalars)
{
    const int middle = problem->rank - 1;
    const int axis = abs(phase - middle);
    const tf_end outside = phase > middle ? TF_INPUT : TF_OUTPUT;
    tf_shape job = *whole;
    job.is_first = phase == tf_phase_count(problem) - 1;
    job.is_last = phase == 0;
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        if (!(end == TF_INPUT ? job.is_first : job.is_last)) {
            *work_scalars = tf_max(*work_scalars, move_to_work(problem, &job, end));
        }
    }
    for (int i = 0; i < problem->rank; i++) {
        job.loops[i].axis.length = i < axis   ? problem->data_lengths[i][outside]
                                   : i > axis ? spectrum_length(problem, i)
                                              : problem->axes[i].length;
    }
    if (axis == 0) {
        add_filter(problem, &job);
    } else if (axis == middle && problem->kind == TF_R2R) {
        job.kind = outside == TF_INPUT ? TF_R2C : TF_C2R;
    }
    tf_shape_choose_axes(&job, axis, 1);
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        if (axis == 0 || end == outside) {
            tf_view_padded(&job, end, problem->data_lengths[axis][end]);
        }
    }
    return job;
}

/* The host's side of kernels/call.cl. */
#include "runtime/arguments.h"

#include "base/numbers.h"
#include "plan/chain.h"
#include "runtime/opencl.h"

enum { MAX_ARGUMENTS_PER_PASS = 10 };

/* An inverse conjugates on the way in and on the way out; a real output is its own conjugate. A
 * convolution turns into an inverse halfway. A real-to-real problem is never one. */
static bool conjugates_input(const tf_executable *executable, const tf_launch *launch)
{
    return launch->inverse && executable->problem.kind != TF_R2R;
}

static bool conjugates_output(const tf_executable *executable, const tf_launch *launch)
{
    const tf_problem *problem = &executable->problem;
    return problem->kind == TF_C2C && (launch->inverse || problem->filtering != TF_NO_FILTER);
}

bool tf_launch_scales(const tf_executable *executable, const tf_launch *launch)
{
    return launch->scale != 1 || conjugates_output(executable, launch);
}

static tf_planes locate_side(const tf_executable *executable, const tf_side *side,
                             const tf_launch *launch, const tf_slice *slice)
{
    const tf_problem *problem = &executable->problem;
    const tf_schedule *schedule = &executable->schedule;
    tf_planes planes = {{slice->scratch}, {0}};
    if (side->buffer == TF_BUFFER_TEMP) {
        planes.offsets[0] = (int64_t)(schedule->slice * schedule->work_scalars);
    } else if (side->buffer != TF_BUFFER_WORK) {
        /* In place, a batch is only sliced if its distance is the same on both sides. */
        const tf_end own = side->origin;
        const int64_t distance =
            problem->axes[problem->axis_count - 1].strides[own] * tf_problem_width(problem, own);
        planes = launch->sides[own];
        planes.offsets[0] += (int64_t)slice->first * distance;
        planes.offsets[1] += (int64_t)slice->first * distance;
    }
    planes.buffers[1] = planes.buffers[side->planar];
    planes.offsets[1] = planes.offsets[side->planar] + side->imag_shift;
    return planes;
}

/* Sets the arguments of one pass from `*next` on, and moves that past them. */
static tunefft_status set_pass(const tf_executable *executable, int first, int index,
                               const tf_launch *launch, const tf_slice *slice,
                               const cl_long *counts, int *next)
{
    const tf_pass *pass = &executable->schedule.passes[index];
    const tf_planes input = locate_side(executable, &pass->shape.sides[TF_INPUT], launch, slice);
    const tf_planes output = locate_side(executable, &pass->shape.sides[TF_OUTPUT], launch, slice);
    const bool has_own_filter = executable->problem.filtering == TF_FILTER_PER_ENTRY;
    const uint64_t filter_offset = has_own_filter ? slice->first * pass->shape.filter.points : 0;
    const cl_long8 numbers = {
        {input.offsets[0], input.offsets[1], output.offsets[0], output.offsets[1],
         (cl_long)tf_max(slice->count, 1),
         (cl_long)tf_shape_slot_count(&pass->shape, pass->slot_width, slice->count),
         counts[0] + (cl_long)filter_offset, counts[1]}};
    const double wide[4] = {conjugates_input(executable, launch) ? -1 : 1,
                            1 / (double)tf_problem_points(&executable->problem), launch->scale,
                            conjugates_output(executable, launch) ? -launch->scale : launch->scale};
    const float narrow[4] = {(float)wide[0], (float)wide[1], (float)wide[2], (float)wide[3]};

    tf_argument list[MAX_ARGUMENTS_PER_PASS] = {{sizeof(cl_mem), &input.buffers[0]},
                                                {sizeof(cl_mem), &output.buffers[0]}};
    int count = 2;
    const tf_launch_traits traits = tf_launch_get_traits(&executable->schedule.passes[first]);
    if (traits.has_planes) {
        list[count++] = (tf_argument){sizeof(cl_mem), &input.buffers[1]};
        list[count++] = (tf_argument){sizeof(cl_mem), &output.buffers[1]};
    }
    if (traits.has_filter) {
        list[count++] = (tf_argument){sizeof(cl_mem), &launch->filter};
    }
    if (traits.has_callback) {
        list[count++] = (tf_argument){sizeof(cl_mem), &launch->callback_data[TF_INPUT]};
        list[count++] = (tf_argument){sizeof(cl_mem), &launch->callback_data[TF_OUTPUT]};
    }
    list[count++] = (tf_argument){sizeof(cl_mem), &executable->passes[index].tables};
    list[count++] = (tf_argument){sizeof numbers, &numbers};
    list[count++] = pass->shape.precision == TUNEFFT_F64 ? (tf_argument){sizeof wide, wide}
                                                         : (tf_argument){sizeof narrow, narrow};
    *next += count;
    return tf_set_arguments_from(executable->passes[first].kernel, *next - count, list, count);
}

tunefft_status tf_set_launch_arguments(const tf_executable *executable, int index,
                                       const tf_launch *launch, const tf_slice *slice,
                                       uint32_t round, uint64_t first_tile)
{
    const tf_pass *first = &executable->schedule.passes[index];
    const int pass_count = first->link.pass_count;
    const cl_long counts[2] = {
        round, (cl_long)(pass_count > 1 ? tf_chain_chunk_count(first, slice->count) : first_tile)};
    int next = 0;
    for (int i = index; i < index + pass_count; i++) {
        TF_TRY(set_pass(executable, index, i, launch, slice, counts, &next));
    }
    const cl_ulong counter_offset = executable->schedule.counter_offset_bytes / sizeof(cl_uint);
    const tf_argument counters[] = {{sizeof(cl_mem), &slice->scratch},
                                    {sizeof counter_offset, &counter_offset}};
    return tf_set_arguments_from(executable->passes[index].kernel, next, counters,
                                 tf_chain_counter_bytes(first, 1) > 0 ? TF_COUNT(counters) : 0);
}

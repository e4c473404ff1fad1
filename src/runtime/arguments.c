/* The host's side of kernels/call.cl. */
#include "runtime/arguments.h"

#include "base/numbers.h"
#include "plan/chain.h"
#include "runtime/opencl.h"

enum { ARGUMENTS_PER_PASS = 12 };

typedef struct addresses {
    cl_mem buffers[4];
    cl_long4 offsets;
    cl_uint is_aligned;
} addresses;

/* An inverse conjugates on the way in and on the way out; a real output is its own conjugate. */
static bool conjugates_output(const tf_executable *executable, const tf_launch *launch)
{
    return launch->inverse && executable->problem.kind == TF_C2C;
}

bool tf_launch_scales(const tf_executable *executable, const tf_launch *launch)
{
    return launch->scale != 1 || conjugates_output(executable, launch);
}

static bool has_even_strides(const tf_shape *shape, tf_end end)
{
    bool even = true;
    for (int i = 0; i < shape->rank; i++) {
        even = even && shape->axes[i].strides[end] % 2 == 0;
    }
    for (int i = 0; i < shape->loop_count; i++) {
        even = even && shape->loops[i].axis.strides[end] % 2 == 0;
    }
    return even;
}

static void locate_side(const tf_executable *executable, const tf_shape *shape, tf_end end,
                        const tf_launch *launch, const tf_slice *slice, addresses *found)
{
    const tf_problem *problem = &executable->problem;
    const tf_schedule *schedule = &executable->schedule;
    const tf_side *side = &shape->sides[end];
    tf_planes planes = {{slice->scratch}, {0}};
    if (side->buffer == TF_BUFFER_TEMP) {
        planes.offsets[0] = (int64_t)(schedule->slice * schedule->work_scalars);
    } else if (side->buffer != TF_BUFFER_WORK) {
        /* In place, a batch is only sliced if its distance is the same on both sides. */
        const tf_end own = side->buffer == TF_BUFFER_INPUT ? TF_INPUT : TF_OUTPUT;
        const int64_t distance =
            problem->axes[problem->axis_count - 1].strides[own] * tf_problem_width(problem, own);
        planes = launch->sides[own];
        planes.offsets[0] += (int64_t)slice->first * distance;
        planes.offsets[1] += (int64_t)slice->first * distance;
    }
    const size_t re = 2 * (size_t)end;
    found->buffers[re] = planes.buffers[0];
    found->buffers[re + 1] = planes.buffers[side->planar];
    found->offsets.s[re] = planes.offsets[0];
    found->offsets.s[re + 1] = planes.offsets[side->planar] + side->imag_shift;
    if (side->format == TF_ADJACENT && (planes.offsets[0] % 2 || !has_even_strides(shape, end))) {
        found->is_aligned = 0;
    }
}

static tunefft_status set_pass(const tf_executable *executable, int first, int number,
                               const tf_launch *launch, const tf_slice *slice, cl_uint round)
{
    const tf_pass *pass = &executable->schedule.passes[first + number];
    addresses found = {.is_aligned = 1};
    locate_side(executable, &pass->shape, TF_INPUT, launch, slice, &found);
    locate_side(executable, &pass->shape, TF_OUTPUT, launch, slice, &found);

    const bool is_f64 = pass->shape.precision == TUNEFFT_F64;
    const size_t scalar_bytes = tf_scalar_bytes(pass->shape.precision);
    const double sign = launch->inverse ? -1 : 1;
    const double scale[2] = {launch->scale, conjugates_output(executable, launch) ? -launch->scale
                                                                                  : launch->scale};
    const float narrow_sign = (float)sign;
    const float narrow_scale[2] = {(float)scale[0], (float)scale[1]};
    const cl_ulong batch = tf_max(slice->count, 1);
    const cl_ulong slot_count = tf_shape_slot_count(&pass->shape, pass->slot_width, slice->count);
    const tf_argument list[ARGUMENTS_PER_PASS] = {
        {sizeof(cl_mem), &found.buffers[0]},
        {sizeof(cl_mem), &found.buffers[1]},
        {sizeof(cl_mem), &found.buffers[2]},
        {sizeof(cl_mem), &found.buffers[3]},
        {sizeof(cl_mem), &executable->passes[first + number].tables},
        {sizeof found.offsets, &found.offsets},
        {scalar_bytes, is_f64 ? (const void *)&sign : &narrow_sign},
        {2 * scalar_bytes, is_f64 ? (const void *)scale : narrow_scale},
        {sizeof batch, &batch},
        {sizeof slot_count, &slot_count},
        {sizeof found.is_aligned, &found.is_aligned},
        {sizeof round, &round},
    };
    return tf_set_arguments_from(executable->passes[first].kernel, number * ARGUMENTS_PER_PASS,
                                 list, ARGUMENTS_PER_PASS);
}

tunefft_status tf_set_launch_arguments(const tf_executable *executable, int index,
                                       const tf_launch *launch, const tf_slice *slice,
                                       uint32_t round, uint64_t first_tile)
{
    const tf_pass *first = &executable->schedule.passes[index];
    const int pass_count = first->link.pass_count;
    for (int i = 0; i < pass_count; i++) {
        TF_TRY(set_pass(executable, index, i, launch, slice, round));
    }
    const cl_ulong extent = pass_count > 1 ? tf_chain_chunk_count(first, slice->count) : first_tile;
    const cl_ulong counter_offset = executable->schedule.counter_offset_bytes / sizeof(cl_uint);
    const tf_argument rest[] = {{sizeof extent, &extent},
                                {sizeof(cl_mem), &slice->scratch},
                                {sizeof counter_offset, &counter_offset}};
    return tf_set_arguments_from(executable->passes[index].kernel, pass_count * ARGUMENTS_PER_PASS,
                                 rest, tf_chain_counter_bytes(first, 1) > 0 ? TF_COUNT(rest) : 1);
}

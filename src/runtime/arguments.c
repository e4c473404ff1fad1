/* The host's side of kernels/call.cl. */
#include "runtime/arguments.h"

#include "base/numbers.h"
#include "plan/chain.h"
#include "runtime/opencl.h"

#include <string.h>

/* As in PARAMETERS of kernels/call.cl: the four planes, and then all that seldom changes. */
enum { PLANE_COUNT = 4, ARGUMENTS_PER_PASS = 12 };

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
                        const tf_launch *launch, const tf_slice *slice, cl_mem *buffers,
                        tf_pass_values *values)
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
    buffers[re] = planes.buffers[0];
    buffers[re + 1] = side->format == TF_SEPARATE ? planes.buffers[side->planar] : NULL;
    values->offsets[re] = planes.offsets[0];
    values->offsets[re + 1] = planes.offsets[side->planar] + side->imag_shift;
    if (side->format == TF_ADJACENT && (planes.offsets[0] % 2 || !has_even_strides(shape, end))) {
        values->is_aligned = 0;
    }
}

static bool same_values(const tf_pass_values *a, const tf_pass_values *b)
{
    return memcmp(a->offsets, b->offsets, sizeof a->offsets) == 0 && a->sign == b->sign &&
           a->scale[0] == b->scale[0] && a->scale[1] == b->scale[1] && a->batch == b->batch &&
           a->slot_count == b->slot_count && a->is_aligned == b->is_aligned && a->round == b->round;
}

/* A plane that the pass does not use gets its tables, which live as long as the kernel. */
static tunefft_status set_values(cl_kernel kernel, int first, const tf_compiled_pass *compiled,
                                 tunefft_precision precision, const tf_pass_values *values)
{
    const bool is_f64 = precision == TUNEFFT_F64;
    const size_t scalar_bytes = tf_scalar_bytes(precision);
    const float sign = (float)values->sign;
    const float scale[2] = {(float)values->scale[0], (float)values->scale[1]};
    const tf_argument tables = {sizeof(cl_mem), &compiled->tables};
    const tf_argument list[ARGUMENTS_PER_PASS] = {
        tables,
        tables,
        tables,
        tables,
        tables,
        {sizeof values->offsets, values->offsets},
        {scalar_bytes, is_f64 ? (const void *)&values->sign : &sign},
        {2 * scalar_bytes, is_f64 ? (const void *)values->scale : scale},
        {sizeof values->batch, &values->batch},
        {sizeof values->slot_count, &values->slot_count},
        {sizeof values->is_aligned, &values->is_aligned},
        {sizeof values->round, &values->round},
    };
    return tf_set_arguments_from(kernel, first, list, ARGUMENTS_PER_PASS);
}

/* A short transform takes little longer than the calls that launch it, so values are set only when
 * they change. Buffers are set every time: a new one may have the handle of one that is gone. */
static tunefft_status set_pass(tf_executable *executable, int first, int number,
                               const tf_launch *launch, const tf_slice *slice, cl_uint round)
{
    const tf_pass *pass = &executable->schedule.passes[first + number];
    tf_compiled_pass *compiled = &executable->passes[first + number];
    cl_kernel kernel = executable->passes[first].kernel;
    tf_pass_values values = {
        .sign = launch->inverse ? -1 : 1,
        .scale = {launch->scale,
                  conjugates_output(executable, launch) ? -launch->scale : launch->scale},
        .batch = tf_max(slice->count, 1),
        .slot_count = tf_shape_slot_count(&pass->shape, pass->slot_width, slice->count),
        .is_aligned = 1,
        .round = round};
    cl_mem buffers[PLANE_COUNT];
    locate_side(executable, &pass->shape, TF_INPUT, launch, slice, buffers, &values);
    locate_side(executable, &pass->shape, TF_OUTPUT, launch, slice, buffers, &values);

    if (!same_values(&values, &compiled->values)) {
        compiled->values = (tf_pass_values){0};
        TF_TRY(set_values(kernel, number * ARGUMENTS_PER_PASS, compiled, pass->shape.precision,
                          &values));
        compiled->values = values;
    }
    for (int i = 0; i < PLANE_COUNT; i++) {
        const tf_argument plane = {sizeof(cl_mem), &buffers[i]};
        if (buffers[i]) {
            TF_TRY(tf_set_arguments_from(kernel, number * ARGUMENTS_PER_PASS + i, &plane, 1));
        }
    }
    return TUNEFFT_OK;
}

tunefft_status tf_set_launch_arguments(tf_executable *executable, int index,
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

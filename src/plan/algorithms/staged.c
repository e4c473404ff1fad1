/* "staged:LENGTH": a power of two by the kernels of kernels/stages/staged.cl. It is slow, but needs
 * no scratch and no local memory. The first pass moves the data to the output; the rest stay there.
 * Only if the output cannot hold it do they work in scratch, from which the last one moves the
 * data. */
#include "base/numbers.h"
#include "plan/algorithms/algorithm.h"

static uint64_t each_point(uint64_t length)
{
    return length;
}

static uint64_t each_pair(uint64_t length)
{
    return length / 2;
}

static uint64_t each_mirrored_pair(uint64_t length)
{
    return length / 2 + 1;
}

/* Each has a function of its name in the kernel's file. */
static const tf_method bit_reversal = {"bit_reversal", .count_tasks = each_point};
static const tf_method butterfly = {"butterfly", .count_tasks = each_pair, .repeats_per_bit = true};
static const tf_method scale = {"scale", .count_tasks = each_point, .only_scales = true};
const tf_method tf_untangle = {"untangle", .count_tasks = each_mirrored_pair};
const tf_method tf_tangle = {"tangle", .count_tasks = each_mirrored_pair};

static int list_steps(const tf_shape *job, uint64_t max_points, int choices, tf_step *steps)
{
    (void)max_points;
    (void)choices;
    steps[0] = (tf_step){.count = 1, .lengths = {job->axes[0].length}};
    return job->rank == 1 && tf_is_power_of_two(job->axes[0].length);
}

/* Adds `pass` with this method, and leaves it as a complex pass in place on its output. */
static bool add(tf_shapes *passes, tf_shape *pass, const tf_method *method, uint64_t root_order)
{
    pass->method = method;
    pass->root_order = root_order;
    const bool added = tf_shapes_add(passes, pass);
    tf_shape_take_side(pass, TF_INPUT, pass, TF_OUTPUT);
    pass->kind = TF_C2C;
    return added;
}

static bool add_passes(const tf_shape *job, const tf_step *step, tf_shapes *passes)
{
    const uint64_t length = job->axes[0].length;
    if (step->count != 1 || step->lengths[0] != length || !tf_is_power_of_two(length)) {
        return false;
    }
    tf_shape pass = *job;
    const bool paired = job->kind != TF_C2C && length > 1;
    if (paired) {
        tf_shape_pair_reals(&pass);
    }

    const tf_shape target = pass;
    const bool in_output = tf_shape_can_work_in_output(job);
    if (!in_output) {
        const uint64_t points = pass.axes[0].length + (paired && job->kind == TF_R2C);
        const uint64_t scalars = tf_shape_move_to_scratch(&pass, TF_OUTPUT, TF_BUFFER_TEMP, points);
        passes->temp_scalars = tf_max(passes->temp_scalars, scalars);
    }

    bool added = true;
    if (paired && job->kind == TF_C2R) {
        added = add(passes, &pass, &tf_tangle, length);
    }
    added = added && add(passes, &pass, &bit_reversal, 0);
    if (pass.axes[0].length > 1) {
        added = added && add(passes, &pass, &butterfly, pass.axes[0].length);
    }
    if (paired && job->kind == TF_R2C) {
        pass.kind = TF_R2C;
        added = added && add(passes, &pass, &tf_untangle, length);
        pass.axes[0].length++;
    }
    tf_shape_take_side(&pass, TF_OUTPUT, &target, TF_OUTPUT);
    return added && ((in_output && !job->is_last) || add(passes, &pass, &scale, 0));
}

const tf_algorithm tf_staged = {"staged", list_steps, .add_passes = add_passes, .is_staged = true};

/* "convolve:FACTORS": a transform, the product with a filter's spectrum, and the transform back.
 *
 * With one factor it is a single kernel, in which an even real length is a complex one of half the
 * length. With more it is split as in split.c, but the spectrum is left in scrambled order, which
 * the way back undoes. The innermost forward pass, the product and the innermost inverse pass are
 * then one kernel: three passes for two factors. That kernel has rows of the last factor, and row r
 * holds bins r, r + rows, ... The filter's spectrum is stored in the same order.
 *
 * The factors of an even real length may multiply to half of it. The outermost passes are then real
 * transforms of twice the first factor, so only half of the rows are made.
 *
 * An operator's factor is in natural order instead. Where that rules out the above, its axis has a
 * step each way, and "convolve:1" is the product alone. */
#include "base/numbers.h"
#include "plan/algorithms/algorithm.h"
#include "plan/factors.h"

const tf_method tf_convolution = {"convolve", .convolves = true};
static const tf_method in_pairs = {"convolve-pairs", .convolves = true, .has_pairs = true};

static bool can_pair(const tf_shape *job)
{
    return job->sides[TF_INPUT].format == TF_FORMAT_REAL && job->axes[0].length % 2 == 0;
}

/* A factor has only half of a real signal's bins, and a pass must know each bin that it drops. */
static bool can_split(const tf_shape *job)
{
    return job->filter.factor == TF_FACTOR_OWN ||
           (job->sides[TF_INPUT].format != TF_FORMAT_REAL && job->filter.held.length == 0);
}

static int list_steps(const tf_shape *job, uint64_t max_points, int choices, tf_step *steps)
{
    const uint64_t length = job->axes[0].length;
    if (!tf_is_smooth(length, TF_MAX_PRIME_RADIX)) {
        return 0;
    }
    steps[0] = (tf_step){.count = 1, .lengths = {length}};
    int count = length / (can_pair(job) ? 2 : 1) <= max_points;
    for (int halves = 0; can_split(job) && halves <= can_pair(job) && length > max_points / 8;
         halves++) {
        count +=
            tf_balanced_splits(length >> (unsigned)halves, max_points, 2 * choices, steps + count);
    }
    return count;
}

static bool add_single_pass(const tf_shape *job, tf_shapes *passes)
{
    tf_shape pass = *job;
    if (can_pair(job)) {
        tf_shape_pair_reals(&pass);
        pass.method = &in_pairs;
    }
    if (can_pair(job) && job->filter.factor == TF_FACTOR_OWN) {
        tf_shape_pack_filter(&pass, pass.axes[0].length + 1);
    }
    return tf_shapes_add(passes, &pass);
}

/* A convolution in several passes. Between them, `kept` values of the first digit lie in `temp`. */
typedef struct layers {
    const tf_shape *job;
    const tf_method *const *ends;
    tf_step step;
    uint64_t kept;
    bool is_real;
    tf_shape temp;
} layers;

/* The pass over digit `index` on the way in (TF_INPUT) or on the way out (TF_OUTPUT). */
static tf_shape outer_pass(const layers *all, int index, tf_end way)
{
    const tf_step *step = &all->step;
    const uint64_t inside = tf_step_product(step, index + 1, step->count);
    const uint64_t outside = index == 0 ? 1 : all->kept * tf_step_product(step, 1, index);
    tf_shape pass = all->temp;
    pass.method = index == 0 ? all->ends[way] : &tf_dft;
    pass.filter = (tf_filter){0};
    for (int i = 0; i < pass.loop_count; i++) {
        pass.loops[i].weight = 0;
    }
    pass.twist = way == TF_INPUT ? TF_TWIST_AFTER : TF_TWIST_BEFORE;
    pass.root_order = step->lengths[index] * inside;
    pass.point_weight = inside;
    if (index == 0) {
        tf_shape_take_side(&pass, way, all->job, way);
    }
    tf_shape_add_digit(&pass, inside, 1, 1, 1);
    tf_shape_add_digit(&pass, outside, pass.root_order, pass.root_order, 0);
    tf_shape_narrow_axis(&pass, step->lengths[index], inside, inside);
    if (index == 0 && all->is_real) {
        pass.kind = way == TF_INPUT ? TF_R2C : TF_C2R;
        tf_shape_pair_reals(&pass);
    }
    return pass;
}

static tf_shape middle_pass(const layers *all)
{
    const tf_step *step = &all->step;
    const uint64_t row_length = step->lengths[step->count - 1];
    const bool is_natural = all->temp.filter.factor != TF_FACTOR_OWN;
    tf_shape pass = all->temp;
    for (int digit = 0; digit < step->count - 1; digit++) {
        const uint64_t inside = tf_step_product(step, digit + 1, step->count);
        tf_shape_add_digit(&pass, digit ? step->lengths[digit] : all->kept, inside, inside,
                           tf_step_product(step, 0, digit) * (is_natural ? 1 : row_length) *
                               pass.filter.step);
    }
    pass.filter.step *= is_natural ? tf_step_product(step, 0, step->count - 1) : 1;
    tf_shape_narrow_axis(&pass, row_length, 1, 1);
    return pass;
}

static bool add_layers(layers *all, tf_shapes *passes)
{
    const int middle = all->step.count - 1;
    all->kept = all->is_real ? all->step.lengths[0] / 2 + 1 : all->step.lengths[0];
    all->temp = *all->job;
    const uint64_t points = all->kept * tf_step_product(&all->step, 1, middle + 1);
    const uint64_t scalars =
        tf_shape_move_to_scratch(&all->temp, TF_OUTPUT, TF_BUFFER_TEMP, points);
    tf_shape_take_side(&all->temp, TF_INPUT, &all->temp, TF_OUTPUT);
    passes->temp_scalars = tf_max(passes->temp_scalars, scalars);

    bool valid = true;
    for (int i = 0; valid && i <= 2 * middle; i++) {
        const tf_shape pass = i == middle  ? middle_pass(all)
                              : i < middle ? outer_pass(all, i, TF_INPUT)
                                           : outer_pass(all, 2 * middle - i, TF_OUTPUT);
        valid = tf_shapes_add(passes, &pass);
    }
    return valid;
}

bool tf_add_convolution_passes(const tf_shape *job, const tf_step *step,
                               const tf_method *const *ends, tf_shapes *passes)
{
    return add_layers(&(layers){job, ends, *step}, passes);
}

static bool add_passes(const tf_shape *job, const tf_step *step, tf_shapes *passes)
{
    static const tf_method *const ends[] = {&tf_dft, &tf_dft};
    const uint64_t product = tf_step_product(step, 0, step->count);
    const bool is_real = step->count > 1 && can_pair(job) && product == job->axes[0].length / 2;
    if ((step->count > 1 && !(tf_step_has_factors(step, 2) && can_split(job))) ||
        (!is_real && product != job->axes[0].length)) {
        return false;
    }
    layers all = {job, ends, *step, .is_real = is_real};
    all.step.lengths[0] *= is_real ? 2 : 1;
    return step->count == 1 ? add_single_pass(job, passes) : add_layers(&all, passes);
}

const tf_algorithm tf_convolve = {"convolve", list_steps, .add_passes = add_passes,
                                  .convolves = true};

/* "shared:ZxN2xN1xX": two or three axes in two passes, which share the axis before the last.
 *
 * That axis has length N1 N2, and is split as in split.c:  n = n1 N2 + n2,  k = k1 + N1 k2.
 *
 *     the first pass transforms n1 and the last axis X, in tiles of N1 whole rows;
 *     the second twists, and transforms n2 and the slowest axis Z, in tiles of columns.
 *
 * So a volume whose planes do not fit on the chip needs two trips through memory and not three.
 * With two axes there is no Z, and the columns are shorter, so that a tile can take more of them.
 *
 * In "shared-apart:N2xN1xX" the first pass is two, one for X and one for n1. That is for a CPU,
 * whose tile is too small for N1 rows in each lane, but which can chain the two in its cache.
 *
 * The inverse of a real transform runs the same passes backwards. */
#include "base/numbers.h"
#include "plan/algorithms/algorithm.h"
#include "plan/factors.h"
#include "plan/model/candidates.h"

#include <math.h>

enum { MIN_LONG_COLUMN = 512 };
enum { COLUMN_BYTES = 192 }; /* What a tile should have of each row. */

static bool applies(const tf_shape *job)
{
    bool is_smooth = job->rank > 1;
    for (int axis = 0; axis < job->rank; axis++) {
        is_smooth = is_smooth && tf_is_smooth(job->axes[axis].length, TF_MAX_PRIME_RADIX);
    }
    return is_smooth && (job->kind == TF_C2C || job->axes[job->rank - 1].length % 2 == 0);
}

/* Those whose two tiles are nearest in size. */
static int list_steps(const tf_shape *job, uint64_t max_points, int choices, tf_step *steps)
{
    if (!applies(job)) {
        return 0;
    }
    const uint64_t last = job->axes[job->rank - 1].length;
    const uint64_t length = job->axes[job->rank - 2].length;
    const uint64_t depth = job->rank == 3 ? job->axes[0].length : 1;
    const uint64_t row = job->kind == TF_C2C ? last : last / 2;
    const uint64_t columns = COLUMN_BYTES / 2 / tf_scalar_bytes(job->precision);
    struct {
        double size;
        uint64_t rows;
    } ranked[2 * TF_MAX_CHOICES], entry;
    int count = 0;
    const bool is_worthwhile = (job->rank == 3 ? row : columns) * length > max_points / 10;
    for (uint64_t rows = 2; is_worthwhile && rows <= tf_min(length / 2, max_points / row); rows++) {
        if (length % rows == 0 && length / rows * depth <= max_points / 2) {
            entry.size = (double)tf_max(rows * row, length / rows * depth * columns);
            entry.rows = rows;
            count = tf_insert_ranked(&entry, sizeof entry, ranked, count, choices + 1);
        }
    }
    for (int i = 0; i < count; i++) {
        const uint64_t rows = ranked[i].rows;
        steps[i] = job->rank == 3
                       ? (tf_step){.count = 4, .lengths = {depth, length / rows, rows, last}}
                       : (tf_step){.count = 3, .lengths = {length / rows, rows, last}};
    }
    return count;
}

/* A CPU wants both factors short, and the rows of the first two passes in its cache. */
static int list_steps_apart(const tf_shape *job, uint64_t max_points, int choices, tf_step *steps)
{
    const uint64_t last = job->axes[job->rank - 1].length;
    const uint64_t length = job->axes[0].length;
    const uint64_t row = job->kind == TF_C2C ? last : last / 2 + 1;
    const bool is_long = job->rank == 2 && length >= MIN_LONG_COLUMN && applies(job);
    int count = 0;
    for (uint64_t rows = tf_min((uint64_t)sqrt((double)length), tf_divide_up(2 * max_points, row));
         is_long && rows > 1 && count < choices; rows--) {
        if (length % rows == 0) {
            steps[count++] = (tf_step){.count = 3, .lengths = {length / rows, rows, last}};
        }
    }
    return count;
}

/* The job as loops from its input to its spectrum, of which the first are n1 or k1, X, n2 or k2,
 * and Z if there is one. */
static tf_shape as_loops(const tf_shape *job, uint64_t rows)
{
    const tf_axis *shared = &job->axes[job->rank - 2];
    const int64_t in = shared->strides[TF_INPUT];
    const int64_t out = shared->strides[TF_OUTPUT];
    const uint64_t rest = shared->length / rows;
    const tf_axis axes[] = {{rows, {in * (int64_t)rest, out}},
                            job->axes[job->rank - 1],
                            {rest, {in, out * (int64_t)rows}},
                            job->axes[0]};
    tf_shape loops = *job;
    loops.rank = 1;
    loops.axes[0] = (tf_axis){1, {2, 2}};
    loops.loop_count = job->rank + 1 + job->loop_count;
    for (int i = 0; i < loops.loop_count; i++) {
        loops.loops[i] = i <= job->rank ? (tf_loop){axes[i]} : job->loops[i - job->rank - 1];
    }
    loops.loops[1].axis.length = tf_shape_side_length(job, job->rank - 1, TF_OUTPUT);
    return loops;
}

/* Packs X and k1 into rows, across which the second pass takes its tiles. Returns the scalars. */
static uint64_t move_to_scratch(tf_shape *loops)
{
    tf_axis *rows = &loops->loops[0].axis;
    tf_axis *last = &loops->loops[1].axis;
    const tf_axis old[] = {*rows, *last};
    const uint64_t points = rows->length * last->length;
    rows->length = 1;
    last->length = loops->kind == TF_C2C ? points : tf_aligned_row(points, loops->precision);
    const uint64_t scalars = tf_shape_move_to_scratch(loops, TF_OUTPUT, TF_BUFFER_TEMP, 1);
    rows->length = old[0].length;
    last->length = old[1].length;
    rows->strides[TF_OUTPUT] = last->strides[TF_OUTPUT] * (int64_t)last->length;
    return scalars;
}

static bool add_shared(const tf_shape *job, const tf_step *step, bool is_apart, tf_shapes *passes)
{
    const int rank = job->rank;
    if (!applies(job) || !tf_step_has_factors(step, 3) ||
        step->lengths[rank] != job->axes[rank - 1].length ||
        tf_step_product(step, rank - 2, rank) != job->axes[rank - 2].length ||
        (rank == 3 && step->lengths[0] != job->axes[0].length)) {
        return false;
    }
    const bool backwards = job->kind == TF_C2R;
    tf_shape forward = *job;
    if (backwards) {
        tf_shape_reverse(&forward);
    }
    tf_shape first = as_loops(&forward, step->lengths[rank - 1]);
    tf_shape second = first;
    /* The passes meet in the output if it has room and does not hold the input. */
    if (backwards || job->sides[TF_INPUT].buffer == job->sides[TF_OUTPUT].buffer ||
        !tf_side_is_plain(&job->sides[TF_OUTPUT])) {
        passes->temp_scalars = tf_max(passes->temp_scalars, move_to_scratch(&first));
    }
    tf_shape_take_side(&second, TF_INPUT, &first, TF_OUTPUT);

    tf_shape digit = first;
    tf_shape_take_side(&digit, TF_INPUT, &first, TF_OUTPUT);
    digit.kind = second.kind = TF_C2C;
    tf_shape_choose_axes(&digit, 0, 1);
    first.loops[1].axis.length = step->lengths[rank];
    tf_shape_choose_axes(&first, is_apart, 2 - is_apart);
    if (first.kind != TF_C2C) {
        tf_shape_pair_reals(&first);
    }
    second.twist = TF_TWIST_BEFORE;
    second.root_order = job->axes[rank - 2].length;
    second.loops[0].weight = 1;
    tf_shape_choose_axes(&second, 2, rank - 1);

    tf_shape *const order[] = {&first, is_apart ? &digit : NULL, &second};
    bool valid = true;
    for (int i = 0; valid && i < TF_COUNT(order); i++) {
        tf_shape *pass = order[backwards ? TF_COUNT(order) - 1 - i : i];
        if (pass && backwards) {
            tf_shape_reverse(pass);
        }
        valid = !pass || tf_shapes_add(passes, pass);
    }
    return valid;
}

static bool add_passes(const tf_shape *job, const tf_step *step, tf_shapes *passes)
{
    return add_shared(job, step, false, passes);
}

static bool add_passes_apart(const tf_shape *job, const tf_step *step, tf_shapes *passes)
{
    return add_shared(job, step, true, passes);
}

const tf_algorithm tf_shared = {"shared", list_steps, .add_passes = add_passes, .fuses_axes = true,
                                .splits_an_axis = true};
const tf_algorithm tf_shared_apart = {"shared-apart", list_steps_apart,
                                      .add_passes = add_passes_apart, .fuses_axes = true,
                                      .splits_an_axis = true};

/* Translates a problem into FFTW's guru interface, and adds what FFTW lacks: the norms, and
 * pruning. */
#include "fftw_reference.h"

#include <fftw3.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

bool is_transformed(const tunefft_problem *problem, uint32_t axis)
{
    return problem->axes == 0 || (problem->axes >> axis & 1U);
}

bool is_halved(const tunefft_problem *problem, uint32_t axis)
{
    const bool is_last = problem->axes ? problem->axes >> axis == 1 : axis == problem->rank - 1;
    return is_last && problem->kind == TUNEFFT_REAL;
}

static uint64_t dense_length(const tunefft_problem *problem, bool is_spectrum, uint32_t axis)
{
    const uint64_t length = problem->shape[axis];
    return is_spectrum && is_halved(problem, axis) ? length / 2 + 1 : length;
}

uint64_t length_of(const tunefft_problem *problem, bool is_spectrum, uint32_t axis)
{
    const uint64_t held = (is_spectrum ? problem->spectrum_lengths : problem->signal_lengths)[axis];
    return held ? held : dense_length(problem, is_spectrum, axis);
}

/* Where the element with that number in a side lies in the dense array. */
static uint64_t dense_number(const tunefft_problem *problem, bool is_spectrum, uint64_t number)
{
    uint64_t found = 0;
    uint64_t stride = 1;
    for (uint32_t axis = problem->rank; axis-- > 0;) {
        const uint64_t n = dense_length(problem, is_spectrum, axis);
        const uint64_t m = length_of(problem, is_spectrum, axis);
        const tunefft_part part =
            (is_spectrum ? problem->spectrum_parts : problem->signal_parts)[axis];
        const bool has_ends =
            part ? part == TUNEFFT_PART_ENDS
                 : is_spectrum && problem->kind <= TUNEFFT_REAL && !is_halved(problem, axis);
        const uint64_t i = number % m;
        found += (has_ends && i >= (m + 1) / 2 ? n - m + i : i) * stride;
        number /= m;
        stride *= n;
    }
    return found + number * stride;
}

/* A side before pruning. */
typedef struct dense_side {
    bool is_spectrum;
    uint64_t parts; /* Real numbers per element. */
    uint64_t held;  /* Elements. */
    uint64_t reals;
    long double *values;
} dense_side;

static dense_side make_zeros(const tunefft_problem *problem, bool is_spectrum)
{
    const bool is_complex =
        problem->kind == TUNEFFT_COMPLEX || (problem->kind == TUNEFFT_REAL && is_spectrum);
    dense_side side = {is_spectrum, is_complex ? 2 : 1, problem->batch ? problem->batch : 1};
    side.reals = side.parts * side.held;
    for (uint32_t axis = 0; axis < problem->rank; axis++) {
        side.held *= length_of(problem, is_spectrum, axis);
        side.reals *= dense_length(problem, is_spectrum, axis);
    }
    side.values = calloc(side.reals, sizeof *side.values);
    EXPECT(side.values);
    return side;
}

static void copy_held(const tunefft_problem *problem, const dense_side *side, long double *pruned,
                      bool to_dense)
{
    for (uint64_t i = 0; i < side->held; i++) {
        long double *dense =
            side->values + dense_number(problem, side->is_spectrum, i) * side->parts;
        long double *held = pruned + i * side->parts;
        memcpy(to_dense ? dense : held, to_dense ? held : dense, side->parts * sizeof *held);
    }
}

static fftwl_r2r_kind kind_of(const tunefft_problem *problem, bool forward, uint32_t axis)
{
    static const fftwl_r2r_kind kinds[][2] = {[TUNEFFT_DCT1] = {FFTW_REDFT00, FFTW_REDFT00},
                                              [TUNEFFT_DCT2] = {FFTW_REDFT01, FFTW_REDFT10},
                                              [TUNEFFT_DCT3] = {FFTW_REDFT10, FFTW_REDFT01},
                                              [TUNEFFT_DCT4] = {FFTW_REDFT11, FFTW_REDFT11},
                                              [TUNEFFT_DST1] = {FFTW_RODFT00, FFTW_RODFT00},
                                              [TUNEFFT_DST2] = {FFTW_RODFT01, FFTW_RODFT10},
                                              [TUNEFFT_DST3] = {FFTW_RODFT10, FFTW_RODFT01},
                                              [TUNEFFT_DST4] = {FFTW_RODFT11, FFTW_RODFT11},
                                              [TUNEFFT_HARTLEY] = {FFTW_DHT, FFTW_DHT},
                                              [TUNEFFT_TO_HALFCOMPLEX] = {FFTW_HC2R, FFTW_R2HC},
                                              [TUNEFFT_FROM_HALFCOMPLEX] = {FFTW_R2HC, FFTW_HC2R}};
    return kinds[problem->axis_kinds[axis] ? problem->axis_kinds[axis] : problem->kind][forward];
}

static uint64_t logical_points(const tunefft_problem *problem)
{
    uint64_t points = 1;
    for (uint32_t axis = 0; axis < problem->rank; axis++) {
        const fftwl_r2r_kind kind = kind_of(problem, true, axis);
        const uint64_t n = problem->shape[axis];
        points *= !is_transformed(problem, axis) ? 1
                  : kind == FFTW_REDFT00         ? 2 * n - 2
                  : kind == FFTW_RODFT00         ? 2 * n + 2
                  : kind > FFTW_DHT              ? 2 * n
                                                 : n;
    }
    return points;
}

static long double scale_of(const tunefft_problem *problem, bool forward)
{
    const long double n = (long double)logical_points(problem);
    const long double by_norm[][2] = {{1 / n, 1}, {1, 1 / n}, {1 / sqrtl(n), 1 / sqrtl(n)}, {1, 1}};
    const double given = forward ? problem->forward_scale : problem->inverse_scale;
    return given != 0 ? given : by_norm[problem->norm][forward];
}

/* An orthogonal cosine or sine transform weighs the ends of an axis by the root of 2. */
static void weigh_ends(const tunefft_problem *problem, bool forward, bool is_input,
                       long double *values, uint64_t count)
{
    uint64_t stride = 1;
    for (uint32_t axis = problem->rank; axis-- > 0; stride *= problem->shape[axis]) {
        const fftwl_r2r_kind kind = kind_of(problem, forward, axis);
        const bool weighs_first =
            kind == FFTW_REDFT00 || kind == (is_input ? FFTW_REDFT01 : FFTW_REDFT10);
        const bool weighs_last =
            kind == FFTW_REDFT00 || kind == (is_input ? FFTW_RODFT01 : FFTW_RODFT10);
        for (uint64_t i = 0; i < count && is_transformed(problem, axis); i++) {
            const uint64_t index = i / stride % problem->shape[axis];
            if ((weighs_first && index == 0) ||
                (weighs_last && index == problem->shape[axis] - 1)) {
                values[i] *= is_input ? sqrtl(2) : sqrtl(0.5L);
            }
        }
    }
}

static fftwl_plan make_plan(const tunefft_problem *problem, bool forward, void *from, void *to)
{
    fftwl_iodim all[4] = {[3] = {1, 1, 1}};
    fftwl_iodim axes[3];
    fftwl_iodim loops[4];
    fftwl_r2r_kind kinds[3];
    int rank = 0;
    int loop_count = 1;
    for (uint32_t axis = problem->rank; axis-- > 0;) {
        all[axis] = (fftwl_iodim){(int)problem->shape[axis], all[3].is, all[3].os};
        all[3].is *= (int)dense_length(problem, !forward, axis);
        all[3].os *= (int)dense_length(problem, forward, axis);
    }
    loops[0] = (fftwl_iodim){problem->batch ? (int)problem->batch : 1, all[3].is, all[3].os};
    for (uint32_t axis = 0; axis < problem->rank; axis++) {
        kinds[rank] = kind_of(problem, forward, axis);
        *(is_transformed(problem, axis) ? &axes[rank++] : &loops[loop_count++]) = all[axis];
    }
    if (problem->kind == TUNEFFT_COMPLEX) {
        return fftwl_plan_guru_dft(rank, axes, loop_count, loops, from, to, forward ? -1 : 1,
                                   FFTW_ESTIMATE);
    }
    if (problem->kind == TUNEFFT_REAL) {
        return forward
                   ? fftwl_plan_guru_dft_r2c(rank, axes, loop_count, loops, from, to, FFTW_ESTIMATE)
                   : fftwl_plan_guru_dft_c2r(rank, axes, loop_count, loops, from, to,
                                             FFTW_ESTIMATE);
    }
    return fftwl_plan_guru_r2r(rank, axes, loop_count, loops, from, to, kinds, FFTW_ESTIMATE);
}

long double transform_by_fftw(const tunefft_problem *problem, bool forward, long double *input,
                              long double *output)
{
    const dense_side from = make_zeros(problem, !forward);
    const dense_side to = make_zeros(problem, forward);
    const uint64_t weighed =
        problem->kind > TUNEFFT_REAL && problem->norm == TUNEFFT_NORM_ORTHO ? to.reals : 0;
    fftwl_plan plan = make_plan(problem, forward, from.values, to.values);
    EXPECT(plan);
    copy_held(problem, &from, input, true);
    weigh_ends(problem, forward, true, from.values, weighed);
    fftwl_execute(plan);
    weigh_ends(problem, forward, false, to.values, weighed);
    fftwl_destroy_plan(plan);
    long double squares = 0;
    for (uint64_t i = 0; i < to.reals; i++) {
        to.values[i] *= scale_of(problem, forward);
        squares += to.values[i] * to.values[i];
    }
    copy_held(problem, &to, output, false);
    free(from.values);
    free(to.values);
    return squares;
}

double bound_of(const tunefft_problem *problem)
{
    const uint64_t points = logical_points(problem);
    uint64_t rest = points;
    for (uint64_t factor = 2; factor <= 13; factor++) {
        while (rest % factor == 0) {
            rest /= factor;
        }
    }
    const double epsilon = problem->precision == TUNEFFT_F64 ? 0x1p-52 : 0x1p-23;
    return (rest > 1 ? 2 : 1) * epsilon * sqrt(log2(fmax((double)points, 16)));
}

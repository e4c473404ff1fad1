/* The real-to-real kinds follow their definitions, and share none of the kernels' short cuts. With
 * L the logical length, each cosine or sine transform is the real or negated imaginary part of
 *
 *     SUM weight[j] x[j] w^((j + a) (k + b)) = w^(a (k + b)) SUM (weight[j] x[j] w^(j b)) w^(j k),
 *
 * where w = exp(-2 pi i / L): a Fourier transform of a row padded with zeros to length L. */
#include "tuner/verify/host_transform.h"

#include "base/roots.h"

#include <math.h>
#include <stdlib.h>

/* By tf_end: 2 a and 2 b. */
static const uint64_t half_shifts[TUNEFFT_FROM_HALFCOMPLEX + 1][2] = {
    [TUNEFFT_DCT1] = {0, 0}, [TUNEFFT_DCT2] = {1, 0}, [TUNEFFT_DCT3] = {0, 1},
    [TUNEFFT_DCT4] = {1, 1}, [TUNEFFT_DST1] = {2, 2}, [TUNEFFT_DST2] = {1, 2},
    [TUNEFFT_DST3] = {2, 1}, [TUNEFFT_DST4] = {1, 1}};

/* The middle axis of data[outer][length][inner]. */
typedef struct rows {
    tunefft_kind kind;
    bool is_orthogonal;
    uint64_t outer;
    uint64_t length;
    uint64_t inner;
    uint64_t padded; /* L */
} rows;

static tf_complex scaled_root(uint64_t k, uint64_t n, double factor)
{
    const tf_complex root = tf_root_of_unity(k, n);
    return (tf_complex){root.re * factor, root.im * factor};
}

/* Whether the point lies on an axis of symmetry, and so is its own mirror image. */
static bool is_edge(const rows *axis, uint64_t index, tf_end end)
{
    return (2 * index + half_shifts[axis->kind][end]) % axis->padded == 0;
}

/* What x[j] is multiplied by. In halfcomplex order it stands for both bin j and bin L - j. */
static tf_complex input_factor(const rows *axis, uint64_t j)
{
    const bool is_single = is_edge(axis, j, TF_INPUT);
    if (axis->kind == TUNEFFT_FROM_HALFCOMPLEX) {
        return 2 * j > axis->length ? (tf_complex){0, 2} : (tf_complex){is_single ? 1 : 2, 0};
    }
    if (axis->kind >= TUNEFFT_HARTLEY) {
        return (tf_complex){1, 0};
    }
    const double edge_weight = axis->is_orthogonal ? sqrt(2) : 1;
    return scaled_root(j * half_shifts[axis->kind][TF_OUTPUT], 2 * axis->padded,
                       is_single ? edge_weight : 2);
}

/* y[k] is the real part of this times bin k. */
static tf_complex output_factor(const rows *axis, uint64_t k)
{
    if (axis->kind == TUNEFFT_HARTLEY) {
        return (tf_complex){1, 1};
    }
    if (axis->kind > TUNEFFT_HARTLEY) {
        const bool is_imaginary = axis->kind == TUNEFFT_TO_HALFCOMPLEX && 2 * k > axis->length;
        return (tf_complex){!is_imaginary, is_imaginary};
    }
    const uint64_t *shifts = half_shifts[axis->kind];
    const tf_complex z =
        scaled_root(shifts[TF_INPUT] * (2 * k + shifts[TF_OUTPUT]), 4 * axis->padded,
                    axis->is_orthogonal && is_edge(axis, k, TF_OUTPUT) ? sqrt(0.5) : 1);
    return axis->kind >= TUNEFFT_DST1 ? (tf_complex){-z.im, z.re} : z;
}

/* Moves the rows into `padded` (TF_INPUT) or back out of it (TF_OUTPUT). */
static void move_rows(const rows *axis, tf_end end, tf_complex *data, tf_complex *padded)
{
    for (uint64_t j = 0; j < axis->length; j++) {
        const tf_complex factor = end == TF_INPUT ? input_factor(axis, j) : output_factor(axis, j);
        for (uint64_t outer = 0; outer < axis->outer; outer++) {
            tf_complex *x = data + (outer * axis->length + j) * axis->inner;
            tf_complex *z = padded + (outer * axis->padded + j) * axis->inner;
            for (uint64_t i = 0; i < axis->inner; i++) {
                if (end == TF_INPUT) {
                    z[i] = (tf_complex){x[i].re * factor.re, x[i].re * factor.im};
                } else {
                    x[i].re = z[i].re * factor.re - z[i].im * factor.im;
                }
            }
        }
    }
}

static tunefft_status transform_reals(const rows *axis, tf_complex *data)
{
    tf_complex *padded = calloc(axis->outer * axis->padded * axis->inner, sizeof *padded);
    if (!padded) {
        return TF_OUT_OF_MEMORY();
    }
    move_rows(axis, TF_INPUT, data, padded);
    const tunefft_status status = tf_host_fft(padded, axis->outer, axis->padded, axis->inner);
    move_rows(axis, TF_OUTPUT, data, padded);
    free(padded);
    return status;
}

tunefft_status tf_host_transform(const tf_problem *problem, tf_complex *data, uint64_t count)
{
    const bool keeps_reals = tf_problem_first_kind(problem) == TF_R2R;
    rows axis = {.is_orthogonal = problem->is_orthogonal,
                 .outer = count * tf_problem_points(problem),
                 .inner = 1};
    for (int i = problem->rank - 1; i >= 0; i--) {
        axis.kind = problem->axis_kinds[i];
        axis.length = problem->axes[i].length;
        axis.padded = tf_logical_length(axis.kind, axis.length);
        axis.outer /= axis.length;
        TF_TRY(keeps_reals ? transform_reals(&axis, data)
                           : tf_host_fft(data, axis.outer, axis.length, axis.inner));
        axis.inner *= axis.length;
    }
    return TUNEFFT_OK;
}

/* The planner's side of kernels/io/views.cl, which has the mathematics. */
#include "plan/views.h"

#include "base/numbers.h"

static const struct {
    tf_view_kind view;
    bool is_sine;
    tf_kind job;
} real_to_real[] = {
    [TUNEFFT_DCT1] = {TF_VIEW_TYPE_1, false, TF_R2C},
    [TUNEFFT_DCT2] = {TF_VIEW_TYPE_2, false, TF_R2C},
    [TUNEFFT_DCT3] = {TF_VIEW_TYPE_3, false, TF_C2R},
    [TUNEFFT_DCT4] = {TF_VIEW_TYPE_4, false, TF_C2C},
    [TUNEFFT_DST1] = {TF_VIEW_TYPE_1, true, TF_R2C},
    [TUNEFFT_DST2] = {TF_VIEW_TYPE_2, true, TF_R2C},
    [TUNEFFT_DST3] = {TF_VIEW_TYPE_3, true, TF_C2R},
    [TUNEFFT_DST4] = {TF_VIEW_TYPE_4, true, TF_C2C},
    [TUNEFFT_HARTLEY] = {TF_VIEW_HARTLEY, false, TF_R2C},
    [TUNEFFT_TO_HALFCOMPLEX] = {TF_VIEW_TO_HALFCOMPLEX, false, TF_R2C},
    [TUNEFFT_FROM_HALFCOMPLEX] = {TF_VIEW_FROM_HALFCOMPLEX, false, TF_C2R},
};

/* The nominal stride is like the true one, so that the cost model still tells rows from columns. */
static void add_view(tf_shape *job, tf_end end, tf_view view)
{
    view.stride = job->axes[0].strides[end];
    view.step = (int64_t)tf_max(tf_magnitude(view.stride), 1);
    job->axes[0].strides[end] = view.step;
    job->sides[end].view = view;
}

void tf_view_real_to_real(tf_shape *job, tunefft_kind kind, bool is_orthogonal)
{
    const tf_view view = {.kind = real_to_real[kind].view,
                          .is_sine = real_to_real[kind].is_sine,
                          .is_orthogonal = is_orthogonal,
                          .length = job->axes[0].length};
    job->kind = real_to_real[kind].job;
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        const bool is_real = tf_end_is_real(job->kind, end);
        /* A complex element is made of two reals that lie apart. */
        job->sides[end].format = is_real ? TF_FORMAT_REAL : TF_FORMAT_SEPARATE;
        if (!is_real || view.kind < TF_VIEW_HARTLEY) {
            add_view(job, end, view);
        }
    }
    if (view.kind == TF_VIEW_TYPE_1) {
        job->axes[0].length = tf_logical_length(kind, view.length);
    } else if (view.kind == TF_VIEW_TYPE_4 && view.length % 2 == 0) {
        job->axes[0].length /= 2;
    }
}

void tf_view_prune(tf_shape *job, tf_end end, uint64_t length, tf_held held)
{
    if (job->sides[end].view.kind == TF_VIEW_NONE) {
        add_view(job, end, (tf_view){.kind = TF_VIEW_PADDED, .length = length});
    }
    job->sides[end].view.held = held;
}

tf_view_roots tf_view_get_roots(const tf_view *view, tf_end end)
{
    const uint64_t n = view->length;
    if (view->kind == (end == TF_INPUT ? TF_VIEW_TYPE_3 : TF_VIEW_TYPE_2)) {
        return (tf_view_roots){n / 2 + 1, 1, 0, 4 * n};
    }
    if (view->kind != TF_VIEW_TYPE_4) {
        return (tf_view_roots){0};
    }
    if (n % 2 == 0) {
        return end == TF_INPUT ? (tf_view_roots){n / 2, 1, 0, 2 * n}
                               : (tf_view_roots){n / 2, 4, 1, 8 * n};
    }
    return end == TF_INPUT ? (tf_view_roots){n, 1, 0, 2 * n} : (tf_view_roots){n, 2, 1, 8 * n};
}

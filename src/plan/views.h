/* Makes a job on one axis out of what is not a plain transform: see kernels/io/views.cl. */
#ifndef TF_PLAN_VIEWS_H
#define TF_PLAN_VIEWS_H

#include "plan/shape.h"

/* Turns a real-to-real job into the real or complex one that computes it. */
void tf_view_real_to_real(tf_shape *job, tunefft_kind kind, bool is_orthogonal);

/* Of the row of `length` elements on this side, only some are in memory. */
void tf_view_prune(tf_shape *job, tf_end end, uint64_t length, tf_held held);

/* Whether reading each made-up element once reads some in memory twice. */
static inline bool tf_view_repeats(const tf_view *view)
{
    return view->kind == TF_VIEW_TYPE_1;
}

/* Entry k of a view's table is exp(-2 pi i (k * step + start) / order). */
typedef struct tf_view_roots {
    uint64_t count;
    uint64_t step;
    uint64_t start;
    uint64_t order;
} tf_view_roots;

tf_view_roots tf_view_get_roots(const tf_view *view, tf_end end);

#endif

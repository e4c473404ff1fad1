/* Copies the input into a packed array, transforms that in place a few axes at a time, and copies
 * it to the output. With rank 0 only the copies are left, and no device is needed. */
#include "routes.h"

#include <stdlib.h>
#include <string.h>

/* The axes before a group become the batch, and those after it one more axis. */
enum { GROUP_AXES = TUNEFFT_MAX_RANK - 1 };

/* The loops and then the transformed axes, in row-major order. */
typedef struct packing {
    const tfw_request *request;
    int count;
    tfw_axis axes[2 * TFW_MAX_AXES];
    int64_t strides[2 * TFW_MAX_AXES]; /* In reals. A halved axis has that of its complex side. */
    int64_t reals;
} packing;

static bool is_halved_axis(const packing *layout, int index)
{
    return tfw_is_halved(layout->request) && layout->request->rank > 0 &&
           index == layout->count - 1;
}

static int64_t length_at(const packing *layout, int index, bool is_complex)
{
    const int64_t length = layout->axes[index].length;
    return is_complex && is_halved_axis(layout, index) ? length / 2 + 1 : length;
}

static int64_t stride_at(const packing *layout, int index, bool is_complex)
{
    return !is_complex && is_halved_axis(layout, index) ? 1 : layout->strides[index];
}

static void lay_out(const tfw_request *request, packing *layout)
{
    const int loop_count = request->loop_count;
    *layout = (packing){.request = request,
                        .count = loop_count + request->rank,
                        .reals = request->kind == TFW_R2R ? 1 : 2};
    for (int i = layout->count - 1; i >= 0; i--) {
        layout->axes[i] = i < loop_count ? request->loops[i] : request->axes[i - loop_count];
        layout->strides[i] = layout->reals;
        layout->reals *= length_at(layout, i, true);
    }
}

/* Moves one part of each element, into the packed array at the input and out of it at the output.
 */
static void copy_part(const packing *layout, tfw_end end, int index, char *user, char *packed)
{
    const int64_t bytes = (int64_t)tfw_real_bytes(layout->request);
    if (index == layout->count) {
        char *to = end == TFW_INPUT ? packed : user;
        const char *from = end == TFW_INPUT ? user : packed;
        /* A constant size makes each of these one move. */
        if (bytes == sizeof(double)) {
            memcpy(to, from, sizeof(double));
        } else {
            memcpy(to, from, sizeof(float));
        }
        return;
    }
    const bool is_complex = tfw_is_complex(layout->request, end);
    const int64_t length = length_at(layout, index, is_complex);
    const int64_t user_step = layout->axes[index].strides[end] * bytes;
    const int64_t packed_step = stride_at(layout, index, is_complex) * bytes;
    for (int64_t i = 0; i < length; i++) {
        copy_part(layout, end, index + 1, user + i * user_step, packed + i * packed_step);
    }
}

static void copy_side(const packing *layout, tfw_end end, const tfw_arrays *arrays, char *packed)
{
    copy_part(layout, end, 0, arrays->re[end], packed);
    if (tfw_is_complex(layout->request, end)) {
        copy_part(layout, end, 0, arrays->im[end], packed + tfw_real_bytes(layout->request));
    }
}

/* Group 0 ends with the last axis, and is the only one of a real transform that is not complex. */
static tunefft_status transform_group(const packing *layout, int group, char *packed, tfw_job *job)
{
    const tfw_request *whole = layout->request;
    const int end = layout->count - group * GROUP_AXES;
    tfw_request step = {.kind = group > 0 && tfw_is_halved(whole) ? TFW_C2C : whole->kind,
                        .precision = whole->precision,
                        .is_split = true,
                        .is_backward = group > 0 && whole->kind == TFW_C2R};
    for (int i = 0; i < layout->count; i++) {
        const tfw_axis axis = {length_at(layout, i, group > 0),
                               {stride_at(layout, i, tfw_is_complex(&step, TFW_INPUT)),
                                stride_at(layout, i, tfw_is_complex(&step, TFW_OUTPUT))},
                               layout->axes[i].kind};
        const bool in_group = i >= whole->loop_count && i >= end - GROUP_AXES && i < end;
        (in_group ? tfw_add_axis : tfw_add_loop)(&step, axis);
    }
    tfw_finish(&step);
    if (step.is_invalid) {
        return tfw_fail(job, TUNEFFT_ERROR_MEMORY, "a packed copy would fit no memory");
    }
    const tfw_arrays arrays = tfw_interleaved_arrays(&step, packed, packed);
    return tfw_go_direct(&step, &arrays, job);
}

tunefft_status tfw_go_packed(const tfw_request *request, const tfw_arrays *arrays, tfw_job *job)
{
    packing layout;
    lay_out(request, &layout);
    char *packed = NULL;
    if (job->action == TFW_RUN) {
        packed = calloc((size_t)layout.reals, tfw_real_bytes(request));
        if (!packed) {
            return tfw_fail(job, TUNEFFT_ERROR_MEMORY, "the host has no memory for a packed copy");
        }
        copy_side(&layout, TFW_INPUT, arrays, packed);
    }
    const int groups = (request->rank + GROUP_AXES - 1) / GROUP_AXES;
    tunefft_status status = TUNEFFT_OK;
    for (int i = 0; i < groups && status == TUNEFFT_OK; i++) {
        status =
            transform_group(&layout, request->kind == TFW_C2R ? groups - 1 - i : i, packed, job);
    }
    if (packed && status == TUNEFFT_OK) {
        copy_side(&layout, TFW_OUTPUT, arrays, packed);
    }
    free(packed);
    return status;
}

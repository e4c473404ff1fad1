/* Checks a request axis by axis, and brings it into its simplest form. */
#include "request.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* No address space is larger, and below this no product of a length and a stride overflows. */
static const double max_reals = 0x1p56;

static const double nowhere[8];

static bool take_strides(tfw_request *request, tfw_axis *axis)
{
    for (tfw_end end = TFW_INPUT; end <= TFW_OUTPUT; end++) {
        if (axis->length == 1) {
            /* Callers pass anything here. This is one element of any type, or two. */
            axis->strides[end] = tfw_is_complex(request, end) ? 2 : 1;
        } else if (fabs((double)axis->strides[end]) * (double)axis->length > max_reals) {
            request->is_invalid = true;
        } else if (tfw_is_complex(request, end) && !request->is_split) {
            axis->strides[end] *= 2;
        }
    }
    return !request->is_invalid;
}

static void append(tfw_request *request, tfw_axis *list, int *count, tfw_axis axis)
{
    request->is_invalid |= *count == TFW_MAX_AXES;
    if (take_strides(request, &axis)) {
        list[(*count)++] = axis;
    }
}

/* The other cosine and sine transforms of one point multiply it by 2 or by its root. */
static bool keeps_one_point(tunefft_kind kind)
{
    return kind == TUNEFFT_DCT3 || kind == TUNEFFT_DST3 || kind >= TUNEFFT_HARTLEY;
}

void tfw_add_axis(tfw_request *request, tfw_axis axis)
{
    const bool is_r2r = request->kind == TFW_R2R;
    request->is_invalid |=
        axis.length < (axis.kind == TUNEFFT_DCT1 ? 2 : 1) || (is_r2r && axis.kind < TUNEFFT_DCT1);
    /* A real transform halves its last axis, so that one stays whatever its length. */
    if (tfw_is_halved(request)) {
        request->rank -= request->rank > 0 && request->axes[request->rank - 1].length == 1;
    } else if (axis.length == 1 && (!is_r2r || keeps_one_point(axis.kind))) {
        return;
    }
    append(request, request->axes, &request->rank, axis);
}

void tfw_add_loop(tfw_request *request, tfw_axis loop)
{
    request->is_invalid |= loop.length < 0;
    request->is_empty |= loop.length == 0;
    if (loop.length > 1) {
        append(request, request->loops, &request->loop_count, loop);
    }
}

static double product(const tfw_axis *axes, int count)
{
    double points = 1;
    for (int i = 0; i < count; i++) {
        points *= (double)axes[i].length;
    }
    return points;
}

static double all_points(const tfw_request *request)
{
    return request->is_empty ? 0
                             : product(request->axes, request->rank) *
                                   product(request->loops, request->loop_count);
}

static int longest_first(const void *left, const void *right)
{
    const int64_t *a = ((const tfw_axis *)left)->strides;
    const int64_t *b = ((const tfw_axis *)right)->strides;
    const tfw_end end = llabs(a[TFW_OUTPUT]) == llabs(b[TFW_OUTPUT]) ? TFW_INPUT : TFW_OUTPUT;
    return (llabs(a[end]) < llabs(b[end])) - (llabs(a[end]) > llabs(b[end]));
}

static bool continues(const tfw_axis *outer, const tfw_axis *inner)
{
    return outer->strides[TFW_INPUT] == inner->strides[TFW_INPUT] * inner->length &&
           outer->strides[TFW_OUTPUT] == inner->strides[TFW_OUTPUT] * inner->length;
}

void tfw_finish(tfw_request *request)
{
    request->is_invalid |= all_points(request) > max_reals;
    if (request->is_invalid || request->is_empty) {
        return;
    }
    if (tfw_is_halved(request) && request->rank == 1 && request->axes[0].length == 1) {
        request->rank = 0;
    }
    tfw_axis *loops = request->loops;
    qsort(loops, (size_t)request->loop_count, sizeof *loops, longest_first);
    int kept = 0;
    for (int i = 0; i < request->loop_count; i++) {
        tfw_axis loop = loops[i];
        if (kept > 0 && continues(&loops[kept - 1], &loop)) {
            loop.length *= loops[--kept].length;
        }
        loops[kept++] = loop;
    }
    request->loop_count = kept;
}

double tfw_signal_bytes(const tfw_request *request)
{
    return all_points(request) * (double)tfw_real_bytes(request) *
           (request->kind == TFW_C2C ? 2 : 1);
}

double tfw_flops(const tfw_request *request)
{
    return (request->kind == TFW_C2C ? 5 : 2.5) * all_points(request) *
           log2(product(request->axes, request->rank));
}

void tfw_write_name(const tfw_request *request, char name[TFW_NAME_BYTES])
{
    static const char *const kinds[] = {"c2c", "r2c", "c2r", "r2r"};
    int used = snprintf(name, TFW_NAME_BYTES, "%s-f%zu%s", kinds[request->kind],
                        8 * tfw_real_bytes(request), request->rank ? "" : "-1");
    for (int i = 0; i < request->rank && used < TFW_NAME_BYTES; i++) {
        used += snprintf(name + used, (size_t)(TFW_NAME_BYTES - used), "%c%" PRId64, i ? 'x' : '-',
                         request->axes[i].length);
    }
    if ((request->loop_count > 0 || request->is_empty) && used < TFW_NAME_BYTES) {
        snprintf(name + used, (size_t)(TFW_NAME_BYTES - used), "-b%.0f",
                 request->is_empty ? 0 : product(request->loops, request->loop_count));
    }
}

static uint64_t mix(uint64_t hash, int64_t value)
{
    hash = (hash ^ (uint64_t)value) * 0x9e3779b97f4a7c15U;
    return hash ^ (hash >> 29U);
}

static uint64_t mix_axes(uint64_t hash, const tfw_axis *axes, int count)
{
    hash = mix(hash, count);
    for (int i = 0; i < count; i++) {
        hash = mix(mix(hash, axes[i].length), axes[i].kind);
        hash = mix(mix(hash, axes[i].strides[TFW_INPUT]), axes[i].strides[TFW_OUTPUT]);
    }
    return hash;
}

uint64_t tfw_fingerprint(const tfw_request *request, const tfw_arrays *arrays)
{
    uint64_t hash = mix(mix(1, request->kind), request->precision);
    hash = mix(mix(hash, request->is_backward), arrays->re[TFW_INPUT] == arrays->re[TFW_OUTPUT]);
    hash = mix_axes(hash, request->axes, request->rank);
    return mix_axes(hash, request->loops, request->loop_count);
}

static char *or_nowhere(void *array, size_t index)
{
    return array ? array : (char *)&nowhere[index];
}

tfw_arrays tfw_interleaved_arrays(const tfw_request *request, void *input, void *output)
{
    tfw_arrays arrays = {.re = {or_nowhere(input, 0), or_nowhere(output, 0)}};
    for (tfw_end end = TFW_INPUT; end <= TFW_OUTPUT; end++) {
        arrays.im[end] = arrays.re[end];
        if (tfw_is_complex(request, end)) {
            (request->is_backward ? arrays.re : arrays.im)[end] += tfw_real_bytes(request);
        }
    }
    return arrays;
}

tfw_arrays tfw_split_arrays(void *input_re, void *input_im, void *output_re, void *output_im)
{
    return (tfw_arrays){.re = {or_nowhere(input_re, 0), or_nowhere(output_re, 0)},
                        .im = {or_nowhere(input_im, 4), or_nowhere(output_im, 4)}};
}

static bool is_nowhere(const char *part)
{
    return (uintptr_t)part - (uintptr_t)nowhere < sizeof nowhere;
}

bool tfw_has_arrays(const tfw_request *request, const tfw_arrays *arrays)
{
    for (tfw_end end = TFW_INPUT; end <= TFW_OUTPUT; end++) {
        if (is_nowhere(arrays->re[end]) ||
            (tfw_is_complex(request, end) && is_nowhere(arrays->im[end]))) {
            return false;
        }
    }
    return true;
}

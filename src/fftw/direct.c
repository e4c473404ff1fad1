/* Writes a request as one tunefft_problem. */
#include "routes.h"

static bool has_even_strides(const tfw_axis *axes, int count, tfw_end end)
{
    for (int i = 0; i < count; i++) {
        if (axes[i].strides[end] % 2 != 0) {
            return false;
        }
    }
    return true;
}

static bool is_interleaved(const tfw_request *request, const tfw_arrays *arrays, tfw_end end)
{
    return tfw_is_complex(request, end) &&
           (uintptr_t)arrays->im[end] - (uintptr_t)arrays->re[end] == tfw_real_bytes(request) &&
           has_even_strides(request->axes, request->rank, end) &&
           has_even_strides(request->loops, request->loop_count, end);
}

/* The problem's fields for one end of the transform. */
typedef struct side {
    int64_t *strides;
    int64_t *distance;
    tunefft_format *format;
    int64_t element_reals;
    bool moves; /* Some stride is not zero. */
} side;

static void put_axis(tunefft_problem *problem, side *sides, const tfw_axis *axis)
{
    for (tfw_end end = TFW_INPUT; end <= TFW_OUTPUT; end++) {
        sides[end].strides[problem->rank] = axis->strides[end] / sides[end].element_reals;
        sides[end].moves |= axis->strides[end] != 0;
    }
    problem->shape[problem->rank++] = (uint64_t)axis->length;
}

/* To tunefft a distance of zero, or a side whose strides are all zero, means the default. */
static bool put_axes(const tfw_request *request, tunefft_problem *problem, side *sides)
{
    const tfw_axis *outer = &request->loops[0];
    const bool has_batch =
        request->loop_count > 0 && outer->strides[TFW_INPUT] && outer->strides[TFW_OUTPUT];
    if (request->rank + request->loop_count - has_batch > TUNEFFT_MAX_RANK) {
        return false;
    }
    for (tfw_end end = TFW_INPUT; has_batch && end <= TFW_OUTPUT; end++) {
        problem->batch = (uint64_t)outer->length;
        *sides[end].distance = outer->strides[end] / sides[end].element_reals;
    }
    for (int i = has_batch; i < request->loop_count; i++) {
        put_axis(problem, sides, &request->loops[i]);
    }
    for (int i = 0; i < request->rank; i++) {
        problem->axes |= 1U << problem->rank;
        problem->axis_kinds[problem->rank] = request->axes[i].kind;
        put_axis(problem, sides, &request->axes[i]);
    }
    if (!sides[TFW_INPUT].moves || !sides[TFW_OUTPUT].moves) {
        if (problem->rank == TUNEFFT_MAX_RANK) {
            return false;
        }
        put_axis(problem, sides, &(tfw_axis){.length = 1, .strides = {2, 2}});
    }
    return true;
}

static tunefft_kind kind_of(const tfw_request *request)
{
    if (request->kind == TFW_R2R) {
        return request->axes[0].kind;
    }
    return request->kind == TFW_C2C ? TUNEFFT_COMPLEX : TUNEFFT_REAL;
}

tunefft_status tfw_go_direct(const tfw_request *request, const tfw_arrays *arrays, tfw_job *job)
{
    const tfw_arrays swapped = {{arrays->im[0], arrays->im[1]}, {arrays->re[0], arrays->re[1]}};
    const bool swaps = request->kind == TFW_C2C && (is_interleaved(request, &swapped, TFW_INPUT) ||
                                                    is_interleaved(request, &swapped, TFW_OUTPUT));
    const bool is_inverse = swaps || request->kind == TFW_C2R;
    arrays = swaps ? &swapped : arrays;

    tfw_call call = {.problem = {.struct_size = sizeof call.problem,
                                 .kind = kind_of(request),
                                 .precision = request->precision,
                                 .directions = is_inverse ? TUNEFFT_INVERSE : TUNEFFT_FORWARD,
                                 .norm = TUNEFFT_NORM_NONE},
                     .input = arrays->re[TFW_INPUT],
                     .output = arrays->re[TFW_OUTPUT]};
    tunefft_problem *problem = &call.problem;
    const side signal = {problem->signal_strides, &problem->signal_distance,
                         &problem->signal_format, 1, false};
    const side spectrum = {problem->spectrum_strides, &problem->spectrum_distance,
                           &problem->spectrum_format, 1, false};
    side sides[2] = {is_inverse ? spectrum : signal, is_inverse ? signal : spectrum};
    for (tfw_end end = TFW_INPUT; end <= TFW_OUTPUT; end++) {
        if (is_interleaved(request, arrays, end)) {
            sides[end].element_reals = 2;
        } else if (tfw_is_complex(request, end)) {
            *sides[end].format = TUNEFFT_PLANAR;
            *(end == TFW_INPUT ? &call.input_imag : &call.output_imag) = arrays->im[end];
        }
    }
    /* Arrays that share memory in any other way count as out of place, where they may overlap. */
    if (call.input == call.output && call.input_imag == call.output_imag) {
        problem->placement = TUNEFFT_IN_PLACE;
    }
    if (request->rank == 0 || !put_axes(request, problem, sides)) {
        return tfw_fail(job, TUNEFFT_ERROR_ARGUMENT, "no problem has this number of axes");
    }
    return tfw_device_call(&call, job);
}

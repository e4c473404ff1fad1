/* Translates a call of numpy.fft.fftn, ifftn, rfftn or irfftn into a problem of the library. */
#include "numpy_call.h"

#include "report.h"

#include <inttypes.h>

typedef struct axis_choice {
    bool transformed[NPY_MAX_RANK];
    uint32_t last; /* The last one named, which NumPy halves in a real transform. */
} axis_choice;

typedef struct problem_axis {
    uint64_t length;
    int64_t signal_stride;
    int64_t spectrum_stride;
    bool transformed;
} problem_axis;

static bool choose_axes(const numpy_call *call, uint32_t rank, const char *path,
                        axis_choice *choice)
{
    *choice = (axis_choice){0};
    if (rank == 0) {
        return FAIL("%s: the array is a single number, with no axis to transform", path);
    }
    for (uint32_t i = 0; i < call->axis_count; i++) {
        const long axis = call->axes[i] < 0 ? call->axes[i] + (long)rank : call->axes[i];
        if (axis < 0 || axis >= (long)rank) {
            return FAIL("%s: there is no axis %ld in an array of rank %" PRIu32, path,
                        call->axes[i], rank);
        }
        if (choice->transformed[axis]) {
            return FAIL("%s: --axes names axis %ld twice", path, axis);
        }
        choice->transformed[axis] = true;
        choice->last = (uint32_t)axis;
    }
    return true;
}

static bool find_signal_shape(const numpy_call *call, const npy_shape *given,
                              const axis_choice *choice, const char *path, npy_shape *signal)
{
    *signal = *given;
    if (call->real && call->inverse) {
        const uint64_t bins = given->lengths[choice->last];
        if (call->length == 0 && bins < 2) {
            return FAIL("%s: axis %" PRIu32 " has length %" PRIu64
                        ", too short to imply a real length: give --length",
                        path, choice->last, bins);
        }
        signal->lengths[choice->last] = call->length > 0 ? call->length : 2 * (bins - 1);
    }
    for (uint32_t axis = 0; axis < signal->rank; axis++) {
        if (choice->transformed[axis] && signal->lengths[axis] == 0) {
            return FAIL("%s: axis %" PRIu32 " has length 0 and cannot be transformed", path, axis);
        }
    }
    return true;
}

static size_t working_part_bytes(npy_type type)
{
    const bool floating = type.kind == NPY_FLOAT || type.kind == NPY_COMPLEX;
    return floating && npy_part_bytes(type) <= sizeof(float) ? sizeof(float) : sizeof(double);
}

static int64_t stride_of(const npy_shape *shape, uint32_t axis)
{
    uint64_t stride = 1;
    for (uint32_t inner = axis + 1; inner < shape->rank; inner++) {
        stride *= shape->lengths[inner];
    }
    return (int64_t)stride;
}

/* NumPy allows more axes than the library, so those of length 1 are dropped and neighbours that are
 * not transformed are merged. The library halves its highest transformed axis, so the axis that
 * NumPy halves goes to the end of the list, and its strides keep it where it is in memory. */
static uint32_t list_axes(const npy_shape *signal, const npy_shape *spectrum,
                          const axis_choice *choice, bool real, problem_axis list[NPY_MAX_RANK])
{
    uint32_t count = 0;
    uint32_t halved = 0;
    for (uint32_t axis = 0; axis < signal->rank; axis++) {
        problem_axis next = {signal->lengths[axis], stride_of(signal, axis),
                             stride_of(spectrum, axis), choice->transformed[axis]};
        if (axis == choice->last) {
            halved = count;
        } else if (next.length == 1) {
            continue;
        } else if (!next.transformed && count > 0 && !list[count - 1].transformed) {
            next.length *= list[--count].length;
        }
        list[count++] = next;
    }
    for (; real && halved + 1 < count; halved++) {
        const problem_axis moved = list[halved];
        list[halved] = list[halved + 1];
        list[halved + 1] = moved;
    }
    return count;
}

static bool describe_problem(const numpy_call *call, const device_array *signal,
                             const device_array *spectrum, const axis_choice *choice,
                             const char *path, tunefft_problem *problem)
{
    problem_axis list[NPY_MAX_RANK];
    const uint32_t rank = list_axes(&signal->shape, &spectrum->shape, choice, call->real, list);
    if (rank > TUNEFFT_MAX_RANK) {
        return FAIL("%s: the transform has %" PRIu32 " axes and the limit is %d, where neighbours "
                    "that are not transformed count as one",
                    path, rank, TUNEFFT_MAX_RANK);
    }
    *problem = (tunefft_problem){
        .struct_size = sizeof *problem,
        .kind = call->real ? TUNEFFT_REAL : TUNEFFT_COMPLEX,
        .precision = npy_part_bytes(signal->type) == sizeof(float) ? TUNEFFT_F32 : TUNEFFT_F64,
        .rank = rank,
        .directions = call->inverse ? TUNEFFT_INVERSE : TUNEFFT_FORWARD,
        .norm = call->norm};
    for (uint32_t axis = 0; axis < rank; axis++) {
        problem->shape[axis] = list[axis].length;
        problem->signal_strides[axis] = list[axis].signal_stride;
        problem->spectrum_strides[axis] = list[axis].spectrum_stride;
        problem->axes |= list[axis].transformed ? 1U << axis : 0;
    }
    return true;
}

bool numpy_call_translate(const numpy_call *call, const npy_header *array, const char *path,
                          array_transform *transform)
{
    if (call->real && !call->inverse && array->type.kind == NPY_COMPLEX) {
        return FAIL("%s: the array is complex, and --real without --inverse needs real numbers",
                    path);
    }
    device_array *signal = call->inverse ? &transform->output : &transform->input;
    device_array *spectrum = call->inverse ? &transform->input : &transform->output;
    axis_choice choice;
    if (!choose_axes(call, array->shape.rank, path, &choice) ||
        !find_signal_shape(call, &array->shape, &choice, path, &signal->shape)) {
        return false;
    }
    const size_t part_bytes = working_part_bytes(array->type);
    spectrum->type = (npy_type){.kind = NPY_COMPLEX, .bytes = 2 * part_bytes};
    spectrum->shape = signal->shape;
    signal->type = spectrum->type;
    if (call->real) {
        signal->type = (npy_type){.kind = NPY_FLOAT, .bytes = part_bytes};
        spectrum->shape.lengths[choice.last] = signal->shape.lengths[choice.last] / 2 + 1;
    }
    if (!npy_array_bytes(signal->type, &signal->shape, &signal->bytes) ||
        !npy_array_bytes(spectrum->type, &spectrum->shape, &spectrum->bytes)) {
        return FAIL("%s: the result would have 2^63 bytes or more", path);
    }
    return signal->bytes == 0 ||
           describe_problem(call, signal, spectrum, &choice, path, &transform->problem);
}

/* Maps cuFFT's arguments to a problem. */
#include "request.h"

#include <stddef.h>

static const struct {
    int real, complex;
} precisions[] = {{CUDA_R_32F, CUDA_C_32F},
                  {CUDA_R_64F, CUDA_C_64F},
                  {CUDA_R_16F, CUDA_C_16F},
                  {CUDA_R_16BF, CUDA_C_16BF}};

/* So that no product of three of them and a stride overflows unseen. */
static const double most_elements = 0x1p60;

/* The complex type of the same precision, or -1. */
static int complex_of(int type)
{
    for (size_t i = 0; i < sizeof precisions / sizeof *precisions; i++) {
        if (type == precisions[i].real || type == precisions[i].complex) {
            return precisions[i].complex;
        }
    }
    return -1;
}

bool tfc_is_real(int type)
{
    return type != complex_of(type);
}

void tfc_set_type(tfc_request *request, int type)
{
    const bool is_f32 = type == CUFFT_C2C || type == CUFFT_R2C || type == CUFFT_C2R;
    const bool is_f64 = type == CUFFT_Z2Z || type == CUFFT_D2Z || type == CUFFT_Z2D;
    const int real = precisions[is_f64].real;
    const int complex = is_f32 || is_f64 ? precisions[is_f64].complex : -1;
    request->input.type = type == CUFFT_R2C || type == CUFFT_D2Z ? real : complex;
    request->output.type = type == CUFFT_C2R || type == CUFFT_Z2D ? real : complex;
    request->execution_type = complex;
}

static int check_side(const tfc_request *request, const tfc_side *side)
{
    double reach = (double)side->stride;
    for (int axis = 1; side->is_advanced && axis < request->rank; axis++) {
        if (side->stored[axis] < 1) {
            return CUFFT_INVALID_VALUE;
        }
        reach *= (double)side->stored[axis];
    }
    const bool is_sound = side->stride > 0 && side->distance >= 0 && reach < most_elements;
    return !side->is_advanced || is_sound ? CUFFT_SUCCESS : CUFFT_INVALID_VALUE;
}

int tfc_check_request(const tfc_request *request)
{
    const int complex = complex_of(request->input.type);
    if (request->rank < 1 || request->rank > CUFFT_MAX_RANK) {
        return CUFFT_INVALID_VALUE;
    }
    for (int axis = 0; axis < request->rank; axis++) {
        if (request->lengths[axis] < 1 || request->batch < 1) {
            return CUFFT_INVALID_SIZE;
        }
    }
    if (complex < 0 || complex != complex_of(request->output.type) ||
        complex != complex_of(request->execution_type) ||
        (tfc_is_real(request->input.type) && tfc_is_real(request->output.type))) {
        return CUFFT_INVALID_TYPE;
    }
    if (request->input.is_advanced != request->output.is_advanced) {
        return CUFFT_INVALID_VALUE;
    }
    TFC_TRY(check_side(request, &request->input));
    TFC_TRY(check_side(request, &request->output));
    /* tunefft would take a distance of 0 for "the default". */
    const bool repeats = request->batch > 1 && request->input.is_advanced &&
                         (request->input.distance == 0 || request->output.distance == 0);
    return complex == CUDA_C_16BF || repeats ? CUFFT_NOT_SUPPORTED : CUFFT_SUCCESS;
}

/* A single entry gets the default distance, so that it shares its plan with its like. */
static void lay_out(const tfc_request *request, const tfc_side *side, int64_t *strides,
                    int64_t *distance)
{
    int64_t stride = side->stride;
    for (int axis = request->rank - 1; side->is_advanced && axis >= 0; axis--) {
        strides[axis] = stride;
        stride *= axis > 0 ? side->stored[axis] : 1;
    }
    *distance = side->is_advanced && request->batch > 1 ? side->distance : 0;
}

tunefft_problem tfc_problem_of(const tfc_request *request, bool is_inverse, bool in_place)
{
    const int complex = complex_of(request->input.type);
    const bool is_real = tfc_is_real(request->input.type) || tfc_is_real(request->output.type);
    const bool goes_back = is_real ? tfc_is_real(request->output.type) : is_inverse;
    const tunefft_storage storage =
        complex == CUDA_C_16F ? TUNEFFT_STORAGE_F16 : TUNEFFT_STORAGE_FULL;
    tunefft_problem problem = {.struct_size = sizeof problem,
                               .kind = is_real ? TUNEFFT_REAL : TUNEFFT_COMPLEX,
                               .precision = complex == CUDA_C_64F ? TUNEFFT_F64 : TUNEFFT_F32,
                               .rank = (uint32_t)request->rank,
                               .batch = (uint64_t)request->batch,
                               .placement = in_place ? TUNEFFT_IN_PLACE : TUNEFFT_OUT_OF_PLACE,
                               .directions = goes_back ? TUNEFFT_INVERSE : TUNEFFT_FORWARD,
                               .norm = TUNEFFT_NORM_NONE,
                               .signal_storage = storage,
                               .spectrum_storage = storage};
    for (int axis = 0; axis < request->rank; axis++) {
        problem.shape[axis] = (uint64_t)request->lengths[axis];
    }
    lay_out(request, goes_back ? &request->output : &request->input, problem.signal_strides,
            &problem.signal_distance);
    lay_out(request, goes_back ? &request->input : &request->output, problem.spectrum_strides,
            &problem.spectrum_distance);
    return problem;
}

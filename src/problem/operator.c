/* A spectral operator starts as the canonical form of its first transform, whose output has the
 * layout of the factor. */
#include "problem/operator.h"

#include "base/numbers.h"
#include "problem/arrays.h"

tunefft_status tf_check_operator(const tunefft_problem *user, bool inverse)
{
    int rank = 0;
    bool descends = (inverse ? user->signal_distance : user->spectrum_distance) < 0;
    for (uint32_t axis = 0; axis < user->rank; axis++) {
        rank += (int)(tf_transformed_axes(user) >> axis & 1U);
        descends |= (inverse ? user->signal_strides : user->spectrum_strides)[axis] < 0;
    }
    const char *side = inverse ? "signal" : "spectrum";
    if (rank > TF_MAX_OPERATOR_RANK) {
        return TF_REFUSE("factor is given, but an operator transforms at most %d axes",
                         TF_MAX_OPERATOR_RANK);
    }
    if (descends) {
        return TF_REFUSE("%s_strides and %s_distance are the factor's, and must not be negative",
                         side, side);
    }
    if ((inverse ? user->signal_format : user->spectrum_format) != TUNEFFT_INTERLEAVED ||
        (inverse ? user->signal_storage : user->spectrum_storage) != TUNEFFT_STORAGE_FULL) {
        return TF_REFUSE("%s_format and %s_storage are the factor's, which is interleaved and in "
                         "full precision",
                         side, side);
    }
    const bool multiplies_reals = user->kind > (inverse ? TUNEFFT_COMPLEX : TUNEFFT_REAL);
    return multiplies_reals && user->factor == TUNEFFT_FACTOR_COMPLEX
               ? TF_REFUSE("factor is complex, but the %s that it multiplies is real", side)
               : TUNEFFT_OK;
}

void tf_problem_turn_back(tf_problem *problem, tunefft_factor factor)
{
    const int batch = problem->axis_count - 1;
    problem->first_kind = problem->kind;
    problem->kind = tf_end_is_real(problem->kind, TF_INPUT) ? TF_R2R : TF_C2C;
    problem->factor = factor;
    problem->planar[TF_OUTPUT] = problem->planar[TF_INPUT];
    problem->storage[TF_OUTPUT] = problem->storage[TF_INPUT];
    for (int axis = 0; axis < problem->rank; axis++) {
        problem->held[axis][TF_MIDDLE] = problem->held[axis][TF_OUTPUT];
        problem->held[axis][TF_OUTPUT] = problem->held[axis][TF_INPUT];
    }
    problem->filtering = TF_ONE_FILTER;
    for (int axis = 0; axis <= batch; axis++) {
        tf_axis *own = &problem->axes[axis];
        const bool is_unused = axis == batch && own->length == 1;
        problem->factor_strides[axis] = is_unused ? 0 : own->strides[TF_OUTPUT];
        own->strides[TF_OUTPUT] = own->strides[TF_INPUT];
        if (axis >= problem->rank && problem->factor_strides[axis] != 0) {
            problem->filtering = TF_FILTER_PER_ENTRY;
        }
    }
}

void tf_problem_pack_factor(tf_problem *problem)
{
    if (problem->factor == TUNEFFT_FACTOR_FUNCTION) {
        problem->factor = TUNEFFT_FACTOR_REAL;
        problem->filtering = TF_ONE_FILTER;
    }
    uint64_t stride = 1;
    for (int i = 0; i < problem->axis_count; i++) {
        const int axis = i < problem->rank ? problem->rank - 1 - i : i;
        const bool is_shared = i >= problem->rank && problem->filtering == TF_ONE_FILTER;
        problem->factor_strides[axis] = is_shared ? 0 : (int64_t)stride;
        stride = tf_min(tf_multiply(stride, tf_problem_length(problem, axis, TF_MIDDLE)),
                        4 * TF_MAX_ELEMENTS);
    }
}

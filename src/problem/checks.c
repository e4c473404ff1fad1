/* Checks the parts of a user's description, and fills in default strides. */
#include "problem/checks.h"

#include "base/numbers.h"

#include <inttypes.h>
#include <stdio.h>

tunefft_status tf_check_choices(const tf_choice *choices, int count)
{
    for (int i = 0; i < count; i++) {
        if (choices[i].value > choices[i].last) {
            return TF_REFUSE("%s is %u; its values are 0 to %u", choices[i].name, choices[i].value,
                             choices[i].last);
        }
    }
    return TUNEFFT_OK;
}

tunefft_status tf_check_storage(const char *side, tunefft_storage storage,
                                tunefft_precision precision)
{
    if ((unsigned)storage > TUNEFFT_STORAGE_F16) {
        return TF_REFUSE("%s_storage is %u; its values are 0 and 1", side, storage);
    }
    if (storage == TUNEFFT_STORAGE_F16 && precision != TUNEFFT_F32) {
        return TF_REFUSE("%s_storage is f16, which needs the precision f32", side);
    }
    return TUNEFFT_OK;
}

tunefft_status tf_check_lengths(const uint64_t *lengths, uint32_t rank, uint64_t batch)
{
    uint64_t elements = tf_max(batch, 1);
    for (uint32_t axis = 0; axis < rank; axis++) {
        if (lengths[axis] == 0) {
            return TF_REFUSE("shape[%" PRIu32 "] is 0; a length must be at least 1", axis);
        }
        elements = tf_multiply(elements, lengths[axis]);
    }
    return elements > TF_MAX_ELEMENTS
               ? TF_REFUSE("shape and batch overflow the limit of 2^48 elements")
               : TUNEFFT_OK;
}

tunefft_status tf_resolve_strides(const tf_user_layout *layout, tf_end end, tf_axis *axes)
{
    bool packed = true;
    for (uint32_t axis = 0; axis < layout->rank; axis++) {
        packed = packed && layout->strides[axis] == 0;
    }
    uint64_t extent = 1;
    for (int axis = (int)layout->rank - 1; axis >= 0; axis--) {
        const int64_t stride = packed ? (int64_t)extent : layout->strides[axis];
        axes[axis].strides[end] = stride;
        extent = tf_max(extent, tf_multiply(layout->lengths[axis], tf_magnitude(stride)));
    }
    if (extent > 4 * TF_MAX_ELEMENTS || tf_magnitude(layout->distance) > 4 * TF_MAX_ELEMENTS) {
        return TF_REFUSE("%s_strides and %s_distance overflow the limit of 2^48 elements",
                         layout->name, layout->name);
    }
    axes[layout->rank].strides[end] = layout->distance ? layout->distance : (int64_t)extent;
    return TUNEFFT_OK;
}

tunefft_status tf_check_layouts(const tf_problem *problem, const char *const *names)
{
    for (tf_end end = TF_INPUT; end <= TF_OUTPUT; end++) {
        const tf_reach reach = tf_problem_reach(problem, end);
        if (tf_add(reach.below, reach.above) > TF_MAX_ELEMENTS) {
            return TF_REFUSE(
                "%s_strides, %s_distance and batch overflow the limit of 2^48 elements", names[end],
                names[end]);
        }
    }
    char fields[64];
    snprintf(fields, sizeof fields, "%s_strides and %s_distance", names[TF_OUTPUT],
             names[TF_OUTPUT]);
    return tf_problem_check_overlap(problem, fields);
}

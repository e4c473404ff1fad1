/* The arithmetic of shares. Nothing overflows, since libtunefft has accepted the whole array. */
#include "boxes.h"

uint64_t tfm_element_bytes(const tfm_request *request, const tfm_layout *layout)
{
    return layout->is_real ? request->complex_bytes / 2 : request->complex_bytes;
}

void tfm_lay_out(const tfm_request *request, const tfm_layout *layout, tfm_box *box)
{
    const int outer = layout->is_swapped ? 1 : 0;
    const int middle = 1 - outer;
    const uint64_t row = box->length[TFM_LAST_AXIS];
    const bool is_padded = layout->is_real && request->problem.placement == TUNEFFT_IN_PLACE;
    box->stride[TFM_LAST_AXIS] = 1;
    box->stride[middle] = is_padded ? 2 * (row / 2 + 1) : row;
    box->stride[outer] = box->stride[middle] * box->length[middle];
    box->bytes = box->stride[outer] * box->length[outer] * tfm_element_bytes(request, layout);
}

tfm_box tfm_share(const tfm_request *request, const tfm_layout *layout, int rank)
{
    /* MPI numbers the ranks of a Cartesian grid in row-major order. */
    const int coordinates[2] = {rank / request->grid[1], rank % request->grid[1]};
    const bool is_halved = request->problem.kind == TUNEFFT_REAL && !layout->is_real;
    tfm_box box = {0};
    for (int axis = 0; axis < TFM_AXES; axis++) {
        const uint64_t full = request->shape[axis];
        const uint64_t length = is_halved && axis == TFM_LAST_AXIS ? full / 2 + 1 : full;
        const int dimension = layout->divided_by[axis];
        const uint64_t parts = dimension == TFM_WHOLE ? 1 : (uint64_t)request->grid[dimension];
        const uint64_t part = dimension == TFM_WHOLE ? 0 : (uint64_t)coordinates[dimension];
        box.start[axis] = part * (length / parts) + tfm_min(part, length % parts);
        box.length[axis] = length / parts + (part < length % parts);
    }
    tfm_lay_out(request, layout, &box);
    return box;
}

tfm_box tfm_intersect(const tfm_box *a, const tfm_box *b)
{
    tfm_box both = {0};
    for (int axis = 0; axis < TFM_AXES; axis++) {
        const uint64_t start = tfm_max(a->start[axis], b->start[axis]);
        const uint64_t end =
            tfm_min(a->start[axis] + a->length[axis], b->start[axis] + b->length[axis]);
        both.start[axis] = start;
        both.length[axis] = end > start ? end - start : 0;
    }
    return both;
}

uint64_t tfm_volume(const tfm_box *box)
{
    return box->length[0] * box->length[1] * box->length[2];
}

uint64_t tfm_offset_in(const tfm_box *box, const tfm_box *part)
{
    uint64_t offset = 0;
    for (int axis = 0; axis < TFM_AXES; axis++) {
        offset += (part->start[axis] - box->start[axis]) * box->stride[axis];
    }
    return offset;
}

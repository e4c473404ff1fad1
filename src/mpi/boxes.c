/* The arithmetic of shares. Nothing overflows, since libtunefft has accepted the whole array. */
#include "boxes.h"

bool tfm_is_real(const tfm_request *request, tfm_side side)
{
    const tunefft_kind kind = request->problem.kind;
    return kind == TUNEFFT_REAL ? side == TFM_SIGNAL : kind != TUNEFFT_COMPLEX;
}

uint64_t tfm_element_bytes(const tfm_request *request, tfm_side side)
{
    return (tfm_is_real(request, side) ? 1 : 2) * request->scalar_bytes;
}

static tfm_box array_after(const tfm_request *request, unsigned transformed)
{
    tfm_box box = {0};
    for (int axis = 0; axis < TFM_DIMENSIONS; axis++) {
        box.length[axis] =
            request->held[tfm_has_axis(transformed, axis) ? TFM_SPECTRUM : TFM_SIGNAL][axis];
    }
    return box;
}

tfm_box tfm_whole_array(const tfm_request *request, tfm_side side)
{
    return array_after(request, side == TFM_SPECTRUM ? request->axes : 0);
}

static tfm_side side_given(const tfm_request *request, const tfm_layout *layout)
{
    return layout->given == request->given[TFM_SIGNAL] ? TFM_SIGNAL : TFM_SPECTRUM;
}

unsigned tfm_whole_axes(const tfm_request *request, const tfm_layout *layout)
{
    const tfm_box all = tfm_whole_array(request, side_given(request, layout));
    unsigned axes = 0;
    for (int axis = 0; axis < TFM_AXES; axis++) {
        const int dimension = layout->divided_by[axis];
        bool is_whole = layout->given || dimension == TFM_WHOLE || request->grid[dimension] == 1;
        for (int rank = 0; layout->given && rank < tfm_rank_count(request); rank++) {
            const tfm_box *box = &layout->given[rank];
            is_whole &= box->bytes == 0 || box->length[axis] == all.length[axis];
        }
        axes |= (unsigned)is_whole << (unsigned)axis;
    }
    return axes;
}

void tfm_lay_out(const tfm_request *request, const tfm_layout *layout, tfm_box *box)
{
    const int order[] = {TFM_LAST_AXIS, !layout->is_swapped, layout->is_swapped, TFM_FIELDS};
    const bool is_padded = layout->is_callers && layout->side == TFM_SIGNAL &&
                           request->problem.placement == TUNEFFT_IN_PLACE;
    uint64_t elements = 1;
    for (int i = 0; i < TFM_DIMENSIONS; i++) {
        const uint64_t length = box->length[order[i]];
        box->stride[order[i]] = elements;
        elements *= is_padded && order[i] == request->halved_axis && length > 0
                        ? 2 * (length / 2 + 1)
                        : length;
    }
    box->bytes = elements * tfm_element_bytes(request, layout->side);
}

/* A box that the caller has given also serves where some of its whole axes have the other side's
 * lengths. */
static tfm_box given_share(const tfm_request *request, const tfm_layout *layout, int rank)
{
    const tfm_box own = tfm_whole_array(request, side_given(request, layout));
    const tfm_box all = array_after(request, layout->transformed);
    tfm_box box = layout->given[rank];
    for (int axis = 0; axis < TFM_AXES && box.bytes > 0; axis++) {
        box.length[axis] =
            all.length[axis] == own.length[axis] ? box.length[axis] : all.length[axis];
    }
    if (!layout->is_callers || layout->is_repacked) {
        tfm_lay_out(request, layout, &box);
    }
    return box;
}

tfm_box tfm_share(const tfm_request *request, const tfm_layout *layout, int rank)
{
    if (layout->given) {
        return given_share(request, layout, rank);
    }
    /* MPI numbers the ranks of a Cartesian grid in row-major order. */
    const int coordinates[2] = {rank / request->grid[1], rank % request->grid[1]};
    tfm_box box = array_after(request, layout->transformed);
    for (int axis = 0; axis < TFM_AXES; axis++) {
        const uint64_t length = box.length[axis];
        const int dimension = layout->divided_by[axis];
        const uint64_t parts = dimension == TFM_WHOLE ? 1 : (uint64_t)request->grid[dimension];
        const uint64_t part = dimension == TFM_WHOLE ? 0 : (uint64_t)coordinates[dimension];
        box.start[axis] = part * (length / parts) + tfm_min(part, length % parts);
        box.length[axis] = length / parts + (part < length % parts);
    }
    tfm_lay_out(request, layout, &box);
    return box;
}

tfm_box tfm_largest_share(const tfm_request *request, const tfm_layout *layout)
{
    tfm_box largest = {0};
    for (int rank = 0; rank < tfm_rank_count(request); rank++) {
        const tfm_box box = tfm_share(request, layout, rank);
        for (int axis = 0; axis < TFM_DIMENSIONS; axis++) {
            largest.length[axis] = tfm_max(largest.length[axis], box.length[axis]);
        }
        largest.bytes =
            tfm_max(largest.bytes, tfm_volume(&box) * tfm_element_bytes(request, layout->side));
    }
    return largest;
}

tfm_box tfm_intersect(const tfm_box *a, const tfm_box *b)
{
    tfm_box both = {0};
    for (int axis = 0; axis < TFM_DIMENSIONS; axis++) {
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
    return box->length[0] * box->length[1] * box->length[2] * box->length[TFM_FIELDS];
}

uint64_t tfm_offset_in(const tfm_box *box, const tfm_box *part)
{
    uint64_t offset = 0;
    for (int axis = 0; axis < TFM_DIMENSIONS; axis++) {
        offset += (part->start[axis] - box->start[axis]) * box->stride[axis];
    }
    return offset;
}

/* Reads the boxes that the caller gives, sends them to all ranks, and checks that they hold each
 * element exactly once. No rank does more work than there are ranks. */
#include "boxes.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TEXT_BYTES = 128 };

static const char *const side_names[] = {"signal", "spectrum"};

/* libtunefft knows whether strides keep the elements apart, and how much they span. */
static tunefft_status take_strides(const tfm_request *request, tfm_side side,
                                   const tunefft_mpi_box *user, tfm_box *box)
{
    tunefft_problem own = {.struct_size = sizeof own,
                           .kind = tfm_is_real(request, side) ? TUNEFFT_HARTLEY : TUNEFFT_COMPLEX,
                           .precision = request->problem.precision,
                           .rank = request->problem.rank,
                           .batch = box->length[TFM_FIELDS],
                           .directions = side == TFM_SIGNAL ? TUNEFFT_INVERSE : TUNEFFT_FORWARD};
    memcpy(own.shape, user->shape, own.rank * sizeof *own.shape);
    memcpy(side == TFM_SIGNAL ? own.signal_strides : own.spectrum_strides, user->strides,
           own.rank * sizeof *user->strides);
    *(side == TFM_SIGNAL ? &own.signal_distance : &own.spectrum_distance) = user->distance;
    bool has_strides = false;
    for (uint32_t i = 0; i < own.rank; i++) {
        if (user->strides[i] < 0 || user->distance < 0) {
            return TF_REFUSE("its strides and its distance must not be negative");
        }
        has_strides |= user->strides[i] > 0;
    }
    tfm_lay_out(request, &(tfm_layout){.side = side}, box);
    uint64_t bytes[2] = {0};
    TF_TRY(tfm_core(tunefft_problem_get_bytes(&own, &bytes[TFM_SIGNAL], &bytes[TFM_SPECTRUM])));
    box->bytes = bytes[side];

    uint64_t longest = 0;
    for (uint32_t i = 0; i < own.rank; i++) {
        const int axis = tfm_own_axis(request, i);
        box->stride[axis] =
            has_strides ? tfm_max((uint64_t)user->strides[i], 1) : box->stride[axis];
        longest = tfm_max(longest, box->stride[axis] * box->length[axis]);
    }
    box->stride[TFM_FIELDS] = user->distance ? (uint64_t)user->distance : longest;
    return TUNEFFT_OK;
}

/* An empty box becomes all zeros. */
static tunefft_status read_box(const tfm_request *request, tfm_side side,
                               const tunefft_mpi_box *user, tfm_box *box)
{
    const tfm_box all = tfm_whole_array(request, side);
    *box = (tfm_box){0};
    for (uint32_t i = 0; i < request->problem.rank; i++) {
        if (user->shape[i] == 0) {
            return TUNEFFT_OK;
        }
    }
    *box = all;
    for (uint32_t i = 0; i < request->problem.rank; i++) {
        const int axis = tfm_own_axis(request, i);
        if (user->shape[i] > all.length[axis] ||
            user->start[i] > all.length[axis] - user->shape[i]) {
            return TF_REFUSE("start[%" PRIu32 "] is %" PRIu64 " and shape[%" PRIu32 "] is %" PRIu64
                             ", but that axis has the length %" PRIu64,
                             i, user->start[i], i, user->shape[i], all.length[axis]);
        }
        box->start[axis] = user->start[i];
        box->length[axis] = user->shape[i];
    }
    return take_strides(request, side, user, box);
}

static void write_corner(const tfm_request *request, const tfm_box *box, char text[TEXT_BYTES])
{
    const uint64_t *start = box->start;
    if (request->problem.rank == 2) {
        snprintf(text, TEXT_BYTES, "[%" PRIu64 "][%" PRIu64 "]", start[0], start[2]);
    } else {
        snprintf(text, TEXT_BYTES, "[%" PRIu64 "][%" PRIu64 "][%" PRIu64 "]", start[0], start[1],
                 start[2]);
    }
}

static tunefft_status check_overlap(const tfm_request *request, tfm_side side, int rank)
{
    const tfm_box *boxes = request->given[side];
    for (int other = rank + 1; other < tfm_rank_count(request); other++) {
        const tfm_box both = tfm_intersect(&boxes[rank], &boxes[other]);
        if (tfm_volume(&both) > 0) {
            char element[TEXT_BYTES];
            write_corner(request, &both, element);
            return TF_REFUSE("%s: the boxes of ranks %d and %d overlap; both have the element %s",
                             side_names[side], rank, other, element);
        }
    }
    return TUNEFFT_OK;
}

/* The boxes do not overlap, so their volumes tell. */
static bool is_covered(const tfm_request *request, tfm_side side, const tfm_box *region)
{
    uint64_t volume = 0;
    for (int rank = 0; rank < tfm_rank_count(request); rank++) {
        const tfm_box part = tfm_intersect(&request->given[side][rank], region);
        volume += tfm_volume(&part);
    }
    return volume == tfm_volume(region);
}

/* Narrows a region that is not covered down to its first missing element, by bisection. */
static void find_hole(const tfm_request *request, tfm_side side, tfm_box *region)
{
    for (int axis = 0; axis < TFM_AXES; axis++) {
        while (region->length[axis] > 1) {
            const uint64_t length = region->length[axis];
            region->length[axis] = length / 2;
            if (is_covered(request, side, region)) {
                region->start[axis] += length / 2;
                region->length[axis] = length - length / 2;
            }
        }
    }
}

static tunefft_status check_cover(const tfm_request *request, tfm_side side)
{
    tfm_box hole = tfm_whole_array(request, side);
    if (is_covered(request, side, &hole)) {
        return TUNEFFT_OK;
    }
    find_hole(request, side, &hole);
    tfm_box around = hole;
    for (int axis = 0; axis < TFM_AXES; axis++) {
        around.start[axis] -= hole.start[axis] > 0;
        around.length[axis] = hole.start[axis] > 0 ? 3 : 2;
    }
    /* At most 26 boxes touch an element, and a rank has at most 10 digits. */
    char neighbours[26 * 12 + 1] = "";
    for (int rank = 0; rank < tfm_rank_count(request); rank++) {
        const tfm_box part = tfm_intersect(&request->given[side][rank], &around);
        const size_t used = strlen(neighbours);
        if (tfm_volume(&part) > 0) {
            snprintf(neighbours + used, sizeof neighbours - used, "%s%d", used ? ", " : "", rank);
        }
    }
    char element[TEXT_BYTES];
    write_corner(request, &hole, element);
    return TF_REFUSE("%s: no rank's box has the element %s; the ranks next to it are: %s",
                     side_names[side], element, *neighbours ? neighbours : "none");
}

static tunefft_status read_own_box(tfm_request *request, tfm_side side, const tunefft_mpi_box *user,
                                   int rank)
{
    tunefft_mpi_box copy;
    TF_TRY(tf_read_struct(user, side_names[side], &copy, sizeof copy));
    request->given[side] = calloc((size_t)tfm_rank_count(request), sizeof(tfm_box));
    if (!request->given[side]) {
        return TF_OUT_OF_MEMORY();
    }
    const tunefft_status status = read_box(request, side, &copy, &request->given[side][rank]);
    return status == TUNEFFT_OK ? status : TF_FAIL_IN(status, "%s", side_names[side]);
}

tunefft_status tfm_gather_boxes(MPI_Comm communicator, tfm_side side, tfm_request *request)
{
    const tunefft_mpi_box *user =
        side == TFM_SIGNAL ? request->options.signal : request->options.spectrum;
    if (!user) {
        return TUNEFFT_OK;
    }
    int rank = 0;
    MPI_Comm_rank(communicator, &rank);
    TF_TRY(tfm_agree(communicator, read_own_box(request, side, user, rank)));
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, request->given[side], sizeof(tfm_box),
                  MPI_BYTE, communicator);
    TF_TRY(tfm_agree(communicator, check_overlap(request, side, rank)));
    return tfm_agree(communicator, rank == 0 ? check_cover(request, side) : TUNEFFT_OK);
}

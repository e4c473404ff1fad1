/* One rank's part in the exchange of one step: for each chunk, the pieces that the device copies
 * and the counts that MPI takes. */
#ifndef TFM_ROUTES_H
#define TFM_ROUTES_H

#include "schedule.h"

/* A box to be copied, as in copy_boxes.cl. All count elements. */
typedef struct tfm_piece {
    cl_ulong length[TFM_DIMENSIONS];
    cl_ulong from_message;
    cl_ulong from_offset;
    cl_ulong from_stride[TFM_DIMENSIONS];
    cl_ulong to_message;
    cl_ulong to_offset;
    cl_ulong to_stride[TFM_DIMENSIONS];
} tfm_piece;

/* The pieces of one launch. */
typedef struct tfm_pieces {
    uint64_t first;
    uint64_t count;
    uint64_t most_rows;
    uint64_t longest_row;
} tfm_pieces;

/* What leaves or reaches the rank. The messages lie one after the other, in the peers' order. */
typedef struct tfm_messages {
    tfm_pieces pieces;
    int *counts; /* In units, for each peer. */
    int *displacements;
    uint64_t bytes;
} tfm_messages;

typedef struct tfm_route {
    tfm_messages sent; /* Its pieces include the one that the rank keeps, which is no message. */
    tfm_messages received;
} tfm_route;

typedef struct tfm_routes {
    tfm_route *chunks;
    tfm_piece *pieces;
    uint64_t piece_count;
    int *numbers; /* Holds all counts and displacements. */
    /* MPI counts in an int. So it counts units, which are as many elements as it takes to
     * keep the counts in range, and each message is padded to whole units. */
    uint64_t unit_elements;
} tfm_routes;

/* Destroy the routes after a failure too. */
tunefft_status tfm_routes_create(const tfm_request *request, const tfm_step *step, int rank,
                                 tfm_routes *routes);

void tfm_routes_destroy(tfm_routes *routes);

#endif

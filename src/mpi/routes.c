/* A message is the intersection of the sender's chunk with the receiver's share, field after field
 * and each in row-major order. */
#include "routes.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Tests lower it. */
#ifndef TFM_MAX_COUNT
#define TFM_MAX_COUNT INT_MAX
#endif

typedef struct router {
    const tfm_request *request;
    const tfm_step *step;
    int rank;
    int peers;
    tfm_routes *routes;
} router;

/* Goes by the largest shares, so that all ranks choose the same. Padding adds less than one unit
 * for each peer. */
static uint64_t choose_unit(const router *state)
{
    const tfm_step *step = state->step;
    const uint64_t bytes = tfm_max(tfm_largest_share(state->request, &step->result).bytes,
                                   tfm_largest_share(state->request, &step->target).bytes);
    return tfm_divide_up(bytes / tfm_element_bytes(state->request, step->target.side),
                         (uint64_t)(TFM_MAX_COUNT - state->peers));
}

static tfm_box common_part(const router *state, int sender, int receiver, uint64_t chunk)
{
    const tfm_box share = tfm_share(state->request, &state->step->result, sender);
    const tfm_box sent = tfm_chunk_of(state->step, &share, chunk);
    const tfm_box wanted = tfm_share(state->request, &state->step->target, receiver);
    return tfm_intersect(&sent, &wanted);
}

/* A side without a box is the message, which starts at `message_offset`. */
static void add_piece(tfm_routes *routes, tfm_pieces *launch, const tfm_box *part,
                      const tfm_box *source, const tfm_box *target, uint64_t message_offset)
{
    if (tfm_volume(part) == 0) {
        return;
    }
    const uint64_t plane = part->length[1] * part->length[2];
    const uint64_t packed[TFM_DIMENSIONS] = {plane, part->length[2], 1, part->length[0] * plane};
    const uint64_t *from = source ? source->stride : packed;
    const uint64_t *to = target ? target->stride : packed;
    launch->first = launch->count++ ? launch->first : routes->piece_count;
    launch->most_rows = tfm_max(launch->most_rows, tfm_volume(part) / part->length[2]);
    launch->longest_row = tfm_max(launch->longest_row, part->length[2]);
    tfm_piece *piece = &routes->pieces[routes->piece_count++];
    piece->from_message = !source;
    piece->to_message = !target;
    piece->from_offset = source ? tfm_offset_in(source, part) : message_offset;
    piece->to_offset = target ? tfm_offset_in(target, part) : message_offset;
    memcpy(piece->length, part->length, sizeof piece->length);
    memcpy(piece->from_stride, from, sizeof piece->from_stride);
    memcpy(piece->to_stride, to, sizeof piece->to_stride);
}

/* The rank sends from `source` or receives into `target`. The other is NULL. */
static void add_messages(const router *state, uint64_t chunk, const tfm_box *source,
                         const tfm_box *target, int *numbers, tfm_messages *messages)
{
    const uint64_t unit = state->routes->unit_elements;
    messages->counts = numbers;
    messages->displacements = numbers + state->peers;
    uint64_t units = 0;
    for (int peer = 0; peer < state->peers; peer++) {
        const int other = tfm_group_member(state->request, state->step->group, state->rank, peer);
        if (other != state->rank) {
            const tfm_box part = source ? common_part(state, state->rank, other, chunk)
                                        : common_part(state, other, state->rank, chunk);
            const uint64_t count = tfm_divide_up(tfm_volume(&part), unit);
            add_piece(state->routes, &messages->pieces, &part, source, target, units * unit);
            messages->counts[peer] = (int)count;
            messages->displacements[peer] = (int)units;
            units += count;
        }
    }
    messages->bytes = units * unit * tfm_element_bytes(state->request, state->step->target.side);
}

tunefft_status tfm_routes_create(const tfm_request *request, const tfm_step *step, int rank,
                                 tfm_routes *routes)
{
    const router state = {request, step, rank, tfm_group_size(request, step->group), routes};
    const size_t peers = (size_t)state.peers;
    *routes = (tfm_routes){.chunks = calloc(step->chunk_count, sizeof(tfm_route)),
                           .pieces = calloc(step->chunk_count * 2 * peers, sizeof(tfm_piece)),
                           .numbers = calloc(step->chunk_count * 4 * peers, sizeof(int)),
                           .unit_elements = choose_unit(&state)};
    if (!routes->chunks || !routes->pieces || !routes->numbers) {
        return TF_OUT_OF_MEMORY();
    }
    const tfm_box target = tfm_share(request, &step->target, rank);
    for (uint64_t chunk = 0; chunk < step->chunk_count; chunk++) {
        tfm_route *route = &routes->chunks[chunk];
        int *numbers = routes->numbers + chunk * 4 * peers;
        const tfm_box source = tfm_result_box(request, step, rank, chunk);
        const tfm_box kept = common_part(&state, rank, rank, chunk);
        add_messages(&state, chunk, &source, NULL, numbers, &route->sent);
        add_piece(routes, &route->sent.pieces, &kept, &source, &target, 0);
        add_messages(&state, chunk, NULL, &target, numbers + 2 * peers, &route->received);
    }
    return TUNEFFT_OK;
}

void tfm_routes_destroy(tfm_routes *routes)
{
    free(routes->chunks);
    free(routes->pieces);
    free(routes->numbers);
    *routes = (tfm_routes){0};
}
